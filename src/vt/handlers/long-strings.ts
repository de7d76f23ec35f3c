/** Which strings may be longer than MAX_STRING_BYTES: those that carry an image or a clipboard. */
import { Buffer } from 'node:buffer';
import { LongFile } from '../images/iterm.ts';
import { isSixel, SixelMeter } from '../images/sixel-meter.ts';
import { MAX_CLIPBOARD_BYTES, MAX_IMAGE_STRING_BYTES } from '../limits.ts';
import type { LongString } from '../parser/string-buffer.ts';

const DCS = 0x50;
const OSC = 0x5d;

/** Each pattern is for the start of a string, from the byte that follows its ESC. */
const LONG_STRINGS: readonly { start: RegExp; limit: number }[] = [
  { start: /^_G/, limit: MAX_IMAGE_STRING_BYTES },
  { start: /^\]1337;FilePart=/, limit: MAX_IMAGE_STRING_BYTES },
  { start: /^\]0*(52;|5522;|1337;Copy=)/, limit: MAX_CLIPBOARD_BYTES },
];

export function allowLongString(introducer: number, start: Uint8Array): LongString | undefined {
  if (introducer === DCS && isSixel(start)) return new SixelMeter();
  const text = Buffer.from(start).toString('latin1');
  const file = introducer === OSC ? LongFile.startingWith(text) : undefined;
  return file ?? LONG_STRINGS.find((each) => each.start.test(String.fromCharCode(introducer) + text));
}
