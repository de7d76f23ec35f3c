/**
 * Keeps the scaled pixels of the placements that one client sees, and drops the work for those that have gone.
 *
 * Where a program replaces one image with another, the older picture stands in until the newer is ready. So a moving picture
 * does not flicker, and still moves when its images come faster than they are decoded.
 */
import type { Placement } from '../../../vt/images/image.ts';
import type { Codec } from '../../codec/codec.ts';
import type { Recipe } from '../../codec/recipe.ts';
import type { TileArea } from './painter.ts';

/** Of all the pictures of one client. A placement takes its whole size, even if only one cell of it is left in view. */
const MAX_PICTURE_PIXELS = 134_217_728;

export type Converter = Pick<Codec, 'convert'>;

export interface PictureMaker<Picture> {
  recipeFor(placement: Placement): Recipe;
  pictureOf(result: Uint8Array, placement: Placement): Picture;
  /** Some placement has another picture now, or has turned out to be damaged. */
  changed(): void;
}

interface Entry<Picture> {
  /** Where its block is on the screen, and how large. */
  place: string;
  picture: Picture | undefined;
  state: 'waiting' | 'ready' | 'damaged';
  readonly work: AbortController;
}

/** Where the area's whole block is on the screen, and how large. */
export function placeOf({ x, y, column, row, placement }: TileArea): string {
  return `${x - column},${y - row} ${placement.cols}x${placement.rows}`;
}

export class Pictures<Picture> {
  private readonly entries = new Map<Placement, Entry<Picture>>();

  constructor(
    private readonly converter: Converter,
    private readonly maker: PictureMaker<Picture>,
  ) {}

  show(areas: readonly TileArea[]): void {
    const places = new Map(this.affordable(areas).map((area) => [area.placement, placeOf(area)]));
    const left = new Map<string, Picture | undefined>();
    for (const [placement, entry] of this.entries) {
      if (places.has(placement)) continue;
      left.set(entry.place, entry.picture);
      entry.work.abort();
      this.entries.delete(placement);
    }
    for (const [placement, place] of places) {
      const entry = this.entries.get(placement);
      if (entry) entry.place = place;
      else this.start(placement, { place, picture: left.get(place), state: 'waiting', work: new AbortController() });
    }
  }

  /** It has as many cells as the placement, but may be a stand-in. */
  of(placement: Placement): Picture | undefined {
    return this.entries.get(placement)?.picture;
  }

  isDamaged(placement: Placement): boolean {
    return this.entries.get(placement)?.state === 'damaged';
  }

  /** One area of each placement that there is room for, the largest first. */
  private affordable(areas: readonly TileArea[]): TileArea[] {
    const seen = new Set<Placement>();
    let room = MAX_PICTURE_PIXELS;
    return areas
      .toSorted((a, b) => b.width * b.height - a.width * a.height)
      .filter(({ placement }) => {
        if (seen.has(placement)) return false;
        seen.add(placement);
        const { width, height } = this.maker.recipeFor(placement);
        room -= width * height;
        return room >= 0;
      });
  }

  private async start(placement: Placement, entry: Entry<Picture>): Promise<void> {
    this.entries.set(placement, entry);
    const { signal } = entry.work;
    const result = await this.converter.convert(placement.image, this.maker.recipeFor(placement), signal);
    const picture = result && this.maker.pictureOf(result, placement);
    if (signal.aborted) {
      const successor = [...this.entries.values()].find(({ place }) => place === entry.place);
      if (!picture || successor?.state !== 'waiting') return;
      successor.picture = picture;
    } else {
      entry.picture = picture;
      entry.state = picture ? 'ready' : 'damaged';
    }
    this.maker.changed();
  }
}
