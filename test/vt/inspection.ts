/** Looks inside a terminal: its whole state as comparable data, and the invariants that no input may break. */
import assert from 'node:assert/strict';
import { CLUSTER, HAS_EXTRAS, WIDE, WIDE_TAIL } from '../../src/vt/grid/cell.ts';
import type { Row } from '../../src/vt/grid/row.ts';
import * as limits from '../../src/vt/limits.ts';
import type { Page } from '../../src/vt/screen/screen.ts';
import type { Terminal } from '../../src/vt/terminal.ts';

/** A character with its width and style. A blank is the empty string unless it has a background. */
export function describeCell(row: Row, x: number): string {
  const content = row.contentAt(x);
  const { foreground, background, attributes, extras } = row.styleAt(x);
  const text = content === 0 ? '' : `${row.textAt(x)}${content & WIDE ? '<' : ''}${content & WIDE_TAIL ? '>' : ''}`;
  if ((foreground | background | attributes) === 0) return text;
  const colors = [foreground, background, attributes].map((word) => word.toString(16));
  return `${text}{${colors}${extras ? JSON.stringify(extras) : ''}}`;
}

/** A blank that ends a wrapped row counts as a space, which is the only way that a replay can make it wrap. */
function describeRow(row: Row): string {
  const cells = Array.from({ length: row.cols }, (_, x) => describeCell(row, x));
  const isPadded = row.wrapped && row.lineLength() < row.cols && row.cols > 1;
  if (row.wrapped && !isPadded && row.contentAt(row.cols - 1) === 0) cells.push(` ${cells.pop()}`);
  return `${cells.join('|')}${row.wrapped ? ' wraps' : ''}${isPadded ? ' early' : ''}${row.marks ? ` marks ${row.marks}` : ''}`;
}

function describePage({ grid, savedCursor }: Page) {
  return { rows: Array.from({ length: grid.height }, (_, y) => describeRow(grid.row(y))), savedCursor };
}

/** Everything that decides what a terminal shows now and how it takes further output. */
export function snapshotOf(terminal: Terminal) {
  const { screen, settings, title, inputModes, mainKeyboard, alternateKeyboard, colors } = terminal.state;
  const { history, main, alternate, page, tabStops, plainScrolls, ...drawing } = screen;
  return structuredClone({
    history: Array.from({ length: history.rowCount }, (_, i) => describeRow(terminal.rowAt(i - history.rowCount))),
    main: describePage(main),
    alternate: alternate && describePage(alternate),
    onAlternate: page !== main,
    tabStops: tabStops.columns(),
    drawing,
    settings,
    title,
    inputModes,
    keyboards: [mainKeyboard, alternateKeyboard],
    colors,
  });
}

function checkRow(row: Row): void {
  assert(row.used >= 0 && row.used <= row.cols, 'used is outside the row');
  for (let at = row.used * 4; at < row.cells.length; at++) if (row.cells[at] !== 0) assert.fail('a cell past used');
  for (let x = 0; x <= row.used; x++) {
    const content = row.contentAt(x);
    if (!(row.contentAt(x - 1) & WIDE) !== !(content & WIDE_TAIL)) assert.fail('half a wide character');
    if (content & CLUSTER) assert(row.clusters[x].length <= limits.MAX_CLUSTER_LENGTH, 'a cluster is too long');
    if (x < row.used && row.cells[x * 4 + 3] & HAS_EXTRAS) {
      const { link } = row.extras[x];
      assert(!link || link.id.length + link.uri.length <= limits.MAX_LINK_LENGTH, 'a link is too long');
    }
  }
}

export function checkInvariants(terminal: Terminal, historyLimit: number): void {
  const { screen, settings, title, mainKeyboard, alternateKeyboard, colors } = terminal.state;
  const { x, y, cols, rows, top, bottom, left, right } = screen;
  assert(x >= 0 && x < cols && y >= 0 && y < rows, 'the cursor is off the screen');
  assert(top >= 0 && top <= bottom && bottom < rows && left >= 0 && left <= right && right < cols, 'bad margins');
  assert(!screen.originMode || screen.cursorInMargins, 'the cursor left the margins in origin mode');
  assert(!screen.pendingWrap || x === screen.lastColumn, 'a wrap is pending in mid-row');
  for (const { grid } of screen.alternate ? [screen.main, screen.alternate] : [screen.main]) {
    assert(grid.cols === cols && grid.height === rows, 'a page has the wrong size');
    assert(!grid.row(rows - 1).wrapped, 'the bottom row wraps');
    for (let row = 0; row < rows; row++) checkRow(grid.row(row));
  }
  for (let row = -Math.min(terminal.historySize, 2 * historyLimit); row < 0; row++) checkRow(terminal.rowAt(row));
  for (let row = 0; row < rows; row++) assert(terminal.view().rowAt(row).cols === cols, 'the view has the wrong size');

  assert(screen.history.lineCount <= historyLimit, 'history is over its limit');
  assert(title.length <= limits.MAX_TITLE_LENGTH && !/\p{Cc}/u.test(title), 'a bad title');
  assert(settings.titleStack.length <= limits.MAX_TITLE_STACK, 'too many titles');
  assert((settings.clipboardWrite?.bytes.length ?? 0) <= limits.MAX_CLIPBOARD_BYTES, 'the clipboard is too large');
  for (const { pushed } of [mainKeyboard, alternateKeyboard]) {
    assert(pushed.length <= limits.MAX_KEYBOARD_STACK, 'too many keyboard flags');
  }
  assert(colors.palette.size <= 256, 'too many colours');
}
