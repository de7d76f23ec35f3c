/** Writes a rectangle of pixels as sixel. The codec has chosen their colours, so only the packing is left. */

import type { Area } from '../../../vt/images/image.ts';
import { BAND_PIXELS } from '../../../vt/images/sixel-meter.ts';
import { TRANSPARENT_INDEX } from '../../codec/recipe.ts';
import type { ByteWriter } from '../encoder/byte-writer.ts';

export interface IndexedPixels {
  /** Three bytes for each colour. */
  readonly palette: Uint8Array;
  readonly indices: Uint8Array;
  readonly stride: number;
  /** It is kept at a size that was halved this many times, and grows back as it is written. */
  readonly halvings: number;
}

const EMPTY_COLUMN = 0x3f;
/** `!4?` is the shortest run that is shorter than its columns. */
const MIN_RUN = 4;

/** For each colour, the pixels that it has in each column of one band. It is all zeros between bands. */
let columns = new Uint8Array();
/** For each colour, its first column in the band, and the one after its last. */
const starts = new Int32Array(TRANSPARENT_INDEX);
const ends = new Int32Array(TRANSPARENT_INDEX);

/** It is drawn at the cursor, and leaves transparent pixels as they are. Only the colours that it uses are sent. */
export function writeSixel(out: ByteWriter, pixels: IndexedPixels, area: Area): void {
  const { width, height } = area;
  if (columns.length < width * TRANSPARENT_INDEX) columns = new Uint8Array(width * TRANSPARENT_INDEX);
  const isDefined = new Uint8Array(TRANSPARENT_INDEX);
  out.text(`\x1bP0;1;0q"1;1;${width};${height}`);
  for (let top = 0; top < height; top += BAND_PIXELS) {
    if (top > 0) out.text('-');
    fillColumns(pixels, { ...area, y: area.y + top, height: Math.min(BAND_PIXELS, height - top) });
    for (let color = 0; color < TRANSPARENT_INDEX; color++) {
      if (ends[color] === 0) continue;
      if (!isDefined[color]) out.text(definition(pixels.palette, color));
      isDefined[color] = 1;
      out.text(`#${color}`);
      writeColumns(out, color, width);
      out.text('$');
    }
  }
  out.text('\x1b\\');
}

function definition(palette: Uint8Array, color: number): string {
  const percent = (channel: number): number => Math.round(palette[color * 3 + channel] / 2.55);
  return `#${color};2;${percent(0)};${percent(1)};${percent(2)}`;
}

function fillColumns({ indices, stride, halvings }: IndexedPixels, band: Area): void {
  const { x: left, width } = band;
  starts.fill(width);
  ends.fill(0);
  for (let line = 0; line < band.height; line++) {
    const lineStart = ((band.y + line) >> halvings) * stride;
    for (let x = 0; x < width; x++) {
      const color = indices[lineStart + ((left + x) >> halvings)];
      if (color === TRANSPARENT_INDEX) continue;
      columns[color * width + x] |= 1 << line;
      if (x < starts[color]) starts[color] = x;
      if (x >= ends[color]) ends[color] = x + 1;
    }
  }
}

function writeColumns(out: ByteWriter, color: number, width: number): void {
  const start = color * width + starts[color];
  const end = color * width + ends[color];
  writeRun(out, 0, starts[color]);
  for (let at = start; at < end; ) {
    const column = columns[at];
    const from = at;
    while (at < end && columns[at] === column) at++;
    writeRun(out, column, at - from);
  }
  columns.fill(0, start, end);
}

function writeRun(out: ByteWriter, column: number, count: number): void {
  if (count >= MIN_RUN) out.text(`!${count}`);
  for (let left = count >= MIN_RUN ? 1 : count; left > 0; left--) out.codePoint(EMPTY_COLUMN + column);
}
