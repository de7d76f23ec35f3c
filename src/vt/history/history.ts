/**
 * Scrollback: stored lines, read as rows of the current width.
 *
 * Wrapped lines join up and break again wherever the width falls, so a row may cover part of a line or several.
 * Two numbers for each line map one to the other, and a change of width computes only those:
 *
 *   Lead      how many of the line's cells finish a row that started in an earlier line
 *   FirstRow  the serial number of the next row to start, in this line or a later one
 *
 * Serial numbers wrap round at 32 bits, and only their differences are used. The limit counts lines rather than
 * rows, so narrowing a pane never costs it text. Row 0 is the oldest.
 */

import { Buffer } from 'node:buffer';
import { DEFAULT_COLOR } from '../grid/cell.ts';
import type { Row } from '../grid/row.ts';
import { MAX_CLUSTER_LENGTH, MAX_SCREEN_SIZE } from '../limits.ts';
import type { SavedLines } from './blocks.ts';
import type { Codec } from './closed-chunk.ts';
import { laneText, type OpenChunk } from './line-codec.ts';
import { Field, LineFlag, LineStore } from './line-store.ts';

/** A cell of a stored line. */
interface LinePosition {
  line: number;
  cell: number;
}

/** What a history's blocks do not say. The oldest block may hold lines that have been dropped since. */
export interface HistoryOutline {
  lineCount: number;
  sealedLines: number;
}

/** Room for the longest line, were every cell of it the longest cluster. */
const TEXT_PIECE_UNITS = MAX_SCREEN_SIZE * MAX_CLUSTER_LENGTH;
/** Writing past the end of a typed array does nothing, so this one only measures. */
const NO_UNITS = new Uint16Array(0);

export class History {
  private lines = new LineStore();
  private width: number;
  private limit: number;
  private nextRowSerial = 0;
  /** How many of the lines were stored before the screen was last cleared. */
  private sealedLines = 0;

  constructor(width: number, limit: number) {
    this.width = width;
    this.limit = limit;
  }

  get rowCount(): number {
    return this.rowsBefore(this.lines.count);
  }

  get lineCount(): number {
    return this.lines.count;
  }

  /** How many of the rows were stored before the screen was last cleared. */
  get sealedRowCount(): number {
    return this.rowsBefore(this.sealedLines);
  }

  /** Goes up by one with each chunk that is filled, so it tells how fast the history grows. */
  get chunksClosed(): number {
    return this.lines.chunksClosed;
  }

  get canCompress(): boolean {
    return this.lines.canCompress;
  }

  /** Compresses one more chunk, which takes about a millisecond. No reader can tell. */
  compressChunk(codec: Codec): void {
    this.lines.compressChunk(codec);
  }

  byteSize(): number {
    return this.lines.byteSize();
  }

  setLimit(limit: number): void {
    this.limit = limit;
    this.trim();
  }

  push(row: Row): void {
    if (this.limit === 0) return;
    this.pushPastLimit(row);
    this.trim();
  }

  /** The caller must `trim` afterwards. */
  pushPastLimit(row: Row): void {
    this.lines.push(row, this.nextRowSerial);
    this.nextRowSerial = (this.nextRowSerial + 1) | 0;
  }

  /** For packing a line in place, at `openOffset` in the chunk. Nothing is added until `closeLine`. */
  openLine(maxCells: number): OpenChunk {
    return this.lines.open(maxCells);
  }

  get openOffset(): number {
    return this.lines.filled;
  }

  closeLine(cellCount: number, isWrapped: boolean, end: number): void {
    this.lines.close(cellCount, isWrapped ? LineFlag.Wrapped : 0, this.nextRowSerial, end);
    this.nextRowSerial = (this.nextRowSerial + 1) | 0;
  }

  trim(extraLines = 0): void {
    while (this.lines.count > this.limit + extraLines) {
      this.lines.dropOldest();
      if (this.sealedLines > 0) this.sealedLines--;
    }
  }

  clear(): void {
    this.lines.clear();
    this.lines = new LineStore();
    this.sealedLines = 0;
  }

  /** Says that the top row of the screen no longer continues the newest line. */
  endLine(): void {
    const newest = this.lines.count - 1;
    if (newest >= 0 && this.isWrapped(newest))
      this.lines.amend(newest, Field.Flags, this.lines.get(newest, Field.Flags) & ~LineFlag.Wrapped);
  }

  /** Says that the screen was cleared. */
  seal(): void {
    this.endLine();
    this.sealedLines = this.lines.count;
  }

  setWidth(width: number): void {
    if (width === this.width) return;
    this.width = width;
    this.indexRows();
  }

  private indexRows(): void {
    const { lines, width } = this;
    let rows = 0;
    let room = 0;
    let continues = false;
    for (let line = 0; line < lines.count; line++) {
      const cellCount = lines.get(line, Field.CellCount);
      let cell = continues ? this.cellsThatFit(line, 0, room) : 0;
      lines.set(line, Field.Lead, cell);
      lines.set(line, Field.FirstRow, rows);
      room -= cell;
      if (!continues && cellCount === 0) rows++;
      while (cell < cellCount) {
        const length = this.rowLength(line, cell);
        room = Math.max(0, width - length);
        cell += length;
        rows++;
      }
      continues = this.isWrapped(line);
    }
    this.nextRowSerial = rows;
  }

  /** Fills `row`, which has the current width, with the row at `index`. */
  read(index: number, row: Row): void {
    const { lines } = this;
    row.clear();
    let { line, cell: from } = this.rowStart(index);
    let to = from + this.rowLength(line, from);
    let x = 0;
    for (;;) {
      // A single column cannot show a wide character.
      if (x + to - from <= row.cols) lines.unpack(line, from, to, row, x);
      if (from === 0) row.marks |= (lines.get(line, Field.Flags) & LineFlag.MarksMask) >> LineFlag.MarksShift;
      x += to - from;
      if (to < lines.get(line, Field.CellCount) || !this.sharesRowWithNext(line)) break;
      line++;
      from = 0;
      to = lines.get(line, Field.Lead);
    }
    row.wrapped = to < lines.get(line, Field.CellCount) || this.isWrapped(line);
    row.padded = row.wrapped && x < row.cols;
    const fill = lines.get(line, Field.Flags) & LineFlag.FillMask;
    if (!row.wrapped && fill !== DEFAULT_COLOR) row.erase(x, row.cols, fill);
    if (!row.wrapped && lines.get(line, Field.Flags) & LineFlag.HasOverhang) lines.unpackOverhang(line, row, x);
  }

  fitsWidth(index: number): boolean {
    const { line, cell } = this.rowStart(index);
    return this.rowLength(line, cell) <= this.width;
  }

  /** Where a cell of a line is shown. Past the end of the line, the column may be past the width. */
  locate({ line, cell }: LinePosition): { row: number; column: number } {
    const lastRow = this.rowsBefore(line + 1) - 1;
    let row = this.rowsBefore(line) - 1;
    for (let start = this.lines.get(line, Field.Lead); start <= cell && row < lastRow; row++) {
      start += this.rowLength(line, start);
    }
    const start = this.rowStart(row);
    let column = cell - start.cell;
    for (let earlier = start.line; earlier < line; earlier++) column += this.lines.get(earlier, Field.CellCount);
    return { row, column };
  }

  /** The placements that the lines show, and perhaps some that lines dropped lately did. It expands no chunk. */
  placementKeys(): number[] {
    return this.lines.placementKeys();
  }

  clone(): History {
    return Object.assign(new History(this.width, this.limit), this, { lines: this.lines.clone() });
  }

  save(isWanted: (blockName: string) => boolean): SavedLines & { outline: HistoryOutline } {
    const { count } = this.lines;
    return { ...this.lines.save(isWanted), outline: { lineCount: count, sealedLines: this.sealedLines } };
  }

  load({ lineCount, sealedLines }: HistoryOutline, blocks: { name: string; bytes: Uint8Array }[]): void {
    this.clear();
    for (const { name, bytes } of blocks) this.lines.appendBlock(name, bytes);
    while (this.lines.count > lineCount) this.lines.dropOldest();
    this.sealedLines = Math.min(sealedLines, this.lines.count);
    this.indexRows();
  }

  /** All the text, with wrapped lines joined, and where in it each stored line starts. */
  joinedText(): { text: string; starts: Int32Array } {
    const { lines } = this;
    const starts = new Int32Array(lines.count);
    const bytes = Buffer.allocUnsafeSlow(TEXT_PIECE_UNITS + 4);
    const units = new Uint16Array(TEXT_PIECE_UNITS + 4);
    const pieces: string[] = [];
    let length = 0;
    let line = 0;
    while (line < lines.count) {
      const first = line;
      const isPlain = lines.isAscii(line);
      let filled = 0;
      // Runs of ASCII lines take one byte a character, and are copied rather than decoded.
      for (; line < lines.count && (!isPlain || lines.isAscii(line)); line++) {
        const cellCount = lines.get(line, Field.CellCount);
        if (line > first && filled + cellCount * (isPlain ? 1 : MAX_CLUSTER_LENGTH) >= TEXT_PIECE_UNITS) break;
        starts[line] = length + filled;
        filled = isPlain
          ? lines.copyLane(line, cellCount, bytes, filled)
          : lines.writeText(line, cellCount, units, filled);
        if (!this.isWrapped(line)) (isPlain ? bytes : units)[filled++] = 0x0a;
      }
      pieces.push(isPlain ? laneText(bytes, filled) : Buffer.from(units.buffer, 0, 2 * filled).toString('utf16le'));
      length += filled;
    }
    return { text: pieces.join(''), starts };
  }

  /** How much of `joinedText` the first cells of a line make. */
  textLengthBefore(line: number, cell: number): number {
    return cell === 0 ? 0 : this.lines.writeText(line, cell, NO_UNITS, 0);
  }

  /** Keeps the oldest `rowCount` rows. */
  truncate(rowCount: number): void {
    const removed = this.rowCount - rowCount;
    if (removed <= 0) return;
    const { lines } = this;
    const { line, cell } = this.rowStart(rowCount);
    if (cell > 0) {
      lines.amend(line, Field.CellCount, cell);
      lines.set(
        line,
        Field.Flags,
        (lines.get(line, Field.Flags) & ~(LineFlag.FillMask | LineFlag.HasOverhang)) | LineFlag.Wrapped,
      );
    }
    lines.truncate(cell > 0 ? line + 1 : line);
    this.nextRowSerial = (this.nextRowSerial - removed) | 0;
    this.sealedLines = Math.min(this.sealedLines, lines.count);
  }

  /** The rows that start in the lines before `line`. */
  private rowsBefore(line: number): number {
    const { lines } = this;
    if (lines.count === 0) return 0;
    const serial = line < lines.count ? lines.get(line, Field.FirstRow) : this.nextRowSerial;
    return (serial - lines.get(0, Field.FirstRow)) | 0;
  }

  rowStart(index: number): LinePosition {
    let line = 0;
    for (let last = this.lines.count - 1; line < last; ) {
      const middle = (line + last + 1) >> 1;
      if (this.rowsBefore(middle) <= index) line = middle;
      else last = middle - 1;
    }
    let cell = this.lines.get(line, Field.Lead);
    for (let row = this.rowsBefore(line); row < index; row++) cell += this.rowLength(line, cell);
    return { line, cell };
  }

  private isWrapped(line: number): boolean {
    return (this.lines.get(line, Field.Flags) & LineFlag.Wrapped) !== 0;
  }

  private sharesRowWithNext(line: number): boolean {
    const next = line + 1;
    if (next === this.lines.count || !this.isWrapped(line)) return false;
    return this.lines.get(next, Field.Lead) > 0 || this.rowsBefore(next) === this.rowsBefore(next + 1);
  }

  /** The cells of a line in the row that starts at `from`. A wide character takes a row even if it cannot fit. */
  private rowLength(line: number, from: number): number {
    const length = this.cellsThatFit(line, from, this.width);
    return length === 0 && from < this.lines.get(line, Field.CellCount) ? 2 : length;
  }

  private cellsThatFit(line: number, from: number, room: number): number {
    const remaining = this.lines.get(line, Field.CellCount) - from;
    if (remaining <= room) return remaining;
    return this.lines.isWideTail(line, from + room) ? room - 1 : room;
  }
}
