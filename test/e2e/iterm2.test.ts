/** The commands that iTerm2 sends under `-CC`, in its order. iTerm2 itself is not run. */
import { writeFileSync } from 'node:fs';
import { describe, expect, it, onTestFinished } from 'vitest';
import { type Block, ControlClient } from '../support/control-client.ts';
import { QTM, Qtm } from '../support/qtm.ts';
import { currentTmuxTitle, hasCurrentTmux, Tmux } from '../support/tmux.ts';

const ATTACH = ['-CC', 'new', '-s', 'main', '-n', 'one', 'stty -echo; echo ready; exec cat'];

const PANE_STATE = `pane_id alternate_on alternate_saved_x alternate_saved_y cursor_x cursor_y scroll_region_upper
  scroll_region_lower pane_tabs cursor_flag insert_flag keypad_cursor_flag keypad_flag wrap_flag mouse_standard_flag
  mouse_button_flag mouse_any_flag mouse_utf8_flag mouse_sgr_flag pane_key_mode`
  .split(/\s+/)
  .map((name) => `${name}=#{${name}}`)
  .join('\t');

const WINDOW =
  `session_name window_id window_name window_width window_height window_layout window_flags ?window_active,1,0
  window_visible_layout pane-border-status`
    .split(/\s+/)
    .map((name) => `#{${name}}`)
    .join('\t');

const SAVED = 'iterm2_size iterm2_id hidden buried_indexes affinities per_window_settings origins hotkeys tab_colors';

/** History, a full-screen program over it, some modes, and half a sequence. */
const OUTPUT = `${'line\n'.repeat(30)}\x1b[31mred\x1b[m\x1b[?1049h\x1b[2;9r\x1b[?1h\x1b[?1002h\x1b[?1006h\x1b[3;5Hfull\x1b[1;3`;

/** iTerm2 gives up on a window if any of these fails. */
function openingOf(pane: string): string[] {
  return [
    `capture-pane -peqJN -t "${pane}" -S -1000`,
    `capture-pane -peqJN -a -t "${pane}" -S -1000`,
    `list-panes -t "${pane}" -F "${PANE_STATE}"`,
    `capture-pane -p -P -C -t "${pane}"`,
    `refresh-client -A '${pane}:continue'`,
    `show-options -v -q -p -t ${pane} @uservars`,
  ];
}

/** Returns every answer, and the notifications that were waited for. */
async function replay(client: ControlClient): Promise<[string, Block | string][]> {
  const record: [string, Block | string][] = [];
  const send = async (...commands: string[]): Promise<void> => {
    for (const [at, block] of (await client.ask(...commands)).entries()) record.push([commands[at], block]);
  };
  const hear = async (wanted: RegExp): Promise<unknown> => record.push([wanted.source, await client.hear(wanted)]);
  const waitForScreen = (text: string): Promise<void> => expect.poll(() => client.ok('capturep -p')).toContain(text);

  await hear(/^%session-changed/);
  await waitForScreen('ready');
  await send('phony-command');
  await send('refresh-client -fpause-after=0,wait-exit');
  await send('refresh-client -fpause-after=120');
  await send('show-window-options -g aggressive-resize', 'show-option -g -v status', 'list-sessions -F "\t"');
  await send('copy-mode -q', 'display-message -p "#{client_flags} #{status-interval}"');
  await send(`list-clients -t '$0' -F '#{client_control_mode}'`);
  await send(...SAVED.split(' ').map((name) => `show -v -q -t $0 @${name}`));
  await send('refresh-client -C 100,30', 'list-sessions -F "#{session_id} #{session_name}"');
  await hear(/^%layout-change/);
  await send(`list-windows -F "${WINDOW}"`, 'set -t $0 @iterm2_id "A-1"', 'show -v -q -t $0 @iterm2_id');

  writeFileSync(await client.ok('display -p "#{pane_tty}"'), OUTPUT);
  await waitForScreen('full');
  await send(...openingOf('%0'));
  await send('send -t %0 0x6d', 'send -lt %0 typed', 'send -H -t %0 0d');
  await client.hear(/^%extended-output %0 \d+ : mtyped\\015\\012$/);

  await send(`new-window -PF '#{window_id}' -n two cat`);
  await hear(/^%window-add/);
  await send('refresh-client -C @1:60x20', 'split-window -h -t "%1" cat', `list-panes -t %1 -F '#{pane_id}'`);
  await hear(/^%layout-change @1 \w+,60x20,0,0\{/);
  await send('capture-pane -peqJN -a -t "%2" -S -1000', 'capture-pane -p -P -C -t "%2"', 'capture-pane -pa -t %2');
  await send('resize-pane -L -t "%1" 3', 'select-pane -t "%1"', `list-windows -F "${WINDOW}"`);
  await hear(/^%window-pane-changed @1 %1/);
  await send('select-pane -t %1 -T "title"', 'rename-window -t @1 "renamed"');
  await hear(/^%window-renamed/);
  await send(`refresh-client -B 'it2_1:%1:#{pane_title}'`, `refresh-client -B 'it2_2:@*:#{window_name}'`);
  for (let count = 0; count < 3; count++) await hear(/^%subscription-changed/);
  await send(`refresh-client -B 'it2_1'`, `refresh-client -A '%1:pause'`);
  await hear(/^%pause/);
  await send(`refresh-client -A '%1:continue'`, 'set-buffer -b copied text', 'show-buffer -b copied');
  await hear(/^%continue/);
  await hear(/^%paste-buffer-changed/);
  await send('refresh-client -C @1:', `display -p -F "${WINDOW}" -t @1`, 'refresh-client -C @1:0x5');
  await send('break-pane -P -F "#{window_id}" -s "%2"', 'swap-window -s @0 -t @2', 'unlink-window -k -t @2');
  await hear(/window-close/);
  await send('detach');
  await hear(/^%exit/);
  return record;
}

function openQtm(qtm: Qtm): ControlClient {
  return new ControlClient(process.execPath, [QTM, ...ATTACH], { cwd: qtm.home, env: qtm.env });
}

describe('iTerm2', () => {
  it.skipIf(!hasCurrentTmux)(currentTmuxTitle('gets the answers that tmux gives'), async () => {
    const tmux = new Tmux();
    onTestFinished(() => tmux.dispose());
    const [program, ...flags] = tmux.command;
    const real = new ControlClient(program, [...flags, ...ATTACH], { cwd: tmux.home, env: tmux.env });
    const own = openQtm(new Qtm());
    const [expected, actual] = await Promise.all([replay(real), replay(own)]);
    expect(actual).toEqual(expected);

    // With `wait-exit`, what is still on its way is read and dropped, up to an empty line.
    expect([own.exitCode, own.received.endsWith('%exit\r\n')]).toEqual([undefined, true]);
    own.type('send -t %0 late\r\r');
    await expect.poll(() => [own.exitCode, own.received.slice(-2)]).toEqual([0, '\x1b\\']);
  });

  it('keeps its sizes, flags, pauses, subscriptions and colours through a restart and a crash', async () => {
    const qtm = new Qtm();
    const client = openQtm(qtm);
    await client.hear(/^%session-changed/);
    await client.ok('refresh-client -f pause-after=120,wait-exit -C 100,30');
    await client.ok('refresh-client -C @0:60x20');
    await client.ok(`refresh-client -A '%0:pause' -B 'mine::#{@value}'`);
    await client.ok(String.raw`refresh-client -r "%0:\033]11;rgb:ffff/eeee/dddd\033\\"`);
    for (const replaceServer of [() => qtm.ok('restart-server'), () => qtm.crash()]) {
      await replaceServer();
      // On this, iTerm2 reads every pane again.
      await client.hear(/^%session-changed/);
    }
    await client.ok('set @value new');
    await client.hear(/^%subscription-changed mine \$0 - - - : new$/);
    expect(await client.ok('display -p "#{window_width} #{client_width} #{client_flags}"')).toBe(
      '60 100 attached,focused,control-mode,wait-exit,pause-after=120,UTF-8',
    );
    await client.ok(`refresh-client -A '%0:continue'`);
    await client.hear(/^%continue %0$/);
    await qtm.emit('%0', '\x1b]11;?\x07');
    await client.hear(/^%extended-output/);
    await client.ok('send Enter');
    await client.hear(/rgb:ffff\/eeee\/dddd/);
  });
});
