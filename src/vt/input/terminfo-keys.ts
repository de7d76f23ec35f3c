/**
 * Where the terminfo entry that a pane's `TERM` names promises other keys than xterm's does. Each table goes from a
 * key's name to its bytes. A key that is not listed is sent as xterm sends it, and so is every key for any other `TERM`.
 */
export type TerminfoKeys = ReadonlyMap<string, string>;

const table = (keys: Record<string, string>): TerminfoKeys => new Map(Object.entries(keys));

const VT220_HOME_AND_END = { Home: '\x1b[1~', End: '\x1b[4~' };

const VT220_UPPER_FUNCTION_KEYS = Object.fromEntries(
  [25, 26, 28, 29, 31, 32, 33, 34].map((number, index) => [`F${13 + index}`, `\x1b[${number}~`]),
);

const LINUX = table({
  ...VT220_HOME_AND_END,
  ...VT220_UPPER_FUNCTION_KEYS,
  F1: '\x1b[[A',
  F2: '\x1b[[B',
  F3: '\x1b[[C',
  F4: '\x1b[[D',
  F5: '\x1b[[E',
  BTab: '\x1b\t',
  KPBegin: '\x1b[G',
});

/** rxvt shows the modifiers of an editing key in its last byte. */
function rxvtEditingKey(name: string, number: number): Record<string, string> {
  const start = `\x1b[${number}`;
  return { [name]: `${start}~`, [`S-${name}`]: `${start}$`, [`C-${name}`]: `${start}^`, [`C-S-${name}`]: `${start}@` };
}

function rxvtArrow(name: string, letter: string): Record<string, string> {
  return { [`S-${name}`]: `\x1b[${letter}`, [`C-${name}`]: `\x1bO${letter}` };
}

const RXVT = table({
  ...VT220_UPPER_FUNCTION_KEYS,
  F1: '\x1b[11~',
  F2: '\x1b[12~',
  F3: '\x1b[13~',
  F4: '\x1b[14~',
  ...rxvtEditingKey('IC', 2),
  ...rxvtEditingKey('DC', 3),
  ...rxvtEditingKey('PPage', 5),
  ...rxvtEditingKey('NPage', 6),
  ...rxvtEditingKey('Home', 7),
  ...rxvtEditingKey('End', 8),
  ...rxvtArrow('Up', 'a'),
  ...rxvtArrow('Down', 'b'),
  ...rxvtArrow('Right', 'c'),
  ...rxvtArrow('Left', 'd'),
});

const FAMILIES: readonly (readonly [names: RegExp, keys: TerminfoKeys])[] = [
  [/^(tmux|screen)/, table(VT220_HOME_AND_END)],
  [/^linux/, LINUX],
  [/^rxvt/, RXVT],
];

export function terminfoKeysOf(term: string): TerminfoKeys | undefined {
  return FAMILIES.find(([names]) => names.test(term))?.[1];
}
