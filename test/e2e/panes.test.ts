import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { isInstalled, isRunning, needing, Qtm } from '../support/qtm.ts';

describe('panes', () => {
  it('runs a shell, with no border, and says how to go on', async () => {
    const terminal = await new Qtm().attach();
    terminal.type('echo $((6 * 7)) 你好; stty size\r');
    await terminal.waitFor('42 你好\n23 80');
    expect(terminal.text()).not.toMatch(/[│─]/);
    expect(terminal.statusLine()).toMatch(/^ \[0\] {3}0 sh .*Ctrl\+b then .*% split .*\? help$/);
  });

  it('splits, moves between panes, zooms and closes', async () => {
    const qtm = new Qtm();
    const terminal = await qtm.attach();
    terminal.press('%echo right $(stty size)\r');
    await terminal.waitFor(/│.*right 23 39/);
    terminal.press('"echo below $(stty size)\r');
    await terminal.waitFor(/├─.*\n(.*\n)+.*│.*below 11 39/);
    terminal.press('\x1b[Decho left $(stty size)\r');
    await terminal.waitFor(/left 23 40 +│/);
    terminal.press('z');
    await terminal.waitUntilGone('│');
    await terminal.waitForStatus('[zoom]');
    terminal.press('z');
    terminal.press('x');
    await terminal.waitForStatus('Close pane 0? (y/n)');
    terminal.type('yecho wide $(stty size)\r');
    await terminal.waitFor('wide 11 80');
    expect(await qtm.ok('list-panes', '-F', '#D')).toBe('%1\n%2');
  });

  it('keeps a pane whose closing is not confirmed', async () => {
    const qtm = new Qtm();
    const terminal = await qtm.attach();
    terminal.press('xnecho still $QTM_PANE\r');
    await terminal.waitFor('still %0');
  });

  it.skipIf(!isInstalled('vim'))(needing('vim', 'edits a file in vim, in a split'), async () => {
    const qtm = new Qtm();
    const terminal = await qtm.attach();
    terminal.press('%vim -u NONE -N note.txt\r');
    await terminal.waitFor(/│~/);
    terminal.type('ihéllo 世界\x1b');
    await terminal.waitFor('│héllo 世界');
    await terminal.waitUntilGone('INSERT');
    await terminal.waitForStatus('0 vim');
    terminal.type(':wq\r');
    await terminal.waitUntilGone('│~');
    expect(qtm.read('note.txt')).toBe('héllo 世界\n');
  });

  it("opens new panes in the current pane's directory, or elsewhere once that is deleted", async () => {
    const qtm = new Qtm();
    const folder = join(qtm.home, 'a dir #{x}');
    mkdirSync(folder);
    const terminal = await qtm.attach();
    terminal.type('cd a*\r');
    await expect.poll(() => qtm.format('#{pane_current_path}')).toBe(folder);
    terminal.press('%');
    terminal.press('c');
    await expect
      .poll(() => qtm.ok('list-panes', '-s', '-F', '#{pane_start_path}'))
      .toBe([qtm.home, folder, folder].join('\n'));
    await terminal.waitFor(/^\$/);
    rmSync(folder, { recursive: true });
    terminal.press('c');
    await expect.poll(() => qtm.format('#I #{pane_start_path}')).toBe(`2 ${qtm.home}`);
  });

  it("gives a pane its own identity and none of the outer terminal's", async () => {
    const qtm = new Qtm();
    Object.assign(qtm.env, { TMUX: '/x,1,0', KITTY_WINDOW_ID: '3', TERM_PROGRAM: 'other', COLUMNS: '7', KEPT: 'yes' });
    await qtm.ok('new-session', '-d', '-e', 'EXTRA=a b', 'env > tmp; mv tmp env; cat');
    await expect.poll(() => qtm.read('env')).toContain('KEPT=yes');
    const lines = qtm.read('env').split('\n');
    const expected = ['TERM=xterm-256color', 'COLORTERM=truecolor', 'TERM_PROGRAM=qtm', 'QTM_PANE=%0', 'EXTRA=a b'];
    expect(lines).toEqual(expect.arrayContaining([...expected, `QTM=${qtm.socket},${await qtm.format('#{pid}')},0`]));
    expect(lines.filter((line) => /^(TMUX|KITTY_WINDOW_ID|COLUMNS)=/.test(line))).toEqual([]);
  });

  it("never loses a pane's last output", async () => {
    const qtm = new Qtm('set -g remain-on-exit on');
    const windows = Array.from({ length: 20 }, () => [';', 'new-window', 'seq 5000; exit 3']).flat();
    await qtm.ok('new-session', '-d', 'seq 5000; exit 3', ...windows);
    await expect.poll(() => qtm.ok('list-panes', '-s', '-F', '#{pane_dead_status}')).toBe(Array(21).fill(3).join('\n'));
    const captures = Array.from({ length: 21 }, (_, id) => ['capture-pane', '-pS-', '-t', `%${id}`, ';']).flat();
    const numbers = Array.from({ length: 5000 }, (_, index) => `${index + 1}\n`).join('');
    expect(await qtm.ok(...captures)).toBe(`${numbers}\n`.repeat(21).slice(0, -1));
  });

  it('says how a pane that remains ended, and starts it again', async () => {
    const qtm = new Qtm('set -g remain-on-exit failed');
    const terminal = await qtm.attach();
    terminal.type('kill -9 $$\r');
    await terminal.waitFor('Pane is dead (SIGKILL)');
    await qtm.ok('respawn-pane');
    await terminal.waitUntilGone('Pane is dead');
    terminal.type('exit 0\r');
    expect(await terminal.exited()).toBe(0);
  });

  it('keeps as much history as history-limit says', async () => {
    const qtm = new Qtm();
    await qtm.ok('new', '-d', 'seq 20000; cat', ';', 'set', '-g', 'history-limit', '50', ';', 'neww', 'seq 20000; cat');
    for (const pane of ['%0', '%1']) await expect.poll(() => qtm.capture(pane)).toContain('20000');
    expect(await qtm.ok('list-panes', '-s', '-F', '#{history_size}/#{history_limit}')).toBe('10000/10000\n50/50');
  });

  it('hangs up the program of a killed pane, and gives none of its input to the next', async () => {
    const qtm = new Qtm();
    await qtm.ok('new', '-d', 'cat', ';', 'neww', 'stty raw -echo; echo ready; sleep 600');
    await expect.poll(() => qtm.capture('%1')).toContain('ready');
    const pid = Number(await qtm.format('#{pane_pid}', '%1'));
    const next = ['neww', 'head -1 > got'];
    await qtm.ok('send', '-N', '20000', 'stale', ';', 'kill-pane', ';', ...next, ';', 'send', 'fresh', 'Enter');
    await expect.poll(() => qtm.read('got')).toBe('fresh\n');
    await expect.poll(() => isRunning(pid)).toBe(false);
  });

  it("answers a program's queries in order while nobody is attached", async () => {
    const qtm = new Qtm();
    const script = qtm.write(
      'ask.sh',
      String.raw`stty raw -echo; printf '\033]7501;?\007\033[6n\033[c'; cat > answers`,
    );
    await qtm.ok('new', '-d', 'sh', script);
    await expect.poll(() => qtm.read('answers')).toMatch(/^\x1b\]7501;\?[^\x07]*\x07\x1b\[1;1R\x1b\[\?[\d;]+c$/);
  });

  it('names the cause when a program cannot start, and changes nothing', async () => {
    const qtm = new Qtm();
    await qtm.ok('new', '-d');
    expect(await qtm.run('splitw', '-c', '/no/such')).toMatchObject({
      status: 1,
      stderr: 'cannot start in /no/such: No such file or directory\n',
    });
    expect((await qtm.run('neww', 'no-such-program', 'x')).stderr).toBe(
      'cannot run no-such-program: not found, or not executable\n',
    );
    expect(await qtm.ok('list-panes', '-a', '-F', '#D #{pane_height}')).toBe('%0 24');
  });

  it('renames an idle window as soon as its rule for names changes, which is no activity', async () => {
    const qtm = new Qtm('set -g automatic-rename-format first-#I');
    await qtm.ok('new', '-d', 'exec cat');
    expect(await qtm.ok('neww', '-dP', '-F', '#W', 'exec cat')).toBe('first-1');
    await qtm.ok('set', '-g', 'monitor-activity', 'on', ';', 'set', '-g', 'automatic-rename-format', 'second-#I');
    expect(await qtm.ok('lsw', '-F', '#W #{window_activity_flag}')).toBe('second-0 0\nsecond-1 0');
  });
});
