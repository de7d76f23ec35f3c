/**
 * Which rows the terminal holds as the continuation of the row above. No sequence says so directly: a terminal joins two
 * rows when text runs over its margin, and parts them when they are erased.
 *
 * Terminals differ in what else parts them. Some keep the mark on the upper row, some on the lower and some on the last
 * cell, and some drop it in a scroll. After anything of that kind the wrap is in doubt, and is made or erased again.
 */
import type { Scroll } from './row-comparison.ts';

const enum Wrap {
  Apart,
  Joined,
  InDoubt,
}

export class SoftWraps {
  /** Entry `y` is about the edge between rows `y - 1` and `y`. */
  private readonly edges: Uint8Array;

  constructor(height: number) {
    this.edges = new Uint8Array(height + 1);
  }

  isJoined(y: number): boolean {
    return this.edges[y] === Wrap.Joined;
  }

  mayBeJoined(y: number): boolean {
    return this.edges[y] !== Wrap.Apart;
  }

  joined(y: number): void {
    this.edges[y] = Wrap.Joined;
  }

  /** Rows `y - 1` and `y` have both been erased. */
  parted(y: number): void {
    this.edges[y] = Wrap.Apart;
    this.doubt(y - 1);
    this.doubt(y + 1);
  }

  doubt(y: number): void {
    if (this.edges[y] === Wrap.Joined) this.edges[y] = Wrap.InDoubt;
  }

  /** A mark may have moved with either of its rows, or have stayed with a row just outside the region. */
  scrolled({ top, bottom, lines }: Scroll): void {
    const before = this.edges.slice();
    for (let y = top; y <= bottom + 1; y++) {
      const from = y + lines;
      const mayHaveMoved = from >= top && from <= bottom + 1 && before[from] !== Wrap.Apart;
      const mayHaveStayed = (y === top || y === bottom + 1) && before[y] !== Wrap.Apart;
      this.edges[y] = mayHaveMoved || mayHaveStayed ? Wrap.InDoubt : Wrap.Apart;
    }
  }
}
