import { MAX_STRING_BYTES } from '../limits.ts';
import { GrowingBytes } from './growing-bytes.ts';

/** The permission for one string to go on past MAX_STRING_BYTES. */
export interface LongString {
  readonly limit: number;
  /** Is shown the whole body each time it has grown, so that the work on it need not all come at its end. */
  readAhead?(body: Uint8Array): void;
}

/**
 * Collects the body of an OSC, DCS or APC. Past its limit it keeps nothing, and it gives memory back once it is empty.
 * Every body may have MAX_STRING_BYTES. If one goes on, those bytes decide how long it may get.
 */
export class StringBuffer {
  private readonly body = new GrowingBytes();
  long: LongString | undefined = undefined;
  overflowed = false;

  constructor(private readonly allowLong: (start: Uint8Array) => LongString | undefined) {}

  get isLong(): boolean {
    return this.overflowed || this.long !== undefined;
  }

  clear(): void {
    this.body.clear();
    this.long = undefined;
    this.overflowed = false;
  }

  append(source: Uint8Array, start: number, end: number): void {
    if (this.overflowed) return;
    const { body } = this;
    const shortEnd = this.long ? start : Math.min(end, start + MAX_STRING_BYTES - body.length);
    body.append(source, start, shortEnd, MAX_STRING_BYTES);
    if (shortEnd === end) return;
    this.long ??= this.allowLong(body.peek());
    if (!this.long || body.length + end - shortEnd > this.long.limit) {
      this.overflowed = true;
      body.clear();
      return;
    }
    body.append(source, shortEnd, end, this.long.limit);
    this.long.readAhead?.(body.peek());
  }

  peek(): Uint8Array {
    return this.body.peek();
  }

  /** Empties the buffer. What it held is valid until the next `append`. */
  take(): Uint8Array {
    const body = this.peek();
    this.clear();
    return body;
  }
}
