const RESTING_CAPACITY = 256;
const NO_BYTES = new Uint8Array(0);

/** Collects the body of an OSC or DCS. Past its limit it keeps nothing, and it gives memory back once it is empty. */
export class StringBuffer {
  private bytes = new Uint8Array(RESTING_CAPACITY);
  private length = 0;
  private limit = 0;
  overflowed = false;

  begin(limit: number): void {
    this.release();
    this.limit = limit;
    this.overflowed = false;
  }

  append(source: Uint8Array, start: number, end: number): void {
    if (this.overflowed) return;
    const length = this.length + end - start;
    if (length > this.limit) {
      this.overflowed = true;
      this.release();
      return;
    }
    if (length > this.bytes.length) {
      const grown = new Uint8Array(Math.min(this.limit, 2 * length));
      grown.set(this.bytes);
      this.bytes = grown;
    }
    for (let from = start, to = this.length; from < end; from++, to++) this.bytes[to] = source[from];
    this.length = length;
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

  private release(): void {
    this.length = 0;
    if (this.bytes.length > RESTING_CAPACITY) this.bytes = new Uint8Array(RESTING_CAPACITY);
  }
}
