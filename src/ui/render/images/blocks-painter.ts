/** Shows images as coloured half blocks, two pixels in a cell, on a terminal that has no graphics. */
import { COLOR_KIND_MASK, COLOR_VALUE_MASK, type Color, DEFAULT_COLOR, PALETTE, RGB } from '../../../vt/grid/cell.ts';
import type { Tile } from '../../../vt/images/tiles.ts';
import { blend, MIN_VISIBLE_ALPHA } from '../../codec/alpha.ts';
import { codec } from '../../codec/codec.ts';
import { placementView } from '../../codec/recipe.ts';
import { rgbOfIndex } from '../encoder/color-reduction.ts';
import type { Capabilities } from '../outer/capabilities.ts';
import { damagedLabel } from './damaged-label.ts';
import type { RequestFrame, TileArea, TilePainter, TileText } from './painter.ts';
import { type Converter, Pictures } from './pictures.ts';

const CELL = { width: 1, height: 2 };

/** A half without a colour shows the background, which need not be a colour that a foreground can have. */
export function halfBlocks(upper: Color | undefined, lower: Color | undefined, background: Color): TileText {
  if (upper === lower) return { text: ' ', foreground: DEFAULT_COLOR, background: upper ?? background };
  if (upper === undefined) return { text: '▄', foreground: lower as Color, background };
  return { text: '▀', foreground: upper, background: lower ?? background };
}

/** What a background looks like on this terminal, as 0xRRGGBB. */
export function backgroundRgb(color: Color, { background, palette, scheme }: Capabilities): number {
  const value = color & COLOR_VALUE_MASK;
  if ((color & COLOR_KIND_MASK) === RGB) return value;
  const known = (color & COLOR_KIND_MASK) === PALETTE ? (palette[value] ?? rgbOfIndex(value)) : undefined;
  return known ?? background ?? (scheme === 'light' ? 0xffffff : 0);
}

export class BlockPainter implements TilePainter {
  private readonly pictures: Pictures<Uint8Array>;
  private areas: readonly TileArea[] = [];

  constructor(
    private readonly capabilities: Capabilities,
    requestFrame: RequestFrame,
    converter: Converter = codec,
  ) {
    this.pictures = new Pictures(converter, {
      recipeFor: (placement) => ({ ...placementView(placement, CELL), output: 'rgba' }),
      pictureOf: (pixels) => pixels,
      changed: requestFrame,
    });
  }

  show(areas: readonly TileArea[]): void {
    if (areas !== this.areas) this.pictures.show(areas);
    this.areas = areas;
  }

  textOf(tile: Tile, background: Color): TileText | undefined {
    const { placement, row, column } = tile;
    const pixels = this.pictures.of(placement);
    if (!pixels) return this.pictures.isDamaged(placement) ? damagedLabel(tile, background) : undefined;
    const upper = 2 * row * placement.cols + column;
    const lower = upper + placement.cols;
    return halfBlocks(this.colorAt(pixels, upper, background), this.colorAt(pixels, lower, background), background);
  }

  close(): string {
    this.show([]);
    return '';
  }

  private colorAt(pixels: Uint8Array, index: number, background: Color): Color | undefined {
    const alpha = pixels[index * 4 + 3];
    if (alpha < MIN_VISIBLE_ALPHA) return undefined;
    const behind = alpha === 255 ? 0 : backgroundRgb(background, this.capabilities);
    return RGB | blend(pixels, index, behind);
  }
}
