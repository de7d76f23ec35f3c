const INITIAL_BYTES = 16 * 1024;

/** Builds UTF-8 in one reused buffer, so that a frame allocates nothing for each cell. */
export class ByteWriter {
  length = 0;
  private buffer = Buffer.allocUnsafeSlow(INITIAL_BYTES);

  text(text: string): void {
    this.reserve(3 * text.length);
    for (let index = 0; index < text.length; index++) {
      const unit = text.charCodeAt(index);
      if (unit >= 0x80) {
        this.length += this.buffer.write(text.slice(index), this.length);
        return;
      }
      this.buffer[this.length++] = unit;
    }
  }

  codePoint(codePoint: number): void {
    this.reserve(4);
    const { buffer } = this;
    if (codePoint < 0x80) {
      buffer[this.length++] = codePoint;
      return;
    }
    const continuations = codePoint < 0x800 ? 1 : codePoint < 0x10000 ? 2 : 3;
    buffer[this.length++] = (0xff80 >> continuations) | (codePoint >> (6 * continuations));
    for (let shift = 6 * (continuations - 1); shift >= 0; shift -= 6) {
      buffer[this.length++] = 0x80 | ((codePoint >> shift) & 0x3f);
    }
  }

  /** The view is good until the next write. */
  take(): Uint8Array {
    const bytes = this.buffer.subarray(0, this.length);
    this.length = 0;
    return bytes;
  }

  private reserve(count: number): void {
    if (this.length + count <= this.buffer.length) return;
    const grown = Buffer.allocUnsafeSlow(2 * (this.length + count));
    this.buffer.copy(grown, 0, 0, this.length);
    this.buffer = grown;
  }
}
