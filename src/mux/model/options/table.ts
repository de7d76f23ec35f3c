/** Every option: its scope, type, default and description. Validation and the reference page derive from this. */

import { MAX_HISTORY_LINES } from '../../../vt/limits.ts';
import { COUNT, type OptionDefinition, type OptionTable } from './definition.ts';
import { HOOK_OPTIONS } from './hook-names.ts';
import { INERT_OPTIONS } from './inert.ts';
import { LOCK_OPTIONS } from './locking.ts';
import { LOOK_OPTIONS } from './look.ts';
import { RESTORE_OPTIONS } from './restoring.ts';
import { WORKTREE_OPTIONS } from './worktrees.ts';

const cellsOrPercent = { scope: 'window', type: 'string', pattern: /^\d+%?$/ } as const;
const alertAction = { scope: 'session', type: 'choice', choices: ['none', 'any', 'current', 'other'] } as const;
const visualAlert = { scope: 'session', type: 'choice', choices: ['off', 'on', 'both'], default: 'off' } as const;

export const OPTIONS = {
  ...LOOK_OPTIONS,
  'buffer-limit': {
    scope: 'server',
    ...COUNT,
    min: 1,
    default: 50,
    description: 'How many automatically named paste buffers are kept.',
  },
  'command-alias': {
    scope: 'server',
    type: 'array',
    separator: /,/,
    default: [
      'split-pane=split-window',
      'splitp=split-window',
      'choose-window=choose-tree -w',
      'choose-session=choose-tree -s',
    ],
    description: 'More names for commands, each as `name=command`.',
  },
  'copy-command': {
    scope: 'server',
    type: 'string',
    default: '',
    description: 'A shell command that gets whatever is copied, such as `wl-copy`.',
  },
  'exit-unattached': {
    scope: 'server',
    type: 'flag',
    default: false,
    description: 'End the server when its last client leaves.',
  },
  'message-limit': {
    scope: 'server',
    ...COUNT,
    default: 1000,
    description: 'How many messages `show-messages` keeps.',
  },
  'prompt-history-limit': {
    scope: 'server',
    ...COUNT,
    default: 100,
    description: 'How many answers each kind of prompt remembers.',
  },
  'tmux-compat': {
    scope: 'server',
    type: 'flag',
    default: false,
    description: 'Give new panes `TMUX`, `TMUX_PANE` and a `tmux` that talks to this server.',
  },
  'default-terminal': {
    scope: 'server',
    type: 'string',
    default: 'xterm-256color',
    description: '`TERM` in new panes.',
  },
  'escape-time': {
    scope: 'server',
    ...COUNT,
    default: 25,
    description:
      'Milliseconds that a lone Esc waits for the rest of a key. Terminals with the kitty protocol never wait.',
  },
  'event-log': { scope: 'server', type: 'flag', default: true, description: 'Keep the event log of agent states.' },
  hosts: {
    scope: 'server',
    type: 'array',
    separator: /[ ,]+/,
    default: [],
    description: 'Other machines whose agents count here, by their names for ssh.',
  },
  'host-command': {
    scope: 'server',
    type: 'string',
    default: 'qtm',
    description: 'The shell text that runs qtm on those machines, such as `~/bin/qtm -L work`.',
  },
  ...WORKTREE_OPTIONS,
  ...RESTORE_OPTIONS,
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
  'image-protocol': {
    scope: 'server',
    type: 'choice',
    choices: ['off', 'auto', 'placeholders', 'placements', 'sixel', 'blocks'],
    default: 'auto',
    description: 'How images are drawn on the outer terminal. `auto` goes by what each terminal answers.',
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
    description:
      'Copies go to the clipboard, by OSC 52 or a program such as `pbcopy`. With `on`, programs can write to it too.',
  },

  'base-index': { scope: 'session', ...COUNT, default: 0, description: 'Index of the first window.' },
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
    choices: ['off', 'on', 'no-detached', 'previous', 'next'],
    default: 'on',
    description:
      'When a session ends, detach its clients, or move them to another (`no-detached`: to one that has none).',
  },
  ...LOCK_OPTIONS,
  'display-time': {
    scope: 'session',
    ...COUNT,
    default: 3000,
    description: 'Milliseconds that a message stays unless a key is pressed; 0 waits for a key.',
  },
  'history-limit': {
    scope: 'session',
    ...COUNT,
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
    ...COUNT,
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
  'activity-action': { ...alertAction, default: 'other', description: 'Which windows alert for activity.' },
  'silence-action': { ...alertAction, default: 'other', description: 'Which windows alert for silence.' },
  'visual-activity': { ...visualAlert, description: 'Show a message for activity, instead of the bell or as well.' },
  'visual-bell': { ...visualAlert, description: 'The same for a bell.' },
  'visual-silence': { ...visualAlert, description: 'The same for silence.' },
  'destroy-unattached': {
    scope: 'session',
    type: 'flag',
    default: false,
    description: 'End a session when its last client leaves.',
  },
  'display-panes-time': {
    scope: 'session',
    ...COUNT,
    default: 2000,
    description: 'Milliseconds that pane numbers stay.',
  },
  'key-table': {
    scope: 'session',
    type: 'string',
    default: 'root',
    description: 'The table for keys without the prefix.',
  },
  mouse: {
    scope: 'session',
    type: 'flag',
    default: true,
    description: 'Use the mouse. With `off`, only a program that asks for it gets it.',
  },
  'prefix-help-time': {
    scope: 'session',
    ...COUNT,
    default: 700,
    description: 'Milliseconds after the prefix until the keys are shown; 0 never shows them.',
  },
  'update-environment': {
    scope: 'session',
    type: 'array',
    separator: /[ ,]/,
    default: [
      'DISPLAY',
      'KRB5CCNAME',
      'SSH_ASKPASS',
      'SSH_AUTH_SOCK',
      'SSH_AGENT_PID',
      'SSH_CONNECTION',
      'WAYLAND_DISPLAY',
      'XAUTHORITY',
    ],
    description: 'Variables that a session takes from each client that attaches.',
  },
  'word-separators': {
    scope: 'session',
    type: 'string',
    default: '!"#$%&\'()*+,-./:;<=>?@[\\]^`{|}~',
    description: 'What ends a word in copy mode, besides a blank.',
  },

  'mode-keys': {
    scope: 'window',
    type: 'choice',
    choices: ['emacs', 'vi'],
    default: 'emacs',
    description: 'The keys of copy mode. The server starts with `vi` if `$VISUAL` or `$EDITOR` names it.',
  },
  'monitor-activity': {
    scope: 'window',
    type: 'flag',
    default: false,
    description: 'Alert when the window has output.',
  },
  'monitor-bell': { scope: 'window', type: 'flag', default: true, description: 'Alert when it rings the bell.' },
  'monitor-silence': {
    scope: 'window',
    ...COUNT,
    max: 2_000_000,
    default: 0,
    description: 'Alert after this many seconds without output.',
  },
  'tiled-layout-max-columns': {
    scope: 'window',
    ...COUNT,
    default: 0,
    description: 'The most columns in `tiled`; 0 for no limit.',
  },
  'wrap-search': { scope: 'window', type: 'flag', default: true, description: 'A search goes on from the other end.' },
  'automatic-rename': {
    scope: 'window',
    type: 'flag',
    default: true,
    description: 'Name the window after what runs in its active pane. Giving it a name turns this off.',
  },
  'automatic-rename-format': {
    scope: 'window',
    type: 'string',
    default:
      '#{?#{&&:#{pane_agent_name},#{pane_agent_running}},#{pane_agent_name},#{pane_current_command}}#{?pane_dead,[dead],}',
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
  'pane-base-index': { scope: 'window', ...COUNT, max: 65_535, default: 0, description: 'Index of the first pane.' },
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
} as const satisfies OptionTable;

export const ALL_OPTIONS: OptionTable = { ...OPTIONS, ...INERT_OPTIONS, ...HOOK_OPTIONS };

export type OptionName = keyof typeof OPTIONS;

export type OptionType<Name extends OptionName> = (typeof OPTIONS)[Name] extends { choices: readonly (infer Choice)[] }
  ? Choice
  : {
      flag: boolean;
      number: number;
      choice: string;
      key: string;
      string: string;
      style: string;
      colour: string;
      array: string[];
    }[(typeof OPTIONS)[Name]['type']];

export function optionDefinition(name: string): OptionDefinition | undefined {
  return Object.hasOwn(ALL_OPTIONS, name) ? ALL_OPTIONS[name] : undefined;
}
