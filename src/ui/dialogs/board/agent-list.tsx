import type { ReactElement } from 'react';
import { textWidth } from '../../../vt/unicode/width.ts';
import type { AgentRow } from '../../agent-row.ts';
import { clean } from '../../chrome/text.ts';
import { type AgentColumns, AgentLines } from '../../components/agent-lines.tsx';
import { TextLine } from '../../components/label.tsx';
import { List } from '../../components/list.tsx';
import { useCanvas } from '../../components/regions.tsx';
import type { BoardProps } from './board.ts';

/** Narrower than this, an agent takes two lines. */
const ONE_LINE_WIDTH = 80;
/** The heading, the rule above the preview, and the footer. */
const FIXED_LINES = 3;
/** The most of the board's width that each column may take. */
const COLUMN_SHARES: AgentColumns = { agent: 0.14, place: 0.16, where: 0.22 };

/** The list may take half of the board. `pageSize` is how many agents that is. */
export function listSize({ width, height }: { width: number; height: number }): {
  rowHeight: number;
  pageSize: number;
} {
  const rowHeight = width < ONE_LINE_WIDTH ? 2 : 1;
  return { rowHeight, pageSize: Math.max(1, Math.floor((height - FIXED_LINES) / 2 / rowHeight)) };
}

function columnsOf(rows: AgentRow[], width: number): AgentColumns {
  const widthOf = (column: keyof AgentColumns): number =>
    Math.min(Math.floor(width * COLUMN_SHARES[column]), Math.max(...rows.map((row) => textWidth(clean(row[column])))));
  return { agent: widthOf('agent'), place: widthOf('place'), where: widthOf('where') };
}

export function AgentList({ rows, allRows, selected, viewport, query, isGrouped }: BoardProps): ReactElement {
  const canvas = useCanvas();
  const { theme, width } = canvas;
  const { rowHeight, pageSize } = listSize(canvas);
  // Under its heading, a repository's name would only take room from its branch.
  const asShown = (row: AgentRow): AgentRow => (isGrouped && row.branch ? { ...row, where: row.branch } : row);
  const layout = rowHeight === 1 ? columnsOf([...new Set([...allRows, ...rows])].map(asShown), width) : 'narrow';
  const groups = {
    nameOf: ({ repository }: AgentRow): string => repository ?? 'No repository',
    heading: (name: string): ReactElement => <TextLine text={name} style={theme.accent} />,
    headingHeight: 1,
  };
  const emptyText = query.text ? 'No agent matches.' : 'No agents yet. Start one in any pane, or with Ctrl+t.';
  return (
    <List
      items={rows}
      selected={selected}
      viewport={viewport}
      rowHeight={rowHeight}
      maxHeight={pageSize * rowHeight + (isGrouped ? groups.headingHeight : 0)}
      groups={isGrouped ? groups : undefined}
      empty={<TextLine text={emptyText} style={theme.muted} />}
      row={(row, { isSelected }) => <AgentLines row={asShown(row)} layout={layout} isSelected={isSelected} />}
    />
  );
}
