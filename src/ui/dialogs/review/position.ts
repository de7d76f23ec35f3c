/**
 * The cursor, and what is in view around it. The view is kept as the cursor's row on the screen, so nothing that is read,
 * folded or added elsewhere can move the line that the user is on. Only items near the view are ever measured.
 */
import { type Item, isSameItem, type Section } from './items.ts';

/** Rows kept in view beyond the cursor. The top row may be covered by the file's heading. */
const MARGIN = 2;

export interface Spot {
  section: number;
  index: number;
}

/** `y` is the row of the view where the item starts, which may be above it. */
export interface PlacedItem extends Spot {
  item: Item;
  y: number;
}

export function compareSpots(a: Spot, b: Spot): number {
  return a.section - b.section || a.index - b.index;
}

export class Position {
  private height = 20;
  private spot: Spot = { section: 0, index: 0 };
  /** What was at `spot`, by which the cursor is found again once its section has changed. */
  private lastItem: Item | undefined;
  private y = 0;

  constructor(
    private readonly page: { readonly sections: Section[] },
    private readonly heightOf: (item: Item) => number,
  ) {}

  get pageRows(): number {
    return Math.max(1, this.height - MARGIN);
  }

  get cursor(): PlacedItem {
    const { lastItem } = this;
    const section = Math.min(this.spot.section, this.page.sections.length - 1);
    const items = this.page.sections[section].items();
    let { index } = this.spot;
    if (lastItem && items[index] !== lastItem) {
      const found = items.findIndex((item) => isSameItem(lastItem, item));
      index = found >= 0 ? found : Math.min(index, items.length - 1);
    }
    const spot = { section, index };
    this.put(items[index].kind === 'blank' ? (this.stopFrom(spot, -1) ?? this.stopFrom(spot, 1) ?? spot) : spot);
    return { ...this.spot, item: this.itemAt(this.spot), y: this.y };
  }

  itemAt({ section, index }: Spot): Item {
    return this.page.sections[section].items()[index];
  }

  resize(height: number): void {
    if (height === this.height) return;
    this.height = height;
    this.y = Math.min(this.y, Math.max(0, height - this.heightOf(this.cursor.item)));
  }

  /** With the items that start in the `rowsBelow` rows under it. */
  inView(rowsBelow = 0): PlacedItem[] {
    let first: Spot = this.cursor;
    let { y } = this;
    for (let above = this.beside(first, -1); y > 0 && above; above = this.beside(first, -1)) {
      first = above;
      y -= this.heightOf(this.itemAt(first));
    }
    // The page starts at the top of the view at the latest.
    this.y -= Math.max(0, y);
    y = Math.min(0, y);
    const placed: PlacedItem[] = [];
    for (let spot: Spot | undefined = first; spot && y < this.height + rowsBelow; spot = this.beside(spot, 1)) {
      const item = this.itemAt(spot);
      placed.push({ section: spot.section, index: spot.index, item, y });
      y += this.heightOf(item);
    }
    return placed;
  }

  /** To the next item. One that is taller than the view is scrolled through first. */
  step(direction: 1 | -1): void {
    const { cursor } = this;
    const height = this.heightOf(cursor.item);
    const isCutOff = direction > 0 ? this.y + height > this.height : this.y < 0;
    const next = this.stopFrom(cursor, direction);
    if (isCutOff) this.y -= direction;
    if (isCutOff || !next) return;
    while (compareSpots(this.spot, next) !== 0) this.shift(direction);
    this.keepInView(direction);
  }

  /** The cursor stays on its item for as long as that is in view. Returns false if there was nothing to scroll. */
  scrollBy(rows: number): boolean {
    const direction = rows > 0 ? 1 : -1;
    const distance = Math.min(Math.abs(rows), this.rowsBeyond(direction, Math.abs(rows)));
    if (distance === 0) return false;
    this.y -= direction * distance;
    const isOut = (): boolean => {
      const item = this.itemAt(this.spot);
      return item.kind === 'blank' || (direction > 0 ? this.y + this.heightOf(item) <= 1 : this.y >= this.height);
    };
    while (isOut() && this.stopFrom(this.spot, direction)) this.shift(direction);
    return true;
  }

  /** The view stays if the spot is in its upper part, or with `isPointedAt` anywhere in it. */
  goTo(spot: Spot, { isPointedAt = false } = {}): void {
    const y = this.inView(isPointedAt ? 1 : 0).find((placed) => compareSpots(placed, spot) === 0)?.y;
    const stays = y !== undefined && (isPointedAt || (y >= 1 && y < (2 * this.height) / 3));
    this.place(spot, stays ? y : Math.floor(this.height / 4));
  }

  /** Scrolls so that this row of the cursor's item is in view. */
  showRow(row: number): void {
    const margin = Math.min(1, this.height - 1);
    this.y = Math.max(margin - row, Math.min(this.y, this.height - 1 - margin - row));
  }

  place(spot: Spot, y: number): void {
    this.put(spot);
    this.y = y;
  }

  goToStart(): void {
    this.place({ section: 0, index: 0 }, this.height);
  }

  goToEnd(): void {
    const section = this.page.sections.length - 1;
    this.put({ section, index: this.page.sections[section].items().length - 1 });
    this.y = this.height - this.heightOf(this.cursor.item);
  }

  private put({ section, index }: Spot): void {
    this.spot = { section, index };
    this.lastItem = this.itemAt(this.spot);
  }

  /** Moves the cursor by one item, and leaves the view where it is. */
  private shift(direction: 1 | -1): void {
    const next = this.beside(this.spot, direction) ?? this.spot;
    this.y += direction * this.heightOf(this.itemAt(direction > 0 ? this.spot : next));
    this.put(next);
  }

  /** An item that is too tall shows the end at which the cursor came in. */
  private keepInView(direction: 1 | -1): void {
    const margin = Math.min(MARGIN, Math.floor(this.height / 4));
    const lowest = this.height - margin - this.heightOf(this.itemAt(this.spot));
    if (direction > 0) this.y = Math.min(this.y, Math.max(lowest, margin));
    else this.y = Math.max(this.y, Math.min(lowest, margin));
  }

  /** How many rows lie past one edge of the view. It stops counting at `enough`. */
  private rowsBeyond(direction: 1 | -1, enough: number): number {
    const edge = this.inView().at(direction > 0 ? -1 : 0);
    if (!edge) return 0;
    let rows = direction > 0 ? edge.y + this.heightOf(edge.item) - this.height : -edge.y;
    for (let spot = this.beside(edge, direction); spot && rows < enough; spot = this.beside(spot, direction))
      rows += this.heightOf(this.itemAt(spot));
    return Math.max(0, rows);
  }

  private beside({ section, index }: Spot, direction: 1 | -1): Spot | undefined {
    const { sections } = this.page;
    if (sections[section].items()[index + direction]) return { section, index: index + direction };
    const items = sections[section + direction]?.items();
    return items && { section: section + direction, index: direction > 0 ? 0 : items.length - 1 };
  }

  /** The nearest item that the cursor can be on. */
  private stopFrom(from: Spot, direction: 1 | -1): Spot | undefined {
    let spot = this.beside(from, direction);
    while (spot && this.itemAt(spot).kind === 'blank') spot = this.beside(spot, direction);
    return spot;
  }
}
