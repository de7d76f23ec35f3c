/** `a=d`. A small letter removes placements; a capital also frees the images that this leaves with none. */
import type { TerminalState } from '../../terminal-state.ts';
import type { StoredImage, StoredPlacement } from '../catalog.ts';
import type { Command } from './command.ts';

/** A cell, a column or a row of the screen, counted from 0, or all of it. */
interface Spot {
  x?: number;
  y?: number;
}

/** The image that a command names by its id, or the newest with its number. */
export function namedImage({ images, screen }: TerminalState, { id, number }: Command): StoredImage | undefined {
  if (id) return images.withId(id, screen.pageName);
  return number ? images.withNumber(number, screen.pageName) : undefined;
}

export function deleteImages(state: TerminalState, command: Command): void {
  const { images } = state;
  const { deletion = 'a' } = command;
  const letter = deletion.toLowerCase();
  const named = selectImages(state, letter, command);
  const placementId = letter === 'r' ? 0 : command.placementId;
  const placements = named
    ? named.flatMap((image) => images.placementsOf(image)).filter(({ id }) => !placementId || id === placementId)
    : selectPlacements(state, letter, command);
  for (const placement of placements) images.removePlacement(placement);
  if (letter === deletion) return;

  const candidates = new Set(named && !placementId ? named : placements.map(({ owner }) => owner));
  const isPlaced = (image: StoredImage): boolean => images.placementsOf(image).length > 0;
  if ([...candidates].some(isPlaced)) images.sweep();
  for (const image of candidates) if (!isPlaced(image)) images.remove(image);
}

/** Only these deletions reach virtual placements. Undefined for the others. */
function selectImages(state: TerminalState, letter: string, command: Command): StoredImage[] | undefined {
  const { id, number, x: first = 0, y: last = 0 } = command;
  if (letter === 'i' || letter === 'n') {
    const image = namedImage(state, letter === 'i' ? { id } : { number });
    return image ? [image] : [];
  }
  if (letter !== 'r') return undefined;
  const isInRange = ({ id }: StoredImage): boolean => id !== 0 && id >= first && id <= last;
  return state.images.images().filter((image) => image.page === state.screen.pageName && isInRange(image));
}

function selectPlacements(state: TerminalState, letter: string, command: Command): StoredPlacement[] {
  const { screen, images } = state;
  const x = (command.x ?? 0) - 1;
  const y = (command.y ?? 0) - 1;
  const hasZ = ({ z }: StoredPlacement): boolean => z === (command.z ?? 0);
  switch (letter) {
    case 'a':
      return placementsOver(state, {});
    case 'c':
      return placementsOver(state, { x: screen.x, y: screen.y });
    case 'p':
      return placementsOver(state, { x, y });
    case 'q':
      return placementsOver(state, { x, y }).filter(hasZ);
    case 'x':
      return placementsOver(state, { x });
    case 'y':
      return placementsOver(state, { y });
    case 'z':
      return images
        .placements()
        .filter((stored) => stored.kind === 'anchored' && stored.owner.page === screen.pageName && hasZ(stored));
    default:
      return [];
  }
}

function placementsOver({ screen, images }: TerminalState, { x, y }: Spot): StoredPlacement[] {
  const found = new Set<StoredPlacement>();
  for (let line = 0; line < screen.rows; line++) {
    if (y !== undefined && y !== line) continue;
    for (const strip of screen.page.grid.row(line).strips ?? []) {
      const stored = images.placement(strip.placementKey);
      if (stored && (x === undefined || (x >= strip.x && x < strip.x + stored.placement.cols))) found.add(stored);
    }
  }
  return [...found];
}
