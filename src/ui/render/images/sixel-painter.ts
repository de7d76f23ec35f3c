/**
 * Shows images as sixel. Each cell of each picture has a number, and `painted` holds the number that each cell of the screen
 * shows. Cells that should show another are sent in small strips, between frames, so that a key never waits for a whole image.
 *
 * Writing text on a cell erases its pixels. A cell that opaque pixels are about to cover is not erased first, which would flicker.
 */
import type { Rect } from '../../../layout/tree.ts';
import { type Color, DEFAULT_COLOR, RGB } from '../../../vt/grid/cell.ts';
import { ASSUMED_CELL_PIXELS } from '../../../vt/images/cell-pixels.ts';
import type { Placement } from '../../../vt/images/image.ts';
import type { Tile } from '../../../vt/images/tiles.ts';
import { codec } from '../../codec/codec.ts';
import { PALETTE_BYTES, placementView, type Size, TRANSPARENT_INDEX, type View } from '../../codec/recipe.ts';
import type { ByteWriter } from '../encoder/byte-writer.ts';
import type { Capabilities } from '../outer/capabilities.ts';
import { backgroundRgb, halfBlocks } from './blocks-painter.ts';
import { damagedLabel } from './damaged-label.ts';
import type { RequestFrame, TileArea, TileCover, TilePainter, TileText } from './painter.ts';
import { type Converter, Pictures } from './pictures.ts';
import { type IndexedPixels, writeSixel } from './sixel-writer.ts';

/** Of one placement, on this client's cells. */
const MAX_SIXEL_PIXELS = 16_777_216;
/** Packing this many takes a millisecond or two. */
const PIXELS_PER_TURN = 200_000;
/** Each strip repeats its colours, so a smaller one is not worth sending. */
const MIN_STRIP_BYTES = 4096;
/** What a terminal that does not say is taken to have. */
const USUAL_COLORS = 256;
const USUAL_SIDE_PIXELS = 1000;

const OPAQUE: TileCover = { version: 0 };
const NOT_READY: TileCover = { version: 1 };

interface Picture extends IndexedPixels {
  /** For each cell, whether it has a transparent pixel. */
  readonly seeThrough: Uint8Array;
  /** The number of its first cell. The others follow row by row. */
  readonly firstNumber: number;
  /** Of the last strip, from which the size of the next is chosen. */
  bytesPerCell: number;
}

export class SixelPainter implements TilePainter {
  readonly drawsOverCells = true;
  readonly isSpoiledByCursor = true;
  private readonly cell: Size;
  private readonly pictures: Pictures<Picture>;
  private areas: readonly TileArea[] = [];
  /** A sixel there would scroll the screen. */
  private lastRow = 0;
  /** By row and column of the screen. */
  private painted: number[][] = [];
  private nextNumber = NOT_READY.version + 1;
  /** Strips go round the screen from here, so that every part of a moving picture gets its turn. */
  private nextY = 0;
  private isFinished = true;
  /** A picture has changed, and no frame has yet erased the cells that it leaves transparent. */
  private awaitsFrame = false;

  constructor(
    private readonly capabilities: Capabilities,
    private readonly requestFrame: RequestFrame,
    converter: Converter = codec,
  ) {
    this.cell = {
      width: capabilities.cellWidth ?? ASSUMED_CELL_PIXELS.width,
      height: capabilities.cellHeight ?? ASSUMED_CELL_PIXELS.height,
    };
    this.pictures = new Pictures(converter, {
      recipeFor: (placement) => ({
        ...this.viewOf(placement),
        output: 'indexed',
        colors: capabilities.sixelColors ?? USUAL_COLORS,
        background: backgroundRgb(DEFAULT_COLOR, capabilities),
        cols: placement.cols,
        rows: placement.rows,
      }),
      pictureOf: (result, placement) => this.pictureOf(result, placement),
      changed: () => {
        this.isFinished = false;
        this.awaitsFrame = true;
        requestFrame();
      },
    });
  }

  show(areas: readonly TileArea[], screenRows: number): void {
    this.lastRow = screenRows - 1;
    this.awaitsFrame = false;
    if (areas === this.areas) return;
    this.areas = areas;
    this.isFinished = false;
    this.pictures.show(areas);
  }

  textOf(tile: Tile, background: Color, y: number): TileText | TileCover {
    const { placement, row, column } = tile;
    const picture = this.pictures.of(placement);
    if (!picture) return this.pictures.isDamaged(placement) ? damagedLabel(tile, background) : NOT_READY;
    if (y === this.lastRow)
      return halfBlocks(this.sample(picture, tile, 0.25), this.sample(picture, tile, 0.75), background);
    const index = row * placement.cols + column;
    return picture.seeThrough[index] ? { version: picture.firstNumber + index } : OPAQUE;
  }

  afterText(_out: ByteWriter, written: readonly Rect[]): void {
    for (const { x, y, width } of written) this.painted[y]?.fill(0, x, x + width);
    if (written.length > 0) this.isFinished = false;
  }

  sendPending(out: ByteWriter, room: number): void {
    if (this.isFinished || this.awaitsFrame) return;
    const end = out.length + room;
    let cellsLeft = Math.ceil(PIXELS_PER_TURN / (this.cell.width * this.cell.height));
    while (end - out.length >= MIN_STRIP_BYTES) {
      const strip = this.nextStrip(end - out.length, cellsLeft);
      this.isFinished = !strip;
      if (!strip) return;
      this.send(out, strip, end - out.length);
      cellsLeft -= strip.width * strip.height;
      if (cellsLeft > 0) continue;
      this.requestFrame();
      return;
    }
  }

  screenCleared(): void {
    this.painted = [];
    this.isFinished = false;
  }

  close(): string {
    this.show([], 0);
    return '';
  }

  private halvingsOf({ cols, rows }: Placement): number {
    const pixels = cols * this.cell.width * rows * this.cell.height;
    return Math.max(0, Math.ceil(Math.log2(pixels / MAX_SIXEL_PIXELS) / 2));
  }

  private viewOf(placement: Placement): View {
    const divisor = 2 ** this.halvingsOf(placement);
    return placementView(placement, { width: this.cell.width / divisor, height: this.cell.height / divisor });
  }

  private pictureOf(result: Uint8Array, placement: Placement): Picture {
    const { width, height } = this.viewOf(placement);
    const indicesEnd = PALETTE_BYTES + width * height;
    const firstNumber = this.nextNumber;
    this.nextNumber += placement.cols * placement.rows;
    return {
      palette: result.subarray(0, PALETTE_BYTES),
      indices: result.subarray(PALETTE_BYTES, indicesEnd),
      seeThrough: result.subarray(indicesEnd),
      stride: width,
      halvings: this.halvingsOf(placement),
      firstNumber,
      bytesPerCell: this.cell.width * this.cell.height,
    };
  }

  /** The colour in the middle of a cell's width, at this fraction of its height. */
  private sample({ palette, indices, stride, halvings }: Picture, tile: Tile, down: number): Color | undefined {
    const x = ((tile.column + 0.5) * this.cell.width) >> halvings;
    const y = ((tile.row + down) * this.cell.height) >> halvings;
    const index = indices[y * stride + x];
    if (index === TRANSPARENT_INDEX) return undefined;
    return RGB | (palette[index * 3] << 16) | (palette[index * 3 + 1] << 8) | palette[index * 3 + 2];
  }

  /** What `x` must be added to, for the number that a cell in row `y` of the area should show. */
  private numberBase(area: TileArea, picture: Picture, y: number): number {
    return picture.firstNumber + (area.row + y - area.y) * area.placement.cols + area.column - area.x;
  }

  /** The first run of cells in a row of the area that do not show what they should. */
  private unpaintedRun(area: TileArea, picture: Picture, y: number): { x: number; width: number } | undefined {
    if (y < area.y || y >= Math.min(area.y + area.height, this.lastRow)) return undefined;
    const base = this.numberBase(area, picture, y);
    const painted = this.painted[y] ?? [];
    const right = area.x + area.width;
    let x = area.x;
    while (x < right && painted[x] === base + x) x++;
    let end = x;
    while (end < right && painted[end] !== base + end) end++;
    return end > x ? { x, width: end - x } : undefined;
  }

  private nextStrip(room: number, cellsLeft: number): TileArea | undefined {
    for (let step = 0; step < this.lastRow; step++) {
      const y = (this.nextY + step) % this.lastRow;
      for (const area of this.areas) {
        const picture = this.pictures.of(area.placement);
        const run = picture && this.unpaintedRun(area, picture, y);
        if (!run) continue;
        const cells = Math.max(1, Math.min(cellsLeft, Math.floor(room / picture.bytesPerCell)));
        const { sixelMaxWidth = USUAL_SIDE_PIXELS, sixelMaxHeight = USUAL_SIDE_PIXELS } = this.capabilities;
        const width = Math.max(1, Math.min(run.width, cells, Math.floor(sixelMaxWidth / this.cell.width)));
        let height = 1;
        for (; (height + 1) * width <= cells && (height + 1) * this.cell.height <= sixelMaxHeight; height++) {
          const below = this.unpaintedRun(area, picture, y + height);
          if (below?.x !== run.x || below.width < width) break;
        }
        const { x } = run;
        return { ...area, x, y, width, height, column: area.column + x - area.x, row: area.row + y - area.y };
      }
    }
    this.nextY = 0;
    return undefined;
  }

  /** A strip that turns out much larger than `room` is taken back. The next is then smaller. */
  private send(out: ByteWriter, strip: TileArea, room: number): void {
    const picture = this.pictures.of(strip.placement) as Picture;
    const { width, height } = this.cell;
    const start = out.length;
    out.text(`\x1b7\x1b[${strip.y + 1};${strip.x + 1}H`);
    writeSixel(out, picture, {
      x: strip.column * width,
      y: strip.row * height,
      width: strip.width * width,
      height: strip.height * height,
    });
    out.text('\x1b8');
    const cells = strip.width * strip.height;
    picture.bytesPerCell = (out.length - start) / cells;
    if (cells > 1 && out.length - start > room + MIN_STRIP_BYTES) {
      out.length = start;
      return;
    }
    for (let y = strip.y; y < strip.y + strip.height; y++) {
      const base = this.numberBase(strip, picture, y);
      this.painted[y] ??= [];
      for (let x = strip.x; x < strip.x + strip.width; x++) this.painted[y][x] = base + x;
    }
    this.nextY = strip.y;
  }
}
