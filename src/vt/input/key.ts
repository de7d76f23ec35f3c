/**
 * One key event, independent of the encoding it came in. The model is the kitty keyboard protocol's, the richest
 * of the three: a key is what it gives without Shift, and `A` is `a` with Shift held. Poorer encodings fill in what
 * they can, so a `%` that arrived as plain text is a key of its own with no modifier.
 *
 * Keys are immutable, and the decoder hands out the same object for every plain ASCII press.
 */
import { NAMED_KEYS, type NamedKey } from './named-keys.ts';

/** Bits of `Key.modifiers`. The wire carries their sum plus one. */
export const Modifier = {
  Shift: 1,
  Alt: 2,
  Ctrl: 4,
  /** Also the bit that xterm calls Meta. */
  Super: 8,
  Hyper: 16,
  Meta: 32,
  CapsLock: 64,
  NumLock: 128,
} as const;

export const LOCK_MODIFIERS = Modifier.CapsLock | Modifier.NumLock;

/** The modifiers that turn a key from text into a command. */
const COMMAND_MODIFIERS = Modifier.Alt | Modifier.Ctrl | Modifier.Super | Modifier.Hyper | Modifier.Meta;

export type KeyAction = 'press' | 'repeat' | 'release';

export interface Key {
  /** A code point, or the name of a key that has none. */
  readonly code: number | NamedKey;
  readonly modifiers: number;
  readonly action: KeyAction;
  /** What the key gives with Shift in the user's layout. Present only while Shift is held. */
  readonly shifted?: number;
  /** The key in the same place on a US keyboard. */
  readonly baseLayout?: number;
  /** The text that the terminal says the key produced. */
  readonly text?: string;
  /** Bytes that every pane gets unchanged, for input whose meaning would not survive being encoded again. */
  readonly verbatim?: readonly number[];
}

export const US_SHIFTED_SYMBOLS = '~!@#$%^&*()_+{}|:"<>?';

export function pressOf(code: number | NamedKey, modifiers = 0): Key {
  return { code, modifiers, action: 'press' };
}

export function withModifiers(key: Key, added: number): Key {
  const { text, verbatim, ...rest } = key;
  const modifiers = key.modifiers | added;
  if (modifiers === key.modifiers) return key;
  return text === undefined || modifiers & COMMAND_MODIFIERS ? { ...rest, modifiers } : { ...rest, modifiers, text };
}

/** The press of a character that arrived as plain text. */
export function textKey(codePoint: number): Key {
  const text = String.fromCodePoint(codePoint);
  const code = lowerCase(codePoint);
  return code === codePoint
    ? { code, modifiers: 0, action: 'press', text }
    : { code, modifiers: Modifier.Shift, action: 'press', shifted: codePoint, text };
}

/** The press of a key that is known only by the character it gave with these modifiers applied. */
export function characterKey(character: number, modifiers: number): Key {
  const code = lowerCase(character);
  if (!(modifiers & Modifier.Shift))
    return pressOf(code, code === character ? modifiers : modifiers | Modifier.CapsLock);
  const isShiftedForm = code !== character || US_SHIFTED_SYMBOLS.includes(String.fromCodePoint(code));
  return isShiftedForm ? { ...pressOf(code, modifiers), shifted: character } : pressOf(code, modifiers);
}

/** Shift, Ctrl, Caps Lock and the like, reported on their own. They should not cancel a prefix or close a menu. */
export function isModifierKey(key: Key): boolean {
  return typeof key.code === 'string' && NAMED_KEYS[key.code].isModifier === true;
}

/** What the key would insert in a text field. */
export function typedText(key: Key): string | undefined {
  if (key.action === 'release' || key.modifiers & COMMAND_MODIFIERS) return undefined;
  const text =
    key.text ??
    (typeof key.code === 'string' ? NAMED_KEYS[key.code].text : String.fromCodePoint(characterOf(key, key.code)));
  return text === undefined || /\p{Cc}/u.test(text) ? undefined : text;
}

/** The character that `code` gives under the key's Shift and Caps Lock. With Ctrl held, Caps Lock does not count. */
export function characterOf(key: Key, code: number): number {
  const shift = (key.modifiers & Modifier.Shift) !== 0;
  const shifted = shift && code === key.code ? key.shifted : undefined;
  if (!isLetter(code)) return shifted ?? code;
  // Some layouts put a digit or a symbol above a letter.
  if (shifted !== undefined && !isLetter(shifted)) return shifted;
  const capsLock = (key.modifiers & (Modifier.CapsLock | Modifier.Ctrl)) === Modifier.CapsLock;
  return shift === capsLock ? code : (shifted ?? upperCase(code));
}

export function isLetter(codePoint: number): boolean {
  return lowerCase(codePoint) !== upperCase(codePoint);
}

export function isScalarValue(codePoint: number): boolean {
  return codePoint >= 0 && codePoint <= 0x10ffff && (codePoint < 0xd800 || codePoint > 0xdfff);
}

export function lowerCase(codePoint: number): number {
  const character = String.fromCodePoint(codePoint);
  const lower = character.toLowerCase();
  return lower.toUpperCase() === character ? (soleCodePoint(lower) ?? codePoint) : codePoint;
}

function upperCase(codePoint: number): number {
  return soleCodePoint(String.fromCodePoint(codePoint).toUpperCase()) ?? codePoint;
}

export function soleCodePoint(text: string): number | undefined {
  const first = text.codePointAt(0);
  return first !== undefined && text.length === (first > 0xffff ? 2 : 1) ? first : undefined;
}
