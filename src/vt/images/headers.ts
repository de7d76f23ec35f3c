/** Reads an image file's format and size from its first bytes. Nothing is decoded, so the rest may still be damaged. */
import { Buffer } from 'node:buffer';
import type { Image } from './image.ts';

export type ImageHeader = Pick<Image, 'width' | 'height'> & { readonly format: 'png' | 'jpeg' | 'gif' };

/** The signature, and then the length and name of the first chunk. */
const PNG_START = '\x89PNG\r\n\x1a\n\0\0\0\rIHDR';
const GIF_STARTS = ['GIF87a', 'GIF89a'];

const enum Jpeg {
  MarkerPrefix = 0xff,
  StartOfImage = 0xd8,
  StartOfScan = 0xda,
  Exif = 0xe1,
}

/** The markers from 0xc0 to 0xcf start a frame, but for three that were given other uses. */
const JPEG_FRAMES = new Set([0xc0, 0xc1, 0xc2, 0xc3, 0xc5, 0xc6, 0xc7, 0xc9, 0xca, 0xcb, 0xcd, 0xce, 0xcf]);
/** From a frame's marker to the end of its width. */
const JPEG_FRAME_BYTES = 9;

const EXIF_START = 'Exif\0\0';
const EXIF_ENTRY_BYTES = 12;
const ORIENTATION_TAG = 0x112;
const QUARTER_TURNS = [5, 6, 7, 8];

/** Gives nothing for another format, a header that is cut short, or an image with no pixels. */
export function readHeader(bytes: Uint8Array): ImageHeader | undefined {
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const header = readPng(file) ?? readGif(file) ?? readJpeg(file);
  return header && header.width > 0 && header.height > 0 ? header : undefined;
}

function readPng(file: Buffer): ImageHeader | undefined {
  if (file.length < 24 || file.toString('latin1', 0, PNG_START.length) !== PNG_START) return undefined;
  return { format: 'png', width: file.readUInt32BE(16), height: file.readUInt32BE(20) };
}

function readGif(file: Buffer): ImageHeader | undefined {
  if (file.length < 10 || !GIF_STARTS.includes(file.toString('latin1', 0, 6))) return undefined;
  return { format: 'gif', width: file.readUInt16LE(6), height: file.readUInt16LE(8) };
}

/** Steps from segment to segment, so that the frame of a thumbnail inside one is not taken for the image's. */
function readJpeg(file: Buffer): ImageHeader | undefined {
  if (file[0] !== Jpeg.MarkerPrefix || file[1] !== Jpeg.StartOfImage) return undefined;
  let isTurned = false;
  for (let at = 2; at + JPEG_FRAME_BYTES <= file.length && file[at] === Jpeg.MarkerPrefix; ) {
    const marker = file[at + 1];
    if (marker === Jpeg.StartOfScan) break;
    if (JPEG_FRAMES.has(marker)) {
      const [width, height] = [file.readUInt16BE(at + 7), file.readUInt16BE(at + 5)];
      return isTurned ? { format: 'jpeg', width: height, height: width } : { format: 'jpeg', width, height };
    }
    if (marker === Jpeg.Exif) isTurned ||= isQuarterTurned(file.subarray(at + 4, at + 2 + file.readUInt16BE(at + 2)));
    // A marker may be padded with more prefixes.
    at += marker === Jpeg.MarkerPrefix ? 1 : 2 + file.readUInt16BE(at + 2);
  }
  return undefined;
}

/** A camera that is held upright saves its pixels on their side, and says so in a TIFF directory. */
function isQuarterTurned(segment: Buffer): boolean {
  if (segment.toString('latin1', 0, EXIF_START.length) !== EXIF_START) return false;
  const tiff = segment.subarray(EXIF_START.length);
  const isLittleEndian = tiff.toString('latin1', 0, 2) === 'II';
  const numberAt = (at: number, bytes: number): number => {
    if (at + bytes > tiff.length) return 0;
    return isLittleEndian ? tiff.readUIntLE(at, bytes) : tiff.readUIntBE(at, bytes);
  };
  const directory = numberAt(4, 4);
  const end = Math.min(tiff.length, directory + 2 + numberAt(directory, 2) * EXIF_ENTRY_BYTES);
  for (let at = directory + 2; at < end; at += EXIF_ENTRY_BYTES)
    if (numberAt(at, 2) === ORIENTATION_TAG) return QUARTER_TURNS.includes(numberAt(at + 8, 2));
  return false;
}
