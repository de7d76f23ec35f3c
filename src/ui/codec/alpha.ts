/** Neither sixel nor a cell's colours can be partly transparent. */

/** A pixel with less alpha is left out, so that the cell's own background shows. */
export const MIN_VISIBLE_ALPHA = 16;

/** The colour of one RGBA pixel in front of another colour. Both colours are 0xRRGGBB. */
export function blend(pixels: Uint8Array, index: number, behind: number): number {
  const at = index * 4;
  const alpha = pixels[at + 3];
  if (alpha === 255) return (pixels[at] << 16) | (pixels[at + 1] << 8) | pixels[at + 2];
  let color = 0;
  for (let channel = 0; channel < 3; channel++) {
    const back = (behind >> (16 - 8 * channel)) & 0xff;
    color = (color << 8) | Math.round((pixels[at + channel] * alpha + back * (255 - alpha)) / 255);
  }
  return color;
}
