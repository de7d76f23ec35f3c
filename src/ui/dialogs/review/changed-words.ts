/** Which removed line became which added line, and the words that differ. The work for one line is bounded. */
import { diffArrays } from 'diff';

/** A line's counterpart is looked for this far ahead. */
const PAIRING_REACH = 8;
/** Lines that share less than this are different lines, and marks in them would be noise. */
const LEAST_LIKENESS = 0.35;
/** Lines that share this much are paired without looking further. */
const CLEAR_LIKENESS = 0.6;
/** Past either of these, all between the first difference and the last is marked as one. */
const COMPARED_LENGTH = 1000;
const COMPARED_EDITS = 32;
const WORD = /[\p{L}\p{M}\p{N}_]+|\s+|./gsu;

/** From `start` up to `end`, in UTF-16 units. */
export type Extent = [start: number, end: number];

/** How many units two texts share at their start. */
function sharedHead(a: string, b: string): number {
  const shorter = Math.min(a.length, b.length);
  let head = 0;
  while (head < shorter && a.charCodeAt(head) === b.charCodeAt(head)) head++;
  return head;
}

/** How many units they share at their end, apart from the first `head`. */
function sharedTail(a: string, b: string, head: number): number {
  const shorter = Math.min(a.length, b.length);
  let tail = 0;
  while (head + tail < shorter && a.charCodeAt(a.length - 1 - tail) === b.charCodeAt(b.length - 1 - tail)) tail++;
  return tail;
}

/** From 0 to 1. */
function likeness(a: string, b: string): number {
  if (a === b) return 1;
  const head = sharedHead(a, b);
  return (head + sharedTail(a, b, head)) / Math.max(a.length, b.length);
}

/**
 * Sets the removed lines of one change beside its added lines, keeping the order of both. Lines go side by side in turn,
 * unless one of them is much more like a line a little further on. Gives indexes.
 */
export function pairLines(removed: string[], added: string[]): [number | undefined, number | undefined][] {
  const [left, right] = [removed, added].map((lines) => lines.map((line) => line.slice(0, COMPARED_LENGTH).trim()));
  const bestAhead = (line: string, others: string[], from: number): number => {
    const end = line === '' ? from : Math.min(others.length, from + PAIRING_REACH);
    let best = 0;
    for (let at = from; at < end; at++) best = Math.max(best, likeness(line, others[at]));
    return best;
  };
  const pairs: [number | undefined, number | undefined][] = [];
  let [l, r] = [0, 0];
  while (l < left.length && r < right.length) {
    const own = likeness(left[l], right[r]);
    const toBeat = Math.max(own + 0.15, LEAST_LIKENESS);
    const laterOnRight = own < CLEAR_LIKENESS ? bestAhead(left[l], right, r + 1) : 0;
    const laterOnLeft = own < CLEAR_LIKENESS ? bestAhead(right[r], left, l + 1) : 0;
    if (Math.max(laterOnRight, laterOnLeft) <= toBeat) pairs.push([l++, r++]);
    else if (laterOnRight >= laterOnLeft) pairs.push([undefined, r++]);
    else pairs.push([l++, undefined]);
  }
  while (l < left.length) pairs.push([l++, undefined]);
  while (r < right.length) pairs.push([undefined, r++]);
  return pairs;
}

export interface ChangedWords {
  old: Extent[];
  new: Extent[];
}

function wordByWord(before: string, after: string): ChangedWords | undefined {
  if (Math.max(before.length, after.length) > COMPARED_LENGTH) return undefined;
  const parts = diffArrays(before.match(WORD) ?? [], after.match(WORD) ?? [], { maxEditLength: COMPARED_EDITS });
  if (!parts) return undefined;
  const extentsIn = (line: string, own: 'added' | 'removed', other: 'added' | 'removed'): Extent[] => {
    const extents: Extent[] = [];
    let at = 0;
    for (const part of parts.filter((each) => !each[other])) {
      const end = at + part.value.join('').length;
      const last = extents.at(-1);
      // Two changed words with only a space between them read better as one.
      if (part[own] && last && line.slice(last[1], at).trim() === '') last[1] = end;
      else if (part[own]) extents.push([at, end]);
      at = end;
    }
    return extents;
  };
  return { old: extentsIn(before, 'removed', 'added'), new: extentsIn(after, 'added', 'removed') };
}

function betweenSharedEnds(before: string, after: string): ChangedWords {
  const head = sharedHead(before, after);
  const tail = sharedTail(before, after, head);
  return { old: [[head, before.length - tail]], new: [[head, after.length - tail]] };
}

/** Nothing is marked in lines that have little in common. */
export function changedWords(before: string, after: string): ChangedWords {
  const words = wordByWord(before, after) ?? betweenSharedEnds(before, after);
  const [shorter, extents] = before.length <= after.length ? [before, words.old] : [after, words.new];
  const marked = extents.reduce((total, [start, end]) => total + shorter.slice(start, end).trim().length, 0);
  return marked > (1 - LEAST_LIKENESS) * shorter.trim().length ? { old: [], new: [] } : words;
}
