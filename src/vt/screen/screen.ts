/**
 * The state that drawing works on: two pages, one cursor, a pen and margins. The modules beside this one are the
 * operations on it, and know nothing of escape sequences.
 *
 * Coordinates are 0-based and margins are inclusive. The cursor is always on a cell: after printing in the last
 * column it stays there, with `pendingWrap` set. In origin mode it is always inside the margins. The bottom row is
 * never wrapped, having nothing to wrap to.
 */

import { defaultStyle, type Style } from '../grid/cell.ts';
import { Grid } from '../grid/grid.ts';
import type { History } from '../history/history.ts';
import { Charsets } from './charsets.ts';
import { TabStops } from './tab-stops.ts';

export interface CursorPosition {
  x: number;
  y: number;
  pendingWrap: boolean;
}

/** What DECSC saves. */
export interface SavedCursor extends CursorPosition {
  readonly pen: Readonly<Style>;
  readonly charsets: Charsets;
  readonly originMode: boolean;
}

export type PageName = 'main' | 'alternate';

/** The main screen or the alternate one. */
export interface Page {
  grid: Grid;
  savedCursor: SavedCursor | undefined;
}

export class Screen implements CursorPosition {
  cols: number;
  rows: number;
  readonly history: History;
  readonly main: Page;
  /** Made on first use, since most panes never need it. */
  alternate: Page | undefined = undefined;
  page: Page;

  x = 0;
  y = 0;
  pendingWrap = false;
  pen = defaultStyle();
  charsets = new Charsets();
  readonly tabStops: TabStops;
  /** What REP repeats, or 0. */
  lastPrinted = 0;
  /** Lines scrolled since the last sequence that `Bypass` could not have taken. */
  plainScrolls = 0;
  /** Whether SPA was ever used; until then, erasing need not look for guarded cells. */
  hasGuardedCells = false;

  top = 0;
  bottom = 0;
  left = 0;
  right = 0;

  insertMode = false;
  originMode = false;
  autoWrap = true;
  reverseWrap = false;
  tabWraps = false;
  sideMarginsAllowed = false;
  graphemeClustering = true;

  constructor(cols: number, rows: number, history: History) {
    this.cols = cols;
    this.rows = rows;
    this.history = history;
    this.main = { grid: new Grid(cols, rows), savedCursor: undefined };
    this.page = this.main;
    this.tabStops = new TabStops(cols);
    this.resetMargins();
  }

  get onAlternate(): boolean {
    return this.page !== this.main;
  }

  get pageName(): PageName {
    return this.onAlternate ? 'alternate' : 'main';
  }

  get hasSideMargins(): boolean {
    return this.left > 0 || this.right < this.cols - 1;
  }

  get cursorInColumns(): boolean {
    return this.x >= this.left && this.x <= this.right;
  }

  get cursorInMargins(): boolean {
    return this.cursorInColumns && this.y >= this.top && this.y <= this.bottom;
  }

  /** The last column that the cursor can reach: the right margin, unless it is already past that. */
  get lastColumn(): number {
    return this.x <= this.right ? this.right : this.cols - 1;
  }

  /** The column from which programs count. */
  get originX(): number {
    return this.originMode ? this.left : 0;
  }

  /** The row from which programs count. */
  get originY(): number {
    return this.originMode ? this.top : 0;
  }

  resetMargins(): void {
    this.top = 0;
    this.bottom = this.rows - 1;
    this.resetSideMargins();
  }

  resetSideMargins(): void {
    this.left = 0;
    this.right = this.cols - 1;
    this.pendingWrap &&= this.x === this.right;
  }

  showAlternate(alternate: boolean): void {
    if (alternate) {
      this.alternate ??= { grid: new Grid(this.cols, this.rows), savedCursor: undefined };
      this.page = this.alternate;
    } else {
      this.page = this.main;
    }
  }

  /** Says that row `y` no longer continues the row above it. */
  breakLineBefore(y: number): void {
    if (y > 0 && this.page.grid.row(y - 1).wrapped) this.page.grid.edit(y - 1).wrapped = false;
    else if (y === 0 && !this.onAlternate) this.history.endLine();
  }
}
