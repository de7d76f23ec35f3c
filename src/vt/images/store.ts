/**
 * One pane's images, and the placements that show them.
 *
 * Only the store holds an image. Cells and history name a placement by its key, and a key that the store has dropped
 * shows as a blank, so deleting or evicting an image frees it at once and rewrites no row. In the other direction, text
 * erases an image without telling the store, which `sweep`s now and then for what no row names any more.
 */
import {
  MAX_IMAGE_BYTES,
  MAX_IMAGE_PIXELS,
  MAX_IMAGE_SIDE,
  MAX_PANE_IMAGE_BYTES,
  MAX_PANE_IMAGES,
  MAX_PANE_PLACEMENTS,
  MAX_TOTAL_IMAGE_BYTES,
} from '../limits.ts';
import type { PageName } from '../screen/screen.ts';
import { Catalog, type StoredImage, type StoredPlacement } from './catalog.ts';
import { markDiscarded } from './discarded.ts';

/** A sweep reads the whole screen, so it waits for this much to have been added. */
const SWEEP_AFTER_BYTES = 256 * 1024;
const SWEEP_AFTER_PLACEMENTS = 64;
const NO_PLACEMENTS = new Catalog([]);

/** The stores that hold an image. They are held weakly, so that a terminal that is thrown away takes its images with it. */
const storesInUse = new Set<WeakRef<ImageStore>>();
/** Orders the images of all panes by their last use. */
let clock = 0;

/** Why an image of this size in pixels and bytes cannot be kept, if it cannot. */
export function sizeProblem(width: number, height: number, byteCount: number): string | undefined {
  if (!(width >= 1 && height >= 1)) return 'the image has no width or no height';
  if (Math.max(width, height) > MAX_IMAGE_SIDE) return `a side of the image is over ${MAX_IMAGE_SIDE} pixels`;
  if (width * height > MAX_IMAGE_PIXELS) return `the image has over ${MAX_IMAGE_PIXELS} pixels`;
  if (byteCount > MAX_IMAGE_BYTES) return `the image has over ${MAX_IMAGE_BYTES} bytes`;
  return undefined;
}

interface Usage {
  lastUse: number;
  readonly placements: Set<StoredPlacement>;
}

export class ImageStore {
  byteSize = 0;
  /** Both are oldest first. Placing an image makes it the newest. */
  private readonly usages = new Map<StoredImage, Usage>();
  private readonly byKey = new Map<number, StoredPlacement>();
  private readonly byId = { main: new Map<number, StoredImage>(), alternate: new Map<number, StoredImage>() };
  private lastKey: number | undefined = undefined;
  private knownCatalog: Catalog | undefined = NO_PLACEMENTS;
  private bytesSinceSweep = 0;
  private placementsSinceSweep = 0;
  private readonly reference = new WeakRef(this);

  /** `shownKeys` gives the keys that the screens and the history name. */
  constructor(private readonly shownKeys: () => Set<number>) {}

  get catalog(): Catalog {
    this.knownCatalog ??= new Catalog(this.byKey.values());
    return this.knownCatalog;
  }

  /** Oldest first. */
  images(): StoredImage[] {
    return [...this.usages.keys()];
  }

  /** Oldest first. */
  placements(): StoredPlacement[] {
    return [...this.byKey.values()];
  }

  placementsOf(image: StoredImage): StoredPlacement[] {
    return [...(this.usages.get(image)?.placements ?? [])];
  }

  placement(key: number): StoredPlacement | undefined {
    return this.byKey.get(key);
  }

  withId(id: number, page: PageName): StoredImage | undefined {
    return this.byId[page].get(id);
  }

  /** The newest that was sent with this number. */
  withNumber(number: number, page: PageName): StoredImage | undefined {
    return [...this.byId[page].values()].findLast((image) => image.number === number);
  }

  freeId(page: PageName): number {
    let id = 1;
    while (this.byId[page].has(id)) id++;
    return id;
  }

  /** The image must have no `sizeProblem`. It replaces one with the same id, and the oldest make room for it. */
  add(stored: StoredImage): StoredImage {
    const replaced = this.withId(stored.id, stored.page);
    if (replaced) this.remove(replaced);
    const size = stored.image.bytes.length;
    this.bytesSinceSweep += size;
    if (this.bytesSinceSweep >= SWEEP_AFTER_BYTES) this.sweep();
    for (const oldest of this.usages.keys()) {
      if (this.usages.size < MAX_PANE_IMAGES && this.byteSize + size <= MAX_PANE_IMAGE_BYTES) break;
      this.remove(oldest);
    }
    ImageStore.makeRoomInAllPanes(size);
    return this.insertImage(stored);
  }

  /** The caller must make a row name the placement before it adds anything else, unless the placement is virtual. */
  place(fields: Omit<StoredPlacement, 'key'>): StoredPlacement {
    // A history that was restored without its images still names keys, which must not come to mean new ones.
    this.lastKey ??= this.highestShownKey();
    const stored = { ...fields, key: this.lastKey + 1 };
    this.insertPlacement(stored);
    if (++this.placementsSinceSweep >= SWEEP_AFTER_PLACEMENTS) this.sweep(stored);
    for (const oldest of this.byKey.values()) {
      if (this.byKey.size <= MAX_PANE_PLACEMENTS) break;
      this.removePlacement(oldest);
    }
    const usage = this.usages.get(stored.owner);
    if (usage) {
      this.usages.delete(stored.owner);
      this.usages.set(stored.owner, { ...usage, lastUse: clock++ });
    }
    return stored;
  }

  remove(image: StoredImage): void {
    const usage = this.usages.get(image);
    if (!usage) return;
    for (const { key } of usage.placements) this.byKey.delete(key);
    this.usages.delete(image);
    this.byId[image.page].delete(image.id);
    this.byteSize -= image.image.bytes.length;
    markDiscarded(image.image);
    this.knownCatalog = undefined;
    if (this.usages.size === 0) storesInUse.delete(this.reference);
  }

  /** An image with no id goes with its last placement. */
  removePlacement(stored: StoredPlacement): void {
    const siblings = this.usages.get(stored.owner)?.placements;
    siblings?.delete(stored);
    this.byKey.delete(stored.key);
    this.knownCatalog = undefined;
    if (stored.owner.id === 0 && siblings?.size === 0) this.remove(stored.owner);
  }

  /** Drops the placements that no row names, apart from `spared`. */
  sweep(spared?: StoredPlacement): void {
    this.bytesSinceSweep = 0;
    this.placementsSinceSweep = 0;
    if (this.byKey.size === 0) return;
    const shown = this.shownKeys();
    for (const stored of this.byKey.values()) {
      if (stored.kind !== 'virtual' && stored !== spared && !shown.has(stored.key)) this.removePlacement(stored);
    }
  }

  /** For RIS, which leaves history alone: only the images that may be shown there stay. */
  reset({ hasHistory }: { hasHistory: boolean }): void {
    this.sweep();
    for (const stored of this.byKey.values()) {
      const mayShowInHistory = hasHistory && stored.owner.page === 'main';
      if (stored.kind === 'virtual' && !mayShowInHistory) this.removePlacement(stored);
    }
    for (const [image, { placements }] of this.usages) if (placements.size === 0) this.remove(image);
  }

  clear(): void {
    for (const image of this.usages.keys()) this.remove(image);
  }

  /** Replaces the content with what `images` and `placements` once gave. */
  load(images: StoredImage[], placements: StoredPlacement[]): void {
    this.clear();
    for (const image of images) this.insertImage(image);
    this.lastKey = this.highestShownKey();
    for (const stored of placements) this.insertPlacement(stored);
  }

  private highestShownKey(): number {
    return [...this.shownKeys()].reduce((highest, key) => Math.max(highest, key), 0);
  }

  private insertImage(stored: StoredImage): StoredImage {
    this.usages.set(stored, { lastUse: clock++, placements: new Set() });
    if (stored.id !== 0) this.byId[stored.page].set(stored.id, stored);
    this.byteSize += stored.image.bytes.length;
    storesInUse.add(this.reference);
    return stored;
  }

  private insertPlacement(stored: StoredPlacement): void {
    this.usages.get(stored.owner)?.placements.add(stored);
    this.byKey.set(stored.key, stored);
    this.lastKey = Math.max(this.lastKey ?? 0, stored.key);
    this.knownCatalog = undefined;
  }

  private static makeRoomInAllPanes(size: number): void {
    const stores: ImageStore[] = [];
    for (const reference of storesInUse) {
      const store = reference.deref();
      if (store) stores.push(store);
      else storesInUse.delete(reference);
    }
    const isOver = (): boolean => stores.reduce((sum, store) => sum + store.byteSize, size) > MAX_TOTAL_IMAGE_BYTES;
    if (!isOver()) return;
    const all = stores.flatMap((store) => [...store.usages].map(([image, { lastUse }]) => ({ store, image, lastUse })));
    for (const { store, image } of all.sort((a, b) => a.lastUse - b.lastUse)) {
      store.remove(image);
      if (!isOver()) return;
    }
  }
}
