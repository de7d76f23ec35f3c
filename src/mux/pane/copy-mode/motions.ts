/** Ways to move through a snapshot. Each gives a new position, or the same one if there is nowhere to go. */
import { WIDE_TAIL } from '../../../vt/grid/cell.ts';
import type { Position, Snapshot } from '../../../vt/snapshot.ts';

export type Step = 1 | -1;

const BRACKETS = '()[]{}';

export function comparePositions(a: Position, b: Position): number {
  return a.y - b.y || a.x - b.x;
}

/** The columns of a row that hold its line, without the blanks after the end of it. */
export function rowLength(text: Snapshot, y: number): number {
  const row = text.row(y);
  let length = row.lineLength();
  while (!row.wrapped && length > 0 && row.textAt(length - 1) === ' ') length--;
  return length;
}

export function characterStart(text: Snapshot, { x, y }: Position): Position {
  return { x: text.row(y).contentAt(x) & WIDE_TAIL ? x - 1 : x, y };
}

/** The end of a line is a place too, and holds a newline. */
function characterAt(text: Snapshot, { x, y }: Position): string {
  return x >= rowLength(text, y) ? '\n' : text.row(y).textAt(x);
}

/** Undefined at either end of the text. */
export function stepFrom(text: Snapshot, { x, y }: Position, step: Step): Position | undefined {
  const lastPlace = (row: number): number => rowLength(text, row) - (text.row(row).wrapped ? 1 : 0);
  if (step < 0) {
    if (x > 0) return characterStart(text, { x: Math.min(x - 1, lastPlace(y)), y });
    return y > 0 ? characterStart(text, { x: lastPlace(y - 1), y: y - 1 }) : undefined;
  }
  const next = x + (text.row(y).contentAt(x + 1) & WIDE_TAIL ? 2 : 1);
  if (next <= lastPlace(y)) return { x: next, y };
  return y < text.rowCount - 1 ? { x: 0, y: y + 1 } : undefined;
}

export function lineStart(text: Snapshot, { y }: Position): Position {
  let first = y;
  while (first > 0 && text.row(first - 1).wrapped) first--;
  return { x: 0, y: first };
}

/** Just past the last character. */
export function lineEnd(text: Snapshot, { y }: Position): Position {
  let last = y;
  while (last < text.rowCount - 1 && text.row(last).wrapped) last++;
  return { x: rowLength(text, last), y: last };
}

/** Goes on while `holds` for the character there. */
function skip(text: Snapshot, from: Position, step: Step, holds: (character: string) => boolean): Position {
  let at = from;
  for (let next = stepFrom(text, at, step); next && holds(characterAt(text, at)); next = stepFrom(text, at, step))
    at = next;
  return at;
}

export function indentation(text: Snapshot, from: Position): Position {
  return skip(text, lineStart(text, from), 1, (character) => character === ' ');
}

/** A word is a run of separators, or a run of anything else that is not blank. */
export class Words {
  constructor(
    private readonly text: Snapshot,
    private readonly separators: string,
  ) {}

  next(from: Position): Position {
    const kind = this.kindAt(from);
    return this.skipBlanks(
      skip(this.text, from, 1, (character) => this.kindOf(character) === kind),
      1,
    );
  }

  previous(from: Position): Position {
    return this.edge(this.skipBlanks(stepFrom(this.text, from, -1) ?? from, -1), -1);
  }

  /** The last character of the word at or after `from`. */
  end(from: Position): Position {
    return this.edge(this.skipBlanks(from, 1), 1);
  }

  /** The first or last character of the word at `from`. */
  edge(from: Position, step: Step): Position {
    const kind = this.kindAt(from);
    let at = from;
    for (
      let next = stepFrom(this.text, at, step);
      next && kind !== 'blank' && this.kindAt(next) === kind;
      next = stepFrom(this.text, at, step)
    )
      at = next;
    return at;
  }

  private skipBlanks(from: Position, step: Step): Position {
    return skip(this.text, from, step, (character) => this.kindOf(character) === 'blank');
  }

  private kindAt(position: Position): string {
    return this.kindOf(characterAt(this.text, position));
  }

  private kindOf(character: string): 'blank' | 'separator' | 'word' {
    if (/^\s$/.test(character)) return 'blank';
    return this.separators.includes(character) ? 'separator' : 'word';
  }
}

export function paragraph(text: Snapshot, from: Position, step: Step): Position {
  const last = step > 0 ? text.rowCount - 1 : 0;
  let { y } = from;
  while (y !== last && rowLength(text, y) === 0) y += step;
  while (y !== last && rowLength(text, y) > 0) y += step;
  return { x: step > 0 ? rowLength(text, y) : 0, y };
}

/** The next row on which a shell said that a prompt, or a command's output, starts. */
export function markedRow(text: Snapshot, from: Position, step: Step, mark: number): Position {
  for (let y = from.y + step; y >= 0 && y < text.rowCount; y += step) if (text.row(y).marks & mark) return { x: 0, y };
  return from;
}

/** Within the line. With `stopsShort`, the place before it. */
export function characterInLine(
  text: Snapshot,
  from: Position,
  step: Step,
  wanted: string,
  stopsShort: boolean,
): Position {
  let before = stopsShort ? stepFrom(text, from, step) : from;
  if (step > 0 && characterAt(text, from) === '\n') return from;
  while (before) {
    const at = stepFrom(text, before, step);
    if (!at || characterAt(text, at) === '\n') break;
    if (characterAt(text, at) === wanted) return stopsShort ? before : at;
    before = at;
  }
  return from;
}

/** The partner of the bracket at `from`, or of the nearest one in the line in the direction of `step`. */
export function matchingBracket(text: Snapshot, from: Position, step: Step): Position {
  const start = skip(text, from, step, (character) => character !== '\n' && !BRACKETS.includes(character));
  const index = BRACKETS.indexOf(characterAt(text, start));
  if (index < 0) return from;
  let depth = 0;
  for (let at: Position | undefined = start; at; at = stepFrom(text, at, index % 2 === 0 ? 1 : -1)) {
    const character = characterAt(text, at);
    if (character === BRACKETS[index]) depth++;
    else if (character === BRACKETS[index ^ 1]) depth--;
    if (depth === 0) return at;
  }
  return from;
}
