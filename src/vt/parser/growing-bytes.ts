const RESTING_CAPACITY = 256;
/** From here on, one native copy is quicker than a loop. */
const BULK_BYTES = 64;

/** Bytes that are only added to. Once there are more than RESTING_CAPACITY, what `peek` has given never changes. */
export class GrowingBytes {
  private bytes = new Uint8Array(RESTING_CAPACITY);
  length = 0;

  /** The caller sees to it that the total stays within `limit`. */
  append(source: Uint8Array, start: number, end: number, limit: number): void {
    const length = this.length + end - start;
    if (length > this.bytes.length) {
      const grown = new Uint8Array(Math.min(limit, 2 * length));
      grown.set(this.peek());
      this.bytes = grown;
    }
    if (end - start >= BULK_BYTES) this.bytes.set(source.subarray(start, end), this.length);
    else for (let from = start, to = this.length; from < end; from++, to++) this.bytes[to] = source[from];
    this.length = length;
  }

  peek(): Uint8Array {
    return this.bytes.subarray(0, this.length);
  }

  /** Gives memory back. */
  clear(): void {
    this.length = 0;
    if (this.bytes.length > RESTING_CAPACITY) this.bytes = new Uint8Array(RESTING_CAPACITY);
  }
}
