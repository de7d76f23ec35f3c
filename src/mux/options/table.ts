/** Every option: its scope, type, default and description. Validation and the reference page derive from this. */
import { MAX_HISTORY_LINES } from '../../vt/limits.ts';

/** The narrowest place where an option can be set. A `pane` option can be set for a window too. */
export type OptionScope = 'server' | 'session' | 'window' | 'pane';

export type OptionDefinition = { scope: OptionScope; description: string } & (
  | { type: 'flag'; default: boolean }
  | { type: 'number'; default: number; min: number; max: number }
  | { type: 'choice'; default: string; choices: readonly string[] }
  | { type: 'key'; default: string }
  | { type: 'string'; default: string; pattern?: RegExp }
);

const INT_MAX = 2 ** 31 - 1;
const count = { type: 'number', min: 0, max: INT_MAX } as const;
const cellsOrPercent = { scope: 'window', type: 'string', pattern: /^\d+%?$/ } as const;

export const OPTIONS = {
  'default-terminal': {
    scope: 'server',
    type: 'string',
    default: 'xterm-256color',
    description: '`TERM` in new panes.',
  },
  'escape-time': {
    scope: 'server',
    ...count,
    default: 25,
    description:
      'Milliseconds that a lone Esc waits for the rest of a key. Terminals with the kitty protocol never wait.',
  },
  'event-log': { scope: 'server', type: 'flag', default: true, description: 'Keep the event log of agent states.' },
  'notify-command': {
    scope: 'server',
    type: 'string',
    default: '',
    description: 'A shell command to run for each notification, with the facts in `QTM_NOTIFY_*` variables.',
  },
  'notify-protocol': {
    scope: 'server',
    type: 'choice',
    choices: ['off', 'auto', '99', '777', '9', 'bell'],
    default: 'auto',
    description: 'How desktop notifications reach the outer terminal: by which OSC, or by its bell.',
  },
  'report-outward': {
    scope: 'server',
    type: 'flag',
    default: true,
    description: "Report the panes' states to the outer terminal (OSC 7501 and 9;4).",
  },
  'exit-empty': { scope: 'server', type: 'flag', default: true, description: 'End the server with its last session.' },
  'set-clipboard': {
    scope: 'server',
    type: 'choice',
    choices: ['off', 'external', 'on'],
    default: 'on',
    description: 'With `on`, programs can write to the clipboard of the outer terminal (OSC 52).',
  },

  'base-index': { scope: 'session', ...count, default: 0, description: 'Index of the first window.' },
  'bell-action': {
    scope: 'session',
    type: 'choice',
    choices: ['none', 'any', 'current', 'other'],
    default: 'any',
    description: 'Which windows may ring the bell of the outer terminal.',
  },
  'default-command': {
    scope: 'session',
    type: 'string',
    default: '',
    description: 'Shell command for new panes. Empty means a login shell.',
  },
  'default-shell': {
    scope: 'session',
    type: 'string',
    default: '/bin/sh',
    description: 'Shell for new panes. The server starts with `$SHELL`.',
  },
  'default-size': {
    scope: 'session',
    type: 'string',
    default: '80x24',
    pattern: /^\d+x\d+$/,
    description: 'Size of new windows while no client is attached.',
  },
  'detach-on-destroy': {
    scope: 'session',
    type: 'choice',
    choices: ['off', 'on', 'no-detached'],
    default: 'on',
    description:
      'When a session ends, detach its clients, or move them to another (`no-detached`: to one that has none).',
  },
  'display-time': {
    scope: 'session',
    ...count,
    default: 3000,
    description: 'Milliseconds that a message stays unless a key is pressed; 0 waits for a key.',
  },
  'history-limit': {
    scope: 'session',
    ...count,
    max: MAX_HISTORY_LINES,
    default: 10_000,
    description: 'Lines of scrollback for each new pane.',
  },
  prefix: { scope: 'session', type: 'key', default: 'C-b', description: 'The prefix key.' },
  prefix2: { scope: 'session', type: 'key', default: 'None', description: 'A second prefix key.' },
  'renumber-windows': {
    scope: 'session',
    type: 'flag',
    default: false,
    description: 'Close the gap in the indexes when a window ends.',
  },
  'repeat-time': {
    scope: 'session',
    ...count,
    max: 2_000_000,
    default: 500,
    description: 'Milliseconds in which a key bound with `-r` can be pressed again without the prefix.',
  },
  'set-titles': { scope: 'session', type: 'flag', default: true, description: 'Set the title of the outer terminal.' },
  'set-titles-string': {
    scope: 'session',
    type: 'string',
    default: '#S: #{?#{==:#T,#H},#W,#T}',
    description: 'Format of that title.',
  },
  status: {
    scope: 'session',
    type: 'choice',
    choices: ['off', 'on'],
    default: 'on',
    description: 'Show the status line.',
  },
  'status-position': {
    scope: 'session',
    type: 'choice',
    choices: ['top', 'bottom'],
    default: 'bottom',
    description: 'Where the status line is.',
  },

  'automatic-rename': {
    scope: 'window',
    type: 'flag',
    default: true,
    description: 'Name the window after what runs in its active pane. Giving it a name turns this off.',
  },
  'automatic-rename-format': {
    scope: 'window',
    type: 'string',
    default: '#{?pane_agent_app,#{pane_agent_app},#{pane_current_command}}#{?pane_dead,[dead],}',
    description: 'Format of that name.',
  },
  'main-pane-height': {
    ...cellsOrPercent,
    default: '24',
    description: 'Height of the main pane in `main-horizontal`.',
  },
  'main-pane-width': { ...cellsOrPercent, default: '80', description: 'Width of the main pane in `main-vertical`.' },
  'other-pane-height': {
    ...cellsOrPercent,
    default: '0',
    description: 'Height of the other panes in `main-horizontal`.',
  },
  'other-pane-width': { ...cellsOrPercent, default: '0', description: 'Width of the other panes in `main-vertical`.' },
  'pane-base-index': { scope: 'window', ...count, max: 65_535, default: 0, description: 'Index of the first pane.' },
  'pane-border-status': {
    scope: 'window',
    type: 'choice',
    choices: ['off', 'top', 'bottom'],
    default: 'off',
    description: 'Give every pane a row for its title. With `off`, titles sit on the borders between panes.',
  },
  'window-size': {
    scope: 'window',
    type: 'choice',
    choices: ['largest', 'smallest', 'manual', 'latest'],
    default: 'latest',
    description: 'Which attached client gives a window its size.',
  },

  'allow-checksum': {
    scope: 'pane',
    type: 'flag',
    default: false,
    description: 'Answer DECRQCRA, with which a program can read its screen. Terminal test suites need it.',
  },
  'notify-done': {
    scope: 'pane',
    type: 'flag',
    default: true,
    description: 'Notify when its agent finishes out of sight.',
  },
  'notify-error': {
    scope: 'pane',
    type: 'flag',
    default: true,
    description: 'Notify when its agent fails out of sight.',
  },
  'notify-program': {
    scope: 'pane',
    type: 'flag',
    default: true,
    description: "Pass on its program's own notifications.",
  },
  'notify-waiting': {
    scope: 'pane',
    type: 'flag',
    default: true,
    description: 'Notify when its agent starts to wait out of sight.',
  },
  'remain-on-exit': {
    scope: 'pane',
    type: 'choice',
    choices: ['off', 'on', 'failed'],
    default: 'off',
    description: 'Keep a pane open after its program ends (`failed`: unless its status is 0).',
  },
  'synchronize-panes': {
    scope: 'pane',
    type: 'flag',
    default: false,
    description: 'Type into every pane of the window that has this on.',
  },
} as const satisfies Record<string, OptionDefinition>;

export type OptionName = keyof typeof OPTIONS;

export type OptionType<Name extends OptionName> = (typeof OPTIONS)[Name] extends { choices: readonly (infer Choice)[] }
  ? Choice
  : { flag: boolean; number: number; choice: string; key: string; string: string }[(typeof OPTIONS)[Name]['type']];

export function optionDefinition(name: string): OptionDefinition | undefined {
  return Object.hasOwn(OPTIONS, name) ? OPTIONS[name as OptionName] : undefined;
}
