/** A pane's placements at one moment. A synchronized update and copy mode go on showing one while the store changes. */
import type { PageName } from '../screen/screen.ts';
import type { Image, Placement } from './image.ts';

export interface StoredImage {
  readonly image: Image;
  /** What a kitty program calls it, or 0. An image with no id lives only as long as it is shown. */
  readonly id: number;
  /** The number by which a kitty program asked for an id, or 0. */
  readonly number: number;
  /** Each screen has ids of its own, so that a full-screen program replaces no image in the shell's history. */
  readonly page: PageName;
}

/**
 *   cells     sixel and OSC 1337: tiles in the grid, which text erases
 *   anchored  kitty: strips that lie over rows
 *   virtual   kitty: shown wherever the program writes placeholders
 */
export type PlacementKind = 'cells' | 'anchored' | 'virtual';

export interface StoredPlacement {
  /** What tiles and strips call it. A later placement has a higher key. */
  readonly key: number;
  readonly kind: PlacementKind;
  readonly owner: StoredImage;
  readonly placement: Placement;
  /** What a kitty program calls it, or 0. */
  readonly id: number;
  readonly z: number;
}

export class Catalog {
  private readonly byKey = new Map<number, StoredPlacement>();
  private readonly virtualByImageId = new Map<number, StoredPlacement[]>();

  constructor(placements: Iterable<StoredPlacement>) {
    for (const stored of placements) {
      this.byKey.set(stored.key, stored);
      if (stored.kind !== 'virtual') continue;
      const siblings = this.virtualByImageId.get(stored.owner.id) ?? [];
      siblings.push(stored);
      this.virtualByImageId.set(stored.owner.id, siblings);
    }
  }

  get(key: number): StoredPlacement | undefined {
    return this.byKey.get(key);
  }

  /** A placement id of 0 stands for the image's newest. Copy mode shows history above the alternate screen too. */
  virtual(imageId: number, placementId: number, page: PageName): Placement | undefined {
    const newestOn = (wanted: PageName): Placement | undefined =>
      this.virtualByImageId
        .get(imageId)
        ?.findLast(({ id, owner }) => owner.page === wanted && (placementId === 0 || id === placementId))?.placement;
    return newestOn(page) ?? newestOn('main');
  }
}
