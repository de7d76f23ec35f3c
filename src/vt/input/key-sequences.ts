/** The keys that escape sequences stand for: xterm's, rxvt's, the Linux console's, modifyOtherKeys and kitty's. */
import { keyOfControlByte } from './control-codes.ts';
import {
  characterKey,
  isLetter,
  isScalarValue,
  type Key,
  type KeyAction,
  Modifier,
  pressOf,
  withModifiers,
} from './key.ts';
import { KEY_BY_KEYPAD_LETTER, KEY_BY_LETTER, KEY_BY_NUMBER, KEY_BY_TILDE, type NamedKey } from './named-keys.ts';

const { Shift, Ctrl, CapsLock } = Modifier;

export const KITTY_ACTIONS: readonly KeyAction[] = ['press', 'repeat', 'release'];

/** `CSI n ~` forms that other terminals send and xterm-256color does not. */
const FOREIGN_TILDE_KEYS: Readonly<Record<number, Key>> = {
  1: pressOf('Home'),
  4: pressOf('End'),
  7: pressOf('Home'),
  8: pressOf('End'),
  25: pressOf('F3', Shift),
  26: pressOf('F4', Shift),
  28: pressOf('F5', Shift),
  31: pressOf('F7', Shift),
  32: pressOf('F8', Shift),
  33: pressOf('F9', Shift),
  34: pressOf('F10', Shift),
};

/** rxvt gives the modifiers by replacing the `~`. */
const TILDE_FINALS: Readonly<Record<string, number>> = { '~': 0, $: Shift, '^': Ctrl, '@': Ctrl | Shift };

const RXVT_ARROWS: Readonly<Record<string, NamedKey>> = { a: 'Up', b: 'Down', c: 'Right', d: 'Left' };
const LINUX_FUNCTION_KEYS: Readonly<Record<string, NamedKey>> = { A: 'F1', B: 'F2', C: 'F3', D: 'F4', E: 'F5' };

/** xterm reports some keys under modifyOtherKeys by their X keysym. */
const KEY_BY_KEYSYM: ReadonlyMap<number, NamedKey> = new Map([
  [0x08, 'BSpace'],
  [0xfe20, 'Tab'],
  [0xff08, 'BSpace'],
  [0xff8d, 'KPEnter'],
  [0xffff, 'DC'],
]);

const MODIFY_OTHER_KEYS = 27;

/** One `;`-separated parameter, split at its colons. An empty place is undefined. */
type Field = readonly (number | undefined)[];

function fieldsOf(parameters: string): Field[] {
  return parameters.split(';').map((field) => field.split(':').map((part) => (part === '' ? undefined : Number(part))));
}

/** `CSI parameters final` */
export function keyOfCsi(parameters: string, final: string): Key | undefined {
  if (parameters === '[') return optionalPress(LINUX_FUNCTION_KEYS[final], 0);
  if (parameters === '' && final in RXVT_ARROWS) return optionalPress(RXVT_ARROWS[final], Shift);
  if (!/^[\d;:]*$/.test(parameters)) return undefined;

  const [codes = [], [wireModifiers = 1, wireAction = 1] = [], third = []] = fieldsOf(parameters);
  const action = KITTY_ACTIONS[wireAction - 1];
  if (action === undefined || wireModifiers > 256) return undefined;
  const modifiers = Math.max(0, wireModifiers - 1);
  let key: Key | undefined;
  if (final === 'u') key = kittyKey(codes, modifiers, third);
  else if (final === '~' && codes[0] === MODIFY_OTHER_KEYS) key = modifiedOtherKey(third[0], modifiers);
  else key = functionKey(codes[0], final, modifiers);
  return key && { ...key, action };
}

/** `SS3 parameters final`. Older terminals put the modifiers there, with or without a leading `1;`. */
export function keyOfSs3(parameters: string, final: string): Key | undefined {
  const wireModifiers = /^(?:(?:1;)?([1-9]\d?))?$/.exec(parameters);
  if (wireModifiers === null) return undefined;
  if (parameters === '' && final in RXVT_ARROWS) return optionalPress(RXVT_ARROWS[final], Ctrl);
  return optionalPress(KEY_BY_LETTER.get(final) ?? KEY_BY_KEYPAD_LETTER.get(final), Number(wireModifiers[1] ?? 1) - 1);
}

function optionalPress(code: NamedKey | undefined, modifiers: number): Key | undefined {
  return code && pressOf(code, modifiers);
}

function functionKey(number: number | undefined, final: string, modifiers: number): Key | undefined {
  const finalModifiers = TILDE_FINALS[final];
  if (finalModifiers !== undefined) {
    if (number === undefined) return undefined;
    const key = optionalPress(KEY_BY_TILDE.get(number), 0) ?? FOREIGN_TILDE_KEYS[number];
    return key && withModifiers(key, modifiers | finalModifiers);
  }
  if ((number ?? 1) !== 1) return undefined;
  return final === 'Z' ? pressOf('Tab', modifiers | Shift) : optionalPress(KEY_BY_LETTER.get(final), modifiers);
}

function keyOfNumber(number: number | undefined, modifiers: number): Key | undefined {
  if (number === undefined || !isScalarValue(number)) return undefined;
  const named =
    KEY_BY_NUMBER.get(number) ?? KEY_BY_TILDE.get(number > 0xff ? number : undefined) ?? KEY_BY_KEYSYM.get(number);
  if (named !== undefined) return pressOf(named, modifiers);
  return number < 0x20 ? withModifiers(keyOfControlByte(number), modifiers) : characterKey(number, modifiers);
}

/** `CSI 27 ; modifiers ; character ~`, where the character already has Shift and Caps Lock applied. */
function modifiedOtherKey(character: number | undefined, modifiers: number): Key | undefined {
  const key = keyOfNumber(character, modifiers);
  if (key === undefined || typeof key.code === 'string' || key.code !== character || !(modifiers & Shift)) return key;
  return isLetter(character) ? withModifiers(key, CapsLock) : { ...key, shifted: character };
}

/** `CSI code:shifted:base ; modifiers:action ; text u`, which also covers modifyOtherKeys' second format. */
function kittyKey([code, shifted, baseLayout]: Field, modifiers: number, textField: Field): Key | undefined {
  const codePoints = textField.filter(isPrintable);
  // Code 0 is text that no one key produced, as from an input method.
  const key = code === 0 ? codePoints.map((first) => pressOf(first, modifiers))[0] : keyOfNumber(code, modifiers);
  if (key === undefined) return undefined;
  return {
    ...key,
    ...(isPrintable(shifted) && { shifted }),
    ...(isPrintable(baseLayout) && { baseLayout }),
    ...(codePoints.length > 0 && { text: String.fromCodePoint(...codePoints) }),
  };
}

function isPrintable(codePoint: number | undefined): codePoint is number {
  return codePoint !== undefined && codePoint >= 0x20 && codePoint !== 0x7f && isScalarValue(codePoint);
}
