/** How Ctrl folds characters into C0 control bytes, and which key each of those bytes is taken for. */
import { characterOf, type Key, Modifier, pressOf } from './key.ts';
import { latinCodeOf } from './layouts.ts';
import { KEY_BY_NUMBER } from './named-keys.ts';

export const ESC = 0x1b;
export const DEL = 0x7f;

/** The VT220's additions to the rule that Ctrl clears the top bits of `@` to `~`. */
const CONTROL_BYTE_OF_SYMBOL: Readonly<Record<string, number>> = {
  ' ': 0x00,
  '2': 0x00,
  '3': 0x1b,
  '4': 0x1c,
  '5': 0x1d,
  '6': 0x1e,
  '7': 0x1f,
  '/': 0x1f,
  '-': 0x1f,
  '8': DEL,
  '?': DEL,
};

export function controlByteOf(character: number): number | undefined {
  if (character >= 0x40 && character < DEL) return character & 0x1f;
  return CONTROL_BYTE_OF_SYMBOL[String.fromCodePoint(character)];
}

export function keyOfControlByte(byte: number): Key {
  const named = KEY_BY_NUMBER.get(byte);
  if (named !== undefined) return pressOf(named);
  if (byte === 0) return pressOf(0x20, Modifier.Ctrl);
  return pressOf(byte + (byte <= 26 ? 0x60 : 0x40), Modifier.Ctrl);
}

/** The character that a key's modifiers apply to. With Ctrl it is the Latin one, so that Ctrl+C works in any layout. */
export function chordCharacterOf(key: Key, code: number): number {
  return characterOf(key, key.modifiers & Modifier.Ctrl ? latinCodeOf(key, code) : code);
}
