/** UTF-8 decoding: whole runs of well-formed text at speed, and everything else a byte at a time. */

export const enum Utf8Result {
  Incomplete = -1,
  /** The byte cannot start a character. */
  Invalid = -2,
  /** The byte does not continue the character in progress, and must be read again. */
  Interrupted = -3,
}

const RUN_CAPACITY = 1024;

/** A run of printable characters, decoded up to the first control, malformed sequence or end of input. */
export class TextRun {
  readonly codePoints = new Int32Array(RUN_CAPACITY);
  length = 0;

  /** Returns the index of the first byte that is not part of the run. */
  decode(bytes: Uint8Array, start: number, end: number): number {
    const { codePoints } = this;
    let length = 0;
    let i = start;
    while (i < end && length < RUN_CAPACITY) {
      const first = bytes[i];
      let codePoint = first;
      // XOR leaves the six payload bits of a continuation byte, and a value above 0x3f for any other byte.
      if (first < 0x80) {
        if (first < 0x20 || first === 0x7f) break;
        i += 1;
      } else if (first < 0xe0) {
        if (first < 0xc2 || i + 1 >= end) break;
        const second = bytes[i + 1] ^ 0x80;
        codePoint = ((first & 0x1f) << 6) | second;
        if (second > 0x3f || codePoint < 0xa0) break;
        i += 2;
      } else if (first < 0xf0) {
        if (i + 2 >= end) break;
        const second = bytes[i + 1] ^ 0x80;
        const third = bytes[i + 2] ^ 0x80;
        codePoint = ((first & 0x0f) << 12) | (second << 6) | third;
        if ((second | third) > 0x3f || codePoint < 0x800 || (codePoint & 0xf800) === 0xd800) break;
        i += 3;
      } else {
        if (i + 3 >= end) break;
        const second = bytes[i + 1] ^ 0x80;
        const third = bytes[i + 2] ^ 0x80;
        const fourth = bytes[i + 3] ^ 0x80;
        codePoint = ((first & 0x0f) << 18) | (second << 12) | (third << 6) | fourth;
        if ((second | third | fourth) > 0x3f || codePoint < 0x10000 || codePoint > 0x10ffff) break;
        i += 4;
      }
      codePoints[length++] = codePoint;
    }
    this.length = length;
    return i;
  }
}

export class Utf8Decoder {
  private missing = 0;
  private codePoint = 0;
  /** The range of the next byte, narrowed after some first bytes to refuse overlong forms and surrogates. */
  private lowest = 0x80;
  private highest = 0xbf;

  get inProgress(): boolean {
    return this.missing > 0;
  }

  reset(): void {
    this.missing = 0;
  }

  /** Returns a code point or a `Utf8Result`. An ASCII byte may be given only while a character is in progress. */
  push(byte: number): number {
    if (this.missing === 0) return this.begin(byte);
    if (byte < this.lowest || byte > this.highest) {
      this.missing = 0;
      return Utf8Result.Interrupted;
    }
    this.lowest = 0x80;
    this.highest = 0xbf;
    this.codePoint = (this.codePoint << 6) | (byte & 0x3f);
    return --this.missing === 0 ? this.codePoint : Utf8Result.Incomplete;
  }

  private begin(byte: number): Utf8Result {
    if (byte < 0xc2 || byte > 0xf4) return Utf8Result.Invalid;
    this.missing = byte < 0xe0 ? 1 : byte < 0xf0 ? 2 : 3;
    this.codePoint = byte & (0x3f >> this.missing);
    this.lowest = byte === 0xe0 ? 0xa0 : byte === 0xf0 ? 0x90 : 0x80;
    this.highest = byte === 0xed ? 0x9f : byte === 0xf4 ? 0x8f : 0xbf;
    return Utf8Result.Incomplete;
  }
}
