const INITIAL_BYTES = 4096;
const EMPTY: Buffer = Buffer.alloc(0);

/** First in, first out, in one buffer: a million one-byte writes cost a megabyte, not a million objects. */
export class ByteQueue {
  private buffer = EMPTY;
  private head = 0;
  private tail = 0;

  get length(): number {
    return this.tail - this.head;
  }

  push(bytes: Uint8Array): void {
    if (this.tail + bytes.length > this.buffer.length) {
      const grown = Buffer.allocUnsafeSlow(Math.max(INITIAL_BYTES, 2 * (this.length + bytes.length)));
      this.tail = this.buffer.copy(grown, 0, this.head, this.tail);
      this.head = 0;
      this.buffer = grown;
    }
    this.buffer.set(bytes, this.tail);
    this.tail += bytes.length;
  }

  peek(): Uint8Array {
    return this.buffer.subarray(this.head, this.tail);
  }

  drop(count: number): void {
    this.head += count;
    if (this.head < this.tail) return;
    this.buffer = EMPTY;
    this.head = 0;
    this.tail = 0;
  }
}
