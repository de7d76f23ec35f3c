/** Lines of a file, remembered by their text and their neighbours, so that they can be found after the file has changed. */

const NEIGHBOURS = 3;
/** Only this much of a line is kept and compared. */
const KEPT_LENGTH = 500;

export interface LineAnchor {
  /** The number of the first line, from 1. */
  line: number;
  quote: string[];
  /** The nearest comes first in both. */
  above: string[];
  below: string[];
  /** No other place in the file had the same text. */
  isUnique: boolean;
}

/** Without the empty one after a last newline. */
export function linesOf(text: string): string[] {
  const lines = text.split('\n');
  if (lines.at(-1) === '') lines.pop();
  return lines;
}

/** A line that is indented anew, or given another line ending, is still the same line. */
function essence(line: string | undefined): string | undefined {
  return line?.trim().slice(0, KEPT_LENGTH).trimEnd();
}

function kept(line: string): string {
  const indent = line.length - line.trimStart().length;
  return line.slice(Math.max(0, indent - KEPT_LENGTH), indent + KEPT_LENGTH).trimEnd();
}

const essences = new WeakMap<string[], (string | undefined)[]>();

/** Indexes, from 0. */
function placesOf(quote: string[], lines: string[]): number[] {
  const wanted = quote.map(essence);
  const present = essences.get(lines) ?? lines.map(essence);
  essences.set(lines, present);
  const places: number[] = [];
  for (let at = 0; at + wanted.length <= lines.length; at++)
    if (wanted.every((line, offset) => present[at + offset] === line)) places.push(at);
  return places;
}

export function anchorAt(lines: string[], first: number, last = first): LineAnchor {
  const quote = lines.slice(first - 1, last).map(kept);
  return {
    line: first,
    quote,
    above: lines
      .slice(Math.max(0, first - 1 - NEIGHBOURS), first - 1)
      .reverse()
      .map(kept),
    below: lines.slice(last, last + NEIGHBOURS).map(kept),
    isUnique: placesOf(quote, lines).length === 1,
  };
}

/** How many of the neighbours on one side are still there. Past the file's edge, both have none. */
function agreement(neighbours: string[], lineAt: (distance: number) => string | undefined): number {
  let count = 0;
  while (count < NEIGHBOURS && essence(neighbours[count]) === essence(lineAt(count))) count++;
  return count;
}

/**
 * The number that the first line has now, or undefined if the lines have changed or gone. A line such as `}` is in many
 * places, so it counts as found only beside its old neighbours.
 */
export function findAnchor(anchor: LineAnchor, lines: string[]): number | undefined {
  const { quote, above, below } = anchor;
  const places = placesOf(quote, lines);
  if (anchor.isUnique && places.length === 1) return places[0] + 1;
  let best: { line: number; score: number; distance: number } | undefined;
  for (const at of places) {
    const score =
      agreement(above, (distance) => lines[at - 1 - distance]) +
      agreement(below, (distance) => lines[at + quote.length + distance]);
    const distance = Math.abs(at + 1 - anchor.line);
    const isBetter = !best || score > best.score || (score === best.score && distance < best.distance);
    if (score >= NEIGHBOURS && isBetter) best = { line: at + 1, score, distance };
  }
  return best?.line;
}
