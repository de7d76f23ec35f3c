/** Hooks, formats and configs in the details that tmux's users have built on. */
import { mkdirSync, rmdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { Qtm } from '../support/qtm.ts';

describe('hooks', () => {
  it("run at the command's target, with its arguments", async () => {
    const qtm = new Qtm(`new -d -s one cat; new -d -s two cat
      set-hook -t one after-rename-window 'set -gF @renamed "#S|#{hook_arguments}|#{hook_argument_0}|#{hook_flag_t}"'
      set-hook -g after-split-window 'set -gF @split "#{hook_flag_d}|#{hook_flag_e}|#{hook_flag_e_0}"'
      renamew -t one:0 'a b'; renamew -t two:0 other; splitw -d -e A=1 -e B=2 cat
      set-hook -g after-select-window 'set -gF @selected "#S:#I"'; neww -d -t one:3 cat; next-window -t one`);
    expect(await qtm.ok('start', ';', 'display', '-p', '#{@renamed} #{@split} #{@selected}')).toBe(
      'one|-t one:0 "a b"|a b|one:0 1|B=2|A=1 one:3',
    );
  });

  it('tell of a cause before what follows from it', async () => {
    const hooks = ['pane-exited', 'window-unlinked', 'session-closed'];
    const qtm = new Qtm(hooks.map((name) => `set-hook -g ${name} 'set -ga @log "${name} "'`).join('\n'));
    await qtm.ok(
      'new',
      '-d',
      'cat',
      ';',
      'new',
      '-ds',
      'killed',
      'cat',
      ';',
      'kill-session',
      '-t',
      'killed',
      ';',
      'new',
      '-d',
      'true',
    );
    await expect
      .poll(() => qtm.ok('show', '-gv', '@log'))
      .toMatch(/^session-closed window-unlinked pane-exited window-unlinked session-closed ?$/);
  });

  it("may be the user's own, and may run each other but not for ever", async () => {
    const qtm = new Qtm(`new -d -s one cat; new -d -s two cat
      set-hook -g @inner 'display -p "#{hook} #S"'
      set-hook -g @outer { set-hook -R @inner }
      set-hook -g @loop 'set-hook -R @loop'`);
    expect(await qtm.ok('start', ';', 'set-hook', '-R', '-t', 'one:', '@outer')).toBe('@inner one');
    expect((await qtm.run('set-hook', '-R', '@loop')).stderr).toContain('nested more than');
  });
});

it('a new window counts as activity, and selecting a window clears its alerts in every session', async () => {
  const qtm = new Qtm(`new -d -s one cat; new -d -s two cat; set -g monitor-activity on
    neww -d -t one:5 cat; linkw -d -s one:5 -t two:5`);
  await qtm.ok('start');
  await expect.poll(() => qtm.format('#{window_activity_flag} #{session_alert}', 'one:5')).toBe('1 #');
  await qtm.ok('set', '-g', 'monitor-activity', 'off', ';', 'selectw', '-t', 'two:5');
  expect(await qtm.format('#{window_activity_flag}', 'one:5')).toBe('0');
});

it("a config's commands go to the session that it made last, and start where the server did", async () => {
  const qtm = new Qtm('new -s a -n a0 cat\nneww -n a1 cat\nnew -s b -n b0 cat\nneww -n b1 cat');
  const project = join(qtm.home, 'project');
  mkdirSync(project);
  qtm.spawn('sh', ['-c', `cd project && "$0" start && exec cat`, qtm.program]);
  await expect
    .poll(async () => (await qtm.run('lsw', '-aF', '#S:#W:#{b:pane_start_path}')).stdout)
    .toBe('a:a0:project\na:a1:project\nb:b0:project\nb:b1:project\n');
});

it('send-keys gives an escape sequence whole to a pane that wants every key encoded', async () => {
  const qtm = new Qtm();
  await qtm.ok('new', '-d', String.raw`stty raw -echo; printf '\033[>9uup'; exec cat >got`);
  await expect.poll(() => qtm.capture()).toContain('up');
  await qtm.ok('send', '-l', '\x1b[<0;8;1Mé');
  await expect.poll(() => qtm.read('got')).toBe('\x1b[<0;8;1Mé');
});

describe('formats', () => {
  it('give the modes, colours and links that a program set', async () => {
    const qtm = new Qtm();
    const output = String.raw`\033]8;;x:y\007link\033[2;3H\033[?1049h\033[3;9r\033[?7l\033[4h\033[5 q\033[>4;2m\033]11;red\007`;
    await qtm.ok('new', '-d', '-x20', `printf '${output}\\033[H\\033]8;;a:b\\007L\\r'; exec cat`);
    const modes = '#{scroll_region_upper}-#{scroll_region_lower} #{wrap_flag}#{insert_flag}#{origin_flag}';
    const rest = '#{alternate_saved_x},#{alternate_saved_y} #{cursor_shape} #{pane_key_mode} #{pane_tabs} #{pane_bg}';
    await expect
      .poll(() => qtm.format(`${modes} ${rest} #{cursor_character}`))
      .toBe('2-8 010 2,1 bar Ext 2 8,16 #ff0000 L');
    const inMode = '#{copy_cursor_hyperlink} #{pane_fg} #{pane_unseen_changes}';
    expect(await qtm.ok('set', 'window-style', 'fg=blue', ';', 'copy-mode', ';', 'display', '-p', inMode)).toBe(
      'a:b blue 0',
    );
  });

  it('have a default status-format, take styles from the environment, and explain themselves', async () => {
    const qtm = new Qtm(`new -d -s s -n one cat; neww -n two cat; set -g status-right end
      setenv -g STYLED '#[fg=red]abc'; setenv -g HASHES '###0123'`);
    const lines = await qtm.ok(
      'start',
      ';',
      'display',
      '-p',
      [0, 1, 2].map((row) => `#{T:status-format[${row}]}`).join('\n'),
    );
    expect(lines.replace(/#\[.*?\]/g, '')).toBe('[s] 0:one- 1:two*end\n P: 0[80x24]*\n S: s');
    expect(await qtm.ok('display', '-pv', '#{w:STYLED} #{=3:HASHES}#{nothing}')).toMatch(
      /^# expanding format: #\{w:STYLED\}.*\n# format 'nothing' not found\n.*\n# result is: 3 ####0\n3 ####0$/s,
    );
  });

  it('give the path of a deleted directory as it was', async () => {
    const qtm = new Qtm();
    const gone = join(qtm.home, 'gone');
    mkdirSync(gone);
    await qtm.ok('new', '-d', '-c', gone, 'echo up; exec cat');
    await expect.poll(() => qtm.capture()).toContain('up');
    rmdirSync(gone);
    expect(await qtm.format('#{b:pane_current_path}')).toBe('gone');
    expect((await qtm.run('load-buffer', gone)).stderr).toBe(`No such file or directory: ${gone}\n`);
  });
});
