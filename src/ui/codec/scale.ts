/**
 * Crops and scales pixels. A pixel of the result is the average of the area that it covers, which keeps thin lines when an
 * image shrinks and keeps edges sharp when it grows. Colours count by their alpha, so transparent pixels leave no fringe.
 */
import type { Pixels, View } from './recipe.ts';

/** Along one axis: which source pixels make up one pixel of the result, and their shares. */
interface Footprint {
  readonly first: number;
  readonly weights: Float32Array;
}

interface Axis {
  /** Where on the canvas the first footprint goes. */
  readonly start: number;
  readonly footprints: Footprint[];
}

interface Span {
  readonly from: number;
  readonly length: number;
  /** The size of the whole picture on this axis. */
  readonly limit: number;
}

function axisOf(source: Span, target: Span): Axis {
  const origin = Math.round(target.from);
  const length = Math.max(1, Math.round(target.length));
  const step = source.length / length;
  const start = Math.max(0, origin);
  const footprints: Footprint[] = [];
  for (let at = start; at < Math.min(target.limit, origin + length); at++) {
    const low = source.from + (at - origin) * step;
    const high = low + step;
    const first = Math.max(0, Math.floor(low));
    const weights = new Float32Array(Math.max(0, Math.min(source.limit, Math.ceil(high)) - first));
    for (let i = 0; i < weights.length; i++)
      weights[i] = (Math.min(high, first + i + 1) - Math.max(low, first + i)) / step;
    footprints.push({ first, weights });
  }
  return { start, footprints };
}

function isWhole({ x, y, width, height }: View['crop'], pixels: Pixels): boolean {
  return x === 0 && y === 0 && width === pixels.width && height === pixels.height;
}

export function scale(pixels: Pixels, { width, height, crop, target }: View): Pixels {
  if (width === pixels.width && height === pixels.height && isWhole(crop, pixels) && isWhole(target, pixels))
    return pixels;
  const across = axisOf(
    { from: crop.x, length: crop.width, limit: pixels.width },
    { from: target.x, length: target.width, limit: width },
  );
  const down = axisOf(
    { from: crop.y, length: crop.height, limit: pixels.height },
    { from: target.y, length: target.height, limit: height },
  );
  const data = new Uint8Array(width * height * 4);
  const line = new Float32Array(across.footprints.length * 4);
  const sums = new Float32Array(line.length);
  let lineY: number | undefined;
  down.footprints.forEach(({ first, weights }, y) => {
    sums.fill(0);
    for (let i = 0; i < weights.length; i++) {
      if (lineY !== first + i) scaleLine(pixels, first + i, across.footprints, line);
      lineY = first + i;
      const weight = weights[i];
      for (let at = 0; at < sums.length; at++) sums[at] += line[at] * weight;
    }
    writeLine(sums, data, ((down.start + y) * width + across.start) * 4);
  });
  return { width, height, data };
}

/** Leaves colours multiplied by alpha. */
function scaleLine({ data, width }: Pixels, y: number, footprints: Footprint[], line: Float32Array): void {
  for (let x = 0; x < footprints.length; x++) {
    const { first, weights } = footprints[x];
    let red = 0;
    let green = 0;
    let blue = 0;
    let alpha = 0;
    for (let i = 0, at = (y * width + first) * 4; i < weights.length; i++, at += 4) {
      const weight = weights[i] * data[at + 3];
      red += data[at] * weight;
      green += data[at + 1] * weight;
      blue += data[at + 2] * weight;
      alpha += weight;
    }
    line[x * 4] = red;
    line[x * 4 + 1] = green;
    line[x * 4 + 2] = blue;
    line[x * 4 + 3] = alpha;
  }
}

function writeLine(sums: Float32Array, data: Uint8Array, start: number): void {
  for (let at = 0; at < sums.length; at += 4) {
    const alpha = sums[at + 3];
    if (alpha < 0.5) continue;
    // Storing a byte cuts off the fraction, so adding a half rounds.
    data[start + at] = sums[at] / alpha + 0.5;
    data[start + at + 1] = sums[at + 1] / alpha + 0.5;
    data[start + at + 2] = sums[at + 2] / alpha + 0.5;
    data[start + at + 3] = alpha + 0.5;
  }
}
