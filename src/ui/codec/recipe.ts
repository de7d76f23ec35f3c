/** What the server asks the codec process for, and the limits that both sides keep to. */
import type { Area, Image, Placement } from '../../vt/images/image.ts';

/** Of an image by its own header, and of a scaled copy, which may be larger than any image that a pane accepts. */
export const MAX_DECODED_PIXELS = 67_108_864;

/** Each chunk is a trip to zlib's thread, and there would be hundreds at the usual size. */
export const ZLIB_CHUNK_BYTES = 1_048_576;

export interface Size {
  readonly width: number;
  readonly height: number;
}

/** Four bytes for each pixel, row by row. The colours are not multiplied by alpha. */
export interface Pixels extends Size {
  readonly data: Uint8Array;
}

/** A transparent canvas of this size, with the `crop` of an image stretched over `target`. Both are in pixels. */
export interface View extends Size {
  readonly crop: Area;
  readonly target: Area;
}

/** Pixels as indices into a palette. `PALETTE_BYTES` gives the layout. */
export interface Indexing {
  readonly output: 'indexed';
  readonly colors: number;
  /** Pixels that are partly transparent are blended with this 0xRRGGBB. */
  readonly background: number;
  /** The cells that the canvas is divided into. */
  readonly cols: number;
  readonly rows: number;
}

export type Output =
  | { readonly output: 'rgba' }
  /** Compressed with zlib, as kitty takes it with `f=32,o=z`. */
  | { readonly output: 'deflated' }
  | Indexing;

export type Recipe = View & Output;

/**
 * An indexed result starts with 255 colours of three bytes each. One byte for each pixel follows, and then one for each cell,
 * which is 1 if the cell has a transparent pixel.
 */
export const PALETTE_BYTES = 255 * 3;
export const TRANSPARENT_INDEX = 255;

/** The image's bytes follow, unless the last request was for the same image. */
export interface Request {
  readonly image: Omit<Image, 'bytes'> | undefined;
  readonly recipe: Recipe;
}

/** The result follows, unless there is an error. */
export interface Answer {
  readonly error?: string;
}

/** The image as it is. */
export function wholeView({ width, height }: Size): View {
  const all = { x: 0, y: 0, width, height };
  return { width, height, crop: all, target: all };
}

/** The placement's whole block, on cells of this size. */
export function placementView({ crop, cols, rows, target }: Placement, cell: Size): View {
  return {
    width: Math.max(1, Math.ceil(cols * cell.width)),
    height: Math.max(1, Math.ceil(rows * cell.height)),
    crop,
    target: {
      x: target.x * cell.width,
      y: target.y * cell.height,
      width: target.width * cell.width,
      height: target.height * cell.height,
    },
  };
}

export function checkSize({ width, height }: Size): void {
  if (!(width >= 1 && height >= 1 && width * height <= MAX_DECODED_PIXELS))
    throw new Error(`an image of ${width}x${height} pixels is empty or too large`);
}
