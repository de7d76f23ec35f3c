/** The keys that qtm starts with. The help lists them in this order. */

import { parseScript } from '../../language/script-parser.ts';
import { allBindings, type Binding, bindKey, canonicalKey, type KeyTables } from './bindings.ts';
import { EMACS_KEYS, VI_KEYS } from './copy-mode-keys.ts';
import type { DefaultKey } from './default-key.ts';
import { MOUSE_KEYS, PANE_MENU, WINDOW_MENU } from './mouse-keys.ts';

const DIRECTIONS = [
  ['Up', 'up', 'above'],
  ['Down', 'down', 'below'],
  ['Left', 'left', 'on the left'],
  ['Right', 'right', 'on the right'],
];
const LAYOUTS = [
  'even-horizontal',
  'even-vertical',
  'main-horizontal',
  'main-vertical',
  'tiled',
  'main-horizontal-mirrored',
  'main-vertical-mirrored',
];

const PREFIX_KEYS: DefaultKey[] = [
  ['a', 'Go to the agent that has waited longest', 'jump-waiting'],
  ['b', 'Go back from that jump', 'jump-back'],
  ['A', 'The board of every agent', 'board'],
  ['T', "Read the agent's conversation", 'view-conversation'],
  ['v', "Review the agent's changes", 'review'],
  ['S', 'Set up agents for approvals', 'choose-integration'],

  ['%', 'Split left and right', 'split-window -h'],
  ['"', 'Split top and bottom', 'split-window'],
  ...DIRECTIONS.map(([key, , where]): DefaultKey => [key, `Go to the pane ${where}`, `select-pane -${key[0]}`, true]),
  ['o', 'Go to the next pane', 'select-pane -t :.+'],
  [';', 'Go to the pane you were in before', 'last-pane'],
  ['x', 'Close the pane', 'confirm-before -p "Close pane #P? (y/n)" kill-pane'],
  ['u', 'Bring back what you just closed', 'undo-close'],
  ['{', 'Swap the pane with the previous one', 'swap-pane -U'],
  ['}', 'Swap the pane with the next one', 'swap-pane -D'],
  ['C-o', 'Rotate the panes', 'rotate-window'],
  ['M-o', 'Rotate the panes backwards', 'rotate-window -D'],
  ['m', 'Mark the pane, for join-pane and swap-pane', 'select-pane -m'],
  ['M', 'Clear the mark', 'select-pane -M'],
  ['!', 'Move the pane to a window of its own', 'break-pane'],

  ['c', 'New window', 'new-window'],
  ['n', 'Go to the next window', 'next-window'],
  ['p', 'Go to the previous window', 'previous-window'],
  ['l', 'Go to the window you were in before', 'last-window'],
  ['M-n', 'Go to the next window with an alert', 'next-window -a'],
  ['M-p', 'Go to the previous window with an alert', 'previous-window -a'],
  [',', 'Rename the window', 'command-prompt -l -I "#W" -p "Window name:" { rename-window -- "%%" }'],
  ['&', 'Close the window', 'confirm-before -p "Close window #W? (y/n)" kill-window'],
  ["'", 'Go to a window by index or name', 'command-prompt -p "Go to window:" { select-window -t ":%%" }'],
  ['.', 'Move the window', 'command-prompt -p "Move to index:" { move-window -t "%%" }'],
  ...[...'0123456789'].map((digit): DefaultKey => [digit, `Go to window ${digit}`, `select-window -t :=${digit}`]),

  ['d', 'Detach; everything keeps running', 'detach-client'],
  ['$', 'Rename the session', 'command-prompt -l -I "#S" -p "Session name:" { rename-session -- "%%" }'],
  ['(', 'Go to the previous session', 'switch-client -p'],
  [')', 'Go to the next session', 'switch-client -n'],
  ['L', 'Go to the session you were in before', 'switch-client -l'],
  ['r', 'Draw the screen again', 'refresh-client'],
  ['C-z', 'Suspend qtm; fg brings it back', 'suspend-client'],

  ['z', 'Zoom the pane, or undo the zoom', 'resize-pane -Z'],
  ['Space', 'Next layout', 'next-layout'],
  ['E', 'Give the panes equal room', 'select-layout -E'],
  ...DIRECTIONS.map(([key, way]): DefaultKey => [`C-${key}`, `Move the border ${way}`, `resize-pane -${key[0]}`, true]),
  ...DIRECTIONS.map(
    ([key, way]): DefaultKey => [`M-${key}`, `Move the border ${way} by 5`, `resize-pane -${key[0]} 5`, true],
  ),
  ...LAYOUTS.map((name, index): DefaultKey => [`M-${index + 1}`, `Layout ${name}`, `select-layout ${name}`]),

  ['[', 'Scroll, search and copy', 'copy-mode'],
  ['PPage', 'Scroll up a page', 'copy-mode -u'],
  [']', 'Paste', 'paste-buffer -p'],
  ['V', "Paste the clipboard's image", 'paste-image'],
  ['F', 'Search all panes and conversations', 'search-panes'],
  ['=', 'Choose a buffer to paste', 'choose-buffer'],
  ['#', 'List the buffers', 'list-buffers'],
  ['-', 'Delete the newest buffer', 'delete-buffer'],

  ['s', 'Choose a session', 'choose-tree -s'],
  ['w', 'Choose a window', 'choose-tree -w'],
  ['f', 'Find a window', 'command-prompt -p "Find window:" { find-window -- "%%" }'],
  ['q', 'Show pane numbers, and go to one', 'display-panes'],
  ['D', 'Choose a client to detach', 'choose-client'],
  ['>', 'Pane menu', PANE_MENU.replace('-x M -y M', '-x P -y P')],
  ['<', 'Window menu', WINDOW_MENU],
  ['t', 'Show a clock', 'clock-mode'],
  ['~', 'Show past messages', 'show-messages'],
  ['/', 'Describe a key', 'command-prompt -k -p "Key:" { list-keys -1N -- "%%" }'],
  ['C-b', 'Type the prefix key itself', 'send-prefix'],
  [':', 'Type a command', 'command-prompt'],
  ['i', 'Show where you are', 'display-message'],
  ['?', 'This help', 'list-keys -N'],
];

export const DEFAULT_KEYS: Record<string, DefaultKey[]> = {
  prefix: PREFIX_KEYS,
  root: MOUSE_KEYS,
  'copy-mode': EMACS_KEYS,
  'copy-mode-vi': VI_KEYS,
};

const NO_VARIABLES = { variable: () => undefined, assign: () => {}, isTrue: () => false, home: '' };

const defaultTexts = new WeakMap<Binding, string>();

/** False only if the binding has no command of this name. A default binding is not parsed to find that out. */
export function mayRun(binding: Binding, commandName: string): boolean {
  return defaultTexts.get(binding)?.includes(commandName) ?? true;
}

/** Its commands are parsed on first use, since parsing all of them would slow every start. */
function defaultBinding([, note, text, repeats]: DefaultKey): Binding {
  let commands: Binding['commands'] | undefined;
  const binding: Binding = {
    get commands(): Binding['commands'] {
      commands ??= parseScript(text, NO_VARIABLES).lines.flat();
      return commands;
    },
    repeats: repeats ?? false,
    note: note || undefined,
  };
  defaultTexts.set(binding, text);
  return binding;
}

function parseDefaultKeys(): KeyTables {
  const tables: KeyTables = new Map();
  for (const [table, keys] of Object.entries(DEFAULT_KEYS))
    for (const entry of keys) bindKey(tables, table, canonicalKey(entry[0]), defaultBinding(entry));
  return tables;
}

let parsedDefaults: KeyTables | undefined;

/** Always the same bindings, so that they can be told from the user's own. */
export function defaultKeyTables(): ReadonlyMap<string, ReadonlyMap<string, Binding>> {
  parsedDefaults ??= parseDefaultKeys();
  return parsedDefaults;
}

export function bindDefaultKeys(tables: KeyTables): void {
  for (const [name, table] of defaultKeyTables()) tables.set(name, new Map(table));
}

/** Where one of qtm's own commands goes when the user takes its key. tmux binds none of these. */
const SPARE_KEYS: Record<string, string[] | undefined> = {
  'jump-waiting': ['g', 'M-a', 'Enter'],
  'jump-back': ['B', 'M-b'],
  board: ['G', 'M-A'],
  'view-conversation': ['M-t', 'M-T'],
  review: ['M-v', 'C-v'],
  'paste-image': ['M-V', 'C-y'],
  'undo-close': ['U', 'M-u'],
  'choose-integration': ['M-S', 'M-I'],
  'search-panes': ['M-F', 'M-/'],
};

/** qtm's own command on a key after the prefix, and where it can go instead. */
export function ownCommandOn(key: string): { command: string; spares: string[] } | undefined {
  const command = PREFIX_KEYS.find(([each]) => each === key)?.[2] ?? '';
  const spares = SPARE_KEYS[command];
  return spares && { command, spares };
}

/** Keeps one of qtm's own commands within reach after its key has been bound to something else. */
export function moveToSpareKey(tables: KeyTables, displaced: Binding): void {
  const name = displaced.commands[0]?.words[0];
  const isBound = allBindings(tables).some(({ commands }) => commands[0]?.words[0] === name);
  const spare = SPARE_KEYS[String(name)]?.find((key) => !tables.get('prefix')?.has(key));
  if (spare && !isBound) bindKey(tables, 'prefix', spare, displaced);
}
