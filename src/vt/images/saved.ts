/**
 * A terminal's images as plain data, for a checkpoint. History carries its own tiles and strips, and placeholders are
 * text, so this holds the store and what the two screens show of it.
 */
import type { CellExtras, Strip } from '../grid/cell.ts';
import type { Grid } from '../grid/grid.ts';
import type { TerminalState } from '../terminal-state.ts';
import type { PlacementKind, StoredImage } from './catalog.ts';
import type { Image, Placement } from './image.ts';
import { Upload, type UploadOutline } from './kitty/upload.ts';
import { placementKeyAt, tileExtras } from './placing.ts';
import { tilePlace, writeTile } from './tiles.ts';

/** Neighbouring tiles of one row of one placement. */
interface TileRun {
  placementKey: number;
  x: number;
  length: number;
  row: number;
  column: number;
}

interface SavedRow {
  y: number;
  tiles: TileRun[];
  strips: readonly Strip[];
}

/** It survives JSON. */
export interface ImagesOutline {
  images: (Omit<Image, 'bytes'> & Omit<StoredImage, 'image'>)[];
  /** `image` is an index in `images`. */
  placements: (Omit<Placement, 'image'> & { image: number; key: number; kind: PlacementKind; id: number; z: number })[];
  main: SavedRow[];
  alternate: SavedRow[];
  /** A kitty image whose last chunk has not come. Its bytes follow those of the images. */
  upload?: UploadOutline;
}

/** `images` are in the outline's order. They never change, so a checkpoint need write each only once. */
export function saveImages(state: TerminalState): { outline: ImagesOutline; images: Pick<Image, 'bytes'>[] } {
  const { images: store, screen, kittyUpload: upload } = state;
  store.sweep();
  const stored = store.images();
  const indexes = new Map(stored.map((image, at) => [image, at]));
  const placements = store.placements().map(({ owner, placement, ...fields }) => {
    return { ...fields, ...placement, image: indexes.get(owner) ?? -1 };
  });
  const rowsOf = (grid: Grid | undefined): SavedRow[] => (grid && placements.length > 0 ? saveRows(grid) : []);
  const outline = {
    images: stored.map(({ image: { bytes: _, ...header }, ...names }) => ({ ...header, ...names })),
    placements,
    main: rowsOf(screen.main.grid),
    alternate: rowsOf(screen.alternate?.grid),
    upload: upload && { command: { ...upload.command }, refusal: upload.refusal, hasBareChunks: upload.hasBareChunks },
  };
  return { outline, images: [...stored.map(({ image }) => image), ...(upload ? [{ bytes: upload.received }] : [])] };
}

/**
 * To be called once the history is loaded and the screen replayed, at the size it was saved at. It keeps the arrays in
 * `bytes`. An image whose bytes are missing shows as blanks.
 */
export function loadImages(state: TerminalState, outline: ImagesOutline, bytes: (Uint8Array | undefined)[]): void {
  const images = outline.images.map(({ id, number, page, ...header }, at): StoredImage | undefined => {
    const own = bytes[at];
    return own && { image: { ...header, bytes: own }, id, number, page };
  });
  const placements = outline.placements.flatMap(({ image, key, kind, id, z, ...layout }) => {
    const owner = images[image];
    return owner ? [{ key, kind, id, z, owner, placement: { ...layout, image: owner.image } }] : [];
  });
  state.kittyUpload = outline.upload && Upload.load(outline.upload, bytes[images.length]);
  const { main, alternate } = state.screen;
  const extras = new Map(outline.placements.map(({ key, cols }) => [key, tileExtras(key, cols)]));
  loadRows(main.grid, outline.main, extras);
  if (alternate) loadRows(alternate.grid, outline.alternate, extras);
  state.images.load(
    images.filter((image) => image !== undefined),
    placements,
  );
}

function saveRows(grid: Grid): SavedRow[] {
  const saved: SavedRow[] = [];
  for (let y = 0; y < grid.height; y++) {
    const row = grid.row(y);
    if (!row.hasImages()) continue;
    const tiles: TileRun[] = [];
    for (let x = 0; x < row.used; x++) {
      const placementKey = placementKeyAt(row, x);
      if (placementKey === undefined) continue;
      const run = tiles.at(-1);
      const follows = placementKeyAt(row, x - 1) === placementKey && row.contentAt(x) === row.contentAt(x - 1) + 1;
      if (run && follows) run.length++;
      else tiles.push({ placementKey, x, length: 1, ...tilePlace(row.contentAt(x)) });
    }
    saved.push({ y, tiles, strips: row.strips ?? [] });
  }
  return saved;
}

function loadRows(grid: Grid, saved: SavedRow[], extrasByKey: Map<number, CellExtras>): void {
  for (const { y, tiles, strips } of saved.filter(({ y }) => y < grid.height)) {
    const row = grid.edit(y);
    row.strips = strips.length > 0 ? strips : undefined;
    for (const run of tiles) {
      const extras = extrasByKey.get(run.placementKey) ?? tileExtras(run.placementKey, 0);
      const length = Math.min(run.length, row.cols - run.x);
      for (let i = 0; i < length; i++) writeTile(row, run.x + i, run.row, run.column + i, extras);
    }
  }
}
