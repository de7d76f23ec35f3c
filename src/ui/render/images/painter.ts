/** The contract between the encoder and each way of showing tiles on a terminal. */
import type { Rect } from '../../../layout/tree.ts';
import type { Color } from '../../../vt/grid/cell.ts';
import type { Placement } from '../../../vt/images/image.ts';
import type { Tile } from '../../../vt/images/tiles.ts';
import type { ByteWriter } from '../encoder/byte-writer.ts';

/** A rectangle of the screen whose tiles are neighbours in one placement. */
export interface TileArea extends Rect {
  readonly placement: Placement;
  /** Of its top left tile, in the placement. */
  readonly column: number;
  readonly row: number;
}

/** A character, one column wide, that is written in a tile's cell. */
export interface TileText {
  readonly text: string;
  readonly foreground: Color;
  readonly background: Color;
}

/** A blank that the painter draws over. The encoder writes it again when `version` changes, which erases the old pixels. */
export interface TileCover {
  readonly version: number;
}

/** Asks for another frame soon. A painter calls it when slow work has finished, or when it has more to send. */
export type RequestFrame = () => void;

export interface TilePainter {
  /** It has drawn over blank cells, or is about to, so the encoder must not scroll. */
  readonly drawsOverCells?: boolean;
  /** A visible cursor leaves a hole in its pixels. So it is hidden for `sendPending`, and a cell that it leaves counts as written. */
  readonly isSpoiledByCursor?: boolean;
  /** It needs its turn in the next frame even if that has no tiles. */
  readonly isUnsettled?: boolean;
  /** The terminal holds images for it, which ED 2 would make the terminal drop. */
  readonly keepsImages?: boolean;

  /**
   * Starts a frame, with everything that is visible in it. It is called for every frame that has tiles, and for the
   * one after. `areas` is the same array for as long as no tile has changed.
   */
  show(areas: readonly TileArea[], screenRows: number): void;

  /** After `show`: tiles that have not changed have other text than in the last frame. */
  readonly hasNewText?: boolean;

  /**
   * What stands in a tile's cell; undefined for a blank. The encoder asks again when the row changes and after each
   * `RequestFrame`, and writes only what differs.
   */
  textOf(tile: Tile, background: Color, y: number): TileText | TileCover | undefined;

  /**
   * Ends a frame that `show` started. The pen is plain, and the cursor may be left anywhere. `written` has the cells
   * of tiles that the encoder has just written a blank on, each as a run within one row.
   */
  afterText?(out: ByteWriter, written: readonly Rect[]): void;

  /**
   * Sends about `room` bytes at most of what is too large for a frame, or nothing. It is called after frames and
   * whenever the terminal has caught up. It must leave the cursor and the pen as they are.
   */
  sendPending?(out: ByteWriter, room: number): void;

  /** Someone else is about to send a graphics command, which must not fall between the chunks of an image. */
  makeWay?(out: ByteWriter): void;

  /** The screen is about to be cleared and drawn whole. */
  screenCleared?(): void;

  /** The painter is not used again, and its slow work is of no more use. Returns what frees the terminal's memory. */
  close(): string;
}
