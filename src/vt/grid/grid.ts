/**
 * The rows of one screen, kept in a ring so that scrolling moves an index and no cells.
 *
 * A snapshot shares the grid's rows and is given its own copy of one just before that row changes, so it costs only
 * as much as the frame drawn over it. For that to hold, every change goes through `edit`.
 */

import { Row } from './row.ts';

export class Grid {
  readonly cols: number;
  readonly height: number;
  private readonly ring: Row[];
  private first = 0;
  private readonly snapshot: Row[] = [];
  private readonly snapshotCopies: Row[] = [];

  constructor(cols: number, height: number) {
    this.cols = cols;
    this.height = height;
    this.ring = Array.from({ length: height }, () => new Row(cols));
  }

  /** A row to read. */
  row(y: number): Row {
    return this.ring[this.slot(y)];
  }

  /** A row to change. */
  edit(y: number): Row {
    const row = this.ring[this.slot(y)];
    if (row.snapshotIndex >= 0) this.copyIntoSnapshot(row);
    row.touch();
    return row;
  }

  /** Moves the rows from `top` to `bottom` up by one; the row that was at `top` ends up at `bottom`. */
  rotateUp(top: number, bottom: number): void {
    if (2 * (bottom - top) < this.height) {
      this.carry(top, bottom);
      return;
    }
    // The region is most of the screen: turn the whole ring, then put back the rows outside it.
    this.first = this.slot(1);
    this.carry(this.height + top - 1, bottom);
  }

  /** Moves the rows from `top` to `bottom` down by one; the row that was at `bottom` ends up at `top`. */
  rotateDown(top: number, bottom: number): void {
    if (2 * (bottom - top) < this.height) {
      this.carry(bottom, top);
      return;
    }
    this.first = this.slot(this.height - 1);
    this.carry(bottom + 1, this.height + top);
  }

  /** The rows as they are now. They stay so until `dropSnapshot`. */
  takeSnapshot(): readonly Row[] {
    for (let y = 0; y < this.height; y++) {
      const row = this.row(y);
      row.snapshotIndex = y;
      this.snapshot[y] = row;
    }
    return this.snapshot;
  }

  dropSnapshot(): void {
    for (const row of this.ring) row.snapshotIndex = -1;
  }

  private copyIntoSnapshot(row: Row): void {
    const index = row.snapshotIndex;
    this.snapshotCopies[index] ??= new Row(this.cols);
    this.snapshotCopies[index].assign(row);
    this.snapshot[index] = this.snapshotCopies[index];
    row.snapshotIndex = -1;
  }

  /** Takes the row at `from` to `to`, and moves those between one step to close the gap. */
  private carry(from: number, to: number): void {
    const { ring } = this;
    const step = from < to ? 1 : -1;
    const carried = ring[this.slot(from)];
    for (let y = from; y !== to; y += step) ring[this.slot(y)] = ring[this.slot(y + step)];
    ring[this.slot(to)] = carried;
  }

  /** `y` may go round the ring once more, up to twice the height. */
  private slot(y: number): number {
    let slot = this.first + y;
    while (slot >= this.height) slot -= this.height;
    return slot;
  }
}
