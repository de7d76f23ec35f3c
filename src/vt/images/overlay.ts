/** Turns a terminal's three ways of showing an image (tiles that name a key, placeholders, strips) into a frame's tiles. */
import { ATTRIBUTES, BACKGROUND, CELL_WORDS, DEFAULT_COLOR, INVERSE, type Strip, showsImage } from '../grid/cell.ts';
import { Row } from '../grid/row.ts';
import type { PageName } from '../screen/screen.ts';
import type { Catalog, StoredPlacement } from './catalog.ts';
import { type Placeholder, placeholderAt } from './kitty/placeholders.ts';
import { placementKeyAt } from './placing.ts';
import { putTile, type Tile, tilePlace } from './tiles.ts';

const SPACE = 0x20;
/** A placement with a lower z lies under coloured backgrounds as well as under text. */
const LOWEST_Z_OVER_BACKGROUNDS = -(2 ** 30);

export class ImageOverlay {
  private scratch: Row | undefined = undefined;

  constructor(
    private readonly catalog: Catalog,
    private readonly page: PageName,
  ) {}

  /** The row itself if it shows no image, or else a copy that is good until the next call. */
  apply(source: Row): Row {
    if (!source.hasImages()) return source;
    if (this.scratch?.cols !== source.cols) this.scratch = new Row(source.cols);
    const row = this.scratch;
    row.assign(source);
    row.strips = undefined;
    this.resolveCells(source, row);
    if (source.strips) this.layStrips(source.strips, row);
    return row;
  }

  private resolveCells(source: Row, row: Row): void {
    let placeholder: Placeholder | undefined;
    for (let x = 0; x < source.used; x++) {
      const content = source.contentAt(x);
      placeholder = placeholderAt(source, x, placeholder);
      if (!showsImage(content)) continue;
      const tile = placeholder ? this.tileOfPlaceholder(placeholder) : this.tileOfCell(source, x);
      if (tile) putTile(row, x, tile);
      else row.erase(x, x + 1, source.cells[x * CELL_WORDS + BACKGROUND]);
    }
  }

  private tileOfPlaceholder({ imageId, placementId, row, column }: Placeholder): Tile | undefined {
    const placement = this.catalog.virtual(imageId, placementId, this.page);
    return placement && row < placement.rows && column < placement.cols ? { placement, row, column } : undefined;
  }

  private tileOfCell(source: Row, x: number): Tile | undefined {
    const placement = this.catalog.get(placementKeyAt(source, x) ?? 0)?.placement;
    return placement && { placement, ...tilePlace(source.contentAt(x)) };
  }

  /** A cell shows one thing: the highest placement over it, or its text, or the highest placement under it. */
  private layStrips(strips: readonly Strip[], row: Row): void {
    const layers = strips.flatMap((strip) => {
      const stored = this.catalog.get(strip.placementKey);
      return stored ? [{ strip, stored }] : [];
    });
    layers.sort((a, b) => stackingOrder(b.stored, a.stored));
    const isTaken = new Uint8Array(row.cols);
    for (const { strip, stored } of layers) {
      const { placement, z } = stored;
      const end = Math.min(strip.x + placement.cols, row.cols);
      for (let x = strip.x; x < end; x++) {
        if (isTaken[x] || (z < 0 && hidesWhatIsUnder(row, x, z))) continue;
        isTaken[x] = 1;
        putTile(row, x, { placement, row: strip.row, column: x - strip.x });
      }
    }
  }
}

/** Lowest first. */
function stackingOrder(a: StoredPlacement, b: StoredPlacement): number {
  return a.z - b.z || a.owner.id - b.owner.id || a.key - b.key;
}

function hidesWhatIsUnder(row: Row, x: number, z: number): boolean {
  const content = row.contentAt(x);
  if (content !== 0 && content !== SPACE) return true;
  const at = x * CELL_WORDS;
  const hasBackground = row.cells[at + BACKGROUND] !== DEFAULT_COLOR || (row.cells[at + ATTRIBUTES] & INVERSE) !== 0;
  return hasBackground && z < LOWEST_Z_OVER_BACKGROUNDS;
}
