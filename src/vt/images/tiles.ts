/**
 * A tile is a cell that shows one cell's worth of a placement. Its CONTENT is a number beyond Unicode that holds its row and
 * column in the placement, its extras hold the placement, and its background shows through. As text it is a blank.
 *
 * Whatever the protocol, images reach a frame as tiles, so they are clipped, covered and scrolled like any other cell.
 */
import {
  ATTRIBUTES,
  CELL_WORDS,
  type CellExtras,
  CODE_POINT_MASK,
  CONTENT,
  DEFAULT_COLOR,
  FIRST_TILE,
  FOREGROUND,
  HAS_EXTRAS,
} from '../grid/cell.ts';
import { Row } from '../grid/row.ts';
import { MAX_PLACEMENT_CELLS } from '../limits.ts';
import type { Placement } from './image.ts';

export interface Tile {
  placement: Placement;
  row: number;
  column: number;
}

const extrasOf = new WeakMap<Placement, CellExtras>();

export function isTile(content: number): boolean {
  return (content & CODE_POINT_MASK) >= FIRST_TILE;
}

/** The row and column in its placement of the tile with this CONTENT word. */
export function tilePlace(content: number): { row: number; column: number } {
  const place = (content & CODE_POINT_MASK) - FIRST_TILE;
  return { row: Math.floor(place / MAX_PLACEMENT_CELLS), column: place % MAX_PLACEMENT_CELLS };
}

export function tileAt(row: Row, x: number): Tile | undefined {
  const place = (row.contentAt(x) & CODE_POINT_MASK) - FIRST_TILE;
  const placement = place >= 0 ? row.extras?.[x]?.placement : undefined;
  return placement && { placement, row: Math.floor(place / MAX_PLACEMENT_CELLS), column: place % MAX_PLACEMENT_CELLS };
}

/** The cell keeps its background. */
export function putTile(row: Row, x: number, { placement, row: tileRow, column }: Tile): void {
  const extras = extrasOf.get(placement) ?? { underlineColor: DEFAULT_COLOR, link: undefined, placement };
  extrasOf.set(placement, extras);
  writeTile(row, x, tileRow, column, extras);
}

/** As `putTile`, with extras that hold or name the placement. */
export function writeTile(row: Row, x: number, tileRow: number, column: number, extras: CellExtras): void {
  const at = x * CELL_WORDS;
  row.cells[at + CONTENT] = FIRST_TILE + tileRow * MAX_PLACEMENT_CELLS + column;
  row.cells[at + FOREGROUND] = DEFAULT_COLOR;
  row.cells[at + ATTRIBUTES] = HAS_EXTRAS;
  row.setExtras(x, x + 1, extras);
  row.used = Math.max(row.used, x + 1);
  row.mendEdges(x, x + 1);
  row.touch();
}

export function hasTilesFrom(row: Row, from: number): boolean {
  for (let x = from; x < row.used; x++) if (isTile(row.contentAt(x))) return true;
  return false;
}

/** A terminal's row, or if its right edge cuts an image, a wider copy that has the rest of the image. */
export function withWholeImage(row: Row): Row {
  const last = row.contentAt(row.cols - 1);
  const extras = isTile(last) ? row.extras?.[row.cols - 1] : undefined;
  const place = tilePlace(last);
  const missing = (extras?.placementCols ?? 0) - place.column - 1;
  if (!extras || missing <= 0) return row;
  const whole = new Row(row.cols + missing);
  whole.assign(row);
  for (let i = 0; i < missing; i++) writeTile(whole, row.cols + i, place.row, place.column + 1 + i, extras);
  return whole;
}
