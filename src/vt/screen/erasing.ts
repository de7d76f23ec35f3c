/**
 * Erasing leaves blanks in the pen's background and ignores margins. An ordinary erase spares the cells that SPA
 * guarded, and a selective one those that DECSCA protected.
 */

import { ATTRIBUTES, CELL_WORDS, GUARDED, PROTECTED } from '../grid/cell.ts';
import type { Row } from '../grid/row.ts';
import type { Screen } from './screen.ts';

/** The parameter of ED and EL. */
const enum EraseExtent {
  ToEnd,
  ToStart,
  All,
  History,
}

export function eraseInLine(screen: Screen, extent: EraseExtent, selective: boolean): void {
  if (extent > EraseExtent.All) return;
  if (extent === EraseExtent.ToEnd) {
    // As in tmux, and unlike xterm, the character that filled the row survives: programs end full lines with EL.
    eraseSpan(screen, screen.y, screen.pendingWrap ? screen.x + 1 : screen.x, screen.cols, selective);
    return;
  }
  eraseSpan(screen, screen.y, 0, extent === EraseExtent.All ? screen.cols : screen.x + 1, selective);
  screen.pendingWrap = false;
}

export function eraseInDisplay(screen: Screen, extent: EraseExtent, selective: boolean): void {
  if (extent === EraseExtent.History) screen.history.clear();
  if (extent > EraseExtent.All) return;
  const fromHome = extent === EraseExtent.ToEnd && screen.x === 0 && screen.y === 0;
  if ((extent === EraseExtent.All || fromHome) && !screen.onAlternate) screen.history.seal();

  // The cursor's row keeps its marks under a partial erase, which shells send between the mark and the prompt.
  eraseInLine(screen, extent, selective);
  const first = extent === EraseExtent.ToEnd ? screen.y + 1 : 0;
  const end = extent === EraseExtent.ToStart ? screen.y : screen.rows;
  for (let y = first; y < end; y++) {
    eraseSpan(screen, y, 0, screen.cols, selective);
    screen.page.grid.edit(y).marks = 0;
  }
  // Of all the erases, only the one that clears the screen removes kitty's placements.
  if (extent === EraseExtent.All || fromHome) {
    for (let y = 0; y < screen.rows; y++) screen.page.grid.edit(y).strips = undefined;
  }
}

export function eraseCharacters(screen: Screen, count: number): void {
  eraseSpan(screen, screen.y, screen.x, Math.min(screen.x + count, screen.cols), false);
  screen.pendingWrap = false;
}

/** Blanks every cell of the page, guarded or not, and leaves the cursor alone. */
export function clearPage(screen: Screen): void {
  for (let y = 0; y < screen.rows; y++) {
    const row = screen.page.grid.edit(y);
    row.clear();
    row.erase(0, screen.cols, screen.pen.background);
  }
  if (!screen.onAlternate) screen.history.seal();
}

export function releaseGuardedCells(screen: Screen): void {
  if (!screen.hasGuardedCells) return;
  for (const page of [screen.main, screen.alternate]) {
    for (let y = 0; page && y < screen.rows; y++) {
      const { cells, used } = page.grid.edit(y);
      for (let x = 0; x < used; x++) cells[x * CELL_WORDS + ATTRIBUTES] &= ~GUARDED;
    }
  }
}

export function eraseSpan(screen: Screen, y: number, from: number, to: number, selective: boolean): void {
  if (from >= to) return;
  const row = screen.page.grid.edit(y);
  if (selective || screen.hasGuardedCells) eraseAround(screen, row, from, to, selective ? PROTECTED : GUARDED);
  else row.erase(from, to, screen.pen.background);
  if (to === screen.cols) row.wrapped = false;
}

function eraseAround(screen: Screen, row: Row, from: number, to: number, sparedAttribute: number): void {
  let start = from;
  for (let x = from; x < to; x++) {
    if (row.cells[x * CELL_WORDS + ATTRIBUTES] & sparedAttribute) {
      row.erase(start, x, screen.pen.background);
      start = x + 1;
    }
  }
  row.erase(start, to, screen.pen.background);
}
