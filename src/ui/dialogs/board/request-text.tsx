/** The text of a request. A diff has its signs in a column of their own, so it reads the same without colour. */
import type { ReactElement } from 'react';
import type { RequestLine } from '../../../agents/request-text.ts';
import { each, Label } from '../../components/label.tsx';
import { Line, useCanvas } from '../../components/regions.tsx';
import { splitIntoRows } from '../../components/scroll-view.tsx';
import type { TextStyle, Theme } from '../../theme.ts';

const SIGNS: Record<RequestLine['kind'], string> = { text: '', heading: '', context: '  ', added: '+ ', removed: '- ' };
/** Before the rest of a long line of a diff, which could otherwise pass for a line of its own. */
const CONTINUED = '↳ ';

interface RequestRow {
  kind: RequestLine['kind'];
  text: string;
}

const splitRequests = new WeakMap<RequestLine[], { width: number; rows: RequestRow[] }>();

/** The result is remembered for as long as the same array is given. */
export function requestRows(lines: RequestLine[], width: number): RequestRow[] {
  const known = splitRequests.get(lines);
  if (known?.width === width) return known.rows;
  const rows = lines.flatMap(({ kind, text }) => {
    const sign = SIGNS[kind];
    const continued = sign && CONTINUED;
    return splitIntoRows([text], Math.max(1, width - sign.length)).map((row, at) => ({
      kind,
      text: (at === 0 ? sign : continued) + row.text,
    }));
  });
  splitRequests.set(lines, { width, rows });
  return rows;
}

function styleOf(theme: Theme, kind: RequestLine['kind']): TextStyle | undefined {
  if (kind === 'added' || kind === 'removed') return theme.diff[kind];
  return kind === 'heading' ? theme.muted : undefined;
}

export function RequestText({ rows }: { rows: RequestRow[] }): ReactElement {
  const { theme } = useCanvas();
  return each(rows, ({ kind, text }) => {
    const style = styleOf(theme, kind);
    return (
      <Line marginX={1} background={style?.backgroundColor}>
        <Label text={text} style={style} />
      </Line>
    );
  });
}
