/** Image files of four coloured quadrants, saved in each of the ways that programs save them. */
import { readFileSync } from 'node:fs';
import { crc32, deflateSync } from 'node:zlib';
import encodeJpeg, { init as loadJpegEncoder } from '@jsquash/jpeg/encode.js';
import { GifWriter } from 'omggif';

export const WIDTH = 64;
export const HEIGHT = 32;
/** From the top left, across and then down. Sixel's percentages can state each exactly. */
export const QUADRANTS = [
  [255, 102, 0],
  [0, 204, 102],
  [51, 102, 255],
  [204, 0, 204],
];

export const quadrantAt = (x: number, y: number): number => (x < WIDTH / 2 ? 0 : 1) + (y < HEIGHT / 2 ? 0 : 2);

export function barePixels(pixel: (quadrant: number) => number[]): Buffer {
  const quadrants = Array.from({ length: WIDTH * HEIGHT }, (_, i) => quadrantAt(i % WIDTH, Math.floor(i / WIDTH)));
  return Buffer.from(quadrants.flatMap(pixel));
}

export const RGBA = barePixels((quadrant) => [...QUADRANTS[quadrant], 255]);

export function pngChunk(name: string, body: Uint8Array): Buffer {
  const chunk = Buffer.concat([Buffer.alloc(4), Buffer.from(name), body, Buffer.alloc(4)]);
  chunk.writeUInt32BE(body.length);
  chunk.writeUInt32BE(crc32(chunk.subarray(4, -4)), chunk.length - 4);
  return chunk;
}

/** The first column and row of each pass, and its steps. */
const INTERLACED_PASSES = [
  [0, 0, 8, 8],
  [4, 0, 8, 8],
  [0, 4, 4, 8],
  [2, 0, 4, 4],
  [0, 2, 2, 4],
  [1, 0, 2, 2],
  [0, 1, 1, 2],
];

interface PngOptions {
  depth?: number;
  colorType?: number;
  isInterlaced?: boolean;
  pixel?: (quadrant: number) => number[];
  chunks?: Buffer[];
  statedSide?: number;
}

export function png(options: PngOptions = {}): Buffer {
  const { depth = 8, colorType = 2, isInterlaced, pixel = (quadrant) => QUADRANTS[quadrant], chunks = [] } = options;
  const lines: number[] = [];
  for (const [left, top, across, down] of isInterlaced ? INTERLACED_PASSES : [[0, 0, 1, 1]]) {
    for (let y = top; y < HEIGHT; y += down) {
      lines.push(0);
      for (let x = left; x < WIDTH; x += across) lines.push(...pixel(quadrantAt(x, y)));
    }
  }
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, depth, colorType, 0, 0, isInterlaced ? 1 : 0]);
  header.writeUInt32BE(options.statedSide ?? WIDTH, 0);
  header.writeUInt32BE(options.statedSide ?? HEIGHT, 4);
  return Buffer.concat([
    Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'),
    pngChunk('IHDR', header),
    ...chunks,
    pngChunk('IDAT', deflateSync(Buffer.from(lines))),
    pngChunk('IEND', Buffer.alloc(0)),
  ]);
}

export async function jpeg(options: Parameters<typeof encodeJpeg>[1]): Promise<Buffer> {
  await loadJpegEncoder({ wasmBinary: readFileSync('node_modules/@jsquash/jpeg/codec/enc/mozjpeg_enc.wasm') });
  return Buffer.from(await encodeJpeg({ data: RGBA, width: WIDTH, height: HEIGHT }, { quality: 95, ...options }));
}

export function withOrientation(file: Buffer, orientation: number, order: 'II' | 'MM'): Buffer {
  const tiff =
    order === 'MM'
      ? `4d4d002a 00000008 0001 0112 0003 00000001 000${orientation}0000 00000000`
      : `49492a00 08000000 0100 1201 0300 01000000 0${orientation}000000 00000000`;
  const segment = Buffer.from(`ffe1 0022 457869660000 ${tiff}`.replaceAll(' ', ''), 'hex');
  return Buffer.concat([file.subarray(0, 2), segment, file.subarray(2)]);
}

/** Its second frame is all of one colour. */
export function gif(): Buffer {
  const file = Buffer.alloc(4096);
  const palette = QUADRANTS.map(([red, green, blue]) => (red << 16) | (green << 8) | blue);
  const writer = new GifWriter(file, WIDTH, HEIGHT, { palette });
  writer.addFrame(0, 0, WIDTH, HEIGHT, [...barePixels((quadrant) => [quadrant])]);
  writer.addFrame(0, 0, WIDTH, HEIGHT, [...barePixels(() => [0])]);
  return file.subarray(0, writer.end());
}
