import { describe, expect, it } from 'vitest';
import { Qtm } from '../support/qtm.ts';

describe('prompts and help', () => {
  it('runs a typed command, and shows its output or its fault', async () => {
    const terminal = await new Qtm().attach();
    terminal.press(':list-windows -F "window #I"\r');
    await terminal.waitFor(/│ window 0/);
    terminal.type('q');
    terminal.press(':frobnicate\r');
    await terminal.waitForStatus('✗ unknown command: frobnicate');
  });

  it('takes a new name as text', async () => {
    const qtm = new Qtm();
    const terminal = await qtm.attach();
    terminal.press(',');
    await terminal.waitForStatus('Window name: sh');
    terminal.type('\x15-a "b"; c,$d wrong\x17é\r');
    await expect.poll(() => qtm.format('#W')).toBe('-a "b"; c,$d é');
  });

  it('searches the keys and runs the one chosen', async () => {
    const qtm = new Qtm();
    const terminal = await qtm.attach();
    terminal.press('?');
    await terminal.waitFor(/C-b a +Go to the agent that has waited longest/);
    terminal.type('split left');
    await terminal.waitUntilGone('waited longest');
    terminal.type('\r');
    await expect.poll(() => qtm.ok('list-panes', '-F', '#{pane_width}')).toBe('40\n39');
  });

  it('follows the prefix and the bindings of the config, in keys and in hints', async () => {
    const qtm = new Qtm('set -g prefix C-a\nbind C-a send-prefix\nunbind %\nbind | split-window -h\nbind -n F5 neww');
    const terminal = await qtm.attach();
    await terminal.waitForStatus(/Ctrl\+a then +\| split/);
    terminal.type('cat -v\r\x01\x01\x02\r');
    await terminal.waitFor('^A^B');
    terminal.type('\x01|\x1b[15~');
    await expect.poll(() => qtm.ok('list-windows', '-F', '#{window_panes}')).toBe('2\n1');
  });

  it('repeats a key without the prefix, until one that does not repeat', async () => {
    const qtm = new Qtm('set -g repeat-time 60000');
    const terminal = await qtm.attach();
    terminal.press('%');
    terminal.press('\x1b[1;5D\x1b[1;5D\x1b[1;5Dclear; echo $(stty size)\r');
    await terminal.waitFor('23 42');
  });

  it('gives the whole screen to the pane with the status off, and still shows prompts', async () => {
    const terminal = await new Qtm('set -g status off').attach();
    terminal.type('stty size\r');
    await terminal.waitFor('24 80');
    expect(terminal.statusLine()).toBe('');
    terminal.press(':abc');
    await terminal.waitForStatus(':abc');
  });

  it('gives titles a row with pane-border-status', async () => {
    const qtm = new Qtm('set -g pane-border-status top');
    const terminal = await qtm.attach();
    terminal.type("printf '\\033]2;my title\\007'; stty size\r");
    await terminal.waitFor(/^─ 0 my title ─+\n.*\n22 80/);
    await expect.poll(() => terminal.title).toBe('0: my title');
  });
});
