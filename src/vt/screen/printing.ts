/**
 * Putting characters on the screen. Most text goes through one of two loops, for ASCII bytes and for decoded code
 * points, that store cells until the row or the run ends and leave all bookkeeping to `finishRun`. Whatever they
 * cannot handle goes through `printCodePoint`, which defines the behaviour.
 */

import {
  ATTRIBUTES,
  BACKGROUND,
  CELL_WORDS,
  CLUSTER,
  CODE_POINT_MASK,
  CONTENT,
  FOREGROUND,
  type Style,
  WIDE,
  WIDE_TAIL,
} from '../grid/cell.ts';
import type { Row } from '../grid/row.ts';
import { isTile } from '../images/tiles.ts';
import { MAX_CLUSTER_LENGTH } from '../limits.ts';
import { extendCluster, Join } from '../unicode/clusters.ts';
import { Property, propertiesOf } from '../unicode/properties.ts';
import type { Screen } from './screen.ts';
import { index } from './scrolling.ts';

/** Prints the printable ASCII at `start`, as far as one row takes it, and returns where it stopped. */
export function printAscii(screen: Screen, bytes: Uint8Array, start: number, end: number): number {
  if (screen.pendingWrap || screen.insertMode || screen.charsets.translates) {
    printCodePoint(screen, bytes[start]);
    return start + 1;
  }
  const row = screen.page.grid.edit(screen.y);
  const { cells } = row;
  const { foreground, background, attributes } = screen.pen;
  const stop = Math.min(end, start + screen.lastColumn + 1 - screen.x);
  let i = start;
  for (let at = screen.x * CELL_WORDS; i < stop; i++, at += CELL_WORDS) {
    const byte = bytes[i];
    if (byte < 0x20 || byte > 0x7e) break;
    cells[at + CONTENT] = byte;
    cells[at + FOREGROUND] = foreground;
    cells[at + BACKGROUND] = background;
    cells[at + ATTRIBUTES] = attributes;
  }
  screen.lastPrinted = bytes[i - 1];
  finishRun(screen, row, screen.x + i - start);
  return i;
}

export function printCodePoints(screen: Screen, codePoints: Int32Array, count: number): void {
  let i = 0;
  while (i < count) {
    if (!screen.pendingWrap && !screen.insertMode && !screen.charsets.translates) {
      i = printRun(screen, codePoints, i, count);
    }
    if (i < count) printCodePoint(screen, codePoints[i++]);
  }
}

/** At most a screenful, so that a few bytes cannot keep the server busy or flush the history. */
export function repeatLastCharacter(screen: Screen, asked: number): void {
  const count = Math.min(asked, screen.cols * screen.rows);
  const codePoint = screen.lastPrinted;
  if (codePoint !== 0) printCodePoints(screen, new Int32Array(count).fill(codePoint), count);
}

/** Prints code points for as long as each takes a cell of its own on the cursor's row. */
function printRun(screen: Screen, codePoints: Int32Array, start: number, end: number): number {
  const row = screen.page.grid.edit(screen.y);
  const { cells } = row;
  const { foreground, background, attributes } = screen.pen;
  const limit = screen.lastColumn + 1;
  // A pictograph joins only a cell that ends in a joiner, and this loop never writes one.
  let mayJoin = Property.Modifier | Property.Pictographic;
  let x = screen.x;
  let i = start;
  for (; i < end; i++) {
    const codePoint = codePoints[i];
    const properties = propertiesOf(codePoint);
    const width = properties & Property.WidthMask;
    if (width === 0 || properties & mayJoin || x + width > limit) break;
    const at = x * CELL_WORDS;
    storeCell(cells, at, width === 2 ? codePoint | WIDE : codePoint, foreground, background, attributes);
    if (width === 2) storeCell(cells, at + CELL_WORDS, WIDE_TAIL, foreground, background, attributes);
    x += width;
    mayJoin = Property.Modifier;
  }
  if (i > start) {
    screen.lastPrinted = codePoints[i - 1];
    finishRun(screen, row, x);
  }
  return i;
}

function printCodePoint(screen: Screen, original: number): void {
  const codePoint = screen.charsets.translates ? screen.charsets.translate(original) : original;
  const properties = propertiesOf(codePoint);
  const width = properties & Property.WidthMask;
  const mayJoin =
    width === 0 || (screen.graphemeClustering && properties & (Property.Modifier | Property.Pictographic));
  if ((mayJoin && joinPreviousCell(screen, codePoint)) || width === 0) return;
  screen.lastPrinted = codePoint;
  printCell(screen, codePoint, width, screen.pen);
}

/** Wraps or makes room as the modes say, then writes one character. Returns its column, or -1 if it cannot fit. */
function printCell(screen: Screen, codePoint: number, width: number, style: Style): number {
  if (width > screen.cols) return -1;
  if (screen.autoWrap && (screen.pendingWrap || screen.x + width > screen.lastColumn + 1)) wrapLine(screen);
  const limit = screen.lastColumn + 1;
  if (screen.x + width > limit) return -1;

  const { x } = screen;
  const row = screen.page.grid.edit(screen.y);
  if (screen.insertMode) row.copyFrom(row, x, x + width, limit - x - width);
  const { foreground, background, attributes } = style;
  const at = x * CELL_WORDS;
  storeCell(row.cells, at, width === 2 ? codePoint | WIDE : codePoint, foreground, background, attributes);
  if (width === 2) storeCell(row.cells, at + CELL_WORDS, WIDE_TAIL, foreground, background, attributes);
  finishRun(screen, row, x + width);
  if (style !== screen.pen && style.extras) row.setExtras(x, x + width, style.extras);
  return x;
}

function storeCell(
  cells: Int32Array,
  at: number,
  content: number,
  foreground: number,
  background: number,
  attributes: number,
): void {
  cells[at + CONTENT] = content;
  cells[at + FOREGROUND] = foreground;
  cells[at + BACKGROUND] = background;
  cells[at + ATTRIBUTES] = attributes;
}

/** Restores the row's invariants after cells were stored from the cursor up to `end`, and moves the cursor on. */
function finishRun(screen: Screen, row: Row, end: number): void {
  const { x, lastColumn } = screen;
  if (x < row.used) row.mendEdges(x, end);
  if (end > row.used) row.used = end;
  if (screen.pen.extras !== undefined) row.setExtras(x, end, screen.pen.extras);
  screen.pendingWrap = end > lastColumn;
  screen.x = Math.min(end, lastColumn);
}

function wrapLine(screen: Screen): void {
  const hasNextRow = screen.y === screen.bottom || screen.y < screen.rows - 1;
  if (hasNextRow && !screen.hasSideMargins) {
    const row = screen.page.grid.edit(screen.y);
    row.wrapped = true;
    row.padded = !screen.pendingWrap;
    if (row.padded) row.erase(screen.x, screen.cols, screen.pen.background);
  }
  screen.x = screen.left;
  index(screen);
}

/** Adds a code point to the character before the cursor if it belongs there, and says whether it did. */
function joinPreviousCell(screen: Screen, codePoint: number): boolean {
  const row = screen.page.grid.edit(screen.y);
  let x = screen.pendingWrap ? screen.x : screen.x - 1;
  if (row.contentAt(x) & WIDE_TAIL) x--;
  const content = row.contentAt(x);
  if (content === 0 || isTile(content)) return false;

  const base = content & CODE_POINT_MASK;
  const cluster = content & CLUSTER ? row.clusters?.[x] : undefined;
  const { join, text } = extendCluster(base, cluster, codePoint);
  if (join === Join.None) return false;
  if (text.length > MAX_CLUSTER_LENGTH) return true;
  const widens = join === Join.Widen && screen.graphemeClustering && !(content & WIDE);
  if (widens && canWiden(screen, x)) widenCell(screen, row, x, base, text);
  // With no room to widen, a part that has a width of its own is dropped, like any character that cannot fit.
  else if (!widens || (propertiesOf(codePoint) & Property.WidthMask) === 0) row.setCluster(x, text);
  return true;
}

function canWiden(screen: Screen, x: number): boolean {
  return screen.pendingWrap ? screen.autoWrap && screen.right > screen.left : x !== screen.right;
}

/** Prints the narrow cluster before the cursor again as a wide one, which may take it to the next row. */
function widenCell(screen: Screen, row: Row, x: number, base: number, text: string): void {
  const style = row.styleAt(x);
  if (screen.insertMode && !screen.pendingWrap) row.copyFrom(row, x + 1, x, screen.lastColumn - x);
  else row.erase(x, x + 1, style.background);
  screen.x = x;
  screen.pendingWrap = false;
  const column = printCell(screen, base, 2, style);
  screen.page.grid.edit(screen.y).setCluster(column, text);
}
