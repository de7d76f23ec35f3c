/** A long text, of which only the rows in view pass through React. */
import { Box, type BoxProps } from 'ink';
import type { ReactElement } from 'react';
import { clustersOf } from '../../vt/unicode/width.ts';
import { withoutControls } from '../chrome/text.ts';
import type { TextStyle } from '../theme.ts';
import { each, Label } from './label.tsx';
import { Line } from './regions.tsx';
import type { Viewport } from './viewport.ts';

export interface TextRow {
  text: string;
  width: number;
  /** The index of the line that it is part of. */
  line: number;
}

const splitTexts = new WeakMap<readonly string[], { width: number; rows: TextRow[] }>();

/**
 * Breaks lines at exactly `width` cells, so that every space of a command or a diff stays where it is. The result is
 * remembered for as long as the same array is given.
 */
export function splitIntoRows(lines: readonly string[], width: number): TextRow[] {
  const known = splitTexts.get(lines);
  if (known?.width === width) return known.rows;
  const rows: TextRow[] = [];
  for (const [line, text] of lines.entries()) {
    let row = { text: '', width: 0, line };
    rows.push(row);
    for (const cluster of clustersOf(withoutControls(text))) {
      if (row.width > 0 && row.width + cluster.width > width) {
        row = { text: '', width: 0, line };
        rows.push(row);
      }
      row.text += cluster.text;
      row.width += cluster.width;
    }
  }
  splitTexts.set(lines, { width, rows });
  return rows;
}

interface ScrollViewProps extends BoxProps {
  rows: TextRow[];
  viewport: Viewport;
  maxHeight: number;
  styleOf?(line: number): TextStyle | undefined;
}

export function ScrollView({ rows, viewport, maxHeight, styleOf, ...box }: ScrollViewProps): ReactElement {
  const { first, end } = viewport.fit(rows.length, maxHeight);
  return (
    <Box flexDirection="column" flexShrink={0} {...box}>
      {each(rows.slice(first, end), ({ text, line }) => (
        <Line>
          <Label text={text} style={styleOf?.(line)} />
        </Line>
      ))}
    </Box>
  );
}
