/** Sees through a keyboard layout that is not Latin, to the key in the same place on a US keyboard. */
import { characterOf, type Key, Modifier, US_SHIFTED_SYMBOLS } from './key.ts';

/** Only the kitty protocol reports a base key, so the commonest non-Latin layout is spelled out. */
const JCUKEN_LETTERS = 'йцукенгшщзхъфывапролджэячсмитьбюё';
const QWERTY_LETTERS = "qwertyuiop[]asdfghjkl;'zxcvbnm,.`";

/** In the order of `US_SHIFTED_SYMBOLS`. */
const US_SYMBOLS = "`1234567890-=[]\\;',./";

function jcukenBaseOf(code: number): number | undefined {
  return QWERTY_LETTERS.codePointAt(JCUKEN_LETTERS.indexOf(String.fromCodePoint(code)));
}

/** The US key in the place of one outside ASCII. An ASCII key stands for itself, or Dvorak would turn into QWERTY. */
export function latinCodeOf(key: Key, code: number): number {
  return code < 0x80 ? code : (key.baseLayout ?? jcukenBaseOf(code) ?? code);
}

/** The same press on a US keyboard, for a key that gave a character outside ASCII and whose place is known. */
export function usKeyOf(key: Key): Key | undefined {
  const { code, modifiers, action } = key;
  if (typeof code === 'string' || (code < 0x80 && characterOf(key, code) < 0x80)) return undefined;
  const base = key.baseLayout ?? code;
  if (base >= 0x80) return undefined;
  const shifted = US_SHIFTED_SYMBOLS.codePointAt(US_SYMBOLS.indexOf(String.fromCodePoint(base)));
  return { code: base, modifiers, action, ...(modifiers & Modifier.Shift && shifted !== undefined && { shifted }) };
}

/** Whether the key is a Cyrillic letter, and is where ЙЦУКЕН has it as far as the terminal has said. */
export function isFromJcuken({ code, baseLayout }: Key): boolean {
  const base = typeof code === 'number' ? jcukenBaseOf(code) : undefined;
  return base !== undefined && base === (baseLayout ?? base);
}

/** Gives a key that came as plain text the base key that it has in ЙЦУКЕН. */
export function withJcukenBase(key: Key): Key {
  const baseLayout = key.baseLayout ?? (typeof key.code === 'number' ? jcukenBaseOf(key.code) : undefined);
  return baseLayout === undefined ? key : { ...key, baseLayout };
}
