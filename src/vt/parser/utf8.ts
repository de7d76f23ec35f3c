/** UTF-8 decoding: whole runs of well-formed text at speed, and everything else a byte at a time. */

export const enum Utf8Result {
  Incomplete = -1,
  /** The byte cannot start a character. */
  Invalid = -2,
  /** The byte does not continue the character in progress, and must be read again. */
  Interrupted = -3,
}

const RUN_CAPACITY = 1024;

/** A code point with its length in bytes above it, or one of the negative values. */
export const enum Decoded {
  CodePointMask = 0x1fffff,
  LengthShift = 24,
  /** The input ends inside it. */
  Cut = -1,
  Unprintable = -2,
}

/** The character at `i`, whose first byte is not ASCII. */
export function decodeAt(bytes: Uint8Array, i: number, end: number): number {
  const first = bytes[i];
  const length = first < 0xe0 ? 2 : first < 0xf0 ? 3 : 4;
  if (i + length > end) return isCut(bytes, i, end) ? Decoded.Cut : Decoded.Unprintable;
  // XOR leaves the six payload bits of a continuation byte, and a value above 0x3f for any other byte.
  const second = bytes[i + 1] ^ 0x80;
  let codePoint = ((first & 0x1f) << 6) | second;
  if (length === 2)
    return first < 0xc2 || second > 0x3f || codePoint < 0xa0
      ? Decoded.Unprintable
      : codePoint | (2 << Decoded.LengthShift);
  const third = bytes[i + 2] ^ 0x80;
  codePoint = ((first & 0x0f) << 12) | (second << 6) | third;
  if ((second | third) > 0x3f) return Decoded.Unprintable;
  if (length === 3)
    return codePoint < 0x800 || (codePoint & 0xf800) === 0xd800
      ? Decoded.Unprintable
      : codePoint | (3 << Decoded.LengthShift);
  const fourth = bytes[i + 3] ^ 0x80;
  codePoint = (codePoint << 6) | fourth;
  return fourth > 0x3f || codePoint < 0x10000 || codePoint > 0x10ffff
    ? Decoded.Unprintable
    : codePoint | (4 << Decoded.LengthShift);
}

function isCut(bytes: Uint8Array, start: number, end: number): boolean {
  for (let i = start + 1; i < end; i++) if (bytes[i] < 0x80) return false;
  return true;
}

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
      if (first < 0x20 || first === 0x7f) break;
      const decoded = first < 0x80 ? first | (1 << Decoded.LengthShift) : decodeAt(bytes, i, end);
      if (decoded < 0) break;
      codePoints[length++] = decoded & Decoded.CodePointMask;
      i += decoded >> Decoded.LengthShift;
    }
    this.length = length;
    return i;
  }
}

export class Utf8Decoder {
  private missing = 0;
  private codePoint = 0;
  /** The bytes of the character in progress, the latest lowest. */
  private seen = 0;
  /** The range of the next byte, narrowed after some first bytes to refuse overlong forms and surrogates. */
  private lowest = 0x80;
  private highest = 0xbf;

  get inProgress(): boolean {
    return this.missing > 0;
  }

  /** The bytes of the character in progress. */
  unfinished(): number[] {
    return this.inProgress ? [16, 8, 0].map((shift) => (this.seen >> shift) & 0xff).filter(Boolean) : [];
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
    this.seen = (this.seen << 8) | byte;
    this.codePoint = (this.codePoint << 6) | (byte & 0x3f);
    return --this.missing === 0 ? this.codePoint : Utf8Result.Incomplete;
  }

  private begin(byte: number): Utf8Result {
    if (byte < 0xc2 || byte > 0xf4) return Utf8Result.Invalid;
    this.missing = byte < 0xe0 ? 1 : byte < 0xf0 ? 2 : 3;
    this.seen = byte;
    this.codePoint = byte & (0x3f >> this.missing);
    this.lowest = byte === 0xe0 ? 0xa0 : byte === 0xf0 ? 0x90 : 0x80;
    this.highest = byte === 0xed ? 0x9f : byte === 0xf4 ? 0x8f : 0xbf;
    return Utf8Result.Incomplete;
  }
}
