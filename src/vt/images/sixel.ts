/** Sixel images. The cursor ends where it does in xterm, and the bytes are kept as they came. */
import { MAX_IMAGE_PIXELS, MAX_IMAGE_SIDE } from '../limits.ts';
import type { Params } from '../parser/params.ts';
import { nextLine } from '../screen/scrolling.ts';
import type { TerminalState } from '../terminal-state.ts';
import type { CellPixels } from './cell-pixels.ts';
import type { Image, Placement } from './image.ts';
import { type ColumnRange, putInCells } from './placing.ts';
import { BAND_PIXELS, type SixelMeter } from './sixel-meter.ts';

const COLOR_REGISTERS = 256;
/** The largest square that is accepted. */
const LARGEST_SIDE = Math.min(MAX_IMAGE_SIDE, Math.floor(Math.sqrt(MAX_IMAGE_PIXELS)));

const enum Item {
  Colors = 1,
  Geometry = 2,
}

const enum Action {
  Read = 1,
  ReadHighest = 4,
}

const enum Status {
  Success = 0,
  UnknownItem = 1,
  UnknownAction = 2,
}

/** `meter` may have read the start of the body already. */
export function showSixel(state: TerminalState, body: Uint8Array, meter: SixelMeter): void {
  const { screen, settings, cellPixels } = state;
  meter.finish(body);
  state.hasFilledCells = true;
  const { width, height } = meter;
  const image: Image = { format: 'sixel', width, height, bytes: new Uint8Array(body), isDeflated: false };
  const target = { x: 0, y: 0, width: width / cellPixels.width, height: height / cellPixels.height };
  const [cols, rows] = [Math.ceil(target.width), Math.ceil(target.height)];
  const placement: Placement = { image, crop: { x: 0, y: 0, width, height }, cols, rows, target };
  const columnsOf = meter.isTransparent ? (row: number) => paintedColumns(meter, row, cellPixels) : undefined;

  if (settings.sixelDisplayMode) {
    const { x, y, pendingWrap } = screen;
    screen.x = 0;
    screen.y = 0;
    putInCells(state, placement, { scrolls: false, columnsOf });
    screen.x = x;
    screen.y = y;
    screen.pendingWrap = pendingWrap;
  } else if (putInCells(state, placement, { scrolls: true, columnsOf }) && settings.cursorFollowsSixel) {
    if (screen.x + cols <= screen.lastColumn) screen.x += cols;
    else nextLine(screen);
  }
}

/** A transparent image leaves alone the cells of a row that lie to the left or right of all that it paints there. */
function paintedColumns({ spans }: SixelMeter, row: number, cell: CellPixels): ColumnRange {
  const firstBand = Math.floor((row * cell.height) / BAND_PIXELS);
  const bands = spans.slice(firstBand, Math.ceil(((row + 1) * cell.height) / BAND_PIXELS));
  return {
    from: Math.floor(Math.min(...bands.map(({ left }) => left)) / cell.width),
    to: Math.ceil(Math.max(...bands.map(({ right }) => right)) / cell.width),
  };
}

/**
 * XTSMGRAPHICS. Nothing can be set, so a request to set or reset is answered with the value that holds. An action of 0
 * is what a successful reply has in that place, and is ignored so that an echoed reply starts no loop.
 */
export function reportGraphicsAttribute(state: TerminalState, params: Params): void {
  const { screen, cellPixels } = state;
  const [item, action] = [params.get(0), params.get(1)];
  // A refusal has two parameters, and so has the request with which some programs read the colours or the geometry.
  const isKnownRead =
    (item === Item.Colors || item === Item.Geometry) && (action === Action.Read || action === Action.ReadHighest);
  if (action === Status.Success || (params.length < 3 && !isKnownRead)) return;
  const reply = (...values: number[]): void => state.reply(`\x1b[?${item};${values.join(';')}S`);
  const side = (pixels: number): number =>
    action === Action.ReadHighest ? LARGEST_SIDE : Math.min(pixels, LARGEST_SIDE);
  if (item !== Item.Colors && item !== Item.Geometry) reply(Status.UnknownItem);
  else if (action < Action.Read || action > Action.ReadHighest) reply(Status.UnknownAction);
  else if (item === Item.Colors) reply(Status.Success, COLOR_REGISTERS);
  else reply(Status.Success, side(screen.cols * cellPixels.width), side(screen.rows * cellPixels.height));
}
