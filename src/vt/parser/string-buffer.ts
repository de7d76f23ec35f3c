import { MAX_STRING_BYTES } from '../limits.ts';

const RESTING_CAPACITY = 256;
/** From here on, one native copy is quicker than a loop. */
const BULK_BYTES = 64;
const NO_BYTES = new Uint8Array(0);

/**
 * Collects the body of an OSC, DCS or APC. Past its limit it keeps nothing, and it gives memory back once it is empty.
 * Every body may have MAX_STRING_BYTES. If one goes on, those bytes decide how long it may get.
 */
export class StringBuffer {
  private bytes = new Uint8Array(RESTING_CAPACITY);
  private length = 0;
  private limit = 0;
  overflowed = false;

  constructor(private readonly limitFor: (start: Uint8Array) => number) {}

  begin(): void {
    this.release();
    this.limit = MAX_STRING_BYTES;
    this.overflowed = false;
  }

  append(source: Uint8Array, start: number, end: number): void {
    if (this.overflowed) return;
    const fitsUpTo = Math.min(end, start + this.limit - this.length);
    this.copy(source, start, fitsUpTo);
    if (fitsUpTo === end) return;
    if (this.limit === MAX_STRING_BYTES) this.limit = this.limitFor(this.peek());
    if (this.length + end - fitsUpTo <= this.limit) this.copy(source, fitsUpTo, end);
    else this.drop();
  }

  /** Keeps nothing of this body. */
  drop(): void {
    this.overflowed = true;
    this.release();
  }

  peek(): Uint8Array {
    return this.bytes.subarray(0, this.length);
  }

  /** Empties the buffer. What it held is valid until the next `append`. */
  take(): Uint8Array {
    const body = this.length === 0 ? NO_BYTES : this.bytes.subarray(0, this.length);
    this.release();
    return body;
  }

  private copy(source: Uint8Array, start: number, end: number): void {
    const length = this.length + end - start;
    if (length > this.bytes.length) {
      const grown = new Uint8Array(Math.min(this.limit, 2 * length));
      grown.set(this.bytes);
      this.bytes = grown;
    }
    if (end - start >= BULK_BYTES) this.bytes.set(source.subarray(start, end), this.length);
    else for (let from = start, to = this.length; from < end; from++, to++) this.bytes[to] = source[from];
    this.length = length;
  }

  private release(): void {
    this.length = 0;
    if (this.bytes.length > RESTING_CAPACITY) this.bytes = new Uint8Array(RESTING_CAPACITY);
  }
}
