import { describe, expect, it } from 'vitest';
import type { OuterTerminal } from '../support/outer-terminal.ts';
import { isRunning, Qtm } from '../support/qtm.ts';

/** Runs qtm under a shell that afterwards says whether the terminal's settings are as they were. */
async function attachUnderShell(qtm: Qtm): Promise<OuterTerminal> {
  const script =
    'before=$(stty -g); echo outside; qtm; status=$?; [ "$before" = "$(stty -g)" ] && echo "restored $status"; cat';
  const terminal = qtm.spawn('sh', ['-c', script]);
  await terminal.waitFor(/^\$/);
  terminal.type("printf '\\033[?1002h\\033[?25l\\033='; echo modes $((1 + 1))\r");
  await terminal.waitFor('modes 2');
  await expect.poll(() => terminal.screen.modes.mouseTrackingMode).toBe('drag');
  return terminal;
}

async function expectRestored(terminal: OuterTerminal, reason: string, status: number): Promise<void> {
  await terminal.waitFor(`outside\n[${reason}]\nrestored ${status}`);
  expect(terminal.screen.buffer.active.type).toBe('normal');
  expect(terminal.screen.modes).toMatchObject({
    mouseTrackingMode: 'none',
    bracketedPasteMode: false,
    sendFocusMode: false,
    applicationKeypadMode: false,
    wraparoundMode: true,
  });
  expect(terminal.received.match(/\x1b\[\?25[hl]/g).at(-1)).toBe('\x1b[?25h');
}

describe('clients', () => {
  it('detaches, and reattaches at another size with the text reflowed', async () => {
    const qtm = new Qtm();
    const first = await qtm.attach();
    first.type("clear; printf '%0100d\\n' 7\r");
    await first.waitFor(/^0{80}\n0{19}7$/m);
    first.press('d');
    expect(await first.exited()).toBe(0);

    const second = await qtm.attach([], { cols: 120, rows: 40 });
    second.type('stty size\r');
    await second.waitFor('39 120');
    expect(second.text()).toMatch(/^0{99}7$/m);
    expect(await qtm.ok('ls', '-F', '#S #{session_attached}')).toBe('0 1');
  });

  it('shows one session on two clients, at the size of the one in use', async () => {
    const qtm = new Qtm();
    const large = await qtm.attach([], { cols: 100, rows: 30 });
    const small = await qtm.attach([], { cols: 60, rows: 20 });
    small.type('stty size\r');
    await large.waitFor(/^19 60 +│·/m);
    large.type('stty size\r');
    await small.waitFor('29 100');
    await large.waitUntilGone('·');
  });

  it('keeps the panes of a client that is killed', async () => {
    const qtm = new Qtm();
    const first = await qtm.attach();
    first.type('kept=yes; echo set $kept\r');
    await first.waitFor('set yes');
    first.pty.kill('SIGKILL');
    await expect.poll(() => qtm.ok('list-clients')).toBe('');
    const second = await qtm.attach();
    second.type('echo again $kept\r');
    await second.waitFor('again yes');
  });

  it('lets a pane flood while a client is stalled, and then brings that client up to date', async () => {
    const qtm = new Qtm();
    const stalled = await qtm.attach([], { cols: 200, rows: 50 });
    const lively = await qtm.attach([], { cols: 200, rows: 50 });
    const written = async () => (await qtm.ok('list-clients', '-F', '#{client_written}')).split('\n').map(Number);
    stalled.pty.pause();
    lively.type('od -An -w64 -tx1 /dev/urandom\r');
    await expect.poll(async () => (await written())[1], { timeout: 45_000 }).toBeGreaterThan(1_000_000);
    expect((await written())[0]).toBeLessThan(300_000);
    lively.type('\x03');
    lively.type('echo end $((20 + 3))\r');
    await lively.waitFor('end 23');
    stalled.pty.resume();
    await expect.poll(() => stalled.text() === lively.text()).toBe(true);
  });

  it('survives being resized to 2x2 and back', async () => {
    const qtm = new Qtm();
    const terminal = await qtm.attach();
    terminal.press('%');
    terminal.press('"');
    await qtm.ok('respawn-pane', '-k', '-t', '%0', 'echo a line that must come back; cat');
    await terminal.waitFor('must come back');
    terminal.press('?');
    await terminal.waitFor('Keys');
    terminal.resize(2, 2);
    await expect.poll(() => qtm.format('#{client_width}x#{client_height}')).toBe('2x2');
    terminal.resize(80, 24);
    await terminal.waitFor('Esc closes');
    terminal.type('\x03echo back $((1 + 1))\r');
    await terminal.waitFor('back 2');
    expect(await qtm.ok('capture-pane', '-pJS-', '-t', '%0')).toContain('a line that must come back');
    expect(await qtm.format('#{window_width}x#{window_height} #{window_panes}')).toBe('80x23 3');
  });

  it('refuses to attach from inside its own pane, with a hint', async () => {
    const terminal = await new Qtm().attach([], { cols: 120 });
    terminal.type('env -u QTM qtm attach; echo status $?\r');
    await terminal.waitFor(/already inside this qtm: switch-client .*\nstatus 1/);
  });

  it('refuses to attach without a terminal', async () => {
    expect(await new Qtm().run('new-session')).toMatchObject({
      status: 1,
      stderr: 'open terminal failed: not a terminal\n',
    });
  });

  it('lets a read-only client watch and detach, but not type', async () => {
    const qtm = new Qtm();
    await qtm.ok('new', '-d');
    const watcher = await qtm.attach(['attach', '-r']);
    watcher.type('typed');
    watcher.press('c');
    await watcher.waitForStatus('client is read-only');
    watcher.press('d');
    await watcher.exited();
    expect((await qtm.capture()).trim()).toBe('$');
  });

  it('suspends, and draws again when continued', async () => {
    const qtm = new Qtm();
    const terminal = qtm.spawn('sh', ['-i'], { env: { PS1: 'outer> ' } });
    terminal.type('qtm\r');
    await terminal.waitForStatus('help');
    terminal.press('\x1a');
    await terminal.waitFor(/Stopped.*\nouter>/);
    terminal.type('fg\r');
    await terminal.waitForStatus('help');
    terminal.type('echo in $QTM_PANE\r');
    await terminal.waitFor('in %0');
  });
});

describe('the outer terminal is restored', () => {
  it('on detach', async () => {
    const terminal = await attachUnderShell(new Qtm());
    terminal.press('d');
    await expectRestored(terminal, 'detached (from session 0)', 0);
  });

  it('when the last pane exits, which also ends the server', async () => {
    const qtm = new Qtm();
    const terminal = await attachUnderShell(qtm);
    const server = Number(await qtm.format('#{pid}'));
    terminal.type('exit\r');
    await expectRestored(terminal, 'exited', 0);
    await expect.poll(() => isRunning(server)).toBe(false);
  });

  it.each([
    ['SIGTERM', 143],
    ['SIGHUP', 129],
    ['SIGINT', 130],
    ['SIGQUIT', 131],
  ])('on %s', async (signal, status) => {
    const qtm = new Qtm();
    const terminal = await attachUnderShell(qtm);
    process.kill(Number(await qtm.format('#{client_pid}')), signal);
    await expectRestored(terminal, `detached by ${signal}`, status);
  });

  it('on kill-server', async () => {
    const qtm = new Qtm();
    const terminal = await attachUnderShell(qtm);
    await qtm.ok('kill-server');
    await expectRestored(terminal, 'server exited', 0);
  });

  it('when the server is lost', async () => {
    const qtm = new Qtm();
    const terminal = await attachUnderShell(qtm);
    await qtm.powerCut();
    await expectRestored(terminal, 'server exited unexpectedly', 1);
  });
});
