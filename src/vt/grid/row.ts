/**
 * One row of cells, laid out as cell.ts describes.
 *
 * Invariants: every cell at or past `used` is all zeros; a WIDE cell is always followed by its WIDE_TAIL, and a tail
 * always follows its WIDE cell; an entry of a side table counts only where the cell's flag says so. Extras are
 * dropped all the same when a row is cleared or copied over, since on a frame they keep an image alive.
 */

import {
  ATTRIBUTES,
  BACKGROUND,
  CELL_WORDS,
  type CellExtras,
  CLUSTER,
  CODE_POINT_MASK,
  CONTENT,
  type Color,
  DEFAULT_COLOR,
  FIRST_TILE,
  FOREGROUND,
  HAS_EXTRAS,
  PLACEHOLDER,
  type Strip,
  type Style,
  showsImage,
  WIDE,
  WIDE_TAIL,
} from './cell.ts';

/** The bits of `Row.marks`. */
export const enum RowMark {
  Prompt = 1,
  Output = 2,
}

export class Row {
  readonly cols: number;
  cells: Int32Array;
  clusters: (string | undefined)[] | undefined = undefined;
  extras: (CellExtras | undefined)[] | undefined = undefined;
  /** The text goes on in the next row. */
  wrapped = false;
  /** The row wrapped a column early, to keep a wide character whole. */
  padded = false;
  /** What a shell said starts on this row. */
  marks = 0;
  /** The list is replaced and never changed, since copies of the row share it. */
  strips: readonly Strip[] | undefined = undefined;
  used = 0;
  /** Differs after any change, so that whoever copied the row need not copy it again. */
  revision = 0;
  /** The last revision in which the row was found to show no image. */
  imagelessRevision = -1;
  /** The row's place in its grid's snapshot while the two still share it, or -1. */
  snapshotIndex = -1;

  constructor(cols: number) {
    this.cols = cols;
    this.cells = new Int32Array(cols * CELL_WORDS);
  }

  /** Counts round, so as to stay a small integer. */
  touch(): void {
    this.revision = (this.revision + 1) & 0x3fff_ffff;
  }

  clear(): void {
    this.touch();
    if (this.used > 0) this.cells.fill(0, 0, this.used * CELL_WORDS);
    this.used = 0;
    this.wrapped = false;
    this.padded = false;
    this.marks = 0;
    this.strips = undefined;
    this.extras = undefined;
  }

  /** The CONTENT word of a cell; 0 outside the row. */
  contentAt(x: number): number {
    return x >= 0 && x < this.used ? this.cells[x * CELL_WORDS + CONTENT] : 0;
  }

  /** A space for a blank or a part of an image, and nothing for the tail of a wide character. */
  textAt(x: number): string {
    const content = this.contentAt(x);
    if (content === 0 || showsImage(content)) return ' ';
    if (content & CLUSTER) return this.clusters?.[x] ?? ' ';
    if (content & WIDE_TAIL) return '';
    return String.fromCodePoint(content & CODE_POINT_MASK);
  }

  /** As `textAt`, but a placeholder is given as it was written. */
  writtenTextAt(x: number): string {
    const content = this.contentAt(x);
    if ((content & CODE_POINT_MASK) !== PLACEHOLDER) return this.textAt(x);
    return (content & CLUSTER ? this.clusters?.[x] : undefined) ?? String.fromCodePoint(PLACEHOLDER);
  }

  hasImages(): boolean {
    if (this.imagelessRevision === this.revision) return false;
    if (this.strips) return true;
    const { cells } = this;
    for (let at = CONTENT; at < this.used * CELL_WORDS; at += CELL_WORDS) if (showsImage(cells[at])) return true;
    this.imagelessRevision = this.revision;
    return false;
  }

  styleAt(x: number): Style {
    const at = x * CELL_WORDS;
    const attributes = this.cells[at + ATTRIBUTES];
    return {
      foreground: this.cells[at + FOREGROUND],
      background: this.cells[at + BACKGROUND],
      attributes,
      extras: attributes & HAS_EXTRAS ? this.extras?.[x] : undefined,
    };
  }

  hasStyleAt(x: number, style: Style): boolean {
    const at = x * CELL_WORDS;
    return (
      this.cells[at + FOREGROUND] === style.foreground &&
      this.cells[at + BACKGROUND] === style.background &&
      this.cells[at + ATTRIBUTES] === style.attributes &&
      (style.extras === undefined || this.extras?.[x] === style.extras)
    );
  }

  /** The columns up to the last one that holds a character, a written space included. A tile is not one. */
  textLength(): number {
    let length = this.used;
    for (; length > 0; length--) {
      const content = this.cells[(length - 1) * CELL_WORDS + CONTENT];
      if (content !== 0 && (content & CODE_POINT_MASK) < FIRST_TILE) break;
    }
    return length;
  }

  /** The columns that belong to the row's line: on a wrapped row blanks count, and only padding does not. */
  lineLength(): number {
    if (!this.wrapped) return this.textLength();
    return this.padded && this.contentAt(this.cols - 1) === 0 ? this.cols - 1 : this.cols;
  }

  /** The text of a range of columns, without trailing blanks. */
  toText(from = 0, to = this.cols): string {
    let end = Math.min(to, this.used);
    while (end > from && this.textAt(end - 1) === ' ') end--;
    let text = '';
    for (let x = from; x < end; x++) text += this.textAt(x);
    return text;
  }

  /** Writes one cluster. A wide one with a single column left leaves a blank. */
  put(x: number, text: string, width: 1 | 2, style: Style): void {
    if (x < 0 || x >= this.cols) return;
    this.fill(x, x + width, style);
    if (x + width > this.cols) return;
    const codePoint = text.codePointAt(0) ?? 0x20;
    this.cells[x * CELL_WORDS + CONTENT] = width === 2 ? codePoint | WIDE : codePoint;
    if (width === 2) this.cells[(x + 1) * CELL_WORDS + CONTENT] = WIDE_TAIL;
    if (text.length > (codePoint > 0xffff ? 2 : 1)) this.setCluster(x, text);
    this.used = Math.max(this.used, x + width);
  }

  /** Fills a range of columns with blanks in a style. */
  fill(from: number, to: number, style: Style): void {
    const start = Math.max(from, 0);
    const end = Math.min(to, this.cols);
    if (start >= end) return;
    const attributes = style.extras ? style.attributes | HAS_EXTRAS : style.attributes & ~HAS_EXTRAS;
    this.fillBlanks(start, end, style.foreground, style.background, attributes);
    if (style.extras) this.setExtras(start, end, style.extras);
  }

  /** Erases a range of columns inside the row, as a terminal does: to a background and nothing else. */
  erase(from: number, to: number, background: Color): void {
    if (from < to) this.fillBlanks(from, to, DEFAULT_COLOR, background, 0);
  }

  /** Copies cells, from this row or another. A wide character that either edge cuts in half becomes blank. */
  copyFrom(source: Row, sourceX: number, targetX: number, count: number): void {
    const end = targetX + Math.min(count, source.cols - sourceX, this.cols - targetX);
    if (end <= targetX) return;
    this.touch();
    if (source !== this) this.extras?.fill(undefined, targetX, end);
    const touched = Math.max(0, Math.min(end - targetX, source.used - sourceX));
    if (touched > 0) {
      const words = source.cells.subarray(sourceX * CELL_WORDS, (sourceX + touched) * CELL_WORDS);
      this.cells.set(words, targetX * CELL_WORDS);
      if (source.clusters) this.clusters = this.copyTable(source.clusters, this.clusters, sourceX, targetX, touched);
      if (source.extras) this.extras = this.copyTable(source.extras, this.extras, sourceX, targetX, touched);
      this.used = Math.max(this.used, targetX + touched);
    }
    this.zero(targetX + touched, end);
    if (this.contentAt(targetX) & WIDE_TAIL) this.blank(targetX);
    if (this.contentAt(end - 1) & WIDE) this.blank(end - 1);
    this.mendEdges(targetX, end);
  }

  /** Becomes a copy of a whole row, with its flags. */
  assign(source: Row): void {
    this.copyFrom(source, 0, 0, this.cols);
    this.wrapped = source.wrapped;
    this.padded = source.padded;
    this.marks = source.marks;
    this.strips = source.strips;
  }

  setCluster(x: number, text: string): void {
    this.clusters ??= new Array(this.cols);
    this.clusters[x] = text;
    this.cells[x * CELL_WORDS + CONTENT] |= CLUSTER;
  }

  /** For cells whose HAS_EXTRAS flag the caller sets. */
  setExtras(from: number, to: number, extras: CellExtras | undefined): void {
    this.extras ??= new Array(this.cols);
    this.extras.fill(extras, from, to);
  }

  /** After a range was overwritten, blanks the halves of wide characters that were left just outside it. */
  mendEdges(from: number, to: number): void {
    if (this.contentAt(from - 1) & WIDE) this.blank(from - 1);
    if (this.contentAt(to) & WIDE_TAIL) this.blank(to);
  }

  private blank(x: number): void {
    const at = x * CELL_WORDS;
    this.cells[at + CONTENT] = 0;
    this.cells[at + FOREGROUND] = DEFAULT_COLOR;
    this.cells[at + ATTRIBUTES] = 0;
  }

  private zero(from: number, to: number): void {
    if (from >= this.used || from >= to) return;
    this.cells.fill(0, from * CELL_WORDS, Math.min(to, this.used) * CELL_WORDS);
    if (to >= this.used) this.used = from;
  }

  private fillBlanks(from: number, to: number, foreground: Color, background: Color, attributes: number): void {
    if ((foreground | background | attributes) === 0) {
      this.zero(from, to);
    } else {
      const { cells } = this;
      for (let at = from * CELL_WORDS; at < to * CELL_WORDS; at += CELL_WORDS) {
        cells[at + CONTENT] = 0;
        cells[at + FOREGROUND] = foreground;
        cells[at + BACKGROUND] = background;
        cells[at + ATTRIBUTES] = attributes;
      }
      this.used = Math.max(this.used, to);
    }
    this.mendEdges(from, to);
  }

  private copyTable<T>(source: T[], existing: T[] | undefined, sourceX: number, targetX: number, count: number): T[] {
    const target = existing ?? new Array<T>(this.cols);
    if (target === source) return target.copyWithin(targetX, sourceX, sourceX + count);
    for (let i = 0; i < count; i++) target[targetX + i] = source[sourceX + i];
    return target;
  }
}
