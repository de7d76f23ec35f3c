/** Turns an image's bytes into pixels. It runs in the codec process, and throws if the image is damaged or too large. */
import { promisify } from 'node:util';
import { inflate } from 'node:zlib';
import decodeJpeg, { init as loadJpeg } from '@jsquash/jpeg/decode.js';
import decodePng, { init as loadPng } from '@jsquash/png/decode.js';
import { GifReader } from 'omggif';
import { PALETTE_ANSI_256, PALETTE_VT340_COLOR } from 'sixel/lib/Colors.js';
import { Decoder } from 'sixel/lib/Decoder.js';
import { imageDecoderFile } from '../../os/folders.ts';
import { readWhole } from '../../os/whole-files.ts';
import { readHeader } from '../../vt/images/headers.ts';
import type { Image } from '../../vt/images/image.ts';
import { checkSize, MAX_DECODED_PIXELS, type Pixels, type Size, ZLIB_CHUNK_BYTES } from './recipe.ts';

/** An image file that was compressed once more for sending. */
const MAX_INFLATED_FILE_BYTES = 134_217_728;
const OPAQUE = 255;

let pngLoaded: Promise<unknown> | undefined;
let jpegLoaded: Promise<unknown> | undefined;

export async function decode(image: Image): Promise<Pixels> {
  checkSize(image);
  const { format } = image;
  if (format === 'rgb' || format === 'rgba') return barePixels(image, format === 'rgb' ? 3 : 4);
  const bytes = await inflated(image, MAX_INFLATED_FILE_BYTES);
  if (format === 'sixel') return decodeSixel(bytes, image);
  // The decoder will go by the file's own header, whatever the sender claimed.
  const header = readHeader(bytes);
  if (!header) throw new Error('not a PNG, JPEG or GIF file');
  checkSize(header);
  if (header.format === 'gif') return decodeGif(bytes);
  const { width, height, data } = await (header.format === 'png' ? png : jpeg)(new Uint8Array(bytes).buffer);
  return { width, height, data: new Uint8Array(data.buffer, data.byteOffset, data.length) };
}

async function inflated({ bytes, isDeflated }: Image, maxOutputLength: number): Promise<Uint8Array> {
  return isDeflated ? promisify(inflate)(bytes, { maxOutputLength, chunkSize: ZLIB_CHUNK_BYTES }) : bytes;
}

async function png(file: ArrayBuffer): Promise<Size & { data: Uint8ClampedArray }> {
  pngLoaded ??= loadPng(await readWhole(imageDecoderFile('png')));
  await pngLoaded;
  return decodePng(file);
}

async function jpeg(file: ArrayBuffer): Promise<Size & { data: Uint8ClampedArray }> {
  jpegLoaded ??= loadJpeg({ wasmBinary: await readWhole(imageDecoderFile('jpeg')) });
  await jpegLoaded;
  // This turns the pixels as the file's EXIF data says.
  return decodeJpeg(file, { preserveOrientation: true });
}

async function barePixels(image: Image, channels: 3 | 4): Promise<Pixels> {
  const { width, height } = image;
  const length = width * height * channels;
  const bytes = await inflated(image, length);
  if (bytes.length < length) throw new Error('too few pixels');
  if (channels === 4) return { width, height, data: bytes.subarray(0, length) };
  const data = new Uint8Array(width * height * 4);
  for (let from = 0, to = 0; from < length; from += 3, to += 4) {
    data[to] = bytes[from];
    data[to + 1] = bytes[from + 1];
    data[to + 2] = bytes[from + 2];
    data[to + 3] = OPAQUE;
  }
  return { width, height, data };
}

function decodeGif(bytes: Uint8Array): Pixels {
  const reader = new GifReader(bytes);
  // A frame states a size of its own.
  checkSize(reader.frameInfo(0));
  const { width, height } = reader;
  const data = new Uint8Array(width * height * 4);
  reader.decodeAndBlitFrameRGBA(0, data);
  return { width, height, data };
}

/** The result has the size that the emulator measured. Pixels that are never set show the cell's background. */
function decodeSixel(bytes: Uint8Array, { width, height }: Size): Pixels {
  const palette = Uint32Array.from(PALETTE_ANSI_256);
  palette.set(PALETTE_VT340_COLOR);
  const decoder = new Decoder({ memoryLimit: MAX_DECODED_PIXELS * 4 });
  decoder.init(0, palette, undefined, false);
  decoder.decode(bytes, bytes.indexOf('q'.charCodeAt(0)) + 1);
  const drawn = decoder.data32;
  const stride = decoder.width;
  const canvas = new Uint32Array(width * height);
  for (let y = 0; y < Math.min(height, decoder.height); y++)
    canvas.set(drawn.subarray(y * stride, y * stride + Math.min(width, stride)), y * width);
  return { width, height, data: new Uint8Array(canvas.buffer) };
}
