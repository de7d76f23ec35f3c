/** The variables that a pane's emulator holds: what its program has set with escape sequences. */

import { hexColor } from '../../../../vt/color-names.ts';
import type { InputModes } from '../../../../vt/input-modes.ts';
import { variablesFrom } from './definition.ts';

/** tmux prints this for a cursor that was never saved, and its control clients test for it. */
const NO_POSITION = 2 ** 32 - 1;

/** DECSCUSR counts these in pairs, the blinking form first. */
const CURSOR_SHAPES = ['default', 'block', 'underline', 'bar'];

/** tmux has no name for kitty's keyboard protocol, which is nearest to its second mode. */
function keyMode({ modifyOtherKeys, kittyFlags }: InputModes): string {
  if (modifyOtherKeys === 2 || kittyFlags !== 0) return 'Ext 2';
  return modifyOtherKeys === 1 ? 'Ext 1' : 'VT10x';
}

export const TERMINAL_VARIABLES = variablesFrom(({ pane }, { panes }) => pane && panes.fitted(pane).terminal, {
  pane_title: ['The title that its program set (`#T`).', ({ title }) => title],
  cursor_x: ["The cursor's column.", ({ cursorX }) => cursorX],
  cursor_y: ["The cursor's row.", ({ cursorY }) => cursorY],
  cursor_flag: ['Whether the cursor is shown.', (terminal) => terminal.view().cursorVisible],
  cursor_character: [
    'The character under it.',
    (terminal) => terminal.rowAt(terminal.cursorY).textAt(terminal.cursorX),
  ],
  alternate_on: ['Whether it is on the alternate screen.', ({ onAlternateScreen }) => onAlternateScreen],
  history_size: ['Lines of scrollback that it has.', ({ historySize }) => historySize],
  history_bytes: ['The memory that they take.', ({ historyBytes }) => historyBytes],
  keypad_flag: ['Whether the keypad is in application mode.', ({ inputModes }) => inputModes.applicationKeypad],
  keypad_cursor_flag: ['The same for the cursor keys.', ({ inputModes }) => inputModes.applicationCursor],
  bracket_paste_flag: ['Whether it wants pastes bracketed.', ({ inputModes }) => inputModes.bracketedPaste],
  mouse_any_flag: ['Whether it wants the mouse.', ({ inputModes }) => inputModes.mouseTracking !== 'off'],
  mouse_standard_flag: ['Whether it wants clicks only.', ({ inputModes }) => inputModes.mouseTracking === 'click'],
  mouse_button_flag: ['Whether it wants drags too.', ({ inputModes }) => inputModes.mouseTracking === 'drag'],
  mouse_all_flag: ['Whether it wants every movement.', ({ inputModes }) => inputModes.mouseTracking === 'motion'],
  mouse_sgr_flag: [
    'Whether it wants them in the SGR encoding.',
    ({ inputModes }) => inputModes.mouseEncoding === 'sgr',
  ],
  mouse_utf8_flag: ['Whether it wants them in UTF-8.', ({ inputModes }) => inputModes.mouseEncoding === 'utf8'],
  pane_key_mode: ['How it wants keys: `VT10x`, `Ext 1` or `Ext 2`.', ({ inputModes }) => keyMode(inputModes)],
  cursor_shape: [
    '`default`, `block`, `underline` or `bar`.',
    ({ state }) => CURSOR_SHAPES[Math.ceil(state.settings.cursorStyle / 2)],
  ],
  cursor_blinking: ['Whether it asked for a blinking cursor.', ({ state }) => state.settings.cursorStyle % 2 === 1],
  cursor_very_visible: ['Always 0.', () => false],
  cursor_colour: [
    'The colour that it gave the cursor, or `none`.',
    ({ colors: { cursor } }) => (cursor === undefined ? 'none' : hexColor(cursor)),
  ],
  scroll_region_upper: ['The first row of the scroll region.', ({ state }) => state.screen.top],
  scroll_region_lower: ['Its last row.', ({ state }) => state.screen.bottom],
  wrap_flag: ['Whether text wraps at the right edge.', ({ state }) => state.screen.autoWrap],
  insert_flag: ['Whether it is in insert mode.', ({ state }) => state.screen.insertMode],
  origin_flag: ['Whether it is in origin mode.', ({ state }) => state.screen.originMode],
  alternate_saved_x: [
    "The column of the main screen's saved cursor, or 4294967295 if none is saved.",
    ({ state }) => state.screen.main.savedCursor?.x ?? NO_POSITION,
  ],
  alternate_saved_y: ['The same for its row.', ({ state }) => state.screen.main.savedCursor?.y ?? NO_POSITION],
  pane_tabs: [
    'The columns of its tab stops, such as `8,16`.',
    ({ state }) =>
      state.screen.tabStops
        .columns()
        .filter((x) => x > 0)
        .join(','),
  ],
});
