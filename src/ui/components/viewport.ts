/** Which part of a list or text is in view. A dialog's keys move it, and each drawing tells it how much fits. */

/** The rows from `first` up to, but not including, `end`. */
export interface RowRange {
  first: number;
  end: number;
}

/** For keys that come before the first drawing. */
const ASSUMED_PAGE_SIZE = 10;

/** `index` moved by `step`, within a list of `count`. */
export function steppedIndex(index: number, step: number, count: number): number {
  return Math.max(0, Math.min(index + step, count - 1));
}

export class Viewport {
  /** How many rows the last drawing showed. */
  pageSize = ASSUMED_PAGE_SIZE;
  private top = 0;
  private lastTop = Number.MAX_SAFE_INTEGER;

  scrollBy(rows: number): void {
    this.top = Math.max(0, Math.min(this.top + rows, this.lastTop));
  }

  scrollToStart(): void {
    this.top = 0;
  }

  scrollToEnd(): void {
    this.top = this.lastTop;
  }

  /** For a text of `count` rows, of which `height` fit. */
  fit(count: number, height: number): RowRange {
    this.pageSize = Math.max(1, height);
    this.lastTop = Math.max(0, count - height);
    this.scrollBy(0);
    return { first: this.top, end: Math.min(count, this.top + height) };
  }

  /** For a list: scrolls no more than it must to show `selected`. `fits` says whether a range has room. */
  reveal(selected: number, count: number, fits: (range: RowRange) => boolean): RowRange {
    let end = Math.min(count, Math.max(selected, 0) + 1);
    let first = Math.max(0, end - 1);
    while (first > this.top && fits({ first: first - 1, end })) first--;
    while (end < count && fits({ first, end: end + 1 })) end++;
    this.top = first;
    this.pageSize = Math.max(1, end - first);
    return { first, end };
  }
}
