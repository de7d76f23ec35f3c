/** Keys in the kitty keyboard protocol: `CSI code:shifted:base ; modifiers:action ; text u`, less what is default. */
import type { InputModes } from '../input-modes.ts';
import { characterOf, isModifierKey, type Key, LOCK_MODIFIERS, Modifier, typedText } from './key.ts';
import { KITTY_ACTIONS } from './key-sequences.ts';
import { KEY_BY_NUMBER, NAMED_KEYS, type NamedKey } from './named-keys.ts';
import { xtermSequence } from './xterm-encoding.ts';

export const KittyFlag = {
  Disambiguate: 1,
  EventTypes: 2,
  AlternateKeys: 4,
  AllKeys: 8,
  AssociatedText: 16,
} as const;

/** These keep their legacy bytes, so that `reset` can be typed after a program dies with the protocol on. */
const RESCUE_KEYS: readonly Key['code'][] = ['Enter', 'Tab', 'BSpace'];

/** Alternate keys and associated text only add to escape codes, and event types alone leave presses as they were. */
export function usesKittyEncoding(key: Key, flags: number): boolean {
  if (flags & (KittyFlag.Disambiguate | KittyFlag.AllKeys)) return true;
  return (flags & KittyFlag.EventTypes) !== 0 && key.action !== 'press';
}

export function kittySequence(key: Key, modes: InputModes): string {
  const flags = modes.kittyFlags;
  if (key.action === 'release' && !(flags & KittyFlag.EventTypes)) return '';
  const text = typedText(key);
  if (!(flags & KittyFlag.AllKeys)) {
    if (text !== undefined) return text;
    if (isModifierKey(key)) return '';
    if (RESCUE_KEYS.includes(key.code) && !(key.modifiers & ~LOCK_MODIFIERS)) return xtermSequence(key, modes);
  }

  const [code, final] =
    typeof key.code === 'string' ? namedForm(key.code) : [characterCodes(key, key.code, flags), 'u'];
  const action =
    flags & KittyFlag.EventTypes && key.action !== 'press' ? `:${KITTY_ACTIONS.indexOf(key.action) + 1}` : '';
  const modifiers = key.modifiers !== 0 || action !== '' ? `${key.modifiers + 1}${action}` : '';
  if (flags & KittyFlag.AssociatedText && text !== undefined) {
    return `\x1b[${code};${modifiers};${Array.from(text, (character) => character.codePointAt(0)).join(':')}${final}`;
  }
  if (modifiers !== '') return `\x1b[${code};${modifiers}${final}`;
  return `\x1b[${code === '1' ? '' : code}${final}`;
}

function namedForm(name: NamedKey): [code: string, final: string] {
  const { number, letter, tilde } = NAMED_KEYS[name];
  if (number !== undefined) return [`${number}`, 'u'];
  // F3's letter would make it a cursor position report.
  return letter !== undefined && name !== 'F3' ? ['1', letter] : [`${tilde}`, '~'];
}

function characterCodes(key: Key, code: number, flags: number): string {
  // A private-use character that was typed as text must not pass for the functional key with its number.
  if (KEY_BY_NUMBER.has(code)) return '0';
  if (!(flags & KittyFlag.AlternateKeys)) return `${code}`;
  const shifted = key.modifiers & Modifier.Shift ? (key.shifted ?? characterOf(key, code)) : code;
  const alternates = [shifted, key.baseLayout].map((alternate) => (alternate === code ? undefined : alternate));
  return [code, ...alternates].join(':').replace(/:+$/, '');
}
