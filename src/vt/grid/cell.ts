/**
 * A cell is four 32-bit words, and a cell of zeros is a blank in the default style.
 *
 *   CONTENT     bits 0-20 the first code point (0: never written), then WIDE, WIDE_TAIL, CLUSTER
 *   FOREGROUND  a Color
 *   BACKGROUND  a Color
 *   ATTRIBUTES  the flags below
 *
 * What is rare and does not fit (a cluster's text, a link, an underline colour) lives in the row's side tables.
 * Nothing is interned, so a cell means the same in every pane and no table can fill up.
 */

import type { Placement } from '../images/image.ts';

export const CELL_WORDS = 4;
export const CONTENT = 0;
export const FOREGROUND = 1;
export const BACKGROUND = 2;
export const ATTRIBUTES = 3;

export const CODE_POINT_MASK = 0x1fffff;
/** From here on, a number in place of the code point makes the cell a part of an image. See images/tiles.ts. */
export const FIRST_TILE = 0x110000;
/** The character by which a program shows one cell of a kitty image. See images/kitty/placeholders.ts. */
export const PLACEHOLDER = 0x10eeee;
/** The left half of a two-column character. */
export const WIDE = 1 << 21;
/** The right half, which has no code point of its own. */
export const WIDE_TAIL = 1 << 22;
/** The cell holds several code points; `Row.clusters` has its text. */
export const CLUSTER = 1 << 23;

/** DEFAULT_COLOR, `PALETTE | index` or `RGB | 0xrrggbb`. */
export type Color = number;
export const DEFAULT_COLOR = 0;
export const PALETTE = 1 << 24;
export const RGB = 2 << 24;
export const COLOR_KIND_MASK = 3 << 24;
export const COLOR_VALUE_MASK = 0xffffff;

export const BOLD = 1 << 0;
export const DIM = 1 << 1;
export const ITALIC = 1 << 2;
export const BLINK = 1 << 3;
export const INVERSE = 1 << 4;
export const HIDDEN = 1 << 5;
export const STRIKE = 1 << 6;
export const OVERLINE = 1 << 7;
/** Three bits hold the n of SGR 4:n: none, single, double, curly, dotted, dashed. */
export const UNDERLINE_SHIFT = 8;
export const UNDERLINE_MASK = 7 << UNDERLINE_SHIFT;
/** `Row.extras` has an entry for the cell. */
export const HAS_EXTRAS = 1 << 11;
/** Set by DECSCA: selective erases skip the cell. */
export const PROTECTED = 1 << 12;
/** Set by SPA: ordinary erases skip the cell. */
export const GUARDED = 1 << 13;
/** The attributes that SGR sets, which are the ones that can be seen. */
export const RENDITION_MASK = (1 << 11) - 1;

export interface Hyperlink {
  readonly id: string;
  readonly uri: string;
}

/** Immutable, and shared by all cells written with one pen. */
export interface CellExtras {
  readonly underlineColor: Color;
  readonly link: Hyperlink | undefined;
  /** For a tile on a frame. */
  readonly placement?: Placement;
  /** For a tile in a terminal, which names its placement so that it keeps no image alive. See images/store.ts. */
  readonly placementKey?: number;
  /** How wide that placement is, so that columns which a narrow pane cut off can come back. */
  readonly placementCols?: number;
}

/** One row of a kitty placement. It lies over a row of cells and moves with it, whatever is written there. */
export interface Strip {
  readonly placementKey: number;
  /** The placement's first column on the screen. */
  readonly x: number;
  /** Which of the placement's rows this is, and how many it has. */
  readonly row: number;
  readonly rows: number;
}

/** Whether a CONTENT word is a tile or a placeholder. As text, both are blanks. */
export function showsImage(content: number): boolean {
  const codePoint = content & CODE_POINT_MASK;
  return codePoint >= PLACEHOLDER && (codePoint === PLACEHOLDER || codePoint >= FIRST_TILE);
}

export interface Style {
  foreground: Color;
  background: Color;
  attributes: number;
  extras: CellExtras | undefined;
}

export function defaultStyle(): Style {
  return { foreground: DEFAULT_COLOR, background: DEFAULT_COLOR, attributes: 0, extras: undefined };
}

/** Replaces a style's extras, keeping HAS_EXTRAS in step and leaving no empty entry. */
export function setExtras(style: Style, underlineColor: Color, link: Hyperlink | undefined): void {
  const needed = underlineColor !== DEFAULT_COLOR || link !== undefined;
  style.extras = needed ? { underlineColor, link } : undefined;
  style.attributes = needed ? style.attributes | HAS_EXTRAS : style.attributes & ~HAS_EXTRAS;
}
