/** A picture cannot wrap as text does, so one that passes a preview's right edge is moved left, and shrunk if it must be. */
import type { Row } from '../../vt/grid/row.ts';
import type { Placement } from '../../vt/images/image.ts';
import { putTile, tileAt } from '../../vt/images/tiles.ts';

/** One whole row of a placement. */
export interface FittedImageRow {
  placement: Placement;
  row: number;
}

/** Clients keep what they make of a placement by its identity, so each width is worked out once. */
const shrunken = new WeakMap<Placement, Map<number, Placement>>();

/** Undefined unless the row shows one image and nothing else, and the image passes `width`. */
export function fitImageRow(row: Row, width: number): FittedImageRow | undefined {
  if (row.used <= width || !row.hasImages() || row.toText() !== '') return undefined;
  const tiles = Array.from({ length: row.used }, (_, x) => tileAt(row, x));
  const last = tiles.slice(width).findLast(Boolean);
  if (!last || tiles.some((tile) => tile && tile.placement !== last.placement)) return undefined;
  const { placement } = last;
  if (placement.cols <= width) return { placement, row: last.row };
  return { placement: shrink(placement, width), row: Math.floor((last.row * width) / placement.cols) };
}

/** Shrinking makes several rows into one. */
export function isSameImageRow(a: FittedImageRow, b: FittedImageRow | undefined): boolean {
  return a.placement === b?.placement && a.row === b.row;
}

export function drawImageRow(target: Row, { placement, row }: FittedImageRow): void {
  for (let column = 0; column < placement.cols; column++) putTile(target, column, { placement, row, column });
}

function shrink(placement: Placement, cols: number): Placement {
  const byWidth = shrunken.get(placement) ?? new Map<number, Placement>();
  const known = byWidth.get(cols);
  if (known) return known;
  const scale = cols / placement.cols;
  const { x, y, width, height } = placement.target;
  const rows = Math.floor(((placement.rows - 1) * cols) / placement.cols) + 1;
  const top = Math.min(y * scale, rows / 2);
  const target = { x: x * scale, y: top, width: width * scale, height: Math.min(height * scale, rows - top) };
  const small = { ...placement, cols, rows, target };
  shrunken.set(placement, byWidth.set(cols, small));
  return small;
}
