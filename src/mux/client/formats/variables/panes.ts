import { parseColor, styleWords } from '../../../../ui/user-style.ts';
import { hexColor } from '../../../../vt/color-names.ts';
import { quoteWord } from '../../../language/printer.ts';
import { getOption } from '../../../model/options/store.ts';
import { paneIndex } from '../../../model/places.ts';
import type { Pane, Window } from '../../../model/state.ts';
import { borderStatus } from '../../../model/title-row.ts';
import { visibleLayout } from '../../../model/windows.ts';
import { seconds, variablesFrom } from './definition.ts';
import { modeNameOf } from './modes.ts';
import { TERMINAL_VARIABLES } from './terminal.ts';

/** As in tmux, a colour from the pane's style comes before the one that its program set. */
function paneColor(pane: Pane, layer: 'fg' | 'bg', fromProgram: number | undefined): string {
  const activeStyle = pane === pane.window?.active ? getOption(pane, 'window-active-style') : '';
  const fromStyle = styleWords(`${getOption(pane, 'window-style')} ${activeStyle}`)
    .filter((word) => word.startsWith(`${layer}=`))
    .map((word) => word.slice(layer.length + 1))
    .findLast((name) => parseColor(name));
  return fromStyle ?? (fromProgram === undefined ? 'default' : hexColor(fromProgram));
}

const PROGRAM_VARIABLES = variablesFrom(({ pane }) => pane, {
  pane_id: ['Such as `%0` (`#D`).', ({ id }) => `%${id}`],
  pane_pid: ['The process id of its first program.', ({ pid }) => pid],
  pane_tty: ['Its terminal device.', ({ tty }) => tty],
  pane_current_command: ['The program in the foreground.', (pane, { panes }) => panes.fitted(pane).currentCommand()],
  pane_current_path: ['The directory of that program.', (pane, { panes }) => panes.fitted(pane).currentPath()],
  pane_path: ['The directory that it last announced (OSC 7).', ({ announcedDirectory }) => announcedDirectory ?? ''],
  pane_start_command: [
    'The command that it was started with.',
    ({ launch }) => launch.command.map(quoteWord).join(' '),
  ],
  pane_start_path: ['The directory that it was started in.', ({ launch }) => launch.directory],
  pane_dead: ['Whether its program has ended.', ({ exit }) => exit !== undefined],
  pane_dead_status: ['The exit status.', ({ exit }) => (exit?.kind === 'status' ? exit.status : undefined)],
  pane_dead_signal: ['The signal that ended it.', ({ exit }) => (exit?.kind === 'signal' ? exit.signal : undefined)],
  pane_dead_time: ['When it ended.', ({ exitedAt }) => seconds(exitedAt)],
  pane_input_off: ['Whether its input is turned off.', ({ inputOff }) => inputOff === true],
  pane_synchronized: ['Whether `synchronize-panes` is on for it.', (pane) => getOption(pane, 'synchronize-panes')],
  pane_in_mode: [
    'Whether it is in copy mode, or has a chooser or the clock.',
    (pane, sources) => modeNameOf(sources, pane) !== undefined,
  ],
  pane_mode: [
    '`copy-mode`, `tree-mode`, `buffer-mode`, `client-mode` or `clock-mode`, while in one.',
    (pane, sources) => modeNameOf(sources, pane),
  ],
  pane_search_string: ['The last search in it.', ({ lastSearch }) => lastSearch ?? ''],
  pane_marked: ['Whether it is the marked pane.', (pane, { state }) => pane === state.markedPane],
  pane_marked_set: ['Whether any pane is marked.', (_, { state }) => state.markedPane !== undefined],
  pane_pipe: ['Whether `pipe-pane` is on for it.', (pane, { panes }) => panes.fitted(pane).pipe !== undefined],
  pane_fg: [
    'Its text colour, from `window-style` or OSC 10, or else `default`.',
    (pane, { panes }) => paneColor(pane, 'fg', panes.fitted(pane).terminal.colors.foreground),
  ],
  pane_bg: [
    'The same for its background (OSC 11).',
    (pane, { panes }) => paneColor(pane, 'bg', panes.fitted(pane).terminal.colors.background),
  ],
  pane_unseen_changes: [
    'Whether its program has written since copy mode began.',
    (pane, { panes }) => {
      const { copyMode } = panes.fitted(pane);
      return copyMode !== undefined && copyMode.text.changeCount !== copyMode.source.changeCount;
    },
  ],
  history_limit: ['Lines of scrollback that it keeps.', ({ historyLimit }) => historyLimit],
});

const GEOMETRY_VARIABLES = variablesFrom<{ pane: Pane; window: Window }>(
  ({ pane }) => pane?.window && { pane, window: pane.window },
  {
    pane_index: ['Its index in the window (`#P`).', ({ window, pane }) => paneIndex(window, pane)],
    pane_active: ["Whether it is the window's active pane.", ({ window, pane }) => pane === window.active],
    pane_last: ['Whether it was active before.', ({ window, pane }) => pane === window.recent[0]],
    pane_width: ['Its columns.', ({ pane }) => pane.rect.width],
    pane_height: ['Its rows.', ({ pane }) => pane.rect.height],
    pane_left: ['Its first column.', ({ pane }) => pane.rect.x],
    pane_top: ['Its first row.', ({ pane }) => pane.rect.y],
    pane_right: ['Its last column.', ({ pane: { rect } }) => rect.x + rect.width - 1],
    pane_bottom: ['Its last row.', ({ pane: { rect } }) => rect.y + rect.height - 1],
    pane_at_left: ["Whether it touches the window's left edge.", ({ pane }) => pane.rect.x === 0],
    pane_at_top: [
      'The same for the top.',
      ({ window, pane }) => pane.rect.y === (borderStatus(window) === 'top' ? 1 : 0),
    ],
    pane_at_right: [
      'The same for the right.',
      ({ window, pane: { rect } }) => rect.x + rect.width === visibleLayout(window).width,
    ],
    pane_at_bottom: [
      'The same for the bottom.',
      ({ window, pane: { rect } }) =>
        rect.y + rect.height + (borderStatus(window) === 'bottom' ? 1 : 0) === visibleLayout(window).height,
    ],
  },
);

export const PANE_VARIABLES = [...PROGRAM_VARIABLES, ...GEOMETRY_VARIABLES, ...TERMINAL_VARIABLES];
