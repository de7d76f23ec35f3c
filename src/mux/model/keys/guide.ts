/** The keys of a table in brief, for someone who has pressed the prefix and paused. */
import type { KeyGuide } from '../../../ui/scene.ts';
import { printCommands } from '../../language/printer.ts';
import type { State } from '../state.ts';
import { DEFAULT_KEYS } from './defaults.ts';

/** These default keys come first, after the user's own. A family is shown as one entry. */
const LEADING = [
  'a',
  'b',
  'A',
  'v',
  '%',
  '"',
  'Up',
  'z',
  'x',
  'c',
  'n',
  'p',
  '0',
  ',',
  's',
  'w',
  '[',
  ']',
  'F',
  'd',
  ':',
  '?',
];

const FAMILIES: [members: RegExp, keys: string, note: string][] = [
  [/^\d$/, '0-9', 'Go to that window'],
  [/^(Up|Down|Left|Right)$/, '←↑↓→', 'Go to the pane that way'],
  [/^C-(Up|Down|Left|Right)$/, 'C-←↑↓→', 'Move the border'],
  [/^M-(Up|Down|Left|Right)$/, 'M-←↑↓→', 'Move the border by 5'],
  [/^M-\d$/, 'M-1…7', 'Preset layouts'],
];

export function keyGuide(state: State, table: string): KeyGuide {
  const defaults = new Map(DEFAULT_KEYS[table]?.map(([key, note]) => [key, note]));
  const bindings = [...(state.keyTables.get(table) ?? [])];
  const ranked = bindings.map(([key, { note, commands }]) => {
    const isDefault = note !== undefined && defaults.get(key) === note;
    const [, keys = key, text = note ?? printCommands(commands)] =
      (isDefault && FAMILIES.find(([members]) => members.test(key))) || [];
    return {
      keys,
      note: text,
      rank: isDefault ? (LEADING.indexOf(key) + LEADING.length + 1) % (LEADING.length + 1) : -1,
    };
  });
  const entries = ranked
    .sort((a, b) => a.rank - b.rank)
    .filter(({ keys }, at) => ranked.findIndex((other) => other.keys === keys) === at);
  const helpKey = bindings.find(([, { commands }]) => commands[0]?.words[0] === 'list-keys')?.[0];
  return { entries: entries.map(({ keys, note }) => ({ keys, note })), helpKey };
}
