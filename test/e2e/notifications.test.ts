import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { QTM, Qtm, report } from '../support/qtm.ts';

const named = (name: string) => ({ answers: { '\x1b[>0q': `\x1bP>|${name}\x1b\\` } });
const GHOSTTY = named('ghostty 1.3.0');
const encoded = (text: string) => Buffer.from(text).toString('base64');

async function withHiddenPanes(count: number, options, config?: string) {
  const qtm = new Qtm(config);
  const terminal = await qtm.attach([], { cols: 120, ...options });
  for (let made = 1; made <= count; made++)
    await qtm.ok('neww', '-d', 'exec cat', ';', 'agent', 'rename', '-t', `%${made}`, `job-${made}`);
  const notices = () => [...terminal.received.matchAll(/\x1b\]777;notify;([^\x1b]*)/g)].map(([, text]) => text);
  return { qtm, terminal, notices };
}

describe('a notification', () => {
  it.each([
    ['OSC 777', GHOSTTY, '\x1b]777;notify;job-1 is waiting;Go on?\x1b\\'],
    ['OSC 9', named('iTerm2 3.6.6'), '\x1b]9;qtm: job-1 is waiting: Go on?\x1b\\'],
    [
      'OSC 99',
      { answers: { 'p=?': '\x1b]99;i=1:p=?;p=title,body\x1b\\' } },
      `\x1b]99;i=pane-1:p=body:e=1;${encoded('Go on?')}\x1b\\`,
    ],
  ])('goes by %s to a terminal that speaks it', async (_, options, sequence) => {
    const { qtm, terminal } = await withHiddenPanes(1, options);
    await qtm.emit('%1', report('blocked', { app: 'demo', msg: 'Go on?' }));
    await terminal.waitForStatus('◆ job-1 is waiting: Go on?');
    expect(terminal.received).toContain(sequence);
  });

  it('rings the bell of any other terminal', async () => {
    const { qtm, terminal } = await withHiddenPanes(1, {});
    let bells = 0;
    terminal.screen.onBell(() => bells++);
    await qtm.emit('%1', report('error'));
    await expect.poll(() => bells).toBe(1);
  });

  it('is sent once for an episode, merged with others, and not for a watched pane or a kind that is off', async () => {
    const { qtm, notices } = await withHiddenPanes(4, GHOSTTY, 'set -g notify-done off');
    const say = (pane: string, state: string) => ['report', '-t', pane, '--app=a', state, ';'];
    await qtm.ok(...say('%0', 'waiting'), ...say('%1', 'waiting'), ...say('%2', 'error'), ...say('%3', 'done'));
    await expect.poll(notices).toEqual(['2 panes need you;job-1 is waiting, job-2 failed']);
    await qtm.emit('%1', `${report('blocked', { msg: 'again' })}\x1b]9;I need you\x07`);
    await qtm.ok(...say('%2', 'working'), ...say('%2', 'waiting'));
    await qtm.emit('%4', '\x1b]99;i=7:d=0;Build\x1b\\\x1b]99;i=7:p=body;passed\x1b\\');
    // The second pane was told of a moment ago, so its new episode comes after the later notice.
    await expect.poll(() => notices().slice(1)).toEqual(['job-4 says;Build: passed', 'job-2 is waiting;qtm']);
    expect(await qtm.format('#{pane_agent_state}', '%4')).toBe('');
  });

  it('runs notify-command while detached, with text that stays text, and is shown on attaching', async () => {
    const qtm = new Qtm(
      `set -g notify-command 'printf "%s|" "$QTM_NOTIFY_EVENT" "$QTM_NOTIFY_PANE" "$QTM_NOTIFY_MESSAGE" > told'`,
    );
    const hostile = '$(touch bad) #(touch bad) #[bg=red]';
    await qtm.ok('new', '-d', ';', 'neww', '-d', 'cat', ';', 'agent', 'rename', '-t', '%1', 'job-1');
    await qtm.emit('%1', report('done', { app: 'demo', msg: `${hostile}\u202e` }));
    await expect.poll(() => qtm.read('told')).toBe(`done|%1|${hostile}|`);
    await qtm.ok('restart-server');
    const terminal = await qtm.attach([], { cols: 120 });
    await terminal.waitFor('While you were away');
    await terminal.waitFor(`✓ job-1 finished: ${hostile}`);
    terminal.press('A');
    await terminal.waitFor(/Agents.*job-1 .*#\(touch bad\)/s);
    expect(terminal.received).not.toContain('\u202e');
    expect(existsSync(join(qtm.home, 'bad'))).toBe(false);
  });

  it('tells of a pane that failed and closed', async () => {
    const { qtm, notices } = await withHiddenPanes(0, GHOSTTY);
    qtm.write('work/file', '');
    await qtm.ok('neww', '-dc', 'work', `printf '\\033]7501;state=working:app=a\\007'; exit 2`);
    await expect.poll(notices).toEqual(['work failed and closed;exited with status 2']);
  });
});

describe('outward', () => {
  it.each(['detach', 'SIGTERM'])('panes are records of their own and one bar, cleared on %s', async (how) => {
    const { qtm, terminal } = await withHiddenPanes(2, {});
    await qtm.emit('%1', report('working', { progress: '30' }));
    await expect.poll(() => terminal.received).toContain('\x1b]9;4;1;30\x07');
    await qtm.emit('%2', report('blocked', { kind: 'question' }));
    await qtm.emit('%1', report('clear'));
    await expect.poll(() => terminal.received).toContain('\x1b]7501;state=clear:id=pane-1\x1b\\');
    expect(terminal.received).toMatch(/\]7501;state=blocked:id=pane-2:kind=question.*\]9;4;4\x07/s);
    expect(terminal.received).not.toContain('state=clear\x1b');
    if (how === 'detach') terminal.press('d');
    else terminal.pty.kill(how);
    await expect.poll(() => terminal.received).toContain('\x1b]7501;state=clear:id=pane-2\x1b\\\x1b]9;4;0\x07');
  });

  it('a qtm inside a pane surfaces its waiting agent', async () => {
    const [outer, inner] = [new Qtm(), new Qtm()];
    await inner.ok('new', '-d', ';', 'neww', '-d', 'cat');
    const terminal = await outer.attach();
    await outer.ok('neww', '-d', process.execPath, QTM, '-S', inner.socket, 'attach');
    await inner.emit('%1', report('blocked', { app: 'deep', kind: 'permission' }));
    await expect
      .poll(() => outer.format('#{pane_agent_state} #{pane_agent_app} #{pane_agent_kind}', '%1'))
      .toBe('waiting deep permission');
    terminal.press('a');
    terminal.press('\x02a');
    await expect.poll(() => inner.format('#D')).toBe('%1');
  });
});
