/**
 * Expanded text as it is drawn: `#[...]` is a style and takes no room, and `##` is one `#`.
 * All text here is still concealed, so a literal value neither starts a style nor ends one.
 */

import { type Cluster, clustersOf, textWidth } from '../../../vt/unicode/width.ts';
import { reveal } from './literal.ts';
import { findUnnested } from './syntax.ts';
import type { Segment } from './types.ts';

/** A piece of markup, with what it draws. A style draws nothing. */
interface Piece {
  readonly source: string;
  readonly drawn: string | undefined;
}

function* piecesOf(markup: string): Generator<Piece> {
  let index = 0;
  while (index < markup.length) {
    const piece = pieceAt(markup, index);
    if (piece === undefined) return;
    yield piece;
    index += piece.source.length;
  }
}

/** Undefined for a style that is never closed, which ends the text. */
function pieceAt(markup: string, index: number): Piece | undefined {
  if (markup.startsWith('##', index)) return { source: '##', drawn: '#' };
  if (markup.startsWith('#[', index)) {
    const close = findUnnested(markup, ']', index + 2);
    return close < 0 ? undefined : { source: markup.slice(index, close + 1), drawn: undefined };
  }
  const nextHash = markup.indexOf('#', index + 1);
  const source = markup.slice(index, nextHash < 0 ? undefined : nextHash);
  return { source, drawn: source };
}

export function parseMarkup(markup: string): Segment[] {
  const segments: Segment[] = [];
  for (const { source, drawn } of piecesOf(markup)) {
    const last = segments.at(-1);
    if (drawn === undefined) segments.push({ kind: 'style', style: source.slice(2, -1) });
    else if (last?.kind === 'text') last.text += drawn;
    else segments.push({ kind: 'text', text: drawn });
  }
  return segments;
}

export function markupWidth(markup: string): number {
  let width = 0;
  for (const { drawn = '' } of piecesOf(markup)) width += textWidth(reveal(drawn));
  return width;
}

/** Keeps the first `columns` columns, or the last ones if negative. A wide character is never cut in half. */
export function trimMarkup(markup: string, columns: number): string {
  const total = markupWidth(markup);
  if (total <= Math.abs(columns)) return markup;
  const [from, to] = columns < 0 ? [total + columns, total] : [0, columns];
  let result = '';
  let column = 0;
  for (const { source, drawn } of piecesOf(columns > 0 ? withEvenHashRuns(markup) : markup)) {
    if (column >= to && columns > 0) break;
    if (drawn === undefined) {
      result += source;
      continue;
    }
    for (const { text, width } of source === '##' ? [{ text: source, width: 1 }] : concealedClusters(source)) {
      if (column >= from && column + width <= to) result += text;
      column += width;
    }
  }
  return result;
}

/** `###x` and `####x` draw the same, and tmux gives the second when it trims. */
function withEvenHashRuns(markup: string): string {
  return markup.replace(/(?<!#)#(?:##)+(?![#[])/g, '$&#');
}

/** Clusters are found in the revealed text and leave some characters out, so each is traced back to its source. */
function concealedClusters(concealed: string): Cluster[] {
  const revealed = reveal(concealed);
  let index = -1;
  return clustersOf(revealed).map((cluster) => {
    const units = cluster.text.split('').map((unit) => {
      index = revealed.indexOf(unit, index + 1);
      return concealed[index];
    });
    return { ...cluster, text: units.join('') };
  });
}

/** Pads on the right to `columns`, or on the left if negative. As in tmux, styles count as text here. */
export function padMarkup(markup: string, columns: number): string {
  const padding = ' '.repeat(Math.max(0, Math.abs(columns) - textWidth(reveal(markup))));
  return columns < 0 ? padding + markup : markup + padding;
}
