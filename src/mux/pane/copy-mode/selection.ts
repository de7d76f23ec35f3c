import { WIDE } from '../../../vt/grid/cell.ts';
import type { Position, Snapshot } from '../../../vt/snapshot.ts';
import { characterStart, comparePositions, lineEnd, lineStart, rowLength, type Words } from './motions.ts';

export type SelectionUnit = 'character' | 'word' | 'line';

export interface Selection {
  anchor: Position;
  /** The other end, once it no longer follows the cursor. */
  fixedEnd?: Position;
  unit: SelectionUnit;
}

/** `end` is just past the last selected cell. A column past the end of a line takes in its newline. */
export interface Region {
  start: Position;
  end: Position;
  isBlock: boolean;
}

function past(text: Snapshot, { x, y }: Position): Position {
  return { x: x + (text.row(y).contentAt(x) & WIDE ? 2 : 1), y };
}

/** `isInclusive` takes in the character under the later end, as vi does. */
export function regionOf(
  text: Snapshot,
  selection: Selection,
  cursor: Position,
  words: Words,
  { isBlock, isInclusive }: { isBlock: boolean; isInclusive: boolean },
): Region {
  const [first, last] = [selection.anchor, selection.fixedEnd ?? cursor].sort(comparePositions);
  if (isBlock) {
    const [left, right] = [first.x, last.x].sort((a, b) => a - b);
    return { start: { x: left, y: first.y }, end: { x: right + 1, y: last.y }, isBlock };
  }
  if (selection.unit === 'word') return { start: words.edge(first, -1), end: past(text, words.edge(last, 1)), isBlock };
  if (selection.unit === 'character') return { start: first, end: isInclusive ? past(text, last) : last, isBlock };
  const end = lineEnd(text, last);
  return { start: lineStart(text, first), end: isInclusive ? { ...end, x: end.x + 1 } : end, isBlock };
}

/** The columns of row `y` that lie in the region. */
export function columnsIn({ start, end, isBlock }: Region, y: number, width: number): [from: number, to: number] {
  if (y < start.y || y > end.y) return [0, 0];
  return [isBlock || y === start.y ? start.x : 0, isBlock || y === end.y ? end.x : width + 1];
}

/** Soft wraps are joined, and blanks at the ends of lines dropped. */
export function textOf(text: Snapshot, region: Region): string {
  let copied = '';
  for (let y = region.start.y; y <= region.end.y; y++) {
    const [from, to] = columnsIn(region, y, text.width);
    const length = rowLength(text, y);
    const first = characterStart(text, { x: from, y }).x;
    const row = text.row(y);
    for (let x = first; x < Math.min(to, length); x++) copied += row.textAt(x);
    if (region.isBlock ? y < region.end.y : to > length && !row.wrapped) copied += '\n';
  }
  return copied;
}
