/** Options for how things look. A style of `default` means qtm's own, which suits the terminal's colours. */

import { COUNT, type OptionScope, type OptionTable } from './definition.ts';
import { DEFAULT_STATUS_FORMAT } from './status-format.ts';

function style<Scope extends OptionScope>(scope: Scope, description: string, initial = 'default') {
  return { scope, type: 'style', default: initial, description } as const;
}

function format<Scope extends OptionScope>(scope: Scope, initial: string, description: string) {
  return { scope, type: 'string', default: initial, description } as const;
}

const BOX_LINES = ['single', 'double', 'heavy', 'simple', 'rounded', 'padded', 'none'] as const;
const TAB = '#I:#W#{?window_flags,#{window_flags}, }';

/** Setting any of these replaces qtm's status line with one laid out as tmux's is. */
export const STATUS_LINE_OPTIONS = {
  'status-format': {
    scope: 'session',
    type: 'array',
    default: DEFAULT_STATUS_FORMAT,
    description: 'The whole of each status line, in place of its parts. By default: tabs, then panes, then sessions.',
  },
  'status-justify': {
    scope: 'session',
    type: 'choice',
    choices: ['left', 'centre', 'right', 'absolute-centre'],
    default: 'left',
    description: 'Where the tabs go.',
  },
  'status-left': format('session', '[#{session_name}] ', 'The left part of the status line.'),
  'status-right': format('session', '"#{=21:pane_title}" %H:%M %d-%b-%y', 'Its right part.'),
  'status-style': style('session', 'The style of the status line.'),
  'status-bg': { scope: 'session', type: 'colour', default: 'default', description: 'Its background.' },
  'status-fg': { scope: 'session', type: 'colour', default: 'default', description: 'Its text colour.' },
  'status-left-style': style('session', 'The style of the left part.'),
  'status-right-style': style('session', 'The style of the right part.'),
  'window-status-format': format('window', TAB, "A window's tab."),
  'window-status-current-format': format('window', TAB, "The current window's tab."),
  'window-status-separator': format('window', ' ', 'What follows a tab.'),
  'window-status-style': style('window', 'The style of a tab.'),
  'window-status-current-style': style('window', 'The same for the current window.'),
  'window-status-last-style': style('window', 'The same for the last window.'),
} as const satisfies OptionTable;

export const LOOK_OPTIONS = {
  ...STATUS_LINE_OPTIONS,
  status: {
    scope: 'session',
    type: 'choice',
    choices: ['off', 'on', '2', '3', '4', '5'],
    default: 'on',
    description: 'Show the status line, or that many.',
  },
  'status-agents': {
    scope: 'session',
    type: 'flag',
    default: true,
    description: "Add agents' names, marks and totals to a custom status line that does not show them itself.",
  },
  'status-interval': {
    scope: 'session',
    ...COUNT,
    default: 15,
    description: 'Seconds between updates of a custom status line, and of `#(commands)`.',
  },
  'status-left-length': {
    scope: 'session',
    ...COUNT,
    max: 32_767,
    default: 10,
    description: 'The most columns for `status-left`.',
  },
  'status-right-length': {
    scope: 'session',
    ...COUNT,
    max: 32_767,
    default: 40,
    description: 'The most columns for `status-right`.',
  },
  'status-position': {
    scope: 'session',
    type: 'choice',
    choices: ['top', 'bottom'],
    default: 'bottom',
    description: 'Where the status line is.',
  },
  'message-style': style('session', 'The style of messages and prompts.'),
  'window-status-activity-style': style('window', 'The style of a tab with activity.', 'reverse'),
  'window-status-bell-style': style('window', 'The style of a tab with a bell.', 'reverse'),
  'mode-style': style('window', 'The style of the selection in copy mode.'),
  'copy-mode-match-style': style('window', 'The style of matches.'),
  'copy-mode-current-match-style': style('window', 'The style of the current match.'),
  'copy-mode-mark-style': style('window', 'The style of the marked line.'),
  'pane-border-status': {
    scope: 'window',
    type: 'choice',
    choices: ['off', 'top', 'bottom'],
    default: 'off',
    description:
      'Give every pane a row for its title. Unless this is set, a window of several panes gets `top` with its first agent.',
  },
  'pane-border-lines': {
    scope: 'window',
    type: 'choice',
    choices: ['single', 'double', 'heavy', 'simple', 'number', 'spaces'],
    default: 'single',
    description: 'What borders are drawn with. `number` is drawn as `single`.',
  },
  'popup-border-lines': {
    scope: 'window',
    type: 'choice',
    choices: BOX_LINES,
    default: 'rounded',
    description: "What a popup's frame is drawn with.",
  },
  'pane-border-format': format(
    'pane',
    '',
    "A pane's title. Empty means an agent's name, state and message, or a plain pane's index and title.",
  ),
  'pane-border-style': style('pane', 'The style of its borders.'),
  'pane-active-border-style': style('pane', 'The same while it is active.'),
  'window-style': style('pane', "A pane's default colours."),
  'window-active-style': style('pane', 'The same while it is active.'),
} as const satisfies OptionTable;
