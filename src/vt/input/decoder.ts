/**
 * Turns the outer terminal's bytes into events.
 *
 * The decoder holds back only the bytes of one unfinished token, a few more than `MAX_SEQUENCE_BYTES` at most.
 * It sets no timer: after each `write` the owner asks `pendingTimeoutMs`, and calls `expire` if nothing arrives for
 * that long. Without an expiry, every split of a stream gives the same events, apart from how a paste is sliced.
 * A paste never expires: only its end marker or `endPaste` ends it. Nor does an answer with the clipboard's content, whose
 * rest must not become keys however slow the link is. Any control key ends such an answer.
 * Every byte ends up in an event, except the rest of an overlong sequence whose start was reported.
 */
import { bytesOf, joinBytes, matchLength, NO_BYTES, textOf } from './bytes.ts';
import { ESC } from './control-codes.ts';
import type { InputEvent } from './events.ts';
import { PASTE_END, PASTE_START } from './paste-markers.ts';
import { isCsiBodyByte, isCsiFinalByte, scanToken, terminatorLength } from './scanner.ts';

const DEFAULT_ESCAPE_TIMEOUT_MS = 10;

/** For `ESC [` and the like, which may be Alt with a key: less than a person needs to type the next one. */
export const INTRODUCER_TIMEOUT_MS = 50;

/** For what can only be half a sequence. */
export const SEQUENCE_TIMEOUT_MS = 1000;

/** A whole mouse report, paste marker or reply, or the start of the clipboard, which nobody types within one read. */
const UNMISTAKABLE_SEQUENCE =
  /^\x1b(?:\[(?:<\d+;\d+;\d+[Mm]|20[01]~|[?>][\d;]+(?:[cnu]|\$y))|(?:\]\d+;|P>\||P[01][+$]r)[ -~]*(?:\x07|\x1b\\)|\](?:52|5522);)/;
const CLIPBOARD_ANSWER_STARTS = ['\x1b]52;', '\x1b]5522;'].map(bytesOf);
const MAX_LATE_TAIL_BYTES = 256;
/** Of `ESC [`, which may have been typed. */
const CSI_LENGTH = 2;

/** What another decoder needs in order to go on in the same stream. */
export interface DecoderState {
  isPasting: boolean;
  held: Uint8Array;
  /** Bytes that are gone, and may prove to be the start of a sequence. */
  expired: Uint8Array;
}

function isUnfinishedStartMarker(bytes: Uint8Array): boolean {
  return bytes.length < PASTE_START.length && matchLength(bytes, 0, PASTE_START) === bytes.length;
}

function startsClipboardAnswer(bytes: Uint8Array, start: number): boolean {
  return CLIPBOARD_ANSWER_STARTS.some((opener) => matchLength(bytes, start, opener) === opener.length);
}

export class InputDecoder {
  /** The terminal is using the kitty protocol, in which the Escape key is never a bare ESC. */
  kittyConfirmed = false;
  /** How long a bare ESC waits for the rest of a sequence. */
  escapeTimeoutMs = DEFAULT_ESCAPE_TIMEOUT_MS;

  private state: 'ground' | 'paste' | 'csi' | 'string' = 'ground';
  private held = NO_BYTES;
  /** In the state `string`: what is being skipped is the clipboard's content. */
  private isSkippingClipboard = false;
  /** What the last expiry gave up on, in case its tail is only late. */
  private expired = NO_BYTES;

  constructor(private readonly listener: (event: InputEvent) => void) {}

  get heldByteCount(): number {
    return this.held.length;
  }

  get isPasting(): boolean {
    return this.state === 'paste';
  }

  /** The input so far ends in what may be the first bytes of a paste's start marker. */
  get mayBeStartingPaste(): boolean {
    return [this.held, this.expired].some((bytes) => bytes.length > 0 && isUnfinishedStartMarker(bytes));
  }

  save(): DecoderState {
    const isSkipping = this.state === 'csi' || this.state === 'string';
    return { isPasting: this.isPasting, held: isSkipping ? NO_BYTES : this.held, expired: this.expired };
  }

  restore({ isPasting, held, expired }: DecoderState): void {
    this.state = isPasting ? 'paste' : 'ground';
    this.held = held;
    this.expired = expired;
  }

  write(bytes: Uint8Array): void {
    if (bytes.length === 0) return;
    const head = this.expired.length > 0 ? this.headAfterExpiry(bytes) : this.held;
    this.consume(head.length === 0 ? bytes : joinBytes(head, bytes), false);
  }

  /** Ends a paste whose end marker is lost. What may have been the start of that marker is dropped. */
  endPaste(): void {
    if (!this.isPasting) return;
    this.state = 'ground';
    this.held = NO_BYTES;
    this.listener({ type: 'paste-end' });
  }

  /** How long to wait for more input before calling `expire`. Undefined when there is nothing to wait for. */
  pendingTimeoutMs(): number | undefined {
    if (this.state === 'paste') return undefined;
    if (this.state === 'string' ? this.isSkippingClipboard : startsClipboardAnswer(this.held, 0)) return undefined;
    if (this.state !== 'ground') return SEQUENCE_TIMEOUT_MS;
    if (this.held.length === 0) return undefined;
    const afterEscapes = this.held.findIndex((byte) => byte !== ESC);
    if (afterEscapes < 0) return this.kittyConfirmed ? undefined : this.escapeTimeoutMs;
    const mayBeTyped = !this.kittyConfirmed && this.held.length - afterEscapes === 1;
    return Math.max(this.escapeTimeoutMs, mayBeTyped ? INTRODUCER_TIMEOUT_MS : SEQUENCE_TIMEOUT_MS);
  }

  /** Outside a paste, settles whatever is held as if no more input will come. Nothing is pending afterwards. */
  expire(): void {
    const { held, state } = this;
    if (state === 'paste') return;
    this.held = NO_BYTES;
    this.state = 'ground';
    if (held.length > 0) this.expired = held.subarray(Math.max(0, held.lastIndexOf(ESC)));
    if (state === 'ground') this.consume(held, true);
  }

  /** What to read before `bytes`: the expired bytes again, if these are their late tail. */
  private headAfterExpiry(bytes: Uint8Array): Uint8Array {
    const { expired } = this;
    const joined = joinBytes(expired, bytes.subarray(0, MAX_LATE_TAIL_BYTES));
    this.expired = NO_BYTES;
    if (UNMISTAKABLE_SEQUENCE.test(textOf(joined))) return expired;
    if (isUnfinishedStartMarker(joined)) {
      if (expired.length > CSI_LENGTH || bytes.length > 1) return expired;
      // So far these could be keys. If the marker is finished all the same, what follows it must be a paste.
      this.expired = joined;
    }
    return this.held;
  }

  private consume(bytes: Uint8Array, isFinal: boolean): void {
    this.held = NO_BYTES;
    let offset = 0;
    while (offset < bytes.length) {
      if (this.state === 'ground') offset = this.readToken(bytes, offset, isFinal);
      else if (this.state === 'paste') offset = this.readPaste(bytes, offset);
      else if (this.state === 'csi') offset = this.skipCsi(bytes, offset);
      else offset = this.skipString(bytes, offset);
    }
  }

  private hold(bytes: Uint8Array, start: number): number {
    this.held = joinBytes(bytes.subarray(start));
    return bytes.length;
  }

  private readToken(bytes: Uint8Array, start: number, isFinal: boolean): number {
    const token = scanToken(bytes, start, isFinal);
    if (token === undefined) return this.hold(bytes, start);
    this.state = token.event.type === 'paste-start' ? 'paste' : (token.overflow ?? 'ground');
    if (token.overflow) this.isSkippingClipboard = startsClipboardAnswer(bytes, start);
    this.listener(token.event);
    return start + token.length;
  }

  private readPaste(bytes: Uint8Array, start: number): number {
    for (let index = bytes.indexOf(ESC, start); index >= 0; index = bytes.indexOf(ESC, index + 1)) {
      const matched = matchLength(bytes, index, PASTE_END);
      if (matched < PASTE_END.length && index + matched < bytes.length) continue;
      this.emitPaste(bytes.subarray(start, index));
      if (matched < PASTE_END.length) return this.hold(bytes, index);
      this.state = 'ground';
      this.listener({ type: 'paste-end' });
      return index + matched;
    }
    this.emitPaste(bytes.subarray(start));
    return bytes.length;
  }

  private emitPaste(bytes: Uint8Array): void {
    if (bytes.length > 0) this.listener({ type: 'paste', bytes: joinBytes(bytes) });
  }

  private skipCsi(bytes: Uint8Array, start: number): number {
    let end = start;
    while (isCsiBodyByte(bytes[end])) end++;
    if (end === bytes.length) return end;
    this.state = 'ground';
    return isCsiFinalByte(bytes[end]) ? end + 1 : end;
  }

  private skipString(bytes: Uint8Array, start: number): number {
    let end = start;
    while (bytes[end] >= 0x20) end++;
    const terminator = terminatorLength(bytes, end);
    if (terminator === undefined) return this.hold(bytes, end);
    this.state = 'ground';
    return end + terminator;
  }
}
