import { spawnSync } from 'node:child_process';
import { existsSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { QTM, Qtm, report } from '../support/qtm.ts';

const TMUX_CONF = `set -g prefix C-a
set -ga terminal-overrides ",xterm*:Tc"
bind a send-prefix
bind C-l customize-mode
%if "#{>=:#{version},3.0}"
bind r {
  source-file ~/.tmux.conf
  display "Reloaded"
}
%endif
if-shell 'test "$(tmux -V)" = "tmux 3.6a"' 'set -g @shim yes'
run-shell 'touch ~/ran; tmux set -g @plugin-said hello'
`;

describe('import-tmux', () => {
  it('says what will work, runs nothing, changes nothing without a yes, and then makes the config apply', async () => {
    const qtm = new Qtm();
    qtm.write('.tmux.conf', TMUX_CONF);
    const refused = await qtm.run('import-tmux');
    expect(refused.stdout).toMatch(
      /5 commands will work.*\.tmux\.conf:4: unknown command: customize-mode \(only tmux.*:2: terminal-overrides.*Your prefix will be C-a.*C-a g +Go to the agent that has waited longest \(moved from a\)/s,
    );
    expect(refused).toMatchObject({ status: 1, stderr: 'nothing was changed: without a terminal, give --yes\n' });
    expect([existsSync(join(qtm.home, 'ran')), existsSync(join(qtm.home, '.config'))]).toEqual([false, false]);

    qtm.write('.config/qtm/qtm.conf', 'set -g @mine kept\r\n');
    const asking = qtm.open(['import-tmux']);
    await asking.waitFor('(yes/no)');
    asking.type('yes\r');
    expect(await asking.exited()).toBe(0);
    expect(await qtm.ok('import-tmux')).toContain('reads it already');
    expect(qtm.read('.config/qtm/qtm.conf')).toBe(
      'set -g tmux-compat on\r\nsource-file ~/.tmux.conf\r\nset -g @mine kept\r\n',
    );
    expect(qtm.read('.tmux.conf')).toBe(TMUX_CONF);
    expect((await qtm.run('new', '-dPF', '#{prefix} #{@shim} #{@plugin-said} #{@mine}')).stdout).toBe(
      'C-a yes hello kept\n',
    );
  });

  it('says where each of its own commands goes, and is silent on a file that a condition guards', async () => {
    const qtm = new Qtm();
    qtm.write('.tmux.conf', "bind S neww\nbind F neww\nif 'test -f ~/.local.conf' 'source ~/.local.conf'\n");
    const { stdout } = await qtm.run('import-tmux', '--yes');
    expect(stdout).toMatch(/C-b M-S +Set up agents.*C-b M-F +Search all panes/s);
    expect(stdout).not.toContain('.local.conf');
    await qtm.ok('new', '-d');
    expect(await qtm.ok('list-keys', '-T', 'prefix')).toMatch(/M-F +search-panes.*M-S +choose-integration/s);
  });

  it('changes a running server only when told to', async () => {
    const qtm = new Qtm('set -g @mine kept');
    await qtm.ok('new', '-d');
    qtm.write('.tmux.conf', 'set -g prefix C-a\nset -g @mine lost\n');
    expect(await qtm.ok('import-tmux', '--yes')).toContain('The running server is unchanged');
    expect(await qtm.format('#{prefix}')).toBe('C-b');
    const asking = qtm.open(['import-tmux']);
    await asking.waitFor('Apply it to the server that is running?');
    asking.type('y\r');
    expect([await asking.exited(), await qtm.format('#{prefix} #{@mine}')]).toEqual([0, 'C-a kept']);

    qtm.write('.tmux.conf', 'frobnicate\nset -g prefix C-s\n');
    expect(await qtm.run('import-tmux', '--apply')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('but for lines that failed'),
    });
    expect(await qtm.format('#{prefix}')).toBe('C-s');
  });

  it('is hinted at once', async () => {
    const qtm = new Qtm();
    qtm.write('.config/tmux/tmux.conf', '');
    await (await qtm.attach()).waitForStatus('qtm import-tmux');
    const second = await qtm.attach();
    await second.waitForStatus('help');
    expect(second.received).not.toContain('import-tmux');
  });
});

describe('as tmux', () => {
  it('through a link, gives its version and makes a new session', async () => {
    const qtm = new Qtm();
    const link = join(qtm.home, 'tmux');
    symlinkSync(QTM, link);
    expect(spawnSync(link, ['-V'], { env: qtm.env, encoding: 'utf8' }).stdout).toBe('tmux 3.6a\n');
    await qtm.ok('new', '-d');
    await qtm.spawn(link, []).waitForStatus('[1]');
  });

  it.each(['/bin/sh', '/bin/bash'])(
    'in a pane of %s, even after a profile that sets PATH, and passes other sockets on',
    async (shell) => {
      const qtm = new Qtm('set -g tmux-compat on');
      qtm.write('real/tmux', '#!/bin/sh\necho "the real one: $*"\n', 0o755);
      Object.assign(qtm.env, { SHELL: shell, TEST_PATH: `${qtm.home}/real:${qtm.env.PATH}` });
      const terminal = await qtm.attach();
      terminal.type(`tmux -S "\${TMUX%%,*}" display -p "#D=$TMUX_PANE"; tmux -L other ls\r`);
      await terminal.waitFor('%0=%0\nthe real one: -L other ls');
    },
  );

  it("takes Claude Code's calls for a team", async () => {
    const qtm = new Qtm('set -g tmux-compat on');
    const terminal = await qtm.attach([], { cols: 120, rows: 30 });
    const script = `set -e; t() { tmux -S "\${TMUX%%,*}" "$@"; }
      tmux show -Av mouse; tmux show -gv focus-events; tmux display-message -p '#{client_termtype}' >/dev/null
      t display-message -t %0 -p '#{window_id}'; t list-panes -t @0 -F '#{pane_id}'
      t split-window -d -t %0 -h -l 70% -P -F '#{pane_id}' -- cat
      t split-window -d -t %1 -v -P -F '#{pane_id}' -- cat
      for pane in %1 %2; do
        t set-option -p -t $pane window-style 'bg=default,fg=blue'
        t set-option -p -t $pane pane-border-style fg=colour208
        t set-option -p -t $pane pane-active-border-style fg=colour208
        t set-option -p -t $pane pane-border-format '#[fg=colour208,bold] #{pane_title} #[default]'
        t set-option -p -t $pane remain-on-exit failed
        t select-pane -t $pane -T "mate$pane"
      done
      t set-option -w -t @0 pane-border-status top; t select-layout -t @0 main-vertical; t resize-pane -t %0 -x 30%
      t respawn-pane -k -t %1 -- 'cd / && echo "at work in $PWD"; exec cat'
      t kill-pane -t %2; echo finished`;
    terminal.type(`sh ${qtm.write('team.sh', script)} > said 2>&1\r`);
    await expect.poll(() => qtm.read('said')).toBe('on\non\n@0\n%0\n%1\n%2\nfinished\n');
    await terminal.waitFor(/─ mate%1 ─+\n.*│at work in \//);
    expect([
      await qtm.format('#{pane_width}', '%0'),
      terminal.cell(37, 1).getFgColor(),
      terminal.cell(40, 0).getFgColor(),
    ]).toEqual(['36', 4, 208]);
  });
});

describe('SSH_AUTH_SOCK', () => {
  it('leads, in an old pane, to the agent of the connection that attached last', async () => {
    const qtm = new Qtm();
    const agent = (name: string) => {
      const server = createServer((socket) => socket.end(`agent ${name}`)).listen(join(qtm.home, name));
      onTestFinished(() => void server.close());
      return { env: { SSH_AUTH_SOCK: join(qtm.home, name) } };
    };
    (await qtm.attach([], agent('old'))).press('d');
    const terminal = await qtm.attach([], agent('new'));
    terminal.type(`node -e 'require("net").connect(process.env.SSH_AUTH_SOCK).pipe(process.stdout)'\r`);
    await terminal.waitFor('agent new');
  });
});

describe('a custom status line', () => {
  const config = `set -g status-style bg=colour24,fg=white
    set -g status-left '#[bold]<#S>#[default] '
    set -g status-right '#(echo job; echo "#{pane_agent_message}" > said) #{pane_title}'
    set -g status-interval 1
    set -g window-status-format '(#I)'
    set -g window-status-current-format '#[fg=red][#I]'
    set -g notify-waiting off`;

  it('is drawn with its styles and jobs, keeps agents visible, and takes their text as text', async () => {
    const qtm = new Qtm(config);
    const terminal = await qtm.attach(['new', '-s', 'work']);
    const hostile = '"; touch bad; "$(touch bad)';
    await qtm.ok('neww', '-d', 'cat');
    await qtm.emit('%1', '\x1b]9;4;4\x07');
    await qtm.emit('%0', `${report('working', { msg: hostile })}\x1b]2;#(touch bad)#[bg=red]\x07`);
    await qtm.ok('agent', 'rename', '-t', '%0', 'api');
    await terminal.waitForStatus(
      /^<work> \[0\] api ● \(1\)◆ +job #\(touch bad\)#\[bg=red\] {2}◆ 1 waiting · C-b a {2}● 1$/,
    );
    expect([
      terminal.cell(0, 23).isBold() > 0,
      terminal.cell(7, 23).getFgColor(),
      terminal.cell(23, 23).getBgColor(),
    ]).toEqual([true, 1, 24]);
    await expect.poll(() => qtm.read('said')).toBe(`${hostile}\n`);
    expect(existsSync(join(qtm.home, 'bad'))).toBe(false);
    terminal.type('\x1b[<0;19;24M\x1b[<0;19;24m');
    await expect.poll(() => qtm.format('#I')).toBe('1');
  });

  it('has ranges that can be clicked, and titles can be aligned', async () => {
    const qtm = new Qtm(`set -g status-left '#[range=user|btn,fg=SteelBlue]BTN#[norange] '
      bind -n MouseDown1Status set -gF @clicked '#{mouse_status_range}'
      set -g pane-border-status top; set -g pane-border-format '#[align=right]R'`);
    const terminal = await qtm.attach();
    await terminal.waitFor(/^─{78}R─/);
    terminal.type('\x1b[<0;2;24M\x1b[<0;2;24m');
    await expect.poll(() => qtm.format('#{@clicked}')).toBe('btn');
  });

  it('may have two lines, and keeps the current tab in view', async () => {
    const qtm = new Qtm(`set -g status 2; set -g status-right ''; set -g 'status-format[1]' '#[align=centre]below'`);
    const terminal = await qtm.attach([], { cols: 31 });
    for (let count = 0; count < 8; count++) await qtm.ok('neww', '-n', 'win');
    await terminal.waitFor(/^\[0\] <.* 8:win\*\n {13}below$/m);
    expect(await qtm.format('#{window_height}')).toBe('22');
  });
});

describe('control mode', () => {
  it('carries replies, pane output and changes', async () => {
    const qtm = new Qtm();
    const control = qtm.open(['-C', 'new', '-s', 'c', 'stty -echo; cat']);
    const said = () => control.received.replaceAll('\r', '').replace(/^(%begin|%end|%error) \d+ \d+/gm, '$1');
    const exchange = async (line: string, expected: string | RegExp) => {
      control.type(line);
      await expect.poll(said).toMatch(expected);
    };
    await exchange('', /^%begin 0\n%end 0\n%window-add @0\n%sessions-changed\n%session-changed \$0 c\n/);
    await exchange(
      'display -p "#S" ; has -t none ; ls\n',
      "%begin 1\nc\n%end 1\n%begin 1\ncan't find session: none\n%error 1\n",
    );
    await exchange('refresh-client -C 100x30\n', /%layout-change @0 \w{4},100x30,0,0,0 \S+ \*/);
    await exchange("send 'é\\' Enter\n", '%output %0 é\\134\\015\\012\n');
    await qtm.ok('neww', '-n', 'x', ';', 'renamew', 'y', ';', 'killw');
    await exchange(
      '',
      /%window-add @1\n%session-window-changed \$0 @1\n(.*\n)*%window-renamed @1 y\n(.*\n)*%unlinked-window-close @1\n/,
    );
    await exchange('\n', /%exit\n$/);
    expect(await control.exited()).toBe(0);
  });

  it('runs the lines of a pipe, and leaves at its end', async () => {
    const qtm = new Qtm();
    await qtm.ok('new', '-d');
    const { status, stdout } = await qtm.feed('display -p one\ndisplay -p two\n', '-C', 'attach');
    expect([status, stdout.split('\n').filter((line) => !/^%(begin|end|output|session|window)/.test(line))]).toEqual([
      0,
      ['one', 'two', '%exit', ''],
    ]);
  });
});
