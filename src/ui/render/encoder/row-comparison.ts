/** Compares what a terminal shows with what it should show. */
import { ATTRIBUTES, BACKGROUND, CELL_WORDS, CLUSTER, FOREGROUND, HAS_EXTRAS } from '../../../vt/grid/cell.ts';
import type { Row } from '../../../vt/grid/row.ts';

export function sameCell(a: Row, b: Row, x: number): boolean {
  const at = x * CELL_WORDS;
  const content = a.cells[at];
  const attributes = a.cells[at + ATTRIBUTES];
  if (
    content !== b.cells[at] ||
    a.cells[at + FOREGROUND] !== b.cells[at + FOREGROUND] ||
    a.cells[at + BACKGROUND] !== b.cells[at + BACKGROUND] ||
    attributes !== b.cells[at + ATTRIBUTES]
  ) {
    return false;
  }
  if (content & CLUSTER && a.clusters?.[x] !== b.clusters?.[x]) return false;
  if (!(attributes & HAS_EXTRAS)) return true;
  const first = a.extras?.[x];
  const second = b.extras?.[x];
  return (
    first?.placement === second?.placement &&
    first?.underlineColor === second?.underlineColor &&
    first?.link?.uri === second?.link?.uri &&
    first?.link?.id === second?.link?.id
  );
}

export function sameRow(a: Row, b: Row): boolean {
  const end = Math.max(a.used, b.used);
  for (let x = 0; x < end; x++) if (!sameCell(a, b, x)) return false;
  return true;
}

/** Of the characters alone, and 0 for an empty row. A collision costs bytes, never correctness. */
function rowHash(row: Row): number {
  let hash = 0;
  for (let x = row.used - 1; x >= 0; x--) hash = (Math.imul(hash, 31) + row.cells[x * CELL_WORDS]) | 0;
  return hash;
}

/** Rows `top` to `bottom` inclusive move up by `lines`, or down if that is negative. */
export interface Scroll {
  top: number;
  bottom: number;
  lines: number;
}

const MIN_ROWS_SAVED = 2;

/** The scroll between the first and the last changed row that spares the most redrawing, if one is worth it. */
export function findScroll(shown: Row[], wanted: Row[], top: number, bottom: number): Scroll | undefined {
  const before = shown.slice(top, bottom + 1).map(rowHash);
  const after = wanted.slice(top, bottom + 1).map(rowHash);
  const rowsInPlace = (lines: number): number => {
    let count = 0;
    const end = Math.min(after.length, after.length - lines);
    for (let y = Math.max(0, -lines); y < end; y++) if (after[y] !== 0 && after[y] === before[y + lines]) count++;
    return count;
  };

  let best: Scroll | undefined;
  let bestCount = rowsInPlace(0) + MIN_ROWS_SAVED - 1;
  for (let distance = 1; after.length - distance > bestCount; distance++) {
    for (const lines of [distance, -distance]) {
      const count = rowsInPlace(lines);
      if (count <= bestCount) continue;
      best = { top, bottom, lines };
      bestCount = count;
    }
  }
  return best;
}
