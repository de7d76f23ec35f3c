/** Everything that shifts cells inside the margins. What comes in is blank, in the pen's background. */

import { DEFAULT_COLOR } from '../grid/cell.ts';
import type { Row } from '../grid/row.ts';
import { stripsBelow } from '../images/strips.ts';
import { carriageReturn, moveDown, moveRight, moveUp } from './cursor.ts';
import type { Screen } from './screen.ts';

/** Moves down a row, scrolling at the bottom margin. */
export function index(screen: Screen): void {
  if (screen.y === screen.bottom && screen.cursorInColumns) {
    scrollUp(screen, 1);
    if (screen.plainScrolls < screen.rows) screen.plainScrolls++;
  }
  moveDown(screen, 1);
}

export function reverseIndex(screen: Screen): void {
  if (screen.y === screen.top && screen.cursorInColumns) scrollDown(screen, 1);
  moveUp(screen, 1);
}

export function nextLine(screen: Screen): void {
  index(screen);
  carriageReturn(screen);
}

/** Moves right a column, scrolling sideways at the right margin. */
export function forwardIndex(screen: Screen): void {
  if (screen.x === screen.right && screen.cursorInMargins) shiftColumns(screen, screen.left, -1);
  moveRight(screen, 1);
}

export function backIndex(screen: Screen): void {
  if (screen.x === screen.left && screen.cursorInMargins) shiftColumns(screen, screen.left, 1);
  else if (screen.x !== screen.left && screen.x > 0) screen.x--;
  screen.pendingWrap = false;
}

/** Whole rows that leave the top of the main screen go into history. */
export function scrollUp(screen: Screen, count: number): void {
  shiftRowsUp(screen, screen.top, count, screen.top === 0 && !screen.onAlternate);
}

export function scrollDown(screen: Screen, count: number): void {
  shiftRowsDown(screen, screen.top, count);
}

export function insertLines(screen: Screen, count: number): void {
  if (!screen.cursorInMargins) return;
  shiftRowsDown(screen, screen.y, count);
  carriageReturn(screen);
}

export function deleteLines(screen: Screen, count: number): void {
  if (!screen.cursorInMargins) return;
  shiftRowsUp(screen, screen.y, count, false);
  carriageReturn(screen);
}

export function insertCharacters(screen: Screen, count: number): void {
  shiftCharacters(screen, count);
}

export function deleteCharacters(screen: Screen, count: number): void {
  shiftCharacters(screen, -count);
}

export function insertColumns(screen: Screen, count: number): void {
  if (screen.cursorInMargins) shiftColumns(screen, screen.x, count);
}

export function deleteColumns(screen: Screen, count: number): void {
  if (screen.cursorInMargins) shiftColumns(screen, screen.x, -count);
}

/** Shifts the cells from `from` to the right margin, on every row of the region: rightwards if `by` is positive. */
export function shiftColumns(screen: Screen, from: number, by: number): void {
  for (let y = screen.top; y <= screen.bottom; y++) shiftCells(screen, screen.page.grid.edit(y), from, by);
}

function shiftCharacters(screen: Screen, by: number): void {
  if (!screen.cursorInColumns) return;
  shiftCells(screen, screen.page.grid.edit(screen.y), screen.x, by);
  screen.pendingWrap = false;
}

function shiftCells(screen: Screen, row: Row, from: number, by: number): void {
  const end = screen.right + 1;
  const distance = Math.min(Math.abs(by), end - from);
  const kept = end - from - distance;
  if (by > 0) {
    row.copyFrom(row, from, from + distance, kept);
    row.erase(from, from + distance, screen.pen.background);
  } else {
    row.copyFrom(row, from + distance, from, kept);
    row.erase(from + kept, end, screen.pen.background);
  }
}

function shiftRowsUp(screen: Screen, top: number, count: number, feedsHistory: boolean): void {
  const { grid } = screen.page;
  const { bottom } = screen;
  const distance = Math.min(count, bottom - top + 1);
  if (screen.hasSideMargins) {
    for (let y = top; y <= bottom; y++) replaceBetweenMargins(screen, y, y + distance <= bottom ? y + distance : -1);
    return;
  }
  if (!feedsHistory) screen.breakLineBefore(top);
  for (let i = 0; i < distance; i++) {
    const { strips } = grid.row(bottom);
    const row = grid.edit(top);
    if (feedsHistory) screen.history.push(row);
    blankRow(screen, row);
    if (strips && bottom === screen.rows - 1) row.strips = stripsBelow(strips);
    grid.rotateUp(top, bottom);
  }
}

function shiftRowsDown(screen: Screen, top: number, count: number): void {
  const { grid } = screen.page;
  const { bottom } = screen;
  const distance = Math.min(count, bottom - top + 1);
  if (screen.hasSideMargins) {
    for (let y = bottom; y >= top; y--) replaceBetweenMargins(screen, y, y - distance >= top ? y - distance : -1);
    return;
  }
  for (let i = 0; i < distance; i++) {
    blankRow(screen, grid.edit(bottom));
    grid.rotateDown(top, bottom);
  }
  screen.breakLineBefore(top);
  screen.breakLineBefore(bottom + 1);
}

/** Replaces the cells of row `y` between the side margins with those of row `sourceY`, or with blanks for -1. */
function replaceBetweenMargins(screen: Screen, y: number, sourceY: number): void {
  const { left, right } = screen;
  const row = screen.page.grid.edit(y);
  if (sourceY < 0) row.erase(left, right + 1, screen.pen.background);
  else row.copyFrom(screen.page.grid.row(sourceY), left, left, right - left + 1);
}

function blankRow(screen: Screen, row: Row): void {
  row.clear();
  if (screen.pen.background !== DEFAULT_COLOR) row.erase(0, row.cols, screen.pen.background);
}
