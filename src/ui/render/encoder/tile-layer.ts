/**
 * Stands between a frame and the encoder. It replaces tiles with the text that the painter has for them, so that they
 * are compared and scrolled like any other cell. A tile that stays is written as a blank.
 */
import type { Rect } from '../../../layout/tree.ts';
import {
  ATTRIBUTES,
  BACKGROUND,
  CELL_WORDS,
  CLUSTER,
  CODE_POINT_MASK,
  CONTENT,
  FIRST_TILE,
  FOREGROUND,
} from '../../../vt/grid/cell.ts';
import { Row } from '../../../vt/grid/row.ts';
import { isPlaceholder } from '../images/kitty-marks.ts';
import type { TileArea, TileCover, TilePainter, TileText } from '../images/painter.ts';
import { hasTiles, joinRuns, runsOf } from '../images/tile-areas.ts';
import type { ByteWriter } from './byte-writer.ts';
import { EXACT_FOREGROUND } from './pen.ts';

function putText(row: Row, x: number, { text, foreground, background }: TileText): void {
  const at = x * CELL_WORDS;
  const codePoint = text.codePointAt(0) ?? 0;
  const isCluster = text.length > (codePoint > 0xffff ? 2 : 1);
  row.cells[at + CONTENT] = isCluster ? codePoint | CLUSTER : codePoint;
  row.cells[at + FOREGROUND] = foreground;
  row.cells[at + BACKGROUND] = background;
  row.cells[at + ATTRIBUTES] = isPlaceholder(codePoint) ? EXACT_FOREGROUND : 0;
  if (!isCluster) return;
  row.clusters ??= [];
  row.clusters[x] = text;
}

/** The cell stays a tile, but one that differs from another only by its version and background. */
function putCover(row: Row, x: number, { version }: TileCover): void {
  row.cells[x * CELL_WORDS + CONTENT] = FIRST_TILE + (version % (CODE_POINT_MASK + 1 - FIRST_TILE));
  row.cells[x * CELL_WORDS + ATTRIBUTES] = 0;
}

function sameRuns(a: readonly TileArea[], b: readonly TileArea[]): boolean {
  return (
    a.length === b.length &&
    a.every(
      ({ placement, x, width, row, column }, index) =>
        placement === b[index].placement &&
        x === b[index].x &&
        width === b[index].width &&
        row === b[index].row &&
        column === b[index].column,
    )
  );
}

export class TileLayer {
  painter: TilePainter | undefined;
  /** The painter may have other text for tiles that have not changed. */
  isStale = false;
  /** By the number of the row, for the rows that have tiles. */
  private readonly runs = new Map<number, TileArea[]>();
  private readonly painted = new Map<number, Row>();
  private areas: readonly TileArea[] = [];
  private written: Rect[] = [];
  /** This frame or the one before it has tiles. */
  private isActive = false;

  /** Whether an image is drawn over cells. Terminals differ in what scrolling and erasing do to such an image. */
  get coversCells(): boolean {
    return this.isActive && this.painter?.drawsOverCells === true;
  }

  get hasTiles(): boolean {
    return this.areas.length > 0;
  }

  hasTilesIn(y: number): boolean {
    return this.isActive && this.runs.has(y);
  }

  screenCleared(): void {
    this.runs.clear();
    this.painted.clear();
    this.painter?.screenCleared?.();
  }

  /** Returns the rows to draw, and adds to `damaged` those that the painter may have changed. */
  paint(rows: Row[], damaged: number[]): Row[] {
    const hadTiles = this.hasTiles;
    this.findAreas(rows, damaged);
    this.isActive = hadTiles || this.hasTiles || this.painter?.isUnsettled === true;
    const { painter, isStale } = this;
    this.isStale = false;
    if (!this.isActive || !painter) return rows;
    painter.show(this.areas, rows.length);
    if (isStale || painter.hasNewText) {
      damaged.push(...[...this.runs.keys()].filter((y) => !damaged.includes(y)));
      damaged.sort((a, b) => a - b);
    }
    for (const y of damaged) if (this.runs.has(y)) this.paintRow(rows[y], y);
    return rows.map((row, y) => this.painted.get(y) ?? row);
  }

  noteWritten(x: number, y: number): void {
    const last = this.written.at(-1);
    if (last?.y === y && last.x + last.width === x) last.width++;
    else this.written.push({ x, y, width: 1, height: 1 });
  }

  cursorLeft(x: number, y: number): void {
    if (this.hasTilesIn(y) && this.painter?.isSpoiledByCursor) this.noteWritten(x, y);
  }

  /** Returns whether anything was sent. */
  afterText(out: ByteWriter): boolean {
    if (!this.isActive) return false;
    const { length } = out;
    this.painter?.afterText?.(out, this.written);
    this.written = [];
    return out.length > length;
  }

  private findAreas(rows: Row[], damaged: number[]): void {
    let hasChanged = this.runs.size === 0 && this.areas.length > 0;
    for (const y of damaged) {
      if (hasTiles(rows[y])) {
        const runs = runsOf(rows[y], y);
        hasChanged ||= !sameRuns(runs, this.runs.get(y) ?? []);
        this.runs.set(y, runs);
      } else if (this.runs.size > 0 && this.runs.delete(y)) {
        this.painted.delete(y);
        hasChanged = true;
      }
    }
    if (hasChanged) this.areas = joinRuns(rows.flatMap((_, y) => this.runs.get(y) ?? []));
  }

  private paintRow(source: Row, y: number): void {
    const row = this.painted.get(y) ?? new Row(source.cols);
    this.painted.set(y, row);
    row.clear();
    row.copyFrom(source, 0, 0, source.used);
    for (const run of this.runs.get(y) ?? []) {
      for (let offset = 0; offset < run.width; offset++) {
        const x = run.x + offset;
        const background = row.cells[x * CELL_WORDS + BACKGROUND];
        const tile = { placement: run.placement, row: run.row, column: run.column + offset };
        const cell = this.painter?.textOf(tile, background, y);
        if (cell && 'version' in cell) putCover(row, x, cell);
        else if (cell) putText(row, x, cell);
      }
    }
  }
}
