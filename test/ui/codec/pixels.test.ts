import { PassThrough } from 'node:stream';
import { describe, expect, test } from 'vitest';
import { readMessages, writeMessage } from '../../../src/ui/codec/messages.ts';
import { quantize } from '../../../src/ui/codec/quantize.ts';
import { PALETTE_BYTES, type Pixels, TRANSPARENT_INDEX, wholeView } from '../../../src/ui/codec/recipe.ts';
import { scale } from '../../../src/ui/codec/scale.ts';

function pixelsOf(width: number, height: number, at: (x: number, y: number) => number[]): Pixels {
  const pixels = Array.from({ length: width * height }, (_, i) => at(i % width, Math.floor(i / width)));
  return { width, height, data: Uint8Array.from(pixels.flat()) };
}

const scaled = (pixels: Pixels, width: number, height: number): number[] => [
  ...scale(pixels, { ...wholeView({ width, height }), crop: wholeView(pixels).crop }).data,
];

describe('scaling', () => {
  test('a thin line counts for its share, and is not skipped', () => {
    const lined = pixelsOf(5, 5, (x) => [x === 0 ? 250 : 0, 7, 255, 255]);
    expect(scaled(lined, 2, 1)).toEqual([100, 7, 255, 255, 0, 7, 255, 255]);
  });

  test('growing keeps edges sharp', () => {
    const pair = pixelsOf(2, 1, (x) => [255 * x, 0, 0, 255]);
    expect(scaled(pair, 4, 2)).toEqual([...pixelsOf(4, 2, (x) => [x < 2 ? 0 : 255, 0, 0, 255]).data]);
  });

  test("a transparent pixel's colour does not bleed", () => {
    expect(
      scaled(
        pixelsOf(2, 1, (x) => (x ? [0, 255, 0, 0] : [200, 0, 0, 254])),
        1,
        1,
      ),
    ).toEqual([200, 0, 0, 127]);
  });

  test('the canvas is transparent round the target, and cuts off a target that is too large', () => {
    const pixels = pixelsOf(4, 1, (x) => [x, 0, 0, 255]);
    const view = { ...wholeView(pixels), width: 3, target: { x: 1, y: 0, width: 4, height: 1 } };
    expect([...scale(pixels, view).data]).toEqual([0, 0, 0, 0, 0, 0, 0, 255, 1, 0, 0, 255]);
  });
});

describe('choosing a palette', () => {
  function reduced(pixels: Pixels, colors: number, cols = 1) {
    const result = quantize(pixels, { output: 'indexed', colors, background: 0x0000ff, cols, rows: 1 });
    const indices = [...result.subarray(PALETTE_BYTES, -cols)];
    const shown = indices.map((i) => (i === TRANSPARENT_INDEX ? [] : [...result.subarray(3 * i, 3 * i + 3)]));
    return { indices, shown, seeThrough: [...result.subarray(-cols)] };
  }

  test('few colours stay exact, however near each other', () => {
    const { shown } = reduced(
      pixelsOf(16, 1, (x) => [x, 1, 2, 255]),
      16,
    );
    expect(shown).toEqual(Array.from({ length: 16 }, (_, x) => [x, 1, 2]));
  });

  test('half-transparent pixels are blended, and cells with a transparent one are marked', () => {
    const { shown, seeThrough } = reduced(
      pixelsOf(2, 1, (x) => [255, 0, 0, x ? 0 : 51]),
      16,
      2,
    );
    expect(shown).toEqual([[51, 0, 204], []]);
    expect(seeThrough).toEqual([0, 1]);
  });

  test.each([
    [256, 2],
    [16, 8],
  ])('with %i colours, each patch of a gradient is right on average to within %i', (colors, tolerance) => {
    const color = (x: number, y: number) => [2 * x, 2 * y, 255 - x - y, 255];
    const { indices, shown } = reduced(pixelsOf(128, 128, color), colors);
    expect(Math.max(...indices)).toBeLessThan(colors);
    const patches = scaled(
      pixelsOf(128, 128, (x, y) => [...shown[y * 128 + x], 255]),
      8,
      8,
    );
    const errors = scaled(pixelsOf(128, 128, color), 8, 8).map((value, at) => Math.abs(value - patches[at]));
    expect(errors.reduce((sum, error) => sum + error) / (8 * 8 * 3)).toBeLessThan(tolerance);
  });
});

test('messages arrive whole, wherever the pipe splits them', () => {
  const written = new PassThrough();
  writeMessage(written, { a: 'é' }, Uint8Array.of(1, 2, 3));
  writeMessage(written, {});
  const bytes: Buffer = written.read();
  for (let at = 0; at < bytes.length; at++) {
    const stream = new PassThrough();
    const received: unknown[] = [];
    readMessages(stream, (head, body) => received.push(head, [...body]));
    stream.emit('data', bytes.subarray(0, at));
    stream.emit('data', bytes.subarray(at));
    expect(received).toEqual([{ a: 'é' }, [1, 2, 3], {}, []]);
  }
});
