/** Putting placements on a screen, and finding them there. */
import { BACKGROUND, CELL_WORDS, type CellExtras, DEFAULT_COLOR } from '../grid/cell.ts';
import type { Row } from '../grid/row.ts';
import { MAX_PLACEMENT_CELLS, MAX_ROW_PLACEMENTS } from '../limits.ts';
import type { Screen } from '../screen/screen.ts';
import { index } from '../screen/scrolling.ts';
import type { StoredPlacement } from './catalog.ts';
import type { Placement } from './image.ts';
import { type ImageStore, sizeProblem } from './store.ts';
import { isTile, writeTile } from './tiles.ts';

interface Canvas {
  readonly screen: Screen;
  readonly images: ImageStore;
}

/** `to` is just past the last. */
export interface ColumnRange {
  from: number;
  to: number;
}

interface CellOptions {
  scrolls: boolean;
  /** The columns to write in each of the placement's rows, if not all. */
  columnsOf?: (row: number) => ColumnRange;
}

/**
 * Stores an image and writes it into the cells from the cursor on, where text will erase it. What passes the right margin
 * is cut off. With `scrolls`, the cursor goes down to the image's last row, as line feeds would take it, and stays in its
 * column. Without, the cursor stays and the bottom of the screen cuts the image off. Returns false if it is over a limit.
 */
export function putInCells({ screen, images }: Canvas, asked: Placement, { scrolls, columnsOf }: CellOptions): boolean {
  const { image } = asked;
  if (sizeProblem(image.width, image.height, image.bytes.length)) return false;
  const placement = withinCellLimit(asked);
  const owner = images.add({ image, id: 0, number: 0, page: screen.pageName });
  const { key } = images.place({ kind: 'cells', owner, placement, id: 0, z: 0 });
  const extras = tileExtras(key, placement.cols);
  const cols = Math.min(placement.cols, screen.lastColumn + 1 - screen.x);
  for (let tileRow = 0, y = screen.y; tileRow < placement.rows && y < screen.rows; tileRow++) {
    const row = screen.page.grid.edit(y);
    const { from, to } = columnsOf?.(tileRow) ?? { from: 0, to: cols };
    for (let column = from; column < Math.min(to, cols); column++) {
      writeTile(row, screen.x + column, tileRow, column, extras);
      row.cells[(screen.x + column) * CELL_WORDS + BACKGROUND] ||= screen.pen.background;
    }
    if (!scrolls) y++;
    else if (tileRow + 1 < placement.rows && !stepDown(screen)) break;
    else y = screen.y;
  }
  screen.pendingWrap = false;
  return true;
}

/** Lays a placement over the rows from the cursor down. With `scrolls`, the cursor goes down to its last row. */
export function anchor({ screen, images }: Canvas, stored: StoredPlacement, { scrolls }: { scrolls: boolean }): void {
  const { key } = stored;
  const { rows } = stored.placement;
  for (let stripRow = 0, y = screen.y; stripRow < rows && y < screen.rows; stripRow++) {
    const row = screen.page.grid.edit(y);
    // A row that has just scrolled in has its strip already.
    const others =
      row.strips?.filter(({ placementKey }) => placementKey !== key && images.placement(placementKey)) ?? [];
    row.strips = [...others.slice(1 - MAX_ROW_PLACEMENTS), { placementKey: key, x: screen.x, row: stripRow, rows }];
    if (!scrolls) y++;
    else if (stripRow + 1 < rows && !stepDown(screen)) break;
    else y = screen.y;
  }
}

/** Returns false where a line feed would neither move the cursor nor scroll. */
function stepDown(screen: Screen): boolean {
  const isStuck = screen.y === screen.bottom ? !screen.cursorInColumns : screen.y === screen.rows - 1;
  if (!isStuck) index(screen);
  return !isStuck;
}

/** Cuts off the columns and rows that a tile could not count. */
export function withinCellLimit(placement: Placement): Placement {
  const limit = (cells: number): number => Math.max(1, Math.min(cells, MAX_PLACEMENT_CELLS));
  const { crop, target } = placement;
  const [cols, rows] = [limit(placement.cols), limit(placement.rows)];
  if (cols === placement.cols && rows === placement.rows) return placement;
  const width = Math.min(target.width, cols - target.x);
  const height = Math.min(target.height, rows - target.y);
  // An image that is centred in a huge block has nothing in the part that is left.
  if (width <= 0 || height <= 0) return { ...placement, cols, rows, target: { x: 0, y: 0, width: cols, height: rows } };
  const cropWidth = Math.max(1, Math.round((crop.width * width) / target.width));
  const cropHeight = Math.max(1, Math.round((crop.height * height) / target.height));
  return {
    image: placement.image,
    cols,
    rows,
    crop: { ...crop, width: cropWidth, height: cropHeight },
    target: { ...target, width, height },
  };
}

export function tileExtras(placementKey: number, placementCols: number): CellExtras {
  return { underlineColor: DEFAULT_COLOR, link: undefined, placementKey, placementCols };
}

/** The key of the placement that a cell of a terminal is a tile of. */
export function placementKeyAt(row: Row, x: number): number | undefined {
  return isTile(row.contentAt(x)) ? row.extras?.[x]?.placementKey : undefined;
}

export function shownPlacementKeys(screen: Screen): Set<number> {
  const keys = new Set(screen.history.placementKeys());
  for (const page of [screen.main, screen.alternate]) {
    for (let y = 0; page && y < page.grid.height; y++) {
      const row = page.grid.row(y);
      for (const { placementKey } of row.strips ?? []) keys.add(placementKey);
      for (let x = 0; row.extras && x < row.used; x++) {
        const key = placementKeyAt(row, x);
        if (key !== undefined) keys.add(key);
      }
    }
  }
  return keys;
}
