/**
 * Writes rows as escape sequences that give the same cells, soft wraps and marks back. It assumes what a fresh
 * terminal has: autowrap and clustering on, no margins, and ASCII in G0.
 */

import {
  BACKGROUND,
  CELL_WORDS,
  CLUSTER,
  CODE_POINT_MASK,
  DEFAULT_COLOR,
  defaultStyle,
  GUARDED,
  PROTECTED,
  type Style,
  WIDE,
  WIDE_TAIL,
} from './grid/cell.ts';
import { type Row, RowMark } from './grid/row.ts';
import { isTile } from './images/tiles.ts';
import { linkTransition, styleTransition } from './sgr-writer.ts';
import { Join, joinOf } from './unicode/clusters.ts';
import { textWidth } from './unicode/width.ts';

const PLAIN = defaultStyle();
/** What a tile is written as. */
const SPACE = 0x20;
const WIDE_SPACE = '\u3000';

export class RowWriter {
  private readonly parts: string[] = [];
  private pen = PLAIN;

  write(text: string): void {
    this.parts.push(text);
  }

  toString(): string {
    return this.parts.join('');
  }

  setPen(style: Style = PLAIN): void {
    const { pen } = this;
    const changed = pen.attributes ^ style.attributes;
    let sequences = styleTransition(pen, style) + linkTransition(pen.extras?.link, style.extras?.link);
    if (changed & PROTECTED) sequences += style.attributes & PROTECTED ? '\x1b[1"q' : '\x1b[0"q';
    if (changed & GUARDED) sequences += style.attributes & GUARDED ? '\x1bV' : '\x1bW';
    if (sequences !== '') this.write(sequences);
    this.pen = style;
  }

  /** Draws on a blank row from its first column and, unless it is the last, moves to the start of the next. */
  writeRow(row: Row, isLast: boolean): void {
    if (row.marks & RowMark.Prompt) this.write('\x1b]133;A\x07');
    if (row.marks & RowMark.Output) this.write('\x1b]133;C\x07');
    const isPadded = row.wrapped && row.lineLength() < row.cols && row.cols > 1;
    // Only printing in the last column leads to a wrap, so a blank there has to become a space.
    const end = row.wrapped ? row.cols - 1 : row.used;
    let x = 0;
    while (x < end) x = row.contentAt(x) === 0 ? this.writeBlanks(row, x, end) : this.writeText(row, x, end);
    if (row.wrapped && !isPadded && x < row.cols) this.writeCell(row, x);
    // Wrapping early erases the padding in the pen's background, and so does the scroll that may follow.
    this.setPen(isPadded ? row.styleAt(row.cols - 1) : PLAIN);
    if (row.wrapped) this.write(isPadded ? WIDE_SPACE : ' ');
    this.setPen();
    if (row.wrapped) this.write('\r\x1b[K');
    else if (!isLast) this.write('\r\n');
  }

  /** Prints the character in column `x`, where the cursor must be. */
  writeCell(row: Row, x: number): void {
    this.setPen(row.styleAt(x));
    this.write(spellCell(row, x));
  }

  /** Writes characters for as long as their style stays the same, and returns the column after them. */
  private writeText(row: Row, from: number, end: number): number {
    this.setPen(row.styleAt(from));
    let text = '';
    let x = from;
    do {
      text += spellCell(row, x);
      x += row.contentAt(x) & WIDE ? 2 : 1;
    } while (x < end && row.contentAt(x) !== 0 && row.hasStyleAt(x, this.pen));
    this.write(text);
    return x;
  }

  private writeBlanks(row: Row, from: number, end: number): number {
    const background = row.cells[from * CELL_WORDS + BACKGROUND];
    let x = from + 1;
    while (x < end && row.contentAt(x) === 0 && row.cells[x * CELL_WORDS + BACKGROUND] === background) x++;
    if (background !== DEFAULT_COLOR) {
      this.setPen({ ...PLAIN, background });
      this.write(`\x1b[${x - from}X`);
    }
    this.write(`\x1b[${x - from}C`);
    return x;
  }
}

/** A cell's text, with clustering turned off wherever it would join or widen what is apart or narrow now. */
function spellCell(row: Row, x: number): string {
  const content = row.contentAt(x);
  const text = row.writtenTextAt(x);
  if (content < 0x80 || isTile(content)) return text;
  if (content & CLUSTER && !(content & WIDE) && textWidth(text) > 1) return unclustered(text);

  const previousX = row.contentAt(x - 1) & WIDE_TAIL ? x - 2 : x - 1;
  const previous = isTile(row.contentAt(previousX)) ? SPACE : row.contentAt(previousX);
  const cluster = previous & CLUSTER ? row.writtenTextAt(previousX) : undefined;
  if (joinOf(previous & CODE_POINT_MASK, cluster, content & CODE_POINT_MASK) === Join.None) return text;
  const [first] = text;
  return unclustered(first) + text.slice(first.length);
}

function unclustered(text: string): string {
  return `\x1b[?2027l${text}\x1b[?2027h`;
}
