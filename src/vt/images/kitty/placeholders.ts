/**
 * A placeholder is text that shows one cell of a virtual placement: U+10EEEE, with marks for the row, the column and the top
 * byte of the image's id. Its colour is the rest of that id, and its underline colour is the placement's id.
 *
 * It stays text in the grid and is read when it is drawn, as in kitty, so printing pays nothing for it.
 */
import { CODE_POINT_MASK, COLOR_VALUE_MASK, PLACEHOLDER } from '../../grid/cell.ts';
import type { Row } from '../../grid/row.ts';
import { PLACEHOLDER_MARKS } from './marks.ts';

export interface Placeholder {
  imageId: number;
  placementId: number;
  row: number;
  column: number;
}

const TOP_BYTE = 2 ** 24;
const NUMBER_OF_MARK = new Map(PLACEHOLDER_MARKS.map((mark, number) => [mark, number]));

/** Marks that are left out come from `left`, the placeholder in the cell before, if this one continues it. */
export function placeholderAt(cells: Row, x: number, left: Placeholder | undefined): Placeholder | undefined {
  if ((cells.contentAt(x) & CODE_POINT_MASK) !== PLACEHOLDER) return undefined;
  const [, row, column, topByte] = Array.from(cells.writtenTextAt(x), (mark) => NUMBER_OF_MARK.get(mark));
  const { foreground, extras } = cells.styleAt(x);
  const lowBytes = foreground & COLOR_VALUE_MASK;
  const placementId = (extras?.underlineColor ?? 0) & COLOR_VALUE_MASK;
  const continues =
    left !== undefined &&
    left.imageId % TOP_BYTE === lowBytes &&
    left.placementId === placementId &&
    (row === undefined || row === left.row) &&
    (column === undefined || column === left.column + 1);
  const imageId = continues && topByte === undefined ? left.imageId : (topByte ?? 0) * TOP_BYTE + lowBytes;
  if (continues) return { imageId, placementId, row: left.row, column: left.column + 1 };
  return { imageId, placementId, row: row ?? 0, column: column ?? 0 };
}
