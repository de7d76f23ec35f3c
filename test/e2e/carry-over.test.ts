/** What goes on unharmed when the server is replaced. */
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { qtmWithoutAgents } from '../support/agents.ts';
import { ended, Qtm, report } from '../support/qtm.ts';
import { installStandIn } from '../support/stand-in.ts';

const UNTIL_GO = 'until [ -e go ]; do /bin/sleep 0.02; done';
const numbers = (count: number) => Array.from({ length: count }, (_, at) => at + 1).join('\n');
const history = async (qtm: Qtm) => (await qtm.ok('capturep', '-pJS-', '-t%0')).replace(/ +$/gm, '').trim();

/** From now on the server cannot write this checkpoint, as if each crash came just before it did. */
async function blockCheckpoint(qtm: Qtm, name = 'pane-0.screen'): Promise<void> {
  const temporary = join(qtm.checkpoints, `${name}.${qtm.keepers().server}.new`);
  // The server may be writing it just now.
  await vi.waitFor(() => mkdirSync(temporary), { timeout: 15_000 });
}

describe.each([
  ['a crash', (qtm: Qtm) => qtm.crash()],
  ['a restart', (qtm: Qtm) => qtm.ok('restart-server')],
])('across %s', (_, replace) => {
  it('agents and commands keep their exit status and their process ids', async () => {
    const qtm = qtmWithoutAgents();
    installStandIn(qtm, 'claude', `setInterval(() => existsSync(process.env.HOME + '/go') && process.exit(2), 20);`);
    await qtm.ok('new', '-d', ';', 'set', '-g', 'remain-on-exit', 'failed');
    await qtm.ok('agent', 'start', 'claude', '--name', 'api');
    const printed = await qtm.ok('neww', '-dPF', '#{pane_pid}', `echo $$ > pid; ${UNTIL_GO}; exit 7`);
    await qtm.ok('neww', '-d', UNTIL_GO, ';', 'neww', '-d', `${UNTIL_GO}; kill $$`);
    const run = qtm.run('agent', 'run', '--wait', '--json', `echo before; ${UNTIL_GO}; echo after`);
    await expect.poll(() => qtm.run('capturep', '-pt%5').then(({ stdout }) => stdout)).toContain('before');
    await qtm.ok('agent', 'prompt', '-t', 'api', 'ask');
    await replace(qtm);
    expect([printed, await qtm.format('#{pane_pid}', '%2')]).toEqual([qtm.read('pid').trim(), printed]);
    qtm.write('go', '');
    const { status, stdout } = await run;
    expect([status, JSON.parse(stdout)]).toEqual([0, { pane: '%5', status: 0, text: 'before\nafter', complete: true }]);
    await expect
      .poll(() => qtm.ok('lsp', '-aF', '#D #{pane_agent_state}#{pane_dead_status}#{pane_dead_signal}'))
      .toBe('%0 \n%1 error\n%2 7\n%4 15');
    expect(await qtm.format('#{pane_agent_message}', '%1')).toContain('status 2');
  });

  it('pipes, channels and half a sequence go on', async () => {
    const qtm = new Qtm('set -g notify-waiting off');
    await qtm.ok(
      'new',
      '-d',
      'stty -echo; exec cat > typed',
      ';',
      'wait-for',
      '-L',
      'lock',
      ';',
      'wait-for',
      '-S',
      'early',
    );
    await qtm.ok('pipe-pane', '-IO', `(${UNTIL_GO}; echo from the pipe) & cat > log; echo ended >> log`);
    const waits = [qtm.run('wait-for', 'x'), qtm.run('wait-for', '-L', 'lock')];
    const [start, end] = ['one \x1b]7501;state=bloc', 'ked:kind=permission\x1b\\two '];
    await qtm.emit('%0', start);
    await expect.poll(() => qtm.read('log')).toBe(start);
    // Answered after the others have been heard.
    await qtm.ok('wait-for', '-S', 'other');
    await replace(qtm);
    await qtm.emit('%0', end);
    await expect.poll(() => qtm.format('#{pane_agent_state} #{pane_pipe}')).toBe('waiting 1');
    expect((await qtm.capture()).trim()).toBe('one two');
    qtm.write('go', '');
    await expect.poll(() => qtm.read('typed')).toBe('from the pipe\n');
    await qtm.ok('pipe-pane', ';', 'wait-for', 'early', ';', 'wait-for', '-S', 'x', ';', 'wait-for', '-U', 'lock');
    await expect.poll(() => qtm.read('log')).toBe(`${start}${end}ended\n`);
    expect((await Promise.all(waits)).map(({ status }) => status)).toEqual([0, 0]);
  });

  it('no report falls inside an open paste, and no hook takes its client for a new one', async () => {
    const qtm = new Qtm('set-hook -g client-attached "set -ga @attached x"');
    const terminal = qtm.open(['new', `stty raw -echo; printf '\\033[?2004;1004;2031hready'; exec cat > typed`]);
    await terminal.waitFor('ready');
    terminal.type('\x1b[200~one');
    await expect.poll(() => qtm.read('typed')).toContain('one');
    await replace(qtm);
    await expect.poll(() => qtm.ok('lsc')).not.toBe('');
    terminal.type('two\x1b[201~x');
    await expect.poll(() => qtm.read('typed')).toMatch(/x$/);
    expect(qtm.read('typed')).toContain('\x1b[200~onetwo\x1b[201~');
    expect(await qtm.format('#{@attached}')).toBe('x');
  });

  it('a paste that the program has not read yet arrives whole', async () => {
    const qtm = new Qtm();
    await qtm.ok('new', '-d', `stty raw -echo; printf '\\033[?2004hready'; ${UNTIL_GO}; exec cat > typed`);
    await expect.poll(() => qtm.capture()).toContain('ready');
    const text = numbers(40_000).replaceAll('\n', ' ');
    await qtm.ok('loadb', qtm.write('text', text), ';', 'pasteb', '-p', ';', 'send', 'x');
    await replace(qtm);
    qtm.write('go', '');
    await expect.poll(() => qtm.read('typed').slice(-1)).toBe('x');
    expect(qtm.read('typed') === `\x1b[200~${text}\x1b[201~x`).toBe(true);
  });
});

describe('a crash before the next checkpoint', () => {
  it('loses no line, mode or size, answers no query again and gives no notice again', async () => {
    const qtm = new Qtm('set -g set-clipboard on; set -g notify-waiting off');
    await qtm.ok('new', '-d', 'stty raw -echo opost; printf up; exec cat > typed');
    await expect.poll(() => qtm.capture()).toContain('up');
    const tty = await qtm.format('#{pane_tty}');
    await blockCheckpoint(qtm);
    writeFileSync(tty, `\r\x1b[K${numbers(300)}\n\x1b[5n\x1b]52;c;aGk=\x07\x1b[?1h\x1b[?1006h${report('blocked')}`);
    await expect.poll(() => qtm.read('typed')).toBe('\x1b[0n');
    await qtm.run('resizew', '-x', '30', '-y', '9', ';', 'deleteb');
    writeFileSync(tty, '\x1b[99Cx\x1b[6n');
    await expect.poll(() => qtm.read('typed')).toBe('\x1b[0n\x1b[9;30R');
    await ended(qtm.keepers().server, 'SIGKILL');
    expect(await history(qtm)).toBe(`${numbers(300)}\n${'x'.padStart(30)}`);
    expect(await qtm.format('#{keypad_cursor_flag}#{mouse_sgr_flag} #{pane_agent_state}')).toBe('11 waiting');
    await qtm.ok('send', '.');
    await expect.poll(() => qtm.read('typed')).toBe('\x1b[0n\x1b[9;30R.');
    expect(await qtm.ok('lsb')).toBe('');
  });

  it('keeps a state that was declared in its last moment', async () => {
    const qtm = new Qtm('set -g notify-waiting off');
    await qtm.ok('new', '-d', 'stty raw -echo; printf up; exec cat > typed');
    await qtm.emit('%0', report('working'));
    await expect.poll(() => qtm.format('#{pane_agent_state}')).toBe('working');
    const tty = await qtm.format('#{pane_tty}');
    const { server } = qtm.keepers();
    await blockCheckpoint(qtm);
    await blockCheckpoint(qtm, 'structure');
    writeFileSync(tty, `${report('blocked', { msg: 'Sure?' })}\x1b[5n`);
    await expect.poll(() => qtm.read('typed')).toBe('\x1b[0n');
    await ended(server, 'SIGKILL');
    expect(await qtm.format('#{pane_agent_state} #{pane_agent_message}')).toBe('waiting Sure?');
  });

  it('says where a flood has outgrown the journal', async () => {
    const qtm = new Qtm();
    await qtm.ok('new', '-d', `${UNTIL_GO}; yes ${'y'.repeat(70)}; exec cat`, ';', 'neww', 'printf quiet; exec cat');
    const live = join(qtm.checkpoints, 'live');
    await expect.poll(() => qtm.read(join(qtm.checkpoints, 'pane-1.screen').slice(qtm.home.length))).toContain('quiet');
    await blockCheckpoint(qtm);
    qtm.write('go', '');
    await expect.poll(() => readdirSync(live).join(), { timeout: 50_000 }).toContain('pane-0.cut-');
    const { server, standby } = qtm.keepers();
    process.kill(standby, 'SIGSTOP');
    await ended(server, 'SIGKILL');
    const { journalFrom } = JSON.parse(readFileSync(join(qtm.checkpoints, 'pane-1.screen'), 'utf8').split('\n')[1]);
    writeFileSync(join(live, `pane-1.cut-${journalFrom}`), '');
    process.kill(standby, 'SIGCONT');
    expect(await qtm.ok('show-messages')).toContain('%0 lost some output that could not be saved');
    expect(await qtm.capture('%1')).toMatch(/^quiet\n\[qtm\] output is missing here/);
  });
});

it.each([
  ['the prompt', ':', 'Enter accepts'],
  ['copy mode', '[', '[0/0]'],
])('keys that were typed for %s never reach the shell after a crash', async (_, key, shown) => {
  const qtm = new Qtm();
  const terminal = await qtm.attach();
  terminal.press(key);
  await terminal.waitFor(shown);
  await qtm.crash(async () => {
    await terminal.waitFor('Waiting for a new server');
    await terminal.pour('echo a$((1+1))b\r');
  });
  await terminal.waitForStatus('closed with the server');
  terminal.type('echo c$((1+1))d\r');
  await terminal.waitFor('c2d');
  expect(await qtm.capture()).not.toContain('a2b');
});

it('checkpoints that a cleaner has removed are written again', async () => {
  const qtm = new Qtm();
  await qtm.ok('new', '-d', 'seq 500; exec cat', ';', 'set', '-g', '@mine', 'kept', ';', 'setb', 'text');
  const { checkpoints } = qtm;
  await expect.poll(() => history(qtm)).toBe(numbers(500));
  await expect
    .poll(() => readdirSync(join(checkpoints, 'live')).filter((name) => name.startsWith('pane-')))
    .toEqual([]);
  const files = readdirSync(checkpoints, { withFileTypes: true }).filter((each) => each.isFile());
  const paths = files.map(({ name }) => join(checkpoints, name)).filter((path) => !path.endsWith('.new'));
  for (const path of paths) rmSync(path, { force: true });
  await expect
    .poll(() => paths.filter((path) => /structure|settings|screen|buffer|json/.test(path) && !existsSync(path)))
    .toEqual([]);
  await qtm.crash();
  expect([await history(qtm), await qtm.format('#{@mine}'), await qtm.ok('showb')]).toEqual([
    numbers(500),
    'kept',
    'text',
  ]);
});
