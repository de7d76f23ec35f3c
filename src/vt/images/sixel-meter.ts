/**
 * Measures a sixel image without decoding it, as its bytes arrive.
 *
 * The body is `P1;P2;P3 q`, and then characters from `?` to `~`, each a column of six pixels. Those fill a band from left
 * to right; `$` goes back to the band's start, `-` begins the next band, and `!N` repeats the next column. `"A;B;W;H`
 * states a size, and `#` chooses a colour. As in xterm, pixels are square whatever P1, A and B say, and the image grows
 * past its stated size to hold every pixel that is set.
 */
import { MAX_IMAGE_STRING_BYTES, MAX_PARAMETER_VALUE } from '../limits.ts';
import type { LongString } from '../parser/string-buffer.ts';

export const BAND_PIXELS = 6;
/** Positions stop here, far beyond any image that is accepted, so that they stay small integers. */
const FARTHEST = MAX_PARAMETER_VALUE;
const TRANSPARENT_BACKGROUND = 1;

const enum Byte {
  Repeat = 0x21,
  Raster = 0x22,
  Color = 0x23,
  Return = 0x24,
  NextBand = 0x2d,
  Zero = 0x30,
  Nine = 0x39,
  Semicolon = 0x3b,
  EmptyColumn = 0x3f,
  Final = 0x71,
  FullColumn = 0x7e,
}

/** Whose numbers are being read. */
const enum Command {
  None,
  Introducer,
  Repeat,
  Raster,
}

/** From the first column of pixels that has one set, to just past the last. */
export interface Span {
  left: number;
  right: number;
}

export function isSixel(dcsBody: Uint8Array): boolean {
  const isParameter = (byte: number): boolean => (byte >= Byte.Zero && byte <= Byte.Nine) || byte === Byte.Semicolon;
  return dcsBody.find((byte) => !isParameter(byte)) === Byte.Final;
}

export class SixelMeter implements LongString {
  readonly limit = MAX_IMAGE_STRING_BYTES;
  width = 0;
  height = 0;
  /** Pixels that are not set leave what was there. */
  isTransparent = false;
  /** One for each band up to the last that is begun. An empty band's `right` is 0. */
  readonly spans: Span[] = [{ left: FARTHEST, right: 0 }];
  private readUpTo = 0;
  private x = 0;
  private command = Command.Introducer;
  private parameterIndex = 0;
  private value = 0;

  /** `body` is the whole body so far. */
  readAhead(body: Uint8Array): void {
    let at = this.readUpTo;
    while (at < body.length) {
      const byte = body[at];
      if (byte >= Byte.EmptyColumn && byte <= Byte.FullColumn && this.command !== Command.Introducer) {
        at = this.readColumns(body, at);
      } else {
        this.readOther(byte);
        at++;
      }
    }
    this.readUpTo = at;
  }

  /** After the last byte, which may be that of a number. */
  finish(body: Uint8Array): void {
    this.readAhead(body);
    this.begin(Command.None);
  }

  /** Nearly all of an image is columns, repeats and choices of colour, so one loop reads those. Returns where they end. */
  private readColumns(body: Uint8Array, start: number): number {
    let repeat = this.command === Command.Repeat ? this.value : 0;
    this.begin(Command.None);
    const span = this.spans[this.spans.length - 1];
    let { x } = this;
    let { left, right } = span;
    let isInRepeat = false;
    let pixels = 0;
    let at = start;
    for (const end = body.length; at < end; at++) {
      const byte = body[at];
      if (byte >= Byte.EmptyColumn && byte <= Byte.FullColumn) {
        const next = Math.min(x + (repeat || 1), FARTHEST);
        if (byte !== Byte.EmptyColumn) {
          if (x < left) left = x;
          if (next > right) right = next;
          pixels |= byte - Byte.EmptyColumn;
        }
        x = next;
        repeat = 0;
        isInRepeat = false;
      } else if (byte >= Byte.Zero && byte <= Byte.Nine) {
        if (isInRepeat) repeat = Math.min(repeat * 10 + byte - Byte.Zero, MAX_PARAMETER_VALUE);
      } else if (byte === Byte.Repeat || byte === Byte.Color) {
        repeat = 0;
        isInRepeat = byte === Byte.Repeat;
      } else {
        break;
      }
    }
    if (isInRepeat) this.command = Command.Repeat;
    this.value = repeat;
    this.x = x;
    if (pixels === 0) return at;
    span.left = left;
    span.right = right;
    this.width = Math.max(this.width, right);
    // The highest bit is the lowest pixel.
    this.height = Math.max(this.height, (this.spans.length - 1) * BAND_PIXELS + 32 - Math.clz32(pixels));
    return at;
  }

  /** Anything that means nothing, such as a line break, is skipped even inside a number. */
  private readOther(byte: number): void {
    if (byte >= Byte.Zero && byte <= Byte.Nine) {
      this.value = Math.min(this.value * 10 + byte - Byte.Zero, MAX_PARAMETER_VALUE);
      return;
    }
    switch (byte) {
      case Byte.Semicolon:
        this.endParameter();
        break;
      case Byte.Repeat:
        this.begin(Command.Repeat);
        break;
      case Byte.Raster:
        this.begin(Command.Raster);
        break;
      case Byte.Final:
      case Byte.Color:
        this.begin(Command.None);
        break;
      case Byte.Return:
      case Byte.NextBand:
        this.begin(Command.None);
        this.x = 0;
        if (byte === Byte.NextBand && this.spans.length * BAND_PIXELS < FARTHEST)
          this.spans.push({ left: FARTHEST, right: 0 });
        break;
    }
  }

  private begin(command: Command): void {
    this.endParameter();
    this.command = command;
    this.parameterIndex = 0;
  }

  private endParameter(): void {
    const { command, parameterIndex, value } = this;
    if (command === Command.Introducer && parameterIndex === 1) this.isTransparent = value === TRANSPARENT_BACKGROUND;
    if (command === Command.Raster && parameterIndex === 2) this.width = Math.max(this.width, value);
    if (command === Command.Raster && parameterIndex === 3) this.height = Math.max(this.height, value);
    this.parameterIndex++;
    this.value = 0;
  }
}
