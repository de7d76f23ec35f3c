/** The characters of kitty's Unicode placeholders. */
import { PLACEHOLDER } from '../../../vt/grid/cell.ts';
import { PLACEHOLDER_MARKS } from '../../../vt/images/kitty/marks.ts';

const PLACEHOLDER_TEXT = String.fromCodePoint(PLACEHOLDER);

export function isPlaceholder(codePoint: number): boolean {
  return codePoint === PLACEHOLDER;
}

/** With both marks, so that a cell does not depend on its neighbour, which a dialog may cover. */
export function placeholderText(row: number, column: number): string {
  return PLACEHOLDER_TEXT + PLACEHOLDER_MARKS[row] + PLACEHOLDER_MARKS[column];
}
