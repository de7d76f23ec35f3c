/**
 * Reduces pixels to a palette, for sixel. An image with few colours keeps them exactly. Otherwise the palette comes from
 * splitting the colours at their mean, the widest spread first, and the error that is left is spread to the neighbours.
 */
import { type Channels, channelsOf } from '../channels.ts';
import { blend, MIN_VISIBLE_ALPHA } from './alpha.ts';
import { type Indexing, PALETTE_BYTES, type Pixels, TRANSPARENT_INDEX } from './recipe.ts';

const NO_COLOR = -1;
/** Colours are counted and looked up by the top five bits of each channel. */
const BINS = 1 << 15;
/** A smaller error cannot be seen, and spreading it would put noise on flat areas. */
const MIN_SPREAD_ERROR = 3;

interface Bin {
  readonly mean: Channels;
  readonly count: number;
}

interface Group {
  readonly bins: Bin[];
  readonly mean: Channels;
  /** The channel in which its pixels differ most, and their squared error there. */
  readonly channel: number;
  readonly error: number;
}

/** The result is laid out as `PALETTE_BYTES` says. */
export function quantize(pixels: Pixels, { colors, background, cols, rows }: Indexing): Uint8Array {
  const flat = flatten(pixels.data, background);
  const result = new Uint8Array(PALETTE_BYTES + flat.length + cols * rows);
  const indices = result.subarray(PALETTE_BYTES, PALETTE_BYTES + flat.length);
  const limit = Math.min(colors, TRANSPARENT_INDEX);
  let palette = indexExactly(flat, limit, indices);
  if (!palette) {
    palette = choosePalette(flat, limit);
    dither(flat, pixels.width, palette, indices);
  }
  result.set(palette.flat());
  const seeThrough = result.subarray(PALETTE_BYTES + flat.length);
  const { width, height } = pixels;
  for (let y = 0; y < height; y++) {
    const rowStart = Math.floor((y * rows) / height) * cols;
    for (let x = 0; x < width; x++)
      if (flat[y * width + x] === NO_COLOR) seeThrough[rowStart + Math.floor((x * cols) / width)] = 1;
  }
  return result;
}

/** 0xRRGGBB for each pixel, or `NO_COLOR`. */
function flatten(data: Uint8Array, background: number): Int32Array {
  const flat = new Int32Array(data.length / 4);
  for (let i = 0; i < flat.length; i++)
    flat[i] = data[i * 4 + 3] < MIN_VISIBLE_ALPHA ? NO_COLOR : blend(data, i, background);
  return flat;
}

function binOf(red: number, green: number, blue: number): number {
  return ((red >> 3) << 10) | ((green >> 3) << 5) | (blue >> 3);
}

function indexExactly(flat: Int32Array, limit: number, indices: Uint8Array): Channels[] | undefined {
  const known = new Map<number, number>();
  let last = NO_COLOR;
  let index = TRANSPARENT_INDEX;
  for (let i = 0; i < flat.length; i++) {
    if (flat[i] !== last) {
      last = flat[i];
      index = last === NO_COLOR ? TRANSPARENT_INDEX : (known.get(last) ?? known.size);
      if (last !== NO_COLOR && known.set(last, index).size > limit) return undefined;
    }
    indices[i] = index;
  }
  return [...known.keys()].map(channelsOf);
}

function countBins(flat: Int32Array): Bin[] {
  const sums = new Float64Array(BINS * 4);
  for (let i = 0; i < flat.length; i++) {
    const color = flat[i];
    if (color === NO_COLOR) continue;
    const at = binOf(color >> 16, (color >> 8) & 0xff, color & 0xff) * 4;
    sums[at] += color >> 16;
    sums[at + 1] += (color >> 8) & 0xff;
    sums[at + 2] += color & 0xff;
    sums[at + 3]++;
  }
  const bins: Bin[] = [];
  for (let at = 0; at < sums.length; at += 4) {
    const count = sums[at + 3];
    if (count > 0) bins.push({ mean: [sums[at] / count, sums[at + 1] / count, sums[at + 2] / count], count });
  }
  return bins;
}

function groupOf(bins: Bin[]): Group {
  const total = bins.reduce((sum, { count }) => sum + count, 0);
  const mean = [0, 1, 2].map((c) => bins.reduce((sum, bin) => sum + bin.mean[c] * bin.count, 0) / total) as Channels;
  const errors = mean.map((middle, c) => bins.reduce((sum, bin) => sum + (bin.mean[c] - middle) ** 2 * bin.count, 0));
  const error = Math.max(...errors);
  return { bins, mean, channel: errors.indexOf(error), error: bins.length > 1 ? error : 0 };
}

function choosePalette(flat: Int32Array, limit: number): Channels[] {
  const groups = [groupOf(countBins(flat))];
  while (groups.length < limit) {
    const { bins, mean, channel, error } = groups.sort((a, b) => b.error - a.error)[0];
    if (error === 0) break;
    groups[0] = groupOf(bins.filter((bin) => bin.mean[channel] <= mean[channel]));
    groups.push(groupOf(bins.filter((bin) => bin.mean[channel] > mean[channel])));
  }
  return groups.map(({ mean }) => mean.map(Math.round) as Channels);
}

function nearest(palette: Channels[], red: number, green: number, blue: number): number {
  let best = 0;
  let least = Number.POSITIVE_INFINITY;
  for (let index = 0; index < palette.length; index++) {
    const color = palette[index];
    const distance = (color[0] - red) ** 2 + (color[1] - green) ** 2 + (color[2] - blue) ** 2;
    if (distance >= least) continue;
    best = index;
    least = distance;
  }
  return best;
}

/** Sierra's light filter: half of a pixel's error goes right, a quarter down, and a quarter down and left. */
function dither(flat: Int32Array, width: number, palette: Channels[], indices: Uint8Array): void {
  const indexOfBin = new Int16Array(BINS).fill(NO_COLOR);
  const wanted = new Uint8ClampedArray(3);
  // Each has room for a pixel beyond both edges.
  let errors = new Int16Array((width + 2) * 3);
  let errorsBelow = new Int16Array(errors.length);
  for (let start = 0; start < flat.length; start += width) {
    for (let i = start, at = 3; i < start + width; i++, at += 3) {
      const color = flat[i];
      if (color === NO_COLOR) {
        indices[i] = TRANSPARENT_INDEX;
        continue;
      }
      for (let c = 0; c < 3; c++) wanted[c] = ((color >> (16 - 8 * c)) & 0xff) + (errors[at + c] >> 2);
      const bin = binOf(wanted[0], wanted[1], wanted[2]);
      if (indexOfBin[bin] === NO_COLOR) indexOfBin[bin] = nearest(palette, wanted[0], wanted[1], wanted[2]);
      indices[i] = indexOfBin[bin];
      const chosen = palette[indices[i]];
      for (let c = 0; c < 3; c++) {
        const error = wanted[c] - chosen[c];
        if (Math.abs(error) < MIN_SPREAD_ERROR) continue;
        errors[at + 3 + c] += error * 2;
        errorsBelow[at + c] += error;
        errorsBelow[at - 3 + c] += error;
      }
    }
    [errors, errorsBelow] = [errorsBelow, errors.fill(0)];
  }
}
