/**
 * Lets a flood of plain lines go round the grid. Nearly all of them scroll off before anyone looks, so they are packed
 * straight into history, behind the rows that were on the screen. When anything else comes, or anyone looks, `end` takes
 * the newest back out as the screen. Nothing is dropped, and no reader can tell.
 */

import { DEFAULT_COLOR } from './grid/cell.ts';
import { History } from './history/history.ts';
import { INPUT_BYTES, input, packRow, Unpacked } from './history/row-packer.ts';
import type { Parser } from './parser/parser.ts';
import type { TerminalState } from './terminal-state.ts';

const LINE_FEED = 0x0a;
/** Beginning and ending each cost a screenful, so a trickle of output does not begin it. */
const MIN_WRITE_BYTES = 256;
const MAX_HELD_BYTES = INPUT_BYTES / 4;
const PIECE_BYTES = INPUT_BYTES - MAX_HELD_BYTES;
const MIN_COLS = 2;

export class Bypass {
  /** While it is in use: where the rows go. A region that feeds no history has one of its own. */
  private rows: History | undefined = undefined;
  /** The start of a row, whose end has not come. Nothing in it is answered or announced, so it can wait. */
  private held = new Uint8Array(0);
  private heldLength = 0;

  constructor(
    private readonly state: TerminalState,
    private readonly parser: Parser,
  ) {}

  get isActive(): boolean {
    return this.rows !== undefined;
  }

  /** Takes some of the bytes, and returns where it stopped. At most `parserBytes` go through the parser, which may stop sooner. */
  write(bytes: Uint8Array, start: number, length: number, parserBytes: number): number {
    const end = Math.min(start + PIECE_BYTES, length);
    const mayBegin = !this.rows && end - start >= MIN_WRITE_BYTES;
    const from = mayBegin ? this.begin(bytes, start, Math.min(start + parserBytes, end)) : start;
    const rest = this.rows ? this.pack(this.rows, bytes, from, end) : from;
    const stop = Math.min(rest + parserBytes - (from - start), end);
    return this.parser.parseSome(bytes, rest, stop);
  }

  end(): void {
    const { rows, heldLength } = this;
    if (!rows) return;
    const { page, top, bottom } = this.state.screen;
    const first = rows.rowCount - (bottom - top);
    for (let y = top; y < bottom; y++) rows.read(first + y - top, page.grid.edit(y));
    rows.truncate(first);
    rows.trim();
    this.rows = undefined;
    this.heldLength = 0;
    this.parser.parse(this.held, 0, heldLength);
  }

  /** Parses up to the start of a line, and begins there if it can. Returns how far it parsed. */
  private begin(bytes: Uint8Array, start: number, end: number): number {
    const { state, parser } = this;
    if (state.screen.plainScrolls < state.screen.rows) return start;
    const lineStart = bytes.subarray(0, end).indexOf(LINE_FEED, start) + 1;
    if (lineStart === 0) return start;
    const parsedTo = parser.parseSome(bytes, start, lineStart);
    if (parsedTo < lineStart) return parsedTo;
    const { screen } = state;
    const { top, bottom, pen, page } = screen;
    const row = page.grid.row(bottom);
    const isAtBlankLine = screen.y === bottom && screen.x === 0 && row.used === 0 && row.marks === 0 && !row.wrapped;
    const printsPlainly =
      screen.autoWrap &&
      screen.graphemeClustering &&
      !screen.insertMode &&
      !screen.charsets.translates &&
      !screen.hasSideMargins;
    const hasPlainPen = pen.extras === undefined && pen.background === DEFAULT_COLOR;
    const isFlood = screen.plainScrolls >= screen.rows && screen.cols >= MIN_COLS;
    if (
      !isFlood ||
      !isAtBlankLine ||
      !printsPlainly ||
      !hasPlainPen ||
      row.strips ||
      state.synchronized ||
      parser.isInSequence
    )
      return lineStart;
    this.rows = top === 0 && !screen.onAlternate ? screen.history : new History(screen.cols, 0);
    for (let y = top; y < bottom; y++) this.rows.pushPastLimit(page.grid.row(y));
    return lineStart;
  }

  /** Returns where the parser must go on. */
  private pack(rows: History, bytes: Uint8Array, start: number, end: number): number {
    const { state, heldLength } = this;
    const { pen, top, bottom } = state.screen;
    const length = heldLength + end - start;
    if (heldLength > 0) input.set(this.held.subarray(0, heldLength));
    input.set(bytes.subarray(start, end), heldLength);
    input.fill(0, length, length + 4);

    for (let rowStart = 0; ; ) {
      const { foreground, background, attributes } = pen;
      const next = packRow(state, rows, rowStart, length);
      if (next >= 0) {
        rows.trim(bottom - top);
        rowStart = next;
        continue;
      }
      pen.foreground = foreground;
      pen.background = background;
      pen.attributes = attributes;
      pen.extras = undefined;
      if (next === Unpacked.Incomplete && length - rowStart <= MAX_HELD_BYTES) {
        this.hold(rowStart, length);
        return end;
      }
      this.hold(rowStart, Math.max(rowStart, heldLength));
      state.screen.plainScrolls = 0;
      this.end();
      return start + Math.max(0, rowStart - heldLength);
    }
  }

  private hold(from: number, to: number): void {
    this.heldLength = to - from;
    if (this.held.length < this.heldLength) this.held = new Uint8Array(2 * this.heldLength);
    this.held.set(input.subarray(from, to));
  }
}
