/**
 * A seeded fuzzer for the input codec. Each input is a few fragments of real sequences, mixed with noise. It must
 * decode to the same events whole and split, within the decoder's limits, and leave the keyboard working. Every
 * event must then encode for a pane in random modes.
 */
import assert from 'node:assert/strict';
import { InputDecoder } from '../../src/vt/input/decoder.ts';
import type { InputEvent } from '../../src/vt/input/events.ts';
import { encodeKey } from '../../src/vt/input/key-encoder.ts';
import { bindingNames, keyName } from '../../src/vt/input/key-names.ts';
import { encodeMouse } from '../../src/vt/input/mouse-encoder.ts';
import { PasteEncoder } from '../../src/vt/input/paste-encoder.ts';
import { MAX_SEQUENCE_BYTES } from '../../src/vt/input/scanner.ts';
import { defaultInputModes, type InputModes } from '../../src/vt/input-modes.ts';
import { pick, type Random, seededRandom } from './random.ts';

/** A whole sequence, an ESC before it and the first byte of its terminator. */
const MAX_HELD_BYTES = MAX_SEQUENCE_BYTES + 2;

const OPENERS = [
  '',
  '[',
  '[',
  '[',
  '[<',
  '[?',
  '[>',
  '[27;',
  '[M',
  '[[',
  'O',
  ']',
  ']11;rgb:',
  ']4;',
  ']52;c;',
  ']5522;type=read:id=',
  'P',
  'P>|',
  'P1+r',
  '_Gi=',
];
const NUMBERS = [
  0, 1, 2, 3, 5, 9, 13, 27, 32, 65, 97, 127, 200, 201, 256, 304, 997, 1089, 55296, 57399, 57441, 1114112, 1e20,
];
const FINALS = [...'uuu~~MmAPRZIc$^tn\x07', '$y', '\x1b\\', ''];
const NOISE = ['\x1b', '\x1b[200~', '\x1b[201~', '\x1b[20', '1~', '\r', '\xc3\xa9', '\xf0\x9f\x98', '\xed\xa0\x80'];

function fragment(random: Random): string {
  if (random(4) === 0) return random(2) ? pick(random, NOISE) : String.fromCharCode(random(256));
  let text = `\x1b${pick(random, OPENERS)}`;
  for (let count = random(5); count > 0; count--) {
    text += random(4) ? pick(random, NUMBERS) : random(0x2000);
    if (count > 1) text += pick(random, [';', ';', ':', '::', '/']);
  }
  if (random(500) === 0) text = text.padEnd(MAX_SEQUENCE_BYTES - 3 + random(6), pick(random, ['1', ';', ':1']));
  return text + pick(random, FINALS);
}

function randomModes(random: Random): InputModes {
  return {
    ...defaultInputModes(),
    applicationCursor: random(2) === 0,
    applicationKeypad: random(2) === 0,
    mouseTracking: pick(random, ['press', 'click', 'drag', 'motion']),
    mouseEncoding: pick(random, ['default', 'utf8', 'sgr']),
    modifyOtherKeys: pick(random, [0, 1, 2]),
    kittyFlags: random(2) * random(32),
  };
}

/** Such an answer waits for its end, or for a control key, however long that takes. */
function isInClipboardAnswer(input: Uint8Array): boolean {
  return /\x1b\](?:52|5522);[^\x00-\x1f]*\x1b?$/.test(Buffer.from(input).toString('latin1'));
}

function decode(input: Uint8Array, readLength: () => number, expires: () => boolean): InputEvent[] {
  const events: InputEvent[] = [];
  const decoder = new InputDecoder((event) => {
    // Every token takes a byte, so a decoder that loops without advancing is caught here.
    assert(events.length <= 2 * input.length + 2, 'more events than bytes');
    const last = events.at(-1);
    if (event.type !== 'paste') events.push(event);
    else if (last?.type !== 'paste') events.push({ type: 'paste', bytes: Buffer.from(event.bytes) });
    else events[events.length - 1] = { type: 'paste', bytes: Buffer.concat([last.bytes, event.bytes]) };
  });
  for (let offset = 0; offset < input.length; ) {
    const end = offset + readLength();
    decoder.write(input.subarray(offset, end));
    offset = end;
    assert(decoder.heldByteCount <= MAX_HELD_BYTES, 'too many bytes held');
    const waitsForGood = decoder.heldByteCount > 0 && !decoder.isPasting && decoder.pendingTimeoutMs() === undefined;
    assert(!waitsForGood || isInClipboardAnswer(input.subarray(0, end)), 'bytes held with no timeout');
    if (expires()) decoder.expire();
  }
  decoder.endPaste();
  if (decoder.heldByteCount > 0 && decoder.pendingTimeoutMs() === undefined) {
    const eventCount = events.length;
    decoder.write(Uint8Array.of(0x03));
    assert(events.length > eventCount && decoder.heldByteCount === 0, "Ctrl+C does not end the clipboard's answer");
  }
  decoder.expire();
  assert(decoder.heldByteCount === 0 && decoder.pendingTimeoutMs() === undefined, 'pending after expiry');
  decoder.write(Uint8Array.of(0x03));
  const probe = events.pop();
  assert(probe?.type === 'key' && keyName(probe.key) === 'C-c', 'Ctrl+C is lost afterwards');
  return events;
}

function checkEvents(events: readonly InputEvent[], modes: InputModes): void {
  let isPasting = false;
  for (const event of events) {
    assert.equal(isPasting, event.type === 'paste' || event.type === 'paste-end', 'paste events out of order');
    isPasting = event.type === 'paste-start' || event.type === 'paste';
    if (event.type === 'key') {
      assert.equal(bindingNames(event.key)[0], keyName(event.key));
      const encoded = Buffer.from(encodeKey(event.key, modes)).toString('latin1');
      assert.doesNotMatch(encoded, /undefined|NaN/);
    } else if (event.type === 'mouse') {
      assert(event.mouse.x >= 0 && event.mouse.y >= 0, 'a position off the screen');
      encodeMouse(event.mouse, modes);
    }
  }
  assert(!isPasting, 'a paste never ended');
}

function checkInput(input: Uint8Array, random: Random): void {
  const shortRead = (): number => 1 + random(input.length > 200 ? 500 : 4);
  const never = (): boolean => false;
  const whole = decode(input, () => input.length, never);
  assert.equal(JSON.stringify(decode(input, shortRead, never)), JSON.stringify(whole), 'a split changed the events');
  checkEvents(whole, randomModes(random));
  checkEvents(
    decode(input, shortRead, () => random(4) === 0),
    randomModes(random),
  );

  const encoder = new PasteEncoder(defaultInputModes());
  const cut = random(input.length);
  const pasted = Buffer.concat([
    encoder.write(input.subarray(0, cut)),
    encoder.write(input.subarray(cut)),
    encoder.end(),
  ]);
  assert.doesNotMatch(pasted.toString('latin1'), /\x1b\[20[01]~/);
}

/** Throws at the first input that breaks an invariant, naming it. */
export function fuzzInput(seed: number, count: number): void {
  const random = seededRandom(seed);
  for (let index = 0; index < count; index++) {
    const wire = Array.from({ length: 1 + random(5) }, () => fragment(random)).join('');
    try {
      checkInput(Buffer.from(wire, 'latin1'), random);
    } catch (cause) {
      throw new Error(`input ${index} of seed ${seed} failed: ${JSON.stringify(wire)}`, { cause });
    }
  }
}
