import type { Rect } from '../../layout/tree.ts';
import { Row } from '../../vt/grid/row.ts';

export interface Cursor {
  x: number;
  y: number;
  visible: boolean;
}

/** Rows of cells that can be drawn on a frame: a pane's view, or a piece of chrome. */
export interface Picture {
  rowAt(y: number): Row;
}

export function intersect(a: Rect, b: Rect): Rect {
  const x = Math.max(a.x, b.x);
  const y = Math.max(a.y, b.y);
  const width = Math.min(a.x + a.width, b.x + b.width) - x;
  const height = Math.min(a.y + a.height, b.y + b.height) - y;
  return width > 0 && height > 0 ? { x, y, width, height } : { x, y, width: 0, height: 0 };
}

export function contains({ x, y, width, height }: Rect, column: number, row: number): boolean {
  return column >= x && column < x + width && row >= y && row < y + height;
}

/** What a row of the screen holds. */
const enum Extent {
  /** Chrome, several panes, or a pane with something over it. */
  Mixed,
  WholePaneRow,
  /** A whole row of a pane, whose text goes on in the next row. */
  WrappedPaneRow,
}

/** One client's whole screen, and which rows have been drawn on since the encoder last looked. */
export class Frame {
  readonly rows: Row[];
  readonly bounds: Rect;
  cursor: Cursor = { x: 0, y: 0, visible: false };
  private readonly damaged: Uint8Array;
  /** For each row, an `Extent`. */
  private readonly extents: Uint8Array;

  constructor(
    readonly cols: number,
    height: number,
  ) {
    this.rows = Array.from({ length: height }, () => new Row(cols));
    this.bounds = { x: 0, y: 0, width: cols, height };
    this.damaged = new Uint8Array(height);
    this.extents = new Uint8Array(height);
  }

  clear(): void {
    for (const row of this.rows) row.clear();
    this.damaged.fill(1);
    this.extents.fill(Extent.Mixed);
  }

  /** Draws the part of `picture`, placed at `rect`, that lies within `clip`, which must lie within the frame. */
  draw(picture: Picture, rect: Rect, clip: Rect = this.bounds): void {
    const { x, y, width, height } = intersect(rect, clip);
    for (let row = y; row < y + height; row++) this.drawRow(picture.rowAt(row - rect.y), x - rect.x, x, row, width);
  }

  drawRow(source: Row, sourceX: number, x: number, y: number, width: number): void {
    this.rows[y].copyFrom(source, sourceX, x, width);
    this.damaged[y] = 1;
    this.extents[y] = Extent.Mixed;
  }

  /** Draws a row of a pane that is as wide as the screen. `hasNext` says that the pane's next row is in view too. */
  drawWholeRow(source: Row, y: number, hasNext: boolean): void {
    this.drawRow(source, 0, 0, y, this.cols);
    this.rows[y].padded = source.padded;
    this.extents[y] = source.wrapped && hasNext ? Extent.WrappedPaneRow : Extent.WholePaneRow;
  }

  /** Whether row `y` and the row above it hold one line, and nothing else. */
  continuesLine(y: number): boolean {
    return this.extents[y - 1] === Extent.WrappedPaneRow && this.extents[y] !== Extent.Mixed;
  }

  takeDamage(everything: boolean): number[] {
    const rows: number[] = [];
    for (let y = 0; y < this.rows.length; y++) if (everything || this.damaged[y]) rows.push(y);
    this.damaged.fill(0);
    return rows;
  }
}
