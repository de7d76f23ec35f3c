/**
 * Turns frames into the bytes that take one terminal from the last frame to the next. `shown` is what that terminal
 * holds. Between frames its pen is plain, its scroll region is the whole screen and autowrap is off.
 */
import {
  ATTRIBUTES,
  BACKGROUND,
  CELL_WORDS,
  CLUSTER,
  CODE_POINT_MASK,
  DEFAULT_COLOR,
  WIDE,
  WIDE_TAIL,
} from '../../../vt/grid/cell.ts';
import { Row } from '../../../vt/grid/row.ts';
import { isTile } from '../../../vt/images/tiles.ts';
import type { Cursor, Frame } from '../frame.ts';
import type { TilePainter } from '../images/painter.ts';
import type { Capabilities } from '../outer/capabilities.ts';
import { ByteWriter } from './byte-writer.ts';
import { doubtfulExtent } from './doubtful-width.ts';
import { Pen } from './pen.ts';
import { findScroll, type Scroll, sameCell, sameRow } from './row-comparison.ts';
import { SoftWraps } from './soft-wraps.ts';
import { TileLayer } from './tile-layer.ts';

const UNKNOWN = -1;
const SPACE = 0x20;
/** A shorter run of blanks is cheaper to write than to erase. */
const MIN_ERASE_CELLS = 8;
const MIN_ROWS_TO_SCROLL = 3;

function isBlank(row: Row, x: number, background: number): boolean {
  const at = x * CELL_WORDS;
  const content = row.cells[at];
  const isEmpty = content === 0 || content === SPACE;
  return isEmpty && row.cells[at + ATTRIBUTES] === 0 && row.cells[at + BACKGROUND] === background;
}

export class Encoder {
  private readonly out = new ByteWriter();
  private readonly pen: Pen;
  private readonly tiles = new TileLayer();
  private shown: Row[] = [];
  private wraps = new SoftWraps(0);
  private x = UNKNOWN;
  private y = UNKNOWN;
  private cursorVisible: boolean | undefined;

  constructor(private readonly capabilities: Capabilities) {
    this.pen = new Pen(capabilities);
  }

  /** The next frame is drawn whole, for a terminal whose screen can no longer be trusted. */
  forget(): void {
    this.shown = [];
    this.cursorVisible = undefined;
  }

  /** Without a painter, tiles are blanks. */
  paintWith(painter: TilePainter | undefined): void {
    if (this.tiles.hasTiles) this.forget();
    this.tiles.painter = painter;
  }

  get showsTiles(): boolean {
    return this.tiles.hasTiles;
  }

  /** The next frame asks the painter about every tile again. */
  repaintTiles(): void {
    this.tiles.isStale = true;
  }

  /** About `room` bytes of what the painter sends between frames. The result is good until the next call. */
  encodePending(room: number): Uint8Array {
    const { out } = this;
    const { painter } = this.tiles;
    const hidesCursor = painter?.isSpoiledByCursor && this.cursorVisible;
    if (hidesCursor) this.showCursor(false);
    const start = out.length;
    painter?.sendPending?.(out, room);
    const hasSent = out.length > start;
    if (hidesCursor) this.showCursor(true);
    const bytes = out.take();
    return hasSent ? bytes : bytes.subarray(0, 0);
  }

  /** Ends an upload that is half way, which then starts again. The result is good until the next call. */
  encodeInterruption(): Uint8Array {
    this.tiles.painter?.makeWay?.(this.out);
    return this.out.take();
  }

  /** `preamble` goes out first. The result is good until the next call, and empty if nothing changed. */
  encode(frame: Frame, preamble = ''): Uint8Array {
    const { out } = this;
    out.text(preamble);
    const isFresh = this.shown.length !== frame.rows.length || this.shown[0].cols !== frame.cols;
    if (isFresh) {
      this.shown = frame.rows.map(() => new Row(frame.cols));
      this.wraps = new SoftWraps(frame.rows.length);
      this.tiles.screenCleared();
    }
    const damaged = frame.takeDamage(isFresh);
    const rows = this.tiles.paint(frame.rows, damaged);
    const changed = damaged.filter((y) => !sameRow(this.shown[y], rows[y]));
    const { cursor } = frame;
    if (this.cursorVisible && (!cursor.visible || cursor.x !== this.x || cursor.y !== this.y))
      this.tiles.cursorLeft(this.x, this.y);

    // One row arrives in one piece anyway, and an echoed key should cost one byte.
    const isLarge = isFresh || changed.length > 1;
    const synchronized = isLarge && this.capabilities.synchronizedOutput;
    if (synchronized) out.text('\x1b[?2026h');
    if (isLarge && !synchronized) this.showCursor(false);
    if (isFresh) {
      out.text(this.tiles.painter?.keepsImages ? '\x1b[m\x1b[H\x1b[J' : '\x1b[m\x1b[H\x1b[2J');
      this.x = this.y = 0;
    }
    this.drawRows(frame, rows, changed);
    out.text(this.pen.changeToBlank());
    if (this.tiles.afterText(out)) this.x = this.y = UNKNOWN;
    this.placeCursor(frame.cursor);
    if (synchronized) out.text('\x1b[?2026l');
    return out.take();
  }

  private drawRows(frame: Frame, rows: Row[], changed: number[]): void {
    const scroll =
      changed.length >= MIN_ROWS_TO_SCROLL &&
      !this.tiles.coversCells &&
      findScroll(this.shown, rows, changed[0], changed[changed.length - 1]);
    if (scroll) this.scroll(scroll);
    const { wraps } = this;
    for (let y = 1; y < rows.length; y++)
      if (wraps.mayBeJoined(y) && !this.continuesLine(frame, y)) this.partRows(rows, y);
    if (scroll) for (let y = scroll.top; y <= scroll.bottom; y++) this.drawRow(rows[y], y);
    else for (const y of changed) this.drawRow(rows[y], y);
    for (let y = 1; y < rows.length; y++)
      if (this.continuesLine(frame, y) && !wraps.isJoined(y)) this.joinRows(frame, y);
  }

  /** Joining rows writes on the cells at the margin, which would damage an image there. */
  private continuesLine(frame: Frame, y: number): boolean {
    return frame.continuesLine(y) && !this.tiles.hasTilesIn(y) && !this.tiles.hasTilesIn(y - 1);
  }

  /** Makes row `y` a line of its own, by erasing it and the row above and drawing both again. */
  private partRows(rows: Row[], y: number): void {
    this.wraps.parted(y);
    for (let each = y - 1; each <= y; each++) {
      // An image that is leaving the row has to be written over.
      if (this.tiles.coversCells) this.drawRow(rows[each], each);
      this.moveTo(0, each);
      this.out.text(`${this.pen.changeToBlank()}\x1b[K`);
      this.shown[each].clear();
      this.drawRow(rows[each], each);
    }
  }

  /** Makes row `y` go on from the row above, by writing the characters on both sides of the margin with autowrap on. */
  private joinRows(frame: Frame, y: number): void {
    const upper = frame.rows[y - 1];
    const lower = frame.rows[y];
    const last = frame.cols - (upper.contentAt(frame.cols - 1) & WIDE_TAIL ? 2 : 1);
    // A wide character that does not fit wraps by itself, and the cell that it leaves is no part of the line.
    const wrapsEarly =
      upper.padded && upper.contentAt(last) === 0 && lower.contentAt(0) & WIDE && doubtfulExtent(lower, 0) === 0;
    this.x = UNKNOWN;
    this.moveTo(last, y - 1);
    this.out.text('\x1b[?7h');
    if (wrapsEarly) {
      // Some terminals fill that cell in the style that is set.
      this.out.text(this.pen.changeToCell(upper, last) + lower.textAt(0));
    } else {
      this.writeAtMargin(upper, last);
      this.writeAtMargin(lower, 0);
    }
    this.out.text('\x1b[?7l');
    this.x = this.y = UNKNOWN;
    if (doubtfulExtent(upper, last) > 0) {
      // Not by `drawCell`, since erasing the last cell would part the rows.
      this.moveTo(last, y - 1);
      this.out.text(this.pen.changeToCell(upper, last) + upper.textAt(last));
      this.x = this.y = UNKNOWN;
    }
    if (wrapsEarly || doubtfulExtent(lower, 0) > 0) {
      this.shown[y].erase(0, 1, DEFAULT_COLOR);
      this.drawRow(lower, y);
    }
    this.wraps.joined(y);
  }

  /** A character of doubtful width might wrap elsewhere, so blanks stand in for it. */
  private writeAtMargin(row: Row, x: number): void {
    if (doubtfulExtent(row, x) === 0) this.out.text(this.pen.changeToCell(row, x) + row.textAt(x));
    else this.out.text(this.pen.changeToBlank() + (row.contentAt(x) & WIDE ? '  ' : ' '));
  }

  /** By deleting or inserting lines in a region, which every terminal can do. */
  private scroll(scroll: Scroll): void {
    const { top, bottom, lines } = scroll;
    this.wraps.scrolled(scroll);
    const count = Math.abs(lines);
    this.out.text(`\x1b[${top + 1};${bottom + 1}r\x1b[${top + 1}H\x1b[${count}${lines > 0 ? 'M' : 'L'}\x1b[r`);
    this.x = this.y = 0;
    const recycled = this.shown.splice(lines > 0 ? top : bottom + 1 - count, count);
    for (const row of recycled) row.clear();
    this.shown.splice(lines > 0 ? bottom + 1 - count : top, 0, ...recycled);
  }

  private drawRow(row: Row, y: number): void {
    const shown = this.shown[y];
    let end = Math.max(row.used, shown.used);
    // Cells before this are written even if unchanged, since the terminal may have drawn over them.
    let spoiledUntil = 0;
    let firstDrawn = UNKNOWN;
    for (let x = 0; x < end; ) {
      const content = row.cells[x * CELL_WORDS];
      if (content & WIDE_TAIL || (x >= spoiledUntil && sameCell(row, shown, x))) {
        x++;
        continue;
      }
      if (shown.cells[x * CELL_WORDS] >= 0xa0) spoiledUntil = Math.max(spoiledUntil, x + doubtfulExtent(shown, x));
      this.moveTo(x, y);
      if (firstDrawn === UNKNOWN) firstDrawn = x;
      const erased = content <= SPACE ? this.eraseBlanks(row, shown, x) : 0;
      if (erased === 0) spoiledUntil = Math.max(spoiledUntil, x + this.drawCell(row, shown, x));
      end = Math.min(row.cols, Math.max(end, spoiledUntil));
      x += erased || 1;
    }
    if (firstDrawn === 0) this.wraps.doubt(y);
    if (firstDrawn !== UNKNOWN) this.wraps.doubt(y + 1);
    shown.clear();
    shown.copyFrom(row, 0, 0, row.used);
  }

  /**
   * Returns how many cells it erased: none if the run of blanks at `from` is better written. It stops at a sixel: xterm only
   * hides one that is erased, and shows it again where the cursor passes or the window is uncovered.
   */
  private eraseBlanks(row: Row, shown: Row, from: number): number {
    const background = row.cells[from * CELL_WORDS + BACKGROUND];
    if (background !== DEFAULT_COLOR && !this.capabilities.backgroundErase) return 0;
    const { coversCells } = this.tiles;
    let to = from;
    while (to < row.cols && isBlank(row, to, background) && !(coversCells && isTile(shown.contentAt(to)))) to++;
    const count = to - from;
    if (to < row.cols && count < MIN_ERASE_CELLS) return 0;
    this.out.text(this.pen.changeToBlank(background));
    this.out.text(to === row.cols ? '\x1b[K' : `\x1b[${count}X`);
    return count;
  }

  /** Returns how many cells the terminal might have drawn on, if that is in doubt. */
  private drawCell(row: Row, shown: Row, x: number): number {
    const content = row.cells[x * CELL_WORDS];
    const width = content & WIDE ? 2 : 1;
    const extent = content < 0xa0 ? 0 : doubtfulExtent(row, x);
    this.out.text(this.pen.changeToCell(row, x));
    // Where the character turns out narrower, or too wide for the margin, its cells must not keep what they had.
    if (extent > 0) {
      // tmux would keep the second half of a wide character, and blank this cell when that half is written over.
      const count = shown.contentAt(x + width) & WIDE_TAIL ? width + 1 : width;
      this.out.text(count > 1 ? `\x1b[${count}X` : '\x1b[X');
    }
    if (content & CLUSTER) this.out.text(row.writtenTextAt(x));
    else if (isTile(content)) this.drawTile(x);
    else this.out.codePoint(content & CODE_POINT_MASK || SPACE);
    this.x = extent > 0 || x + width >= row.cols ? UNKNOWN : x + width;
    return extent;
  }

  private drawTile(x: number): void {
    this.out.codePoint(SPACE);
    this.tiles.noteWritten(x, this.y);
  }

  private moveTo(x: number, y: number): void {
    if (y === this.y && x === this.x) return;
    if (y === this.y) this.out.text(x === 0 ? '\r' : `\x1b[${x + 1}G`);
    // In xterm.js, a line feed parts the row that it enters from the one above.
    else if (this.y !== UNKNOWN && y === this.y + 1 && x === 0 && !this.wraps.mayBeJoined(y)) this.out.text('\r\n');
    else this.out.text(`\x1b[${y + 1};${x + 1}H`);
    this.x = x;
    this.y = y;
  }

  /** A hidden cursor is placed too: input methods open their window at it. */
  private placeCursor({ x, y, visible }: Cursor): void {
    this.moveTo(x, y);
    this.showCursor(visible);
  }

  private showCursor(visible: boolean): void {
    if (visible !== this.cursorVisible) this.out.text(visible ? '\x1b[?25h' : '\x1b[?25l');
    this.cursorVisible = visible;
  }
}
