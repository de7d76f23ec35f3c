/**
 * Breaks messages into rows. A row is found from a place in the text or from its neighbour, so only what is near the
 * screen is ever measured, however long the conversation or one message is.
 */
import type { Message } from '../../../agents/transcripts/conversation.ts';
import { clustersOf } from '../../../vt/unicode/width.ts';

export const TAB = '    ';
/** The offset of the blank row above a message. */
export const GAP = -1;
/** A longer line is wrapped in pieces of this length. */
const PIECE_LENGTH = 4096;
/** Later rows of a line start under what follows this. */
const LEAD = /^[ \t]*([-*•] |\d{1,3}[.)] )?/;

/** The text from `start` up to `end`, after `indent` blank cells. */
interface Extent {
  start: number;
  end: number;
  indent: number;
}

export interface Row extends Extent {
  message: Message;
  /** Of the message. */
  index: number;
}

/** Breaks after a space where there is one. The spaces at a break hang over the end of the row. */
function wrap(text: string, from: number, width: number): Extent[] {
  const hanging = Math.min((LEAD.exec(text)?.[0] ?? '').replaceAll('\t', TAB).length, width >> 1);
  const spaced = text.replaceAll('\t', ' ');
  const extents: Extent[] = [];
  let row = { start: 0, indent: 0 };
  let word = { start: 0, width: 0 };
  let [at, used] = [0, 0];
  for (const cluster of clustersOf(spaced)) {
    at = spaced.indexOf(cluster.text[0], at);
    const cells = text[at] === '\t' ? TAB.length : cluster.width;
    const isSpace = cluster.text === ' ';
    if (!isSpace && used + cells > width && at > row.start) {
      const movesWord = word.start > row.start && hanging + word.width + cells <= width;
      if (!movesWord) word = { start: at, width: 0 };
      extents.push({ start: from + row.start, end: from + word.start, indent: row.indent });
      row = { start: word.start, indent: hanging };
      used = hanging + word.width;
    }
    at += cluster.text.length;
    used += cells;
    word = isSpace ? { start: at, width: 0 } : { start: word.start, width: word.width + cells };
  }
  return [...extents, { start: from + row.start, end: from + text.length, indent: row.indent }];
}

/** One short line as rows of text. */
export function wrapAtWords(line: string, width: number): string[] {
  return wrap(line, 0, width).map(
    ({ start, end, indent }) => ' '.repeat(indent) + line.slice(start, end).replaceAll('\t', TAB).trimEnd(),
  );
}

/** The line that holds `offset`, or the piece of it. A line holds the newline that ends it. */
function pieceAround(text: string, offset: number): { start: number; end: number } {
  const lineStart = offset > 0 ? text.lastIndexOf('\n', offset - 1) + 1 : 0;
  const newline = text.indexOf('\n', offset);
  const lineEnd = newline < 0 ? text.length : newline;
  const boundary = (count: number): number => {
    const at = Math.min(lineEnd, lineStart + count * PIECE_LENGTH);
    return at > lineStart && (text.codePointAt(at - 1) ?? 0) > 0xffff ? at + 1 : at;
  };
  const inside = Math.max(lineStart, Math.min(offset, lineEnd - 1));
  let count = Math.floor((inside - lineStart) / PIECE_LENGTH);
  if (boundary(count) > inside) count--;
  else if (boundary(count) === lineEnd && count > 0) count--;
  return { start: boundary(count), end: boundary(count + 1) };
}

const wrappedPieces = new WeakMap<Message, Map<string, Extent[]>>();

export class Rows {
  constructor(
    private readonly messages: Message[],
    private readonly width: number,
  ) {}

  /** The row that shows `offset` of a message. */
  at(index: number, offset: number): Row {
    const message = this.messages[index];
    const { role, text } = message;
    if (offset === GAP && this.hasGap(index)) return { message, index, start: GAP, end: GAP, indent: 0 };
    if (role === 'tool') return { message, index, start: 0, end: text.length, indent: 0 };
    const inside = Math.max(0, Math.min(offset, text.length));
    const { start, end } = pieceAround(text, inside);
    const pieces = wrappedPieces.get(message) ?? new Map<string, Extent[]>();
    const key = `${this.width} ${start}`;
    const extents = pieces.get(key) ?? wrap(text.slice(start, end), start, this.width);
    wrappedPieces.set(message, pieces.set(key, extents));
    return { message, index, ...(extents.findLast((extent) => extent.start <= inside) ?? extents[0]) };
  }

  last(): Row | undefined {
    return this.endOf(this.messages.length - 1);
  }

  /** Up to `count` rows that go on from `row`, nearest first. A negative count goes up. */
  from(row: Row, count: number): Row[] {
    const rows: Row[] = [];
    while (rows.length < Math.abs(count)) {
      const nearer = rows.at(-1) ?? row;
      const next = count > 0 ? this.below(nearer) : this.above(nearer);
      if (!next) break;
      rows.push(next);
    }
    return rows;
  }

  private below({ message: { text }, index, start, end }: Row): Row | undefined {
    if (start === GAP) return this.at(index, 0);
    if (end < text.length) return this.at(index, text[end] === '\n' ? end + 1 : end);
    return index + 1 < this.messages.length ? this.at(index + 1, GAP) : undefined;
  }

  private above({ index, start }: Row): Row | undefined {
    return start > 0 || (start === 0 && this.hasGap(index)) ? this.at(index, start - 1) : this.endOf(index - 1);
  }

  private endOf(index: number): Row | undefined {
    return index < 0 ? undefined : this.at(index, this.messages[index].text.length);
  }

  /** Calls stand directly under what led to them. */
  private hasGap(index: number): boolean {
    return index > 0 && this.messages[index].role !== 'tool';
  }
}
