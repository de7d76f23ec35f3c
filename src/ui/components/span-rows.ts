/**
 * Rows of text with many styles, such as coloured code. Ink places a `PictureBox`, and the text goes straight into cells: with a
 * `Line` for each row, a key in a full screen of code takes longer than a frame (`npm run bench -- review`).
 */
import type { Style } from '../../vt/grid/cell.ts';
import { Row } from '../../vt/grid/row.ts';
import { clustersOf } from '../../vt/unicode/width.ts';
import { clean, type Span } from '../chrome/text.ts';
import type { TextStyle } from '../theme.ts';
import { cellStyle } from '../user-style.ts';
import type { Drawing } from './regions.tsx';

const PRINTABLE_ASCII = /^[ -~]*$/;
const PLAIN: TextStyle = {};
const EMPTY: Span[] = [];

const knownStyles = new WeakMap<TextStyle, Style>();
const knownRows = new WeakMap<Span[], Row>();

function cellsOf(spans: Span[], width: number): Row {
  const known = knownRows.get(spans);
  if (known?.cols === width) return known;
  const row = new Row(width);
  let x = 0;
  for (const { text, style: textStyle = PLAIN } of spans) {
    const style = knownStyles.get(textStyle) ?? cellStyle(textStyle);
    knownStyles.set(textStyle, style);
    if (PRINTABLE_ASCII.test(text)) {
      row.fill(x, x + text.length, style);
      for (let at = 0; at < text.length; at++) if (text[at] !== ' ') row.put(x + at, text[at], 1, style);
      x += text.length;
      continue;
    }
    for (const cluster of clustersOf(clean(text))) {
      row.put(x, cluster.text, cluster.width, style);
      x += cluster.width;
    }
  }
  knownRows.set(spans, row);
  return row;
}

/** Makes the cells of rows that are likely to be shown soon, in a box of this width. */
export function prepareRows(rows: Span[][], width: number): void {
  for (const spans of rows) cellsOf(spans, width);
}

/** A row's cells are kept for as long as the same array is given, so it must not change. What does not fit is cut off. */
export function columnOf(rows: Span[][], width: number, height: number): Drawing['columns'][number] {
  const cells = Array.from({ length: height }, (_, y) => cellsOf(rows[y] ?? EMPTY, width));
  return { width, picture: { rowAt: (y) => cells[y] } };
}
