/** Tells whoever has made a copy of an image, such as a client's terminal, that no pane will show it again. */
import type { Image } from './image.ts';

const discarded = new WeakSet<Image>();

export function markDiscarded(image: Image): void {
  discarded.add(image);
}

export function isDiscarded(image: Image): boolean {
  return discarded.has(image);
}
