/**
 * Keys as xterm sends them with `TERM=xterm-256color`: the legacy encoding, and modifyOtherKeys on top of it.
 * The legacy encoding drops the modifiers that it cannot express, and never sends a sequence that a shell would
 * print. Level 1 of modifyOtherKeys reports the chords that have no legacy form, and level 2 reports them all.
 */
import type { InputModes } from '../input-modes.ts';
import { chordCharacterOf, controlByteOf } from './control-codes.ts';
import { type Key, LOCK_MODIFIERS, Modifier, typedText } from './key.ts';
import { NAMED_KEYS, type NamedKey } from './named-keys.ts';

const { Shift, Alt, Ctrl, Super, Hyper, Meta, NumLock } = Modifier;
const SPACE = 0x20;

export function xtermSequence(key: Key, modes: InputModes): string {
  if (key.action === 'release' || key.modifiers & Hyper) return '';
  const modifiers = (key.modifiers & ~(LOCK_MODIFIERS | Meta)) | (key.modifiers & Meta ? Alt : 0);
  if (typeof key.code === 'number') return characterSequence(key, key.code, modifiers, modes);

  const { keypad, text, twin } = NAMED_KEYS[key.code];
  // As in xterm, Num Lock overrides application keypad mode.
  if (keypad !== undefined && modes.applicationKeypad && !(key.modifiers & NumLock)) {
    return `\x1bO${modifiers === 0 ? '' : modifiers + 1}${keypad}`;
  }
  if (text !== undefined) return characterSequence(key, text.charCodeAt(0), modifiers, modes);
  return namedSequence(twin ?? key.code, modifiers, modes);
}

function modifiedOtherKey(character: number, modifiers: number): string {
  return `\x1b[27;${modifiers + 1};${character}~`;
}

function withAltPrefix(sequence: string, modifiers: number): string {
  // A Super chord is a shortcut that missed its mark, and typing its key would be a surprise.
  if (modifiers & Super) return '';
  return modifiers & Alt ? `\x1b${sequence}` : sequence;
}

function characterSequence(key: Key, code: number, modifiers: number, { modifyOtherKeys }: InputModes): string {
  const isShiftedSpace = code === SPACE && modifiers === Shift;
  const text = isShiftedSpace ? undefined : typedText(key);
  if (text !== undefined) return text;

  const character = chordCharacterOf(key, code);
  const control = modifiers & Ctrl ? controlByteOf(character) : undefined;
  const lacksLegacyForm = (modifiers & Super) !== 0 || ((modifiers & Ctrl) !== 0 && control === undefined);
  const isReported = modifyOtherKeys === 2 ? (modifiers & ~Shift) !== 0 || isShiftedSpace : lacksLegacyForm;
  if (modifyOtherKeys > 0 && isReported) return modifiedOtherKey(character, modifiers);
  return withAltPrefix(String.fromCodePoint(control ?? character), modifiers);
}

function namedSequence(name: NamedKey, modifiers: number, modes: InputModes): string {
  const { number, letter, tilde } = NAMED_KEYS[name];
  if (letter !== undefined) {
    if (modifiers !== 0) return `\x1b[1;${modifiers + 1}${letter}`;
    const isFunctionKey = /^F\d/.test(name);
    return `\x1b${isFunctionKey || modes.applicationCursor ? 'O' : '['}${letter}`;
  }
  if (tilde !== undefined) return `\x1b[${tilde}${modifiers === 0 ? '' : `;${modifiers + 1}`}~`;
  if (number !== undefined && number < 0x80) return controlKeySequence(name, number, modifiers, modes);

  // terminfo defines F13 to F24 as F1 to F12 with Shift, and the next twelve as those with Ctrl.
  const index = Number(/^F(\d+)$/.exec(name)?.[1]) - 1;
  if (Number.isNaN(index)) return '';
  return namedSequence(`F${(index % 12) + 1}` as NamedKey, modifiers | (index < 24 ? Shift : Ctrl), modes);
}

/** Enter, Tab, Backspace and Escape. */
function controlKeySequence(name: NamedKey, byte: number, modifiers: number, modes: InputModes): string {
  if (name === 'Tab' && modifiers === Shift) return '\x1b[Z';
  const lacksLegacyForm = (name === 'Enter' || name === 'Tab') && (modifiers & ~Alt) !== 0;
  if (modes.modifyOtherKeys === 2 ? modifiers !== 0 : modes.modifyOtherKeys === 1 && lacksLegacyForm) {
    return modifiedOtherKey(byte, modifiers);
  }
  return withAltPrefix(legacyControlKey(name, modifiers, modes), modifiers);
}

function legacyControlKey(name: NamedKey, modifiers: number, modes: InputModes): string {
  switch (name) {
    case 'Enter':
      // Agents take LF as a new line in the prompt, while shells and the tty's line mode take it as Enter.
      if (modifiers === Shift) return '\n';
      return modes.newlineMode ? '\r\n' : '\r';
    case 'Tab':
      return modifiers & Shift ? '\x1b[Z' : '\t';
    case 'BSpace':
      return modes.backspaceSendsBs === !(modifiers & Ctrl) ? '\b' : '\x7f';
    default:
      return '\x1b';
  }
}
