import type { InputModes } from '../input-modes.ts';
import { bytesOf } from './bytes.ts';
import type { Key } from './key.ts';
import { keyName } from './key-names.ts';
import { KittyFlag, kittySequence, usesKittyEncoding } from './kitty-encoding.ts';
import type { TerminfoKeys } from './terminfo-keys.ts';
import { xtermSequence } from './xterm-encoding.ts';

/** The bytes that a pane in these modes expects for a key. Empty when it has no use for the key. */
export function encodeKey(key: Key, modes: InputModes, terminfoKeys?: TerminfoKeys): Uint8Array {
  if (key.verbatim !== undefined) return Uint8Array.from(key.verbatim);
  if (isPlainAscii(key) && !(modes.kittyFlags & KittyFlag.AllKeys)) return Uint8Array.of(key.code);
  if (usesKittyEncoding(key, modes.kittyFlags)) return bytesOf(kittySequence(key, modes));
  const promised =
    typeof key.code === 'string' && key.action !== 'release' ? terminfoKeys?.get(keyName(key)) : undefined;
  return bytesOf(promised ?? xtermSequence(key, modes));
}

/** An unbracketed paste arrives as keys, and most of them are these. */
function isPlainAscii(key: Key): key is Key & { code: number } {
  const { code, modifiers, action, text } = key;
  return modifiers === 0 && action === 'press' && text?.length === 1 && text.charCodeAt(0) === code && code < 0x80;
}
