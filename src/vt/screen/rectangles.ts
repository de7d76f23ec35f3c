/** Operations on rectangles of cells. None of them moves the cursor or heeds the margins. */

import {
  ATTRIBUTES,
  CELL_WORDS,
  CODE_POINT_MASK,
  defaultStyle,
  type Style,
  showsImage,
  WIDE_TAIL,
} from '../grid/cell.ts';
import { isTile } from '../images/tiles.ts';
import { eraseSpan } from './erasing.ts';
import type { Screen } from './screen.ts';

/** Inside the screen, with its edges included. It is empty if they are the wrong way round. */
export interface Rectangle {
  readonly top: number;
  readonly left: number;
  readonly bottom: number;
  readonly right: number;
}

export function fillRectangle(screen: Screen, area: Rectangle, character: string, style: Style): void {
  for (let y = area.top; y <= area.bottom; y++) {
    const row = screen.page.grid.edit(y);
    for (let x = area.left; x <= area.right; x++) row.put(x, character, 1, style);
  }
}

export function fillWithAlignmentPattern(screen: Screen): void {
  fillRectangle(screen, { top: 0, left: 0, bottom: screen.rows - 1, right: screen.cols - 1 }, 'E', defaultStyle());
  for (let y = 0; y < screen.rows; y++) screen.breakLineBefore(y);
}

export function eraseRectangle(screen: Screen, area: Rectangle, selective: boolean): void {
  for (let y = area.top; y <= area.bottom; y++) {
    const row = screen.page.grid.edit(y);
    const { wrapped } = row;
    eraseSpan(screen, y, area.left, area.right + 1, selective);
    // A hole in a line does not end it.
    if (area.left > 0) row.wrapped = wrapped;
  }
}

export function copyRectangle(screen: Screen, source: Rectangle, targetX: number, targetY: number): void {
  const { grid } = screen.page;
  const height = Math.min(source.bottom - source.top + 1, screen.rows - targetY);
  for (let i = 0; i < height; i++) {
    // In this order, no row is overwritten before it has been copied.
    const offset = targetY > source.top ? height - 1 - i : i;
    const target = grid.edit(targetY + offset);
    target.copyFrom(grid.row(source.top + offset), source.left, targetX, source.right - source.left + 1);
  }
}

/**
 * Changes the attributes of the characters in an area. Unless `exact`, the area is the stream of text from its first
 * corner to its last.
 */
export function changeAttributes(
  screen: Screen,
  area: Rectangle,
  exact: boolean,
  change: (attributes: number) => number,
): void {
  for (let y = area.top; y <= area.bottom; y++) {
    const row = screen.page.grid.edit(y);
    let first = exact || y === area.top ? area.left : 0;
    let last = exact || y === area.bottom ? area.right : screen.cols - 1;
    if (first > last) continue;
    // Both halves of a wide character have one style.
    if (row.contentAt(first) & WIDE_TAIL) first--;
    if (row.contentAt(last + 1) & WIDE_TAIL) last++;
    for (let x = first; x <= last; x++) {
      if (row.contentAt(x) === 0) {
        if (!exact) continue;
        row.put(x, ' ', 1, row.styleAt(x));
      }
      if (isTile(row.contentAt(x))) continue;
      row.cells[x * CELL_WORDS + ATTRIBUTES] = change(row.cells[x * CELL_WORDS + ATTRIBUTES]);
    }
  }
}

/** The 16-bit sum of the code points in an area, where a blank counts as a space. */
export function checksumRectangle(screen: Screen, area: Rectangle): number {
  let sum = 0;
  for (let y = area.top; y <= area.bottom; y++) {
    const row = screen.page.grid.row(y);
    for (let x = area.left; x <= area.right; x++) {
      const content = row.contentAt(x);
      sum = (sum + (content === 0 || showsImage(content) ? 0x20 : content & CODE_POINT_MASK)) & 0xffff;
    }
  }
  return sum;
}
