import type { ReactElement } from 'react';
import { type AgentRow, agentKey } from '../../agent-row.ts';
import { agentColumns, ONE_LINE_WIDTH } from '../../components/agent-layout.ts';
import { AgentLines } from '../../components/agent-lines.tsx';
import { TextLine } from '../../components/label.tsx';
import { List } from '../../components/list.tsx';
import { useCanvas } from '../../components/regions.tsx';
import type { RosterProps } from './props.ts';

/** How many agents `lines` lines hold. */
export function listSize(width: number, lines: number): { rowHeight: number; pageSize: number } {
  const rowHeight = width < ONE_LINE_WIDTH ? 2 : 1;
  return { rowHeight, pageSize: Math.max(1, Math.floor(lines / rowHeight)) };
}

export function AgentList({ roster, lines }: { roster: RosterProps; lines: number }): ReactElement {
  const { rows, allRows, selected, viewport, query, isGrouped, marks } = roster;
  const { theme, width } = useCanvas();
  const { rowHeight, pageSize } = listSize(width, lines);
  const measured = [...new Set([...allRows, ...rows])];
  const columns = rowHeight === 1 ? agentColumns(measured, width, { hasRepository: !isGrouped }) : undefined;
  const groups = {
    nameOf: ({ repository }: AgentRow): string => repository ?? 'No repository',
    heading: (name: string): ReactElement => <TextLine text={name} style={theme.accent} />,
    headingHeight: 1,
  };
  const emptyText = query.text ? 'No agent matches.' : 'No agents yet. Space, then s, starts one.';
  return (
    <List
      items={rows}
      selected={selected}
      viewport={viewport}
      rowHeight={rowHeight}
      maxHeight={pageSize * rowHeight + (isGrouped ? groups.headingHeight : 0)}
      groups={isGrouped ? groups : undefined}
      empty={<TextLine text={emptyText} style={theme.muted} />}
      row={(row, { isSelected }) => (
        <AgentLines row={row} columns={columns} isSelected={isSelected} isMarked={marks.has(agentKey(row.id))} />
      )}
    />
  );
}
