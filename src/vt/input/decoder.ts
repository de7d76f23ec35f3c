/**
 * Turns the outer terminal's bytes into events.
 *
 * The decoder holds back only the bytes of one unfinished token, a few more than `MAX_SEQUENCE_BYTES` at most.
 * It sets no timer: after each `write` the owner asks `pendingTimeoutMs`, and calls `expire` if nothing arrives for
 * that long. Without an expiry, every split of a stream gives the same events, apart from how a paste is sliced.
 * Every byte ends up in an event, except the rest of an overlong sequence whose start was reported.
 */
import { joinBytes, matchLength, NO_BYTES, textOf } from './bytes.ts';
import { ESC } from './control-codes.ts';
import type { InputEvent } from './events.ts';
import { PASTE_END } from './paste-markers.ts';
import { isCsiBodyByte, isCsiFinalByte, scanToken, terminatorLength } from './scanner.ts';

const DEFAULT_ESCAPE_TIMEOUT_MS = 10;

/** For `ESC [` and the like, which may be Alt with a key: less than a person needs to type the next one. */
export const INTRODUCER_TIMEOUT_MS = 50;

/** For what can only be half a sequence. */
export const SEQUENCE_TIMEOUT_MS = 1000;

/** A paste that stays silent this long is ended, so that a lost end marker does not take the keyboard with it. */
export const PASTE_TIMEOUT_MS = 5000;

/** A whole mouse report, paste marker or reply, which nobody types within one read. */
const UNMISTAKABLE_SEQUENCE =
  /^\x1b(?:\[(?:<\d+;\d+;\d+[Mm]|20[01]~|[?>][\d;]+(?:[cnu]|\$y))|(?:\]\d+;|P>\||P[01][+$]r)[ -~]*(?:\x07|\x1b\\))/;
const MAX_LATE_TAIL_BYTES = 256;

export class InputDecoder {
  /** The terminal is using the kitty protocol, in which the Escape key is never a bare ESC. */
  kittyConfirmed = false;
  /** How long a bare ESC waits for the rest of a sequence. */
  escapeTimeoutMs = DEFAULT_ESCAPE_TIMEOUT_MS;

  private state: 'ground' | 'paste' | 'csi' | 'string' = 'ground';
  private held = NO_BYTES;
  /** What the last expiry gave up on, in case its tail is only late. */
  private expired = NO_BYTES;

  constructor(private readonly listener: (event: InputEvent) => void) {}

  get heldByteCount(): number {
    return this.held.length;
  }

  write(bytes: Uint8Array): void {
    if (bytes.length === 0) return;
    const head = this.continuesExpired(bytes) ? this.expired : this.held;
    this.expired = NO_BYTES;
    this.consume(head.length === 0 ? bytes : joinBytes(head, bytes), false);
  }

  /** How long to wait for more input before calling `expire`. Undefined when there is nothing to wait for. */
  pendingTimeoutMs(): number | undefined {
    if (this.state === 'paste') return PASTE_TIMEOUT_MS;
    if (this.state !== 'ground') return SEQUENCE_TIMEOUT_MS;
    if (this.held.length === 0) return undefined;
    const afterEscapes = this.held.findIndex((byte) => byte !== ESC);
    if (afterEscapes < 0) return this.kittyConfirmed ? undefined : this.escapeTimeoutMs;
    const mayBeTyped = !this.kittyConfirmed && this.held.length - afterEscapes === 1;
    return Math.max(this.escapeTimeoutMs, mayBeTyped ? INTRODUCER_TIMEOUT_MS : SEQUENCE_TIMEOUT_MS);
  }

  /** Settles whatever is held as if no more input will come. Nothing is pending afterwards. */
  expire(): void {
    const { held, state } = this;
    this.held = NO_BYTES;
    this.state = 'ground';
    if (held.length > 0) this.expired = held.subarray(Math.max(0, held.lastIndexOf(ESC)));
    if (state === 'ground') this.consume(held, true);
    if (state === 'paste') {
      this.emitPaste(held);
      this.listener({ type: 'paste-end' });
    }
  }

  private continuesExpired(bytes: Uint8Array): boolean {
    if (this.expired.length === 0) return false;
    return UNMISTAKABLE_SEQUENCE.test(textOf(joinBytes(this.expired, bytes.subarray(0, MAX_LATE_TAIL_BYTES))));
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
