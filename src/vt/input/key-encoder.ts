import type { InputModes } from '../input-modes.ts';
import { bytesOf } from './bytes.ts';
import type { Key } from './key.ts';
import { kittySequence, usesKittyEncoding } from './kitty-encoding.ts';
import { xtermSequence } from './xterm-encoding.ts';

/** The bytes that a pane in these modes expects for a key. Empty when it has no use for the key. */
export function encodeKey(key: Key, modes: InputModes): Uint8Array {
  if (key.verbatim !== undefined) return Uint8Array.from(key.verbatim);
  return bytesOf(usesKittyEncoding(key, modes.kittyFlags) ? kittySequence(key, modes) : xtermSequence(key, modes));
}
