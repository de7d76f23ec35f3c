/** A paste stays a paste, whatever happens before its end marker comes. */
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { ended, isInstalled, needing, QTM, Qtm } from '../support/qtm.ts';

const [START, END] = ['\x1b[200~', '\x1b[201~'];
const NOTICE = 'A paste is open';
const recording = (file = 'got') => String.raw`stty raw -echo; printf '\033[?2004hready'; exec cat > ${file}`;

async function recorder(command = recording()) {
  const qtm = new Qtm();
  const terminal = qtm.open(['new', command]);
  await terminal.waitFor('ready');
  const expectGot = (bytes: string, file = 'got') => expect.poll(() => qtm.read(file)).toBe(bytes);
  /** Begins a paste, and leaves it stalled. */
  const stall = async (text = `${START}one\r`) => {
    terminal.type(text);
    await terminal.waitFor(NOTICE);
  };
  const expectTold = (text: string) => expect.poll(() => qtm.ok('show-messages')).toContain(text);
  return { qtm, terminal, expectGot, stall, expectTold };
}

async function failToRestart(qtm: Qtm): Promise<void> {
  qtm.write('broken/dist/server.cjs', 'process.exit(1)');
  const program = qtm.write('broken/bin/qtm', `require(${JSON.stringify(QTM)})`);
  qtm.program = program;
  const { stderr } = await qtm.run('restart-server');
  qtm.program = QTM;
  expect(stderr).toContain('this one stays');
}

const CHANGES = {
  'a restart': (qtm: Qtm) => qtm.ok('restart-server'),
  'a crash': (qtm: Qtm) => qtm.crash(),
  'a restart that fails': failToRestart,
};

describe('a stalled paste', () => {
  it('is announced, and goes on', async () => {
    const { terminal, expectGot, stall } = await recorder();
    await stall();
    terminal.type(`\x02c\x03two\r${END}x`);
    await expectGot(`${START}one\r\x02c\x03two\r${END}x`);
    await terminal.waitUntilGone(NOTICE);
  });

  it.each(['\x03', '\x1b[27;5;99~', '\x1b[I\x1b[57442;5u\x1b[1089::99;69u'])('is ended by %j', async (key) => {
    const { terminal, expectGot, stall } = await recorder();
    await stall();
    terminal.type(key);
    await terminal.waitUntilGone(NOTICE);
    terminal.type('x');
    await expectGot(`${START}one\r${END}x`);
    terminal.press('d');
    expect(await terminal.exited()).toBe(0);
  });

  it.each([
    ['keys', ['send-keys', 'k'], 'k'],
    ['another paste', ['set-buffer', 'b', ';', 'paste-buffer', '-p'], `${START}b${END}`],
  ])('is ended before %s, and its rest is dropped', async (_, command, bytes) => {
    const { qtm, terminal, expectGot, stall, expectTold } = await recorder();
    await stall();
    await qtm.ok(...command);
    terminal.type(`two\r${END}x`);
    await expectGot(`${START}one\r${END}${bytes}x`);
    await expectTold('other input came');
  });
});

describe.each(Object.entries(CHANGES))('across %s', (_, change) => {
  it('a paste arrives whole in synchronized panes, with its end marker split', async () => {
    const { qtm, terminal, expectGot, stall } = await recorder();
    await qtm.ok('splitw', recording('other'), ';', 'set', '-w', 'synchronize-panes', 'on');
    await terminal.waitFor(/ready.*ready/s);
    await stall();
    await change(qtm);
    terminal.type('two\r\x1b[20');
    await expectGot(`${START}one\rtwo\r`);
    await change(qtm);
    terminal.type('1~x');
    for (const file of ['got', 'other']) await expectGot(`${START}one\rtwo\r${END}x`, file);
  });

  it('a start marker may be split', async () => {
    const { qtm, terminal, expectGot } = await recorder();
    terminal.type('a\x1b[20');
    await expectGot('a');
    await change(qtm);
    terminal.type(`0~one\r${END}x`);
    await expectGot(`a${START}one\r${END}x`);
  });

  it('the rest of a paste into a prompt reaches no pane', async () => {
    const { qtm, terminal, expectGot, stall, expectTold } = await recorder();
    terminal.press(':');
    await stall();
    await change(qtm);
    terminal.type(`two\r${END}x`);
    await expectGot('x');
    await expectTold('the paste was cut short');
  });
});

describe('a change of server', () => {
  it('passes on a paste that came while there was none', async () => {
    const { qtm, terminal, expectGot } = await recorder();
    await qtm.ok('restart-server');
    await terminal.waitFor('the server is now');
    await qtm.crash(async () => {
      await terminal.waitFor('Waiting for a new server');
      terminal.type(`${START}one\r\x03two\r${END}x`);
    });
    await expectGot(`${START}one\r\x03two\r${END}x`);
  });

  it.each([
    ['finishes a paste that the dead server never read', true],
    ['drops the rest of such a paste if a cleaner took the record too', false],
  ])('%s', async (_, isRecordKept) => {
    const { qtm, terminal, expectTold } = await recorder();
    const { server } = qtm.keepers();
    const start = `${START}${'one\r'.repeat(50_000)}`;
    process.kill(server, 'SIGSTOP');
    // More than the terminal holds, so the client has read the start marker once this is written.
    await terminal.pour(start);
    if (!isRecordKept) rmSync(join(qtm.checkpoints, 'live'), { recursive: true });
    await ended(server, 'SIGKILL');
    await terminal.waitFor(NOTICE);
    terminal.type(`two\r${END}x`);
    await expect.poll(() => qtm.read('got').at(-1)).toBe('x');
    expect(qtm.read('got') === (isRecordKept ? `${start}two\r${END}x` : 'x')).toBe(true);
    if (!isRecordKept) await expectTold('the paste was cut short');
  });

  it.each(['a restart', 'a crash'])('finishes a paste that is still queued at %s', async (name) => {
    const { qtm, terminal } = await recorder(recording().replace('exec', 'until [ -e go ]; do sleep 0.05; done; exec'));
    const paste = `${START}${'one\r'.repeat(50_000)}${END}`;
    await terminal.pour(`${paste}\x02:`);
    await terminal.waitForStatus(/^ ?:/);
    await CHANGES[name](qtm);
    await terminal.waitFor(/the server (is now|crashed)/);
    terminal.type('x');
    qtm.write('go', '');
    await expect.poll(() => qtm.read('got').endsWith(`${END}x`)).toBe(true);
    // A crash may fall inside a write from the queue, and then the user is told.
    const isCut = name === 'a crash' && (await qtm.ok('show-messages')).includes('was cut short');
    expect(qtm.read('got') === `${paste}x`).toBe(!isCut);
  });

  it('keeps the rest of a paste into a popup from the pane behind it', async () => {
    const { qtm, terminal, expectGot, stall } = await recorder();
    await qtm.ok('bind', 'P', 'display-popup', recording('popup'));
    terminal.press('P');
    await terminal.waitFor(/ready.*ready/s);
    await stall();
    await qtm.ok('restart-server');
    terminal.type(`two\r${END}x`);
    await expectGot('x');
  });

  it('ends the paste of a client that did not come back', async () => {
    const { qtm, terminal, expectGot, expectTold } = await recorder();
    terminal.type(`${START}one\r`);
    await expectGot(`${START}one\r`);
    await qtm.crash(() => ended(terminal.pty.pid, 'SIGKILL'));
    await expectGot(`${START}one\r${END}`);
    await expectTold('the paste into %0 was cut short');
    await qtm.crash();
    await qtm.ok('send-keys', 'x');
    await expectGot(`${START}one\r${END}x`);
  });
});

describe('a client that leaves during a paste', () => {
  it('ends it in the pane if it is killed', async () => {
    const { terminal, expectGot, stall } = await recorder();
    await stall();
    terminal.dispose();
    await expectGot(`${START}one\r${END}`);
  });

  it('can be ended by a signal', async () => {
    const { terminal, stall } = await recorder();
    await stall();
    terminal.pty.kill('SIGTERM');
    expect(await terminal.exited()).toBe(143);
  });

  it.each([`two\r${END}`, '\x03'])('keeps the rest from the outer shell, until %j', async (rest) => {
    const qtm = new Qtm();
    await qtm.ok('new', '-d', recording());
    const terminal = qtm.spawn('sh', ['-c', 'qtm attach; echo back; exec cat > outer']);
    await terminal.waitFor('ready');
    terminal.type(`${START}one\r`);
    await terminal.waitFor(NOTICE);
    await qtm.ok('detach-client');
    await terminal.waitFor('the rest of it is dropped');
    await expect.poll(() => qtm.read('got')).toBe(`${START}one\r${END}`);
    terminal.type(rest);
    await terminal.waitFor('back');
    terminal.type('x\r');
    await expect.poll(() => qtm.read('outer')).toBe('x\n');
  });
});

describe('a program that leaves during a paste', () => {
  it.skipIf(!isInstalled('bash')).each([
    ['with', '\\033[?2004h'],
    ['without', ''],
  ])(needing('bash', 'leaves none of it to the shell, %s markers'), async (_, mode) => {
    const { qtm, terminal, stall, expectTold } = await recorder("PS1='ready ' exec bash --norc");
    terminal.type(`sh -c 'printf "${mode}read%s" ing; head -n 1 > got'\r`);
    await terminal.waitFor('reading');
    await stall();
    await terminal.waitFor(/^ready$/m);
    terminal.type(`echo rest > ran\r${END}echo typed >> ran\r`);
    await expect.poll(() => qtm.read('ran')).toBe('typed\n');
    await expectTold('its program stopped reading');
  });

  it('is noticed by its mode alone, as behind ssh, also across a restart', async () => {
    const { qtm, terminal, expectGot, stall } = await recorder();
    await stall();
    await qtm.emit('%0', '\x1b[?2004l\x1b[?2004hprompt');
    await terminal.waitFor('prompt');
    await qtm.ok('restart-server');
    terminal.type(`two\r${END}x`);
    await expectGot(`${START}one\r${END}x`);
  });

  it('takes with it what was still queued', async () => {
    const reader = String.raw`printf '\033[?2004hready'; until [ -e go ]; do sleep 0.05; done`;
    const { qtm, terminal, expectTold } = await recorder(
      `stty raw -echo; set -m; (${reader}); until [ -e read ]; do sleep 0.05; done; exec cat > got`,
    );
    await terminal.pour(`${START}${'one\r'.repeat(100_000)}last${END}\x02:`);
    await terminal.waitForStatus(/^ ?:/);
    qtm.write('go', '');
    await expectTold('its program stopped reading');
    qtm.write('read', '');
    await qtm.ok('send-keys', 'x');
    await expect.poll(() => qtm.read('got').at(-1)).toBe('x');
    expect(qtm.read('got').includes('last')).toBe(false);
  });
});
