/**
 * tmux's names for keys. A name is the prefixes `C-`, `M-` and `S-`, in that order, then a character or a word.
 * Shift is folded into the character where it changes it (`A`, `M-%`), except for a letter under Ctrl (`C-S-a`),
 * because `C-A` has always meant `C-a`. Lock keys never show. `Super-` and `Hyper-` are additions to tmux's names.
 */
import { chordCharacterOf, controlByteOf, DEL, keyOfControlByte } from './control-codes.ts';
import {
  characterKey,
  characterOf,
  isLetter,
  isScalarValue,
  type Key,
  lowerCase,
  Modifier,
  pressOf,
  soleCodePoint,
  textKey,
  withModifiers,
} from './key.ts';
import { usKeyOf } from './layouts.ts';
import { ALL_NAMED_KEYS, NAMED_KEYS } from './named-keys.ts';

const { Shift, Alt, Ctrl, Super, Hyper, Meta } = Modifier;
const SPACE = 0x20;

const PREFIXES: readonly (readonly [prefix: string, modifier: number])[] = [
  ['Super-', Super],
  ['Hyper-', Hyper],
  ['C-', Ctrl],
  ['M-', Alt],
  ['S-', Shift],
];

const C0_MNEMONICS =
  'NUL SOH STX ETX EOT ENQ ASC BEL BS HT LF VT FF CR SO SI DLE DC1 DC2 DC3 DC4 NAK SYN ETB CAN EM SUB ESC FS GS RS US';

const KEY_BY_WORD: ReadonlyMap<string, Key> = new Map([
  ...ALL_NAMED_KEYS.map((name): [string, Key] => [name.toLowerCase(), pressOf(name)]),
  ...C0_MNEMONICS.split(' ').map((name, byte): [string, Key] => [`[${name.toLowerCase()}]`, keyOfNumber(byte)]),
  ['space', textKey(SPACE)],
  ['btab', pressOf('Tab', Shift)],
  ['insert', pressOf('IC')],
  ['delete', pressOf('DC')],
  ['pageup', pressOf('PPage')],
  ['pgup', pressOf('PPage')],
  ['pagedown', pressOf('NPage')],
  ['pgdn', pressOf('NPage')],
]);

/** Keys that a legacy terminal sends as one and the same byte, by that byte. */
const SYNONYMS: ReadonlyMap<number | undefined, readonly Key[]> = new Map([
  [0x00, [ctrl(' '), ctrl('@')]],
  [0x09, [pressOf('Tab'), ctrl('i')]],
  [0x0d, [pressOf('Enter'), ctrl('m')]],
  [0x1b, [pressOf('Escape'), ctrl('[')]],
  [0x1c, [ctrl('\\')]],
  [0x1d, [ctrl(']')]],
  [0x1e, [ctrl('^')]],
  [0x1f, [ctrl('_'), ctrl('/')]],
  [DEL, [pressOf('BSpace'), ctrl('?')]],
]);

/** Scripts write these for Enter, Tab, Escape and a line feed, which a pane with a keyboard protocol would not see. */
const CONTROL_SPELLINGS = 'mi[j';

function ctrl(character: string): Key {
  return pressOf(character.charCodeAt(0), Ctrl);
}

function spell(modifiers: number, word: string): string {
  const held = modifiers & Meta ? modifiers | Alt : modifiers;
  let prefixes = '';
  for (const [prefix, modifier] of PREFIXES) if (held & modifier) prefixes += prefix;
  return prefixes + word;
}

function wordOf(character: number): string {
  return character === SPACE ? 'Space' : String.fromCodePoint(character);
}

function characterName(key: Key, character: number): string {
  if (key.modifiers & Ctrl && isLetter(character)) return spell(key.modifiers, wordOf(lowerCase(character)));
  const showsShift = character === SPACE || (key.shifted === undefined && !isLetter(character));
  return spell(showsShift ? key.modifiers : key.modifiers & ~Shift, wordOf(character));
}

/** The canonical name. Two spellings name one key when their parsed keys have the same canonical name. */
export function keyName(key: Key): string {
  const { code, modifiers, text } = key;
  if (modifiers === 0 && text !== undefined && text !== ' ' && typeof code === 'number') return text;
  if (code === 'Tab' && modifiers & Shift) return spell(modifiers & ~Shift, 'BTab');
  if (typeof code === 'string') return spell(modifiers, code === 'KPEnter' ? code : (NAMED_KEYS[code].twin ?? code));
  if (text !== undefined && text !== ' ' && !(modifiers & Ctrl)) return spell(modifiers & ~Shift, text);
  return characterName(key, chordCharacterOf(key, code));
}

/** The canonical names under which a binding applies to this key, the most exact first. */
export function bindingNames(key: Key): string[] {
  const { code, modifiers } = key;
  const name = keyName(key);
  if (modifiers === 0 && typeof code === 'number' && code < 0x80) return [name];

  const names = [name];
  if (typeof code === 'string') {
    const { twin, text } = NAMED_KEYS[code];
    const plain = twin ?? text;
    if (plain !== undefined) names.push(spell(modifiers, plain));
    // Some terminals report Alt with cursor and function keys in the bit that the kitty protocol gives to Super.
    if (modifiers & Super) names.push(keyName({ ...key, modifiers: (modifiers & ~Super) | Alt }));
  } else {
    names.push(characterName(key, characterOf(key, code)));
    // A key that gave text has used up its Alt, as Option does where it types `[` or `@`.
    if (key.text !== undefined && modifiers & Alt) names.push(keyName({ ...key, modifiers: modifiers & ~Alt }));
    const usKey = usKeyOf(key);
    if (usKey) names.push(keyName(usKey));
    if (modifiers & Ctrl && key.shifted !== undefined) names.push(spell(modifiers, wordOf(code)));
  }
  // Shift is often still down from the last capital, and a legacy terminal would not report it.
  if (code === SPACE || code === 'BSpace') names.push(keyName({ ...key, modifiers: modifiers & ~Shift }));
  for (const synonym of SYNONYMS.get(legacyByteOf(key)) ?? []) {
    names.push(keyName(withModifiers(synonym, modifiers & (Alt | Meta))));
  }
  return [...new Set(names)];
}

const KEY_BY_CONTROL_SPELLING: ReadonlyMap<string, Key> = new Map([
  ['C-[', pressOf('Escape')],
  ['C-m', pressOf('Enter')],
  ['C-i', pressOf('Tab')],
]);

/** Ctrl+[, Ctrl+M and Ctrl+I as Escape, Enter and Tab, which they are in a terminal that cannot tell them apart. */
export function asLegacyKey(key: Key): Key {
  const named = key.modifiers & Ctrl ? KEY_BY_CONTROL_SPELLING.get(keyName(key)) : undefined;
  return named ? { ...named, action: key.action } : key;
}

function legacyByteOf(key: Key): number | undefined {
  const { code, modifiers } = key;
  if (modifiers & (Super | Hyper)) return undefined;
  if (typeof code === 'string') return modifiers & (Ctrl | Shift) ? undefined : NAMED_KEYS[code].number;
  if (!(modifiers & Ctrl) || (modifiers & Shift && isLetter(code))) return undefined;
  const character = chordCharacterOf(key, code);
  // Ctrl+3 and Ctrl+{ also give ESC, but only by accident: nobody who presses them means Escape.
  const byte = controlByteOf(character);
  const isSpelling = SYNONYMS.get(byte)?.some((synonym) => synonym.code === character);
  return isSpelling || '26-'.includes(String.fromCodePoint(character)) ? byte : undefined;
}

/** Reads any of tmux's spellings. Words and prefixes may be in either case. */
export function parseKeyName(name: string): Key | undefined {
  if (/^0x[0-9a-f]+$/i.test(name)) {
    const number = Number(name);
    return isScalarValue(number) ? keyOfNumber(number) : undefined;
  }
  const [, caret, prefixes = '', word = ''] = /^(\^(?=.))?((?:(?:[cms]|super|hyper)-)*)(.*)$/is.exec(name) ?? [];
  let modifiers = caret === undefined ? 0 : Ctrl;
  for (const written of prefixes.toLowerCase().split(/(?<=-)/)) {
    modifiers |= PREFIXES.find(([prefix]) => prefix.toLowerCase() === written)?.[1] ?? 0;
  }
  const character = soleCodePoint(word);
  if (character !== undefined) return keyOfCharacter(character, modifiers);
  const key = KEY_BY_WORD.get(word.toLowerCase());
  return key && withModifiers(key, modifiers);
}

function keyOfNumber(number: number): Key {
  return number < SPACE || number === DEL ? { ...keyOfControlByte(number), verbatim: [number] } : textKey(number);
}

function keyOfCharacter(character: number, modifiers: number): Key | undefined {
  if (character < SPACE || character === DEL || !isScalarValue(character)) return undefined;
  if (!(modifiers & (Ctrl | Shift))) return withModifiers(textKey(character), modifiers);
  const code = lowerCase(character);
  const key = characterKey(code, modifiers);
  const isControlSpelling = modifiers === Ctrl && CONTROL_SPELLINGS.includes(String.fromCodePoint(code));
  return isControlSpelling ? { ...key, verbatim: [code & 0x1f] } : key;
}
