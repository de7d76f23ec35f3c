/**
 * The main page is reflowed by way of history, which already knows how to wrap lines at any width: its rows go in,
 * and the newest come back out. The alternate page is only cropped, since its program will redraw it.
 */

import { Grid } from '../grid/grid.ts';
import type { Row } from '../grid/row.ts';
import { continueStrips } from '../images/strips.ts';
import type { CursorPosition, Page, Screen } from './screen.ts';

export function resizeScreen(screen: Screen, cols: number, rows: number): void {
  const { main, alternate, onAlternate } = screen;
  // Behind the alternate page, the cursor that counts is the one that leaving it will restore.
  const mainCursor = onAlternate ? main.savedCursor : screen;
  reflowMainPage(screen, mainCursor ?? { x: 0, y: 0, pendingWrap: false }, cols, rows);
  if (alternate) cropPage(alternate, onAlternate ? screen : undefined, cols, rows);

  for (const cursor of [screen, main.savedCursor, alternate?.savedCursor]) {
    if (!cursor) continue;
    cursor.x = Math.min(cursor.x, cols - 1);
    cursor.y = Math.min(cursor.y, rows - 1);
    cursor.pendingWrap &&= cursor.x === cols - 1;
  }
  screen.cols = cols;
  screen.rows = rows;
  screen.tabStops.resize(cols);
  screen.resetMargins();
}

function reflowMainPage(screen: Screen, cursor: CursorPosition, cols: number, rows: number): void {
  const { history } = screen;
  const old = screen.main.grid;
  const height = occupiedHeight(old, cursor.y);
  const firstLine = history.lineCount;
  // Once text has scrolled off, a new width keeps the blank rows under it, as in tmux. Until then they are room to wrap into.
  const keepsBlankRows = cols !== screen.cols && history.rowCount > history.sealedRowCount;
  const blankRows = keepsBlankRows ? Math.max(0, Math.min(old.height, rows) - height) : 0;
  for (let y = 0; y < height; y++) history.pushPastLimit(old.row(y));
  history.setWidth(cols);

  // A full screen stays full, by taking rows back from history, but never rows from before it was cleared.
  const oldTop = history.locate({ line: firstLine, cell: 0 }).row;
  const highestTop = height === old.height || keepsBlankRows ? Math.min(history.sealedRowCount, oldTop) : oldTop;
  const { row, column } = history.locate({
    line: firstLine + cursor.y,
    cell: cursor.pendingWrap ? cursor.x + 1 : cursor.x,
  });
  let top = Math.max(highestTop, history.rowCount - rows, Math.min(history.rowCount + blankRows - rows, row));
  // A single column cannot hold a wide character, so that stays in history, where it is safe.
  for (let y = top; cols === 1 && y < history.rowCount; y++) if (!history.fitsWidth(y)) top = y + 1;
  cursor.x = Math.min(column, cols - 1);
  cursor.y = Math.max(row - top, 0);
  cursor.pendingWrap = column === cols;

  const grid = new Grid(cols, rows);
  for (let y = 0; top + y < history.rowCount; y++) history.read(top + y, grid.edit(y));
  if (height === old.height) continueStrips(grid, history.rowCount - top);
  history.truncate(top);
  history.trim();
  screen.main.grid = grid;
}

/** The rows down to the cursor or the end of the text, whichever is lower. */
function occupiedHeight(grid: Grid, cursorY: number): number {
  let last = grid.height - 1;
  while (last > cursorY && isBlank(grid.row(last)) && !grid.row(last - 1).wrapped) last--;
  return last + 1;
}

function isBlank(row: Row): boolean {
  return row.toText() === '' && !row.hasImages();
}

function cropPage(page: Page, cursor: CursorPosition | undefined, cols: number, rows: number): void {
  const old = page.grid;
  const top = cursor ? Math.max(0, cursor.y - rows + 1) : 0;
  page.grid = new Grid(cols, rows);
  for (let y = 0; y < rows && top + y < old.height; y++) {
    const row = page.grid.edit(y);
    row.assign(old.row(top + y));
    row.wrapped &&= cols === old.cols && y < rows - 1;
  }
  continueStrips(page.grid, old.height - top);
  if (cursor) cursor.y -= top;
}
