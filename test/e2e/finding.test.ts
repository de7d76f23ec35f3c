import { describe, expect, it } from 'vitest';
import { isInstalled, Qtm } from '../support/qtm.ts';

describe('finding things', () => {
  it('shows the keys after a pause, with the key that works now', async () => {
    const qtm = new Qtm('bind a send-prefix; set -g notify-waiting off');
    const terminal = await qtm.attach([], { cols: 120 });
    await qtm.ok('neww', '-d', ';', 'report', '-t%1', 'waiting');
    await terminal.waitForStatus('1 waiting · C-b g');
    terminal.press('');
    await terminal.waitFor(/a +send-prefix/);
    terminal.type('g');
    await expect.poll(() => qtm.format('#D')).toBe('%1');
    await terminal.waitUntilGone('send-prefix');
  });

  it('lists commands in the help, and opens one that needs arguments at the prompt', async () => {
    const terminal = await new Qtm().attach();
    terminal.press('?set-hook\r');
    await terminal.waitForStatus(':set-hook');
  });

  it('lets the prefix through a list', async () => {
    const terminal = await new Qtm().attach();
    terminal.press('A');
    terminal.press('d');
    expect(await terminal.exited()).toBe(0);
  });

  it('chooses from a tree with a preview, by moving, unfolding and typing, and closes from it', async () => {
    const qtm = new Qtm();
    const terminal = await qtm.attach(['new', '-s', 'home']);
    const where = () => qtm.ok('list-clients', '-F', '#S:#W');
    await qtm.ok('new', '-ds', 'far', '-n', 'logs', 'echo previewed; cat', ';', 'neww', '-dt', 'far:', '-n', 'edit');
    terminal.press('sj');
    await terminal.waitFor(/▸ far +2 windows\n─+\npreviewed/);
    terminal.type('\x1b[C\x1b[B\x1b[B\r');
    await expect.poll(where).toBe('far:edit');
    terminal.press('w/logs\x18y');
    await terminal.waitFor('Nothing matches');
    terminal.type('\x15home\r');
    await expect.poll(where).toBe('home:sh');
    expect(await qtm.ok('lsw', '-t', 'far', '-F', '#W')).toBe('edit');
  });

  it('goes to a pane by its number', async () => {
    const qtm = new Qtm('set -g display-panes-time 60000');
    const terminal = await qtm.attach();
    terminal.press('%');
    terminal.press('q');
    await terminal.waitFor(/██.*40x23.*39x23/s);
    terminal.type('0');
    await expect.poll(() => qtm.format('#D')).toBe('%0');
  });

  it('completes and remembers at the prompt', async () => {
    const qtm = new Qtm();
    const terminal = await qtm.attach(['new', '-s', 'home']);
    terminal.press(':set-op\t-g status-pos\tt\t');
    await terminal.waitForStatus(':set-option -g status-position top');
    terminal.type('\x15has -t h\t\r');
    terminal.press(':\x1b[A');
    await terminal.waitForStatus(':has -t home');
  });

  it('runs a popup, which takes the keys and gives its status', async () => {
    const qtm = new Qtm();
    const terminal = await qtm.attach();
    const popup = qtm.run('popup', '-E', '-w', '30', '-h', '50%', '-T', '#[bold]Ask #S', 'stty size; read x; exit $x');
    await terminal.waitFor(/╭─ Ask 0 ─+╮\n +│10 28 +│/);
    terminal.type('7\r');
    expect(await popup).toEqual({ status: 7, stdout: '', stderr: '' });
    await terminal.waitUntilGone('Ask');
  });

  it('shows another session in a popup, whose detach closes only the popup', async () => {
    const qtm = new Qtm("bind e popup -E -w 70 -h 8 'qtm new -A -s scratch'");
    const terminal = await qtm.attach();
    terminal.press('e');
    await terminal.waitFor(/│ scratch /);
    terminal.press('d');
    await terminal.waitUntilGone('scratch');
    expect(await qtm.ok('ls', '-F', '#S #{session_attached}')).toBe('0 1\nscratch 0');
  });

  it('runs a menu by its keys, passing over what is disabled', async () => {
    const qtm = new Qtm();
    const terminal = await qtm.attach();
    const menu = qtm.run(
      'menu',
      '-T',
      'Pick',
      'One',
      'o',
      'set @x 1',
      '',
      '-Off',
      'f',
      'set @x 2',
      'Three',
      't',
      'set @x 3',
    );
    await terminal.waitFor(/One +o/);
    terminal.type('f\x1b[B\r');
    expect((await menu).status).toBe(0);
    expect(await qtm.format('#{@x}')).toBe('3');
  });
});

describe('shell completion', () => {
  it.for([
    ['bash', ['--norc'], 'eval "$(qtm completion bash)"'],
    ['zsh', ['-f'], 'autoload -U compinit; compinit -u; eval "$(qtm completion zsh)"'],
    ['fish', ['-N'], 'qtm completion fish | source'],
  ])('in %s gives commands and live sessions', async ([shell, flags, load], { skip }) => {
    skip(!isInstalled(shell), `${shell} is not installed`);
    const qtm = new Qtm();
    await qtm.ok('new', '-ds', 'backend');
    const terminal = qtm.spawn(shell, flags);
    terminal.type(`${load}; expr 40 + 2\r`);
    await terminal.waitFor(/^42$/m);
    terminal.type('qtm attach-s\t');
    await terminal.waitFor('qtm attach-session');
    terminal.type('-t ba\t');
    await terminal.waitFor('qtm attach-session -t backend');
  });
});
