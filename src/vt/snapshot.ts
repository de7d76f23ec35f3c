/**
 * A terminal's history and screen as they were at one moment, as rows from 0, the oldest. It can be searched as one
 * text, in which wrapped rows are joined, and it can be wrapped to another width.
 */
import { Row } from './grid/row.ts';
import type { History } from './history/history.ts';
import type { ImageOverlay } from './images/overlay.ts';
import type { Terminal } from './terminal.ts';

export interface Position {
  x: number;
  y: number;
}

export class Snapshot {
  /** The terminal's, when this was taken. */
  readonly changeCount: number;
  /** For drawing its rows. */
  readonly images: ImageOverlay;
  width: number;
  private readonly history: History;
  private scratch: Row;
  private scratchY = -1;
  private index: { text: string; starts: Int32Array } | undefined;

  constructor(terminal: Terminal) {
    this.width = terminal.cols;
    this.changeCount = terminal.changeCount;
    this.images = terminal.state.imageOverlay();
    this.scratch = new Row(this.width);
    this.history = terminal.state.screen.history.clone();
    if (terminal.onAlternateScreen) this.history.endLine();
    for (let y = 0; y < terminal.rows; y++) this.history.pushPastLimit(terminal.rowAt(y));
  }

  get rowCount(): number {
    return this.history.rowCount;
  }

  /** Good until another row is asked for. */
  row(y: number): Row {
    if (y === this.scratchY && y >= 0) return this.scratch;
    if (y >= 0 && y < this.rowCount) this.history.read(y, this.scratch);
    else this.scratch.clear();
    this.scratchY = y;
    return this.scratch;
  }

  /** Moves each of `positions` to where its cell is afterwards. */
  rewrap(width: number, positions: Position[]): void {
    const { history } = this;
    const cells = positions.map(({ x, y }) => {
      const { line, cell } = history.rowStart(Math.min(y, this.rowCount - 1));
      return { line, cell: cell + x };
    });
    history.setWidth(width);
    Object.assign(this, { width, scratch: new Row(width), scratchY: -1 });
    for (const [at, position] of positions.entries()) {
      const { row, column } = history.locate(cells[at]);
      Object.assign(position, { x: Math.min(column, width - 1), y: Math.max(0, row) });
    }
  }

  get text(): string {
    this.index ??= this.history.joinedText();
    return this.index.text;
  }

  offsetOf({ x, y }: Position): number {
    this.index ??= this.history.joinedText();
    if (y >= this.rowCount) return this.index.text.length;
    const { line, cell } = this.history.rowStart(y);
    const row = this.row(y);
    let offset = this.index.starts[line] + this.history.textLengthBefore(line, cell);
    for (let column = Math.min(x, row.lineLength()) - 1; column >= 0; column--) offset += row.textAt(column).length;
    return offset;
  }

  positionAt(offset: number): Position {
    let y = 0;
    for (let last = this.rowCount - 1; y < last; ) {
      const middle = (y + last + 1) >> 1;
      if (this.startsBy(middle, offset)) y = middle;
      else last = middle - 1;
    }
    let left = offset - this.offsetOf({ x: 0, y });
    const row = this.row(y);
    let x = 0;
    for (; x < row.cols && left >= row.textAt(x).length; x++) left -= row.textAt(x).length;
    return { x, y };
  }

  /** Whether row `y` starts at or before `offset`. It reads only the line that holds `offset`, since others may be compressed. */
  private startsBy(y: number, offset: number): boolean {
    this.index ??= this.history.joinedText();
    const { starts } = this.index;
    const { line, cell } = this.history.rowStart(y);
    if (starts[line] > offset) return false;
    if (line + 1 < starts.length && starts[line + 1] <= offset) return true;
    return starts[line] + this.history.textLengthBefore(line, cell) <= offset;
  }
}
