import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { deflateSync, inflateSync } from 'node:zlib';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Codec } from '../../../src/ui/codec/codec.ts';
import { type Recipe, wholeView } from '../../../src/ui/codec/recipe.ts';
import { readHeader } from '../../../src/vt/images/headers.ts';
import type { Image } from '../../../src/vt/images/image.ts';
import { barePixels, gif, HEIGHT, jpeg, png, pngChunk, QUADRANTS, RGBA, WIDTH, withOrientation } from './files.ts';

const SCRIPT = resolve('dist/image-codec.cjs');
const codec = new Codec({ script: () => SCRIPT, idleMs: 1000 });
const OPAQUE = QUADRANTS.map((color) => [...color, 255]);

function imageOf(bytes: Uint8Array, facts: Partial<Image> = {}): Image {
  return { format: 'rgba', width: WIDTH, height: HEIGHT, isDeflated: false, bytes, ...readHeader(bytes), ...facts };
}

const whole = (image: Image): Recipe => ({ ...wholeView(image), output: 'rgba' });

async function expectQuadrants(image: Image, expected: number[][], tolerance = 0): Promise<void> {
  const pixels = (await codec.convert(image, whole(image))) ?? [];
  const { width, height } = image;
  expect(pixels.length).toBe(width * height * 4);
  const found = expected.map((color, quadrant) => {
    const at = ((quadrant < 2 ? 0.25 : 0.75) * height * width + (quadrant % 2 ? 0.75 : 0.25) * width) * 4;
    return color.map((value, c) => (Math.abs(pixels[at + c] - value) <= tolerance ? value : pixels[at + c]));
  });
  expect(found).toEqual(expected);
}

describe('decoding', () => {
  const palette = pngChunk('PLTE', Buffer.from(QUADRANTS.flat()));
  const paletted = { colorType: 3, pixel: (quadrant: number) => [quadrant] };

  test.each<[string, Image]>([
    ['PNG', imageOf(png())],
    ['16-bit PNG', imageOf(png({ depth: 16, pixel: (q) => QUADRANTS[q].flatMap((value) => [value, value]) }))],
    ['paletted PNG', imageOf(png({ ...paletted, chunks: [palette] }))],
    ['interlaced PNG', imageOf(png({ isInterlaced: true }))],
    ['PNG with bytes after its end', imageOf(Buffer.concat([png(), Buffer.from('\n')]))],
    ['deflated PNG', imageOf(deflateSync(png()), { format: 'png', isDeflated: true })],
    ["a GIF's first frame", imageOf(gif())],
    [
      'RGB',
      imageOf(
        barePixels((quadrant) => QUADRANTS[quadrant]),
        { format: 'rgb' },
      ),
    ],
    ['deflated RGBA', imageOf(deflateSync(RGBA), { isDeflated: true })],
  ])('%s keeps its colours exactly', (_, image) => expectQuadrants(image, OPAQUE));

  test('a palette may have transparency, and so may grey', async () => {
    const chunks = [palette, pngChunk('tRNS', Buffer.from([128]))];
    await expectQuadrants(imageOf(png({ ...paletted, chunks })), [[...QUADRANTS[0], 128], ...OPAQUE.slice(1)]);
    const greys = [0, 1, 2, 3].map((q) => [80 * q, 80 * q, 80 * q, 200]);
    await expectQuadrants(imageOf(png({ colorType: 4, pixel: (q) => [80 * q, 200] })), greys);
  });

  test('JPEG may be baseline, progressive or grey', async () => {
    await expectQuadrants(imageOf(await jpeg({ baseline: true, progressive: false })), OPAQUE, 4);
    await expectQuadrants(imageOf(await jpeg({ progressive: true })), OPAQUE, 4);
    const greys = QUADRANTS.map(([r, g, b]) => Array(3).fill(Math.round(0.299 * r + 0.587 * g + 0.114 * b)));
    await expectQuadrants(imageOf(await jpeg({ color_space: 1 })), greys, 4);
  });

  test.each([
    [2, 'MM', WIDTH, [1, 0, 3, 2]],
    [3, 'II', WIDTH, [3, 2, 1, 0]],
    [4, 'MM', WIDTH, [2, 3, 0, 1]],
    [5, 'MM', HEIGHT, [0, 2, 1, 3]],
    [6, 'MM', HEIGHT, [2, 0, 3, 1]],
    [6, 'II', HEIGHT, [2, 0, 3, 1]],
    [7, 'MM', HEIGHT, [3, 1, 2, 0]],
    [8, 'II', HEIGHT, [1, 3, 0, 2]],
  ] as const)('a JPEG with orientation %i in byte order %s is upright', async (orientation, order, width, corners) => {
    const image = imageOf(withOrientation(await jpeg({}), orientation, order));
    expect(image.width).toBe(width);
    await expectQuadrants(
      image,
      corners.map((corner) => OPAQUE[corner]),
      4,
    );
  });

  test.each(['', '"1;1;2;2'])('sixel that starts with %j is transparent where it sets no pixel', (raster) => {
    const body = `0;1;0q${raster}#1;2;100;40;0#1!4~#2;2;0;80;40#2!4~-#1!4~`;
    const image = imageOf(Buffer.from(body), { format: 'sixel', width: 8, height: 12 });
    return expectQuadrants(image, [OPAQUE[0], OPAQUE[1], OPAQUE[0], [0, 0, 0, 0]]);
  });

  test('pixels for kitty are deflated, and a crop of the same image follows', async () => {
    const image = imageOf(png());
    const deflated = await codec.convert(image, { ...wholeView(image), output: 'deflated' });
    expect(inflateSync(deflated as Uint8Array).equals(RGBA)).toBe(true);
    const crop = { x: WIDTH / 2, y: 0, width: WIDTH / 2, height: HEIGHT };
    const cropped = await codec.convert(image, { ...wholeView({ width: 1, height: 2 }), crop, output: 'rgba' });
    expect([...(cropped ?? [])]).toEqual([...OPAQUE[1], ...OPAQUE[3]]);
  });

  test.each<[string, () => Image | Promise<Image>]>([
    ['a PNG that is cut short', () => imageOf(png().subarray(0, 70))],
    ['a JPEG that is cut short', async () => imageOf((await jpeg({ baseline: true })).subarray(0, 180))],
    ['a file larger than its sender said', () => imageOf(png({ statedSide: 20_000 }), { width: 8, height: 8 })],
    ['pixels that inflate past their size', () => imageOf(deflateSync(RGBA), { isDeflated: true, height: 1 })],
    ['too few pixels', () => imageOf(RGBA.subarray(4))],
  ])('%s is damaged, and the next image is not', async (_, make) => {
    const image = await make();
    expect(await codec.convert(image, whole(image))).toBeUndefined();
    expect(codec.isDamaged(image)).toBe(true);
    await expectQuadrants(imageOf(png()), OPAQUE);
  });
});

describe('requests', () => {
  /** A codec whose process notes its id and runs `fault` before the real script. */
  function faultyCodec(fault: string, options: { timeLimitMs?: number; idleMs?: number } = {}) {
    const folder = mkdtempSync(join(tmpdir(), 'qtm-codec-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const [script, log] = [join(folder, 'codec.cjs'), join(folder, 'pids')];
    const start = `require('fs').appendFileSync(${JSON.stringify(log)}, process.pid + ' ');`;
    writeFileSync(script, `${start} ${fault}; require(${JSON.stringify(SCRIPT)});`);
    const pids = () => (existsSync(log) ? readFileSync(log, 'utf8').trim().split(' ').map(Number) : []);
    return { faulty: new Codec({ script: () => script, idleMs: 0, ...options }), pids };
  }

  test('one that goes stale while it waits is dropped, but one under way is finished', async () => {
    const images = [imageOf(RGBA), imageOf(RGBA), imageOf(RGBA)];
    const stale = new AbortController();
    const results = images.map((image) => codec.convert(image, whole(image), stale.signal));
    const shared = codec.convert(images[2], whole(images[2]));
    stale.abort();
    const lengths = (await Promise.all([...results, shared])).map((result) => result?.length);
    expect(lengths).toEqual([RGBA.length, undefined, undefined, RGBA.length]);
    expect(images.some((image) => codec.isDamaged(image))).toBe(false);
  });

  test('a result is kept until others take its room', async () => {
    const image = imageOf(RGBA);
    const first = await codec.convert(image, whole(image));
    expect(await codec.convert(image, whole(image))).toBe(first);
    await codec.convert(image, { ...whole(image), width: 4096, height: 2048 });
    expect(await codec.convert(image, whole(image))).not.toBe(first);
  });

  test('an image that kills the process is tried twice, and costs only itself', async () => {
    const { faulty, pids } = faultyCodec(
      `process.stdin.on('data', (data) => data.includes('poison') && process.exit(1))`,
    );
    const [bad, good] = [imageOf(Buffer.from('poison')), imageOf(RGBA)];
    const results = await Promise.all([bad, good].map((image) => faulty.convert(image, whole(image))));
    expect(results.map((result) => result?.length)).toEqual([undefined, RGBA.length]);
    expect(await faulty.convert(bad, { ...whole(bad), width: 1 })).toBeUndefined();
    expect(pids()).toHaveLength(3);
  });

  test('an idle process ends', async () => {
    const { faulty, pids } = faultyCodec('');
    const image = imageOf(RGBA);
    expect(await faulty.convert(image, whole(image))).toHaveLength(RGBA.length);
    await vi.waitFor(() => expect(() => process.kill(pids()[0], 0)).toThrow('ESRCH'), 15_000);
  });

  test('a process that hangs is given up', async () => {
    const { faulty } = faultyCodec('Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)', { timeLimitMs: 50 });
    const image = imageOf(RGBA);
    expect(await faulty.convert(image, whole(image))).toBeUndefined();
    expect(faulty.isDamaged(image)).toBe(true);
  });
});
