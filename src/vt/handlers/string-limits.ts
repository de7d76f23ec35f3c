/** Which strings may be longer than MAX_STRING_BYTES: those that carry an image or a clipboard. */
import { Buffer } from 'node:buffer';
import { MAX_CLIPBOARD_BYTES, MAX_IMAGE_STRING_BYTES, MAX_STRING_BYTES } from '../limits.ts';

/** Each pattern is for the start of a string, from the byte that follows its ESC. */
const LONG_STRINGS: readonly [start: RegExp, limit: number][] = [
  [/^_G/, MAX_IMAGE_STRING_BYTES],
  [/^P[\d;]*q/, MAX_IMAGE_STRING_BYTES],
  [/^\]1337;File(Part)?=/, MAX_IMAGE_STRING_BYTES],
  [/^\]0*(52|1337|5522);/, MAX_CLIPBOARD_BYTES],
];

export function stringLimit(introducer: number, start: Uint8Array): number {
  const text = String.fromCharCode(introducer) + Buffer.from(start).toString('latin1');
  return LONG_STRINGS.find(([pattern]) => pattern.test(text))?.[1] ?? MAX_STRING_BYTES;
}
