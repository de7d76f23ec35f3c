import { describe, expect, it } from 'vitest';
import { Qtm, report } from '../support/qtm.ts';

describe('agent state', () => {
  it('follows OSC 7501 and OSC 9;4 while nobody is attached', async () => {
    const qtm = new Qtm();
    await qtm.ok('new', '-d', 'cat', ';', 'neww', 'cat');
    await qtm.emit('%0', report('blocked', { kind: 'question', app: 'demo', msg: 'Which #{pid}?' }));
    const fields =
      '#{pane_agent_state} #{pane_agent_kind} #{pane_agent_app} #{E:pane_agent_message} #{pane_agent_source}';
    await expect.poll(() => qtm.format(fields, '%0')).toBe('waiting question demo Which #{pid}? osc7501');
    for (const [body, expected] of [
      ['1;40', 'working 40'],
      ['4', 'waiting '],
      ['3', 'working '],
      ['0', 'done '],
      ['2', 'error '],
    ]) {
      await qtm.emit('%1', `\x1b]9;4;${body}\x07`);
      await expect.poll(() => qtm.format('#{pane_agent_state} #{pane_agent_progress}', '%1')).toBe(expected);
    }
    expect(await qtm.format('#{session_agent_state} #{agents_waiting}')).toBe('waiting 1');
  });

  it("shows each pane's mark in its tab, the totals of all sessions, and titles on the borders", async () => {
    const qtm = new Qtm('set -g notify-waiting off');
    const terminal = await qtm.attach(['new', '-s', 'api', '-n', 'auth'], { cols: 100 });
    await qtm.ok('splitw', '-d', 'cat', ';', 'neww', '-dn', 'web', 'cat', ';', 'new', '-ds', 'other', 'cat');
    await qtm.emit('%0', report('working'));
    await qtm.emit('%1', report('blocked', { app: 'claude', msg: 'Run the tests?' }));
    await qtm.emit('%2', '\x1b]9;4;1;40\x07');
    await qtm.emit('%3', report('blocked'));
    await qtm.ok('agent', 'rename', '-t', '%0', 'auth', ';', 'agent', 'rename', '-t', '%1', 'tests');
    await terminal.waitForStatus(/^ api {3}0 auth ● {2}tests ◆ {2}1 web ● 40% +◆ 2 waiting · C-b a {2}● 2 working/);
    await terminal.waitFor(/─ tests +◆ waiting +Run the tests\? +claude ─/);
    terminal.resize(14, 24);
    await terminal.waitForStatus(/^.{0,2}◆ 2 waiting$/);
  });

  it('jumps to the longest wait in any session, on through the rest, and back', async () => {
    const qtm = new Qtm('set -g notify-waiting off');
    const terminal = await qtm.attach(['new', '-s', 'home']);
    const where = () => qtm.ok('list-clients', '-F', '#S #D');
    terminal.press('a');
    await terminal.waitForStatus('no agent is waiting');
    await qtm.ok('splitw', '-d', 'cat', ';', 'new', '-ds', 'far', 'cat', ';', 'neww', '-dt', 'far:', 'cat');
    for (const [count, pane] of ['%3', '%1', '%2'].entries()) {
      await qtm.emit(pane, report('blocked'));
      await expect.poll(() => qtm.format('#{agents_waiting}')).toBe(String(count + 1));
    }
    for (const [key, place] of [
      ['a', 'far %3'],
      ['a', 'home %1'],
      ['a', 'far %2'],
      ['b', 'home %1'],
      ['b', 'far %3'],
      ['b', 'home %0'],
    ]) {
      terminal.press(key);
      await expect.poll(where).toBe(place);
    }
    terminal.press('b');
    await terminal.waitForStatus('no jump to go back from');
  });

  it('tells a script when nothing waits', async () => {
    const qtm = new Qtm();
    await qtm.ok('new', '-d');
    expect(await qtm.run('jump-waiting')).toEqual({ status: 1, stdout: '', stderr: 'no agent is waiting\n' });
  });
});
