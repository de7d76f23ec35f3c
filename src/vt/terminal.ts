/**
 * A terminal with no I/O and no timers: bytes go in, and a screen and events come out.
 *
 *   parser/    finds the text and the sequences in the bytes
 *   handlers/  and osc/ say what each sequence means, as tables
 *   screen/    draws, on the rows of grid/
 *   history/   keeps the rows that scroll off
 *   bypass.ts  takes a flood of plain lines straight there
 */

import { Bypass } from './bypass.ts';
import { type ColorOverrides, type OuterTerminal, schemeOf } from './colors.ts';
import type { TerminalEvent } from './events.ts';
import { Row } from './grid/row.ts';
import { Dispatcher } from './handlers/dispatcher.ts';
import { colorSchemeReport } from './handlers/reports.ts';
import { History } from './history/history.ts';
import type { CellPixels } from './images/cell-pixels.ts';
import { spellMultipartFile } from './images/iterm.ts';
import type { InflateStart } from './images/kitty/upload.ts';
import type { InputModes } from './input-modes.ts';
import { MAX_HISTORY_LINES, MAX_SCREEN_SIZE } from './limits.ts';
import { Parser } from './parser/parser.ts';
import type { Spelling } from './parser/unfinished.ts';
import { resizeScreen } from './screen/resize.ts';
import { Screen } from './screen/screen.ts';
import { TerminalState } from './terminal-state.ts';
import type { View } from './view.ts';

/** A slice may pass over about this many cells. */
const SLICE_CELLS = 2 ** 20;
const SLICE_BYTES = 4096;
/** More than any one write holds, and still a small integer. */
const NO_LIMIT = 2 ** 30 - 1;

interface TerminalOptions {
  cols: number;
  rows: number;
  historyLimit: number;
  /** What XTVERSION reports after the name. */
  version: string;
  /** Without it, compressed kitty images are refused. */
  inflateStart?: InflateStart;
  /** It must not write to the terminal or resize it. */
  listener?: (event: TerminalEvent) => void;
}

export class Terminal {
  /** Its screen is not to be read while the bypass is active. */
  private readonly inner: TerminalState;
  private readonly bypass: Bypass;
  private readonly dispatcher: Dispatcher;
  private readonly parser: Parser;
  private scratchRow: Row | undefined = undefined;
  /** Goes up by one with each call that changes the content, the title or the modes. A resize is not counted. */
  changeCount = 0;

  constructor({ cols, rows, historyLimit, version, inflateStart, listener = () => {} }: TerminalOptions) {
    const history = new History(clampSize(cols), clampHistoryLimit(historyLimit));
    this.inner = new TerminalState(new Screen(clampSize(cols), clampSize(rows), history), version, listener);
    if (inflateStart) this.inner.inflateStart = inflateStart;
    this.dispatcher = new Dispatcher(this.inner);
    this.parser = new Parser(this.dispatcher);
    this.bypass = new Bypass(this.inner, this.parser);
  }

  /** For those who read a whole terminal. */
  get state(): TerminalState {
    if (this.bypass.isActive) this.bypass.end();
    return this.inner;
  }

  get cols(): number {
    return this.inner.screen.cols;
  }

  get rows(): number {
    return this.inner.screen.rows;
  }

  get cursorX(): number {
    return this.state.screen.x;
  }

  get cursorY(): number {
    return this.state.screen.y;
  }

  get title(): string {
    return this.inner.title;
  }

  /** Sends no event. */
  set title(title: string) {
    this.changeCount++;
    this.state.title = title;
  }

  get onAlternateScreen(): boolean {
    return this.inner.screen.onAlternate;
  }

  /** In rows of the current width. After narrowing it can exceed the limit, which counts rows as they were written. */
  get historySize(): number {
    return this.state.screen.history.rowCount;
  }

  get historyBytes(): number {
    return this.state.screen.history.byteSize();
  }

  get synchronized(): boolean {
    return this.inner.synchronized;
  }

  /** The part of a sequence, a character or a file in parts that has been written, if its end has not. */
  unfinished(): Spelling {
    this.bypass.end();
    return [...spellMultipartFile(this.inner), ...this.parser.unfinished()];
  }

  get isInString(): boolean {
    return this.parser.isInString;
  }

  get inputModes(): InputModes {
    return this.inner.inputModes;
  }

  get colors(): ColorOverrides {
    return this.inner.colors;
  }

  get cellPixels(): CellPixels {
    return this.inner.cellPixels;
  }

  set cellPixels(size: CellPixels) {
    this.inner.cellPixels = size;
  }

  /** Whether DECRQCRA, with which a program can read the screen, is answered. */
  get allowChecksum(): boolean {
    return this.state.allowChecksum;
  }

  set allowChecksum(allowed: boolean) {
    this.inner.allowChecksum = allowed;
  }

  /** Keeps no reference to the bytes. */
  write(bytes: Uint8Array, length: number = bytes.length): void {
    this.changeCount++;
    this.dispatcher.allowance = NO_LIMIT;
    for (let at = 0; at < length; ) at = this.bypass.write(bytes, at, length, length);
  }

  /** As `write`, but it stops after a bounded amount of work, whatever the bytes ask for. Returns where it stopped. */
  writeSlice(bytes: Uint8Array, start: number, end: number): number {
    this.changeCount++;
    const { cols, rows, hasSideMargins } = this.inner.screen;
    const passes = Math.ceil(SLICE_CELLS / (cols * rows));
    this.dispatcher.allowance = passes;
    // Between side margins, a line feed alone moves every cell.
    return this.bypass.write(bytes, start, end, hasSideMargins ? Math.min(passes, SLICE_BYTES) : SLICE_BYTES);
  }

  resize(cols: number, rows: number): void {
    if (clampSize(cols) === this.cols && clampSize(rows) === this.rows) return;
    resizeScreen(this.state.screen, clampSize(cols), clampSize(rows));
    this.releaseSynchronized();
  }

  /**
   * A row of the live screen, or of history if `y` is negative, -1 being the newest. A row of history, like the blank
   * one given for a `y` out of range, is good only until the next call.
   */
  rowAt(y: number): Row {
    const { page, history, cols, rows } = this.state.screen;
    if (y >= 0 && y < rows) return page.grid.row(y);
    if (this.scratchRow?.cols !== cols) this.scratchRow = new Row(cols);
    if (y < 0 && y >= -history.rowCount) history.read(history.rowCount + y, this.scratchRow);
    else this.scratchRow.clear();
    return this.scratchRow;
  }

  /** As `rowAt`, for drawing: its images are tiles. */
  shownRowAt(y: number): Row {
    return this.state.imageOverlay().apply(this.rowAt(y));
  }

  /** The live screen or, during a synchronized update, the screen as it was when the update began. */
  view(): View {
    return this.state.view();
  }

  releaseSynchronized(): void {
    this.state.setSynchronized(false);
  }

  setHistoryLimit(lines: number): void {
    this.changeCount++;
    this.state.screen.history.setLimit(clampHistoryLimit(lines));
  }

  clearHistory(): void {
    this.changeCount++;
    this.state.clearHistory();
  }

  /** Turns off what a program that died has left on: mouse, keyboard, paste, focus and colour-scheme modes. */
  resetInputModes(): void {
    this.changeCount++;
    this.state.resetInputModes();
  }

  /** As RIS, and forgets any sequence in progress. */
  reset(): void {
    this.changeCount++;
    this.bypass.end();
    this.parser.reset();
    this.state.fullReset();
  }

  get outerTerminal(): OuterTerminal {
    return this.inner.outer;
  }

  /** Replaces what is known about the outer terminal. */
  setOuterTerminal(facts: OuterTerminal): void {
    const { state } = this;
    const schemeChanged = schemeOf(facts) !== schemeOf(state.outer);
    state.outer = { ...facts };
    if (schemeChanged && state.settings.reportsColorScheme) state.reply(colorSchemeReport(facts));
  }
}

function clampSize(size: number): number {
  return Math.min(Math.max(size, 1), MAX_SCREEN_SIZE) | 0 || 1;
}

function clampHistoryLimit(lines: number): number {
  return Math.min(Math.max(lines, 0), MAX_HISTORY_LINES) | 0;
}
