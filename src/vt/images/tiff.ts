/** The one kind of TIFF that needs no decoding, and that chafa sends to iTerm2: bare RGB or RGBA pixels in one strip. */
import type { Image } from './image.ts';

const enum Tag {
  Width = 256,
  Height = 257,
  Compression = 259,
  ColorModel = 262,
  StripOffsets = 273,
  Channels = 277,
  StripBytes = 279,
  Planes = 284,
}

const LITTLE_ENDIAN_START = 0x4949_2a00;
const BIG_ENDIAN_START = 0x4d4d_002a;
const HEADER_BYTES = 8;
const FIELD_BYTES = 12;
const SHORT_TYPE = 3;
const UNCOMPRESSED = 1;
const INTERLEAVED = 1;
const RGB = 2;

export function readBareTiff(file: Uint8Array): Image | undefined {
  const fields = readFields(new DataView(file.buffer, file.byteOffset, file.length));
  const field = (tag: Tag, fallback = 0): number => fields.get(tag) ?? fallback;
  const [width, height, channels] = [field(Tag.Width), field(Tag.Height), field(Tag.Channels)];
  const isBare =
    field(Tag.Compression, UNCOMPRESSED) === UNCOMPRESSED && field(Tag.Planes, INTERLEAVED) === INTERLEAVED;
  if (!isBare || field(Tag.ColorModel) !== RGB || (channels !== 3 && channels !== 4)) return undefined;
  const bytes = file.subarray(field(Tag.StripOffsets), field(Tag.StripOffsets) + field(Tag.StripBytes));
  // Only a byte for each channel gives this length.
  if (bytes.length === 0 || bytes.length !== width * height * channels) return undefined;
  // A copy, so that the rest of the file is not kept.
  return { format: channels === 3 ? 'rgb' : 'rgba', width, height, bytes: new Uint8Array(bytes), isDeflated: false };
}

/** The fields of the first image that hold a single number. */
function readFields(file: DataView): Map<number, number> {
  const fields = new Map<number, number>();
  const start = file.byteLength >= HEADER_BYTES ? file.getUint32(0) : 0;
  if (start !== LITTLE_ENDIAN_START && start !== BIG_ENDIAN_START) return fields;
  const short = (at: number): number => file.getUint16(at, start === LITTLE_ENDIAN_START);
  const long = (at: number): number => file.getUint32(at, start === LITTLE_ENDIAN_START);
  const first = long(4) + 2;
  if (first > file.byteLength) return fields;
  const end = Math.min(first + short(first - 2) * FIELD_BYTES, file.byteLength);
  for (let at = first; at + FIELD_BYTES <= end; at += FIELD_BYTES)
    if (long(at + 4) === 1) fields.set(short(at), short(at + 2) === SHORT_TYPE ? short(at + 8) : long(at + 8));
  return fields;
}
