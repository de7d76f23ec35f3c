/**
 * Rows of text with many styles, such as coloured code. Ink places the box, and the text goes straight into cells: Ink
 * would take several frames to paint a new page of it (`npm run bench -- review`).
 */
import type { BoxProps } from 'ink';
import type { ReactElement } from 'react';
import type { Rect } from '../../layout/tree.ts';
import { Row } from '../../vt/grid/row.ts';
import { clustersOf } from '../../vt/unicode/width.ts';
import { clean, type Span } from '../chrome/text.ts';
import type { Picture } from '../render/frame.ts';
import { cellStyle } from '../user-style.ts';
import { PictureBox } from './regions.tsx';

const PRINTABLE_ASCII = /^[ -~]*$/;

function cellsOf(spans: Span[], width: number): Row {
  const row = new Row(width);
  let x = 0;
  for (const span of spans) {
    const style = cellStyle(span.style ?? {});
    if (PRINTABLE_ASCII.test(span.text)) {
      for (const character of span.text) row.put(x++, character, 1, style);
      continue;
    }
    for (const cluster of clustersOf(clean(span.text))) {
      row.put(x, cluster.text, cluster.width, style);
      x += cluster.width;
    }
  }
  return row;
}

/** What does not fit in the box is cut off. */
export function SpanRows({ rows, ...box }: BoxProps & { rows: Span[][] }): ReactElement {
  const draw = ({ width, height }: Rect): Picture => {
    const cells = Array.from({ length: height }, (_, y) => cellsOf(rows[y] ?? [], width));
    return { rowAt: (y) => cells[y] };
  };
  return <PictureBox draw={draw} {...box} />;
}
