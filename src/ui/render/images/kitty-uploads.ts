/**
 * The images that one terminal holds, and their ids. An image stays there while it is out of view, so that it is sent
 * once. It is deleted when its pane has dropped it, or to make room.
 */
import { isDiscarded } from '../../../vt/images/discarded.ts';
import type { Image } from '../../../vt/images/image.ts';
import { END_TRANSFER, graphicsCommand } from './kitty-transfer.ts';

/** kitty and Ghostty keep 320 MB of decoded pixels, and silently drop images beyond that. */
const MAX_UPLOADED_PIXELS = 48 * 1024 * 1024;
const MAX_UPLOADED_IMAGES = 1024;
/** An id must fit in a colour. Programs count theirs from 1, so qtm's start at a random place well above that. */
const LOWEST_ID = 2 ** 20;
const ID_RANGE = 2 ** 23;
/** The client is told of this many more ids at a time. */
const ID_STEP = 8;

export interface Upload {
  readonly id: number;
  /** Weak, so that the bytes go when the pane drops them. */
  readonly image: WeakRef<Image>;
  readonly pixelCount: number;
  /** The keys of its virtual placement, once it has one. */
  virtualSize?: string;
}

export function deletion(id: number): string {
  return graphicsCommand(`a=d,d=I,i=${id}`);
}

export class Uploads {
  private readonly firstId = LOWEST_ID + Math.floor(Math.random() * ID_RANGE);
  private idCount = 0;
  private readonly freeIds: number[] = [];
  private readonly byImage = new WeakMap<Image, Upload>();
  /** The one that was shown longest ago comes first. */
  private readonly held = new Set<Upload>();

  constructor(private readonly cleanupChanged: (cleanup: string) => void) {}

  /** Deletes every image that the terminal may have, wherever the output was cut off. */
  get cleanup(): string {
    const ids = Array.from({ length: this.idCount }, (_, index) => this.firstId + index);
    return ids.length === 0 ? '' : END_TRANSFER + ids.map(deletion).join('');
  }

  get hasBeenUsed(): boolean {
    return this.idCount > 0;
  }

  of(image: Image): Upload | undefined {
    return this.byImage.get(image);
  }

  takeId(): number {
    if (this.freeIds.length === 0) {
      for (let count = 0; count < ID_STEP; count++) this.freeIds.push(this.firstId + this.idCount++);
      this.cleanupChanged(this.cleanup);
    }
    return this.freeIds.shift() as number;
  }

  /** Returns the command that deletes whatever the terminal has under the id. */
  releaseId(id: number): string {
    this.freeIds.push(id);
    return deletion(id);
  }

  add(image: Image, id: number): void {
    const upload = { id, image: new WeakRef(image), pixelCount: image.width * image.height };
    this.byImage.set(image, upload);
    this.held.add(upload);
  }

  markShown(upload: Upload): void {
    this.held.delete(upload);
    this.held.add(upload);
  }

  /** Returns the commands that delete what is no longer worth keeping. */
  evict(inUse: ReadonlySet<Upload | undefined>): string {
    let commands = '';
    const remove = (upload: Upload): void => {
      const image = upload.image.deref();
      if (image) this.byImage.delete(image);
      this.held.delete(upload);
      commands += this.releaseId(upload.id);
    };
    let pixelCount = 0;
    for (const upload of this.held) {
      const image = upload.image.deref();
      if ((!image || isDiscarded(image)) && !inUse.has(upload)) remove(upload);
      else pixelCount += upload.pixelCount;
    }
    for (const upload of this.held) {
      if (pixelCount <= MAX_UPLOADED_PIXELS && this.held.size <= MAX_UPLOADED_IMAGES) break;
      if (inUse.has(upload)) continue;
      pixelCount -= upload.pixelCount;
      remove(upload);
    }
    return commands;
  }
}
