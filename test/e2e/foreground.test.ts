/** What a command reads of a pane's processes is of the present, however dear the process table is to read. */
import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { Qtm, report } from '../support/qtm.ts';

describe('the foreground', () => {
  it('is right at the first asking, although the pane has printed nothing', async () => {
    const qtm = new Qtm();
    const place = join(qtm.home, 'a plâce');
    mkdirSync(place);
    const script = `until [ -e go ]; do sleep 0.02; done; cd "${place}"; exec node -e 'fs.writeFileSync("../moved", "yes"); process.stdin.resume()'`;
    await qtm.ok('new', '-d', script);
    await expect.poll(() => qtm.format('#{pane_current_command} #{pane_current_path}')).toBe(`sh ${qtm.home}`);
    qtm.write('go', '');
    await expect.poll(() => qtm.read('moved')).toBe('yes');
    expect(await qtm.ok('splitw', '-dPF', '#{pane_start_path}', '-c', '#{pane_current_path}')).toBe(place);
    expect(await qtm.format('#{pane_current_command}', '%0')).toBe('node');
  });

  it("gives a key's new pane its directory, and that pane gets the keys typed behind the key", async () => {
    const qtm = new Qtm("set -g status-right 'in #{b:pane_current_path}'");
    mkdirSync(join(qtm.home, 'inner'));
    const terminal = await qtm.attach();
    terminal.type('cd inner; echo yes > moved\r');
    await expect.poll(() => qtm.read('inner/moved')).toBe('yes\n');
    terminal.type('\x02%echo $QTM_PANE > typed\r');
    await expect.poll(() => qtm.read('inner/typed')).toBe('%1\n');
    terminal.type('cd /usr; cat\r');
    await terminal.waitFor(/cat.*in usr/);
  });
});

/** Reading the memory of the process named in `~/stuck` waits for a pipe that nobody writes. */
const STUCK_MEMORY = `const fs = require('node:fs');
const { readFileSync } = fs;
const stuckPid = () => fs.existsSync(process.env.HOME + '/stuck') && readFileSync(process.env.HOME + '/stuck', 'utf8').trim();
const isStuck = (path) => /^\\/proc\\/(\\d+)\\/(cmdline|environ)$/.exec(path)?.[1] === stuckPid();
for (const [api, name] of [[fs, 'readFileSync'], [fs.promises, 'readFile']]) {
  const read = api[name];
  api[name] = (path, ...rest) => read(isStuck(path) ? process.env.HOME + '/pipe' : path, ...rest);
}`;

it.runIf(process.platform === 'linux')(
  'a process whose memory does not answer holds up no pane, and is heard',
  async () => {
    const qtm = new Qtm();
    execFileSync('mkfifo', [join(qtm.home, 'pipe')]);
    qtm.env.NODE_OPTIONS = `--require ${qtm.write('stuck.cjs', STUCK_MEMORY)}`;
    qtm.write('report', report('working'));
    const terminal = await qtm.attach();
    await qtm.ok('neww', '-d', 'echo $$ > stuck; exec cat report -');
    terminal.type('echo ty""ped\r');
    await terminal.waitFor('typed');
    await expect.poll(() => qtm.format('#{pane_agent_state} #{pane_current_command}', '%1')).toBe('working cat');
  },
);
