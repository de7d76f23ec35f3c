/** A state belongs to the process that reported it, however that process was started. */
import { describe, expect, it } from 'vitest';
import { isInstalled, Qtm, report } from '../support/qtm.ts';

/** `ps` does not say which process of a job has written, nor whether a shell has just collected a job. */
const IS_ON_PS = process.platform !== 'linux' || process.env.QTM_PROCESS_TABLE === 'ps';

/** Says that it works, and stays. */
const SLEEPER = `#!/usr/bin/env node
const fs = require('node:fs');
fs.writeFileSync('/dev/tty', '\\x1b]7501;state=working\\x07');
fs.writeFileSync('pid' + process.env.QTM_PANE, String(process.pid));
setInterval(() => {}, 1000);
`;

async function shellWith(qtm: Qtm, line: string): Promise<string> {
  const pane = await qtm.ok('new', '-dPF', '#D', 'exec bash --norc');
  await expect.poll(() => qtm.capture(pane)).toMatch(/[$#]$/m);
  await qtm.ok('send', '-t', pane, line, 'Enter');
  return pane;
}

const stateOf = (qtm: Qtm, pane: string) => qtm.format('#{pane_agent_state}', pane);

const WAYS = [
  ['at a prompt', 'PROGRAM'],
  ['under a wrapper that lives on', "sh -c 'PROGRAM; sleep 600'"],
  ['under a wrapper that never collects it', "sh -c 'PROGRAM & exec sleep 600'"],
  ['in a pipeline', 'sleep 600 | PROGRAM'],
  ['in the background', 'PROGRAM &'],
  ['under script', "script -qc 'PROGRAM; sleep 600' /dev/null"],
];

describe.each([
  ['a known agent', 'codex', 'error'],
  ['any other program', 'wren', ''],
])('%s that is killed in a turn', (_, name, expected) => {
  it.for(WAYS)('%s no longer works', async ([, line], { skip }) => {
    skip(line.startsWith('script') && (process.platform !== 'linux' || !isInstalled('script')), 'needs util-linux');
    const sharesJob = !line.startsWith('PROGRAM');
    skip(IS_ON_PS && sharesJob && (name !== 'codex' || line.includes('exec')), 'needs /proc');
    const qtm = new Qtm();
    qtm.write(name, SLEEPER, 0o755);
    const pane = await shellWith(qtm, line.replace('PROGRAM', `./${name}`));
    await expect.poll(() => stateOf(qtm, pane)).toBe('working');
    await expect.poll(() => qtm.read(`pid${pane}`)).not.toBe('');
    const pid = qtm.read(`pid${pane}`);
    await expect.poll(() => qtm.ok('agent', 'explain', '-t', pane)).toMatch(new RegExp(`osc7501 .* process ${pid} `));
    // A report that names no app is put down to a known agent only at the next look at the pane's processes.
    if (expected) await expect.poll(() => qtm.format('#{pane_agent_app}', pane)).toBe(name);
    process.kill(Number(pid), 'SIGKILL');
    await expect.poll(() => stateOf(qtm, pane)).toBe(expected);
  });
});

describe('a report', () => {
  it('of a program that exits at once is not left to the shell', async () => {
    const qtm = new Qtm();
    qtm.write('quick', `#!/bin/sh\nprintf '%s' '${report('working')}'\n`, 0o755);
    const pane = await shellWith(qtm, 'echo first $((1 + 1))');
    await expect.poll(() => qtm.capture(pane)).toContain('first 2');
    // The server reads nothing until the program has gone and the shell is back at its prompt.
    const server = await qtm.serverPid();
    await qtm.ok('send', '-t', pane, `kill -STOP ${server}; ./quick; kill -CONT ${server}`, 'Enter');
    await expect.poll(() => qtm.ok('events', 'tail')).toContain('working -> none');
    expect(await stateOf(qtm, pane)).toBe('');
  });

  it("that is the last thing a known agent writes is its result, although it is read after the agent's end", async () => {
    const qtm = new Qtm();
    await qtm.ok('new', '-d');
    const server = await qtm.serverPid();
    const say = (state: string) => `printf '%s' '${report(state)}'`;
    qtm.write('codex', `#!/bin/sh\n${say('working')}; read x; kill -STOP ${server}; ${say('done')}\n`, 0o755);
    const pane = await shellWith(qtm, `./codex; kill -CONT ${server}`);
    await expect.poll(() => stateOf(qtm, pane)).toBe('working');
    await qtm.ok('send', '-t', pane, 'Enter');
    await expect.poll(() => qtm.ok('agent', 'explain', '-t', pane)).toMatch(/done for .*\(ended\)/s);
    expect(await qtm.ok('events', 'tail')).not.toContain('error');
  });

  it.skipIf(IS_ON_PS)('that the shell itself prints stays, also when other commands have run', async () => {
    const qtm = new Qtm();
    const pane = await shellWith(qtm, String.raw`printf '\033]7501;state=blocked\007'`);
    await expect.poll(() => stateOf(qtm, pane)).toBe('waiting');
    await qtm.ok('send', '-t', pane, 'cat', 'Enter');
    await expect.poll(() => qtm.format('#{pane_current_command}', pane)).toBe('cat');
    await qtm.ok('send', '-t', pane, 'C-d');
    await expect.poll(() => qtm.format('#{pane_current_command} #{pane_agent_state}', pane)).toBe('bash waiting');
  });

  it("of a script outlives the script's steps", async () => {
    const qtm = new Qtm();
    qtm.write('first', report('working'));
    const pane = await shellWith(qtm, "sh -c 'cat first; head -n 1; echo next $((1 + 1)); cat'");
    await expect.poll(() => stateOf(qtm, pane)).toBe('working');
    await qtm.ok('send', '-t', pane, 'Enter');
    await expect.poll(() => qtm.capture(pane)).toContain('next 2');
    expect((await qtm.run('agent', 'wait', '-t', pane, '--until', 'idle', '--timeout', '1')).status).toBe(124);
    expect(await stateOf(qtm, pane)).toBe('working');
  });

  it("of an agent in the background outlives the shell's prompt marks", async () => {
    const qtm = new Qtm();
    qtm.write('codex', SLEEPER, 0o755);
    const pane = await shellWith(qtm, './codex &');
    await expect.poll(() => stateOf(qtm, pane)).toBe('working');
    await qtm.ok(
      'send',
      '-t',
      pane,
      String.raw`printf '\033]133;D;0\007\033]133;A\007'; echo $((1 + 1))marks`,
      'Enter',
    );
    await expect.poll(() => qtm.capture(pane)).toContain('2marks');
    expect(await stateOf(qtm, pane)).toBe('working');
    process.kill(Number(qtm.read(`pid${pane}`)));
  });
});

describe('a finished subtask', () => {
  it('leaves its agent working, and safe from kill-server in another pane', async () => {
    const qtm = new Qtm();
    await qtm.ok('new', '-d', 'cat');
    await qtm.emit('%0', report('working') + report('done', { id: 'tests' }));
    await expect.poll(() => qtm.ok('agent', 'explain', '-t', '%0')).toContain('osc7501 tests');
    expect(await stateOf(qtm, '%0')).toBe('working');
    const pane = await shellWith(qtm, 'qtm kill-server');
    await expect.poll(() => qtm.capture(pane)).toContain('that would end other agents (%0 is working)');
  });
});

describe('an agent that the agent runs as a tool', () => {
  /** Names its session and reports through its hooks. The outer one starts an inner one in each way that its input names. */
  const NESTING = `#!/usr/bin/env node
const { spawnSync } = require('node:child_process');
const hook = (layer, event, more) =>
  spawnSync('qtm', ['hook', 'claude', layer, event], { input: JSON.stringify({ session_id: process.env.SESSION, ...more }) });
hook('resume', 'SessionStart');
hook('status', 'UserPromptSubmit');
if (process.env.SESSION === 'inner') {
  hook('status', 'Stop');
  spawnSync('qtm', ['report', 'error']);
  hook('status', 'SessionEnd');
} else {
  require('node:readline').createInterface({ input: process.stdin }).on('line', (line) => {
    const [file, args, options] = JSON.parse(line);
    spawnSync(file, args, { ...options, env: { ...process.env, SESSION: 'inner' } });
    console.log('ran', file);
  });
}
`;

  it.each([
    ['detached', ['./claude', ['-p', 'hi'], { detached: true }]],
    ['through a shell', ['sh', ['-c', './claude; true'], {}]],
    ['on the same terminal', ['./claude', ['-p', 'hi'], { stdio: 'inherit' }]],
  ])('%s names neither the session nor the state of the pane', async (_, call) => {
    const qtm = new Qtm();
    qtm.write('claude', NESTING, 0o755);
    const pane = await shellWith(qtm, 'SESSION=outer ./claude');
    await expect.poll(() => stateOf(qtm, pane)).toBe('working');
    await qtm.ok('send', '-t', pane, JSON.stringify(call), 'Enter');
    await expect.poll(() => qtm.capture(pane)).toContain(`ran ${call[0]}`);
    expect(await stateOf(qtm, pane)).toBe('working');
    expect(qtm.stateFile('sessions.json')).toContain('"session":"outer"');
  });
});
