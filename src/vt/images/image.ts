/** An image as a program sent it, and how it is laid over cells. The emulator never decodes one. */

/** `rgb` and `rgba` are bare pixels, a byte for each channel. `sixel` is the body of its DCS, parameters included. */
export type ImageFormat = 'png' | 'jpeg' | 'gif' | 'sixel' | 'rgb' | 'rgba';

/** It never changes, so whatever is made from it can be kept by its identity. */
export interface Image {
  readonly format: ImageFormat;
  /** In pixels, as its header or its sender states. The bytes may still turn out to be damaged. */
  readonly width: number;
  readonly height: number;
  readonly bytes: Uint8Array;
  /** `bytes` are compressed with zlib. */
  readonly isDeflated: boolean;
}

export interface Area {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

/** Part of an image on a block of cells. It never changes, and does not say where on a screen the block is. */
export interface Placement {
  readonly image: Image;
  /** The part that is shown, in the image's pixels. */
  readonly crop: Area;
  readonly cols: number;
  readonly rows: number;
  /** Where in the block that part is stretched to, in cells and fractions of cells. The rest is transparent. */
  readonly target: Area;
}
