/**
 * Finds the one token that starts at a given byte. Scanning keeps no state, and never looks past the bytes that
 * decide a token, so the tokens of a stream do not depend on how it was split.
 *
 * `ESC [`, `ESC O`, `ESC ]`, `ESC P` and `ESC _` are also Alt with a key. They start a sequence only when what
 * follows can be one that terminals send. Otherwise they are that key, and what follows is scanned afresh.
 */
import { bytesOf, matchLength, textOf } from './bytes.ts';
import { DEL, ESC, keyOfControlByte } from './control-codes.ts';
import type { InputEvent, TerminalReply } from './events.ts';
import { type Key, Modifier, textKey, withModifiers } from './key.ts';
import { keyOfCsi, keyOfSs3 } from './key-sequences.ts';
import { type Mouse, mouseOfReport } from './mouse.ts';
import { replyOfCsi, replyOfString } from './replies.ts';

/**
 * The longest sequence that is read. A longer one is reported as unknown and skipped to its end. A packet of OSC 5522
 * holds the base64 of 4,096 bytes.
 */
export const MAX_SEQUENCE_BYTES = 8192;

const MAX_SS3_PARAMETER_BYTES = 4;
const MAX_OSC_NUMBER_DIGITS = 5;
const BEL = 0x07;
const BACKSLASH = 0x5c;

/** How the DCS and APC strings that terminals send begin, after the ESC. */
const STRING_OPENERS = ['P>|', 'P!|', 'P0+r', 'P1+r', 'P0$r', 'P1$r', '_Gi='].map(bytesOf);

interface Token {
  readonly event: InputEvent;
  readonly length: number;
  /** Set when the token is only the start of an overlong sequence of this kind. */
  readonly overflow?: 'csi' | 'string';
}

/**
 * Terminals are often set up to send BS for Backspace, and LF or ESC CR for Shift+Enter. Programs know those bytes,
 * but not the Ctrl+H, Ctrl+J and Alt+Enter that a keyboard protocol would make of them. Nor are two quick presses
 * of Escape an Alt+Escape.
 */
const VERBATIM_BYTES = [0x08, 0x0a];
const VERBATIM_AFTER_ESC = [0x0d, ESC];

const ASCII_KEYS: readonly Key[] = Array.from({ length: 0x80 }, (_, byte) => {
  const key = byte < 0x20 || byte === DEL ? keyOfControlByte(byte) : textKey(byte);
  return Object.freeze(VERBATIM_BYTES.includes(byte) ? { ...key, verbatim: [byte] } : key);
});

const ASCII_TOKENS: readonly Token[] = ASCII_KEYS.map((key) => keyToken(key, 1));

function keyToken(key: Key, length: number): Token {
  return { event: { type: 'key', key }, length };
}

/** Returns undefined while more bytes could change the answer, which `isFinal` says will not come. */
export function scanToken(bytes: Uint8Array, start: number, isFinal: boolean): Token | undefined {
  return bytes[start] === ESC ? scanEscape(bytes, start, isFinal) : scanCharacter(bytes, start, isFinal);
}

function scanCharacter(bytes: Uint8Array, start: number, isFinal: boolean): Token | undefined {
  const lead = bytes[start];
  if (lead < 0x80) return ASCII_TOKENS[lead];
  if (lead < 0xc2 || lead > 0xf4) return strayByte(lead);
  const length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
  let codePoint = lead & (0x7f >> length);
  for (let index = start + 1; index < start + length; index++) {
    if (index === bytes.length) return isFinal ? strayByte(lead) : undefined;
    if ((bytes[index] & 0xc0) !== 0x80) return strayByte(lead);
    codePoint = (codePoint << 6) | (bytes[index] & 0x3f);
  }
  const isOverlong = codePoint < (length === 4 ? 0x10000 : length === 3 ? 0x800 : 0x80);
  const isSurrogate = codePoint >= 0xd800 && codePoint <= 0xdfff;
  return isOverlong || isSurrogate || codePoint > 0x10ffff ? strayByte(lead) : keyToken(textKey(codePoint), length);
}

/** A byte that is not UTF-8 shows as U+FFFD in a text field, and reaches a pane as it came. */
function strayByte(byte: number): Token {
  return keyToken({ ...textKey(0xfffd), verbatim: [byte] }, 1);
}

function scanEscape(bytes: Uint8Array, start: number, isFinal: boolean): Token | undefined {
  if (start + 1 === bytes.length) return isFinal ? ASCII_TOKENS[ESC] : undefined;
  switch (String.fromCharCode(bytes[start + 1])) {
    case '[':
      return scanCsi(bytes, start, isFinal);
    case 'O':
      return scanSs3(bytes, start, isFinal);
    case ']':
    case 'P':
    case '_':
      return scanString(bytes, start, isFinal);
    case '\x1b':
      return scanDoubleEscape(bytes, start, isFinal);
    default: {
      if (bytes[start + 1] < 0x80) return altKey(bytes, start);
      const next = scanCharacter(bytes, start + 1, isFinal);
      return next && prefixedByEscape(next);
    }
  }
}

/** ESC and the ASCII byte after it, as Alt with that key. */
function altKey(bytes: Uint8Array, start: number): Token {
  const byte = bytes[start + 1];
  const key = withModifiers(ASCII_KEYS[byte], Modifier.Alt);
  return keyToken(VERBATIM_AFTER_ESC.includes(byte) ? { ...key, verbatim: [ESC, byte] } : key, 2);
}

/** An ESC before a key adds Alt to it. Before anything else, such as a mouse report, it is the Escape key. */
function prefixedByEscape({ event, length }: Token): Token {
  const takesAlt = event.type === 'key' && !(event.key.modifiers & Modifier.Alt) && event.key.verbatim === undefined;
  return takesAlt ? keyToken(withModifiers(event.key, Modifier.Alt), length + 1) : ASCII_TOKENS[ESC];
}

function scanDoubleEscape(bytes: Uint8Array, start: number, isFinal: boolean): Token | undefined {
  if (start + 2 === bytes.length) return isFinal ? altKey(bytes, start) : undefined;
  if (bytes[start + 2] === ESC) return ASCII_TOKENS[ESC];
  const next = scanEscape(bytes, start + 1, isFinal);
  return next && prefixedByEscape(next);
}

function scanSs3(bytes: Uint8Array, start: number, isFinal: boolean): Token | undefined {
  const first = start + 2;
  let end = first;
  while (end < first + MAX_SS3_PARAMETER_BYTES && (isDigit(bytes[end]) || bytes[end] === 0x3b)) end++;
  if (end === bytes.length) return isFinal ? altKey(bytes, start) : undefined;
  const key = keyOfSs3(textOf(bytes.subarray(first, end)), String.fromCharCode(bytes[end]));
  return key === undefined ? altKey(bytes, start) : keyToken(key, end + 1 - start);
}

function scanCsi(bytes: Uint8Array, start: number, isFinal: boolean): Token | undefined {
  const first = start + 2;
  if (first === bytes.length) return isFinal ? altKey(bytes, start) : undefined;
  const opener = String.fromCharCode(bytes[first]);
  if (opener === 'M') return scanOldMouseReport(bytes, start, isFinal);
  if (opener === '[') {
    if (first + 1 === bytes.length) return isFinal ? altKey(bytes, start) : undefined;
    const key = keyOfCsi(opener, String.fromCharCode(bytes[first + 1]));
    return key === undefined ? altKey(bytes, start) : keyToken(key, 4);
  }

  let end = first;
  while (isDigit(bytes[end]) && end - start < MAX_SEQUENCE_BYTES) end++;
  // rxvt ends a shifted key with `$`, which anywhere else is an intermediate byte.
  const endsInDollar = end > first && bytes[end] === 0x24;
  if (!endsInDollar && (end > first || '<=>?'.includes(opener))) {
    while (isCsiBodyByte(bytes[end]) && end - start < MAX_SEQUENCE_BYTES) end++;
  }
  if (end - start === MAX_SEQUENCE_BYTES) return { ...unknown(bytes, start, end), overflow: 'csi' };
  if (end === bytes.length) return isFinal ? unknown(bytes, start, end) : undefined;
  if (!endsInDollar && !isCsiFinalByte(bytes[end]))
    return end === first ? altKey(bytes, start) : unknown(bytes, start, end);

  const event = eventOfCsi(textOf(bytes.subarray(first, end)), String.fromCharCode(bytes[end]));
  if (event !== undefined) return { event, length: end + 1 - start };
  return end === first ? altKey(bytes, start) : unknown(bytes, start, end + 1);
}

function eventOfCsi(body: string, final: string): InputEvent | undefined {
  if (body === '' && (final === 'I' || final === 'O')) return { type: 'focus', focused: final === 'I' };
  if (body === '200' && final === '~') return { type: 'paste-start' };
  if (final === 'M' || final === 'm') {
    const report = /^<(\d{1,3});(-?\d{1,6});(-?\d{1,6})$/.exec(body)?.map(Number);
    return report && mouseEvent(mouseOfReport(report[1], report[2], report[3], final === 'm'));
  }
  const key = keyOfCsi(body, final);
  return key === undefined ? replyEvent(replyOfCsi(body, final)) : { type: 'key', key };
}

/** `CSI M` and three raw bytes, from a terminal that has no SGR reports. */
function scanOldMouseReport(bytes: Uint8Array, start: number, isFinal: boolean): Token | undefined {
  const end = start + 6;
  if (end > bytes.length) return isFinal ? unknown(bytes, start, bytes.length) : undefined;
  const [code, column, row] = Array.from(bytes.subarray(start + 3, end), (byte) => byte - 32);
  const event = column > 0 && row > 0 ? mouseEvent(mouseOfReport(code, column, row, false)) : undefined;
  return event === undefined ? unknown(bytes, start, end) : { event, length: 6 };
}

function scanString(bytes: Uint8Array, start: number, isFinal: boolean): Token | undefined {
  const opens = opensString(bytes, start + 1);
  if (opens === undefined && !isFinal) return undefined;
  if (opens !== true) return altKey(bytes, start);

  let end = start + 2;
  while (bytes[end] >= 0x20 && end - start < MAX_SEQUENCE_BYTES) end++;
  if (end - start === MAX_SEQUENCE_BYTES) return { ...unknown(bytes, start, end), overflow: 'string' };
  const terminator = terminatorLength(bytes, end);
  if (terminator === undefined) return isFinal ? unknown(bytes, start, bytes.length) : undefined;
  const event = terminator > 0 ? replyEvent(replyOfString(textOf(bytes.subarray(start + 1, end)))) : undefined;
  return event === undefined ? unknown(bytes, start, end + terminator) : { event, length: end + terminator - start };
}

/** Whether the bytes after an ESC begin a reply. Undefined while it is too early to tell. */
function opensString(bytes: Uint8Array, start: number): boolean | undefined {
  if (bytes[start] === 0x5d) {
    let end = start + 1;
    while (isDigit(bytes[end]) && end - start <= MAX_OSC_NUMBER_DIGITS) end++;
    return end === bytes.length ? undefined : end > start + 1 && bytes[end] === 0x3b;
  }
  if (STRING_OPENERS.some((opener) => matchLength(bytes, start, opener) === opener.length)) return true;
  return STRING_OPENERS.some((opener) => start + matchLength(bytes, start, opener) === bytes.length)
    ? undefined
    : false;
}

/** The length of the BEL or ST at `index`. Any other control, such as a typed Ctrl+C, cuts the string off: 0. */
export function terminatorLength(bytes: Uint8Array, index: number): number | undefined {
  if (index === bytes.length) return undefined;
  if (bytes[index] !== ESC) return bytes[index] === BEL ? 1 : 0;
  if (index + 1 === bytes.length) return undefined;
  return bytes[index + 1] === BACKSLASH ? 2 : 0;
}

function unknown(bytes: Uint8Array, start: number, end: number): Token {
  const sequence = textOf(bytes.subarray(start, end));
  return { event: { type: 'reply', reply: { kind: 'other', sequence } }, length: end - start };
}

function mouseEvent(mouse: Mouse | undefined): InputEvent | undefined {
  return mouse && { type: 'mouse', mouse };
}

function replyEvent(reply: TerminalReply | undefined): InputEvent | undefined {
  return reply && { type: 'reply', reply };
}

function isDigit(byte: number): boolean {
  return byte >= 0x30 && byte <= 0x39;
}

export function isCsiBodyByte(byte: number): boolean {
  return byte >= 0x20 && byte <= 0x3f;
}

export function isCsiFinalByte(byte: number): boolean {
  return byte >= 0x40 && byte < DEL;
}
