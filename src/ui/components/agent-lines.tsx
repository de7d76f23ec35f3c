/** An agent's row, for the board and the sidebar. Its age goes in a slot, so that a tick does not paint the row again. */
import { Box } from 'ink';
import type { ReactElement } from 'react';
import type { AgentRow } from '../agent-row.ts';
import { markStyle, STATE_MARKS } from '../theme.ts';
import { Label, Spans } from './label.tsx';
import { FILL, Slot, Tile, useCanvas } from './regions.tsx';

const STATE_WORD_WIDTH = 7;
const AGE_WIDTH = 5;
const NARROW_NAME_WIDTH = 12;

type Facts = Omit<AgentRow, 'age' | 'id'>;

/** The widths of the columns that line up from row to row. */
export interface AgentColumns {
  agent: number;
  place: number;
  where: number;
}

/** One line in columns; or two lines, where the state's word is left out if `compact`. */
export type AgentLayout = AgentColumns | 'narrow' | 'compact';

export function AgentState({ row, hasWord }: { row: Facts; hasWord: boolean }): ReactElement {
  const { theme } = useCanvas();
  const { mark, resumeStatus, isStale } = row;
  const word = mark?.state ?? (resumeStatus ? '' : 'closed');
  // The spaces are part of the text, since a waiting state may have a background.
  const text = ` ${mark ? STATE_MARKS[mark.state] : ' '} ${hasWord ? word.padEnd(STATE_WORD_WIDTH + 1) : ''}`;
  return <Label text={text} style={mark && !isStale ? markStyle(theme, mark) : theme.muted} />;
}

function Notes({ row: { mark, subtasks, resumeStatus, isStale } }: { row: Facts }): ReactElement | undefined {
  const { theme } = useCanvas();
  const notes = [
    mark?.progress !== undefined && `${mark.progress}%`,
    subtasks.length > 0 && `${subtasks.length} subtask${subtasks.length > 1 ? 's' : ''}`,
    isStale ? 'stale' : mark?.unseen && 'new',
    resumeStatus && resumeStatus[0].toUpperCase() + resumeStatus.slice(1),
  ].filter(Boolean);
  return notes.length > 0 ? <Label text={notes.join('  ')} style={theme.muted} marginX={1} /> : undefined;
}

function OneLine({ row, columns }: { row: Facts; columns: AgentColumns }): ReactElement {
  const { theme } = useCanvas();
  return (
    <>
      <AgentState row={row} hasWord />
      <Slot width={AGE_WIDTH} marginRight={2} />
      <Label text={row.agent} style={{ bold: true }} width={columns.agent} marginRight={2} />
      <Label text={row.place} width={columns.place} marginRight={2} />
      <Label text={row.where} style={theme.muted} width={columns.where} marginRight={2} />
      <Label text={row.summary} {...FILL} />
      <Notes row={row} />
    </>
  );
}

function TwoLines({ row, isCompact, ageWidth }: { row: Facts; isCompact: boolean; ageWidth: number }): ReactElement {
  const { theme } = useCanvas();
  const fallback = isCompact ? (row.mark?.state ?? '') : row.where;
  return (
    <Box {...FILL} flexDirection="column">
      <Box height={1}>
        <AgentState row={row} hasWord={!isCompact} />
        <Label text={row.agent} style={{ bold: true }} maxWidth={NARROW_NAME_WIDTH} />
        <Label text={row.place} style={theme.muted} marginLeft={1} {...FILL} />
        <Slot width={ageWidth} marginX={1} />
      </Box>
      <Box height={1} marginLeft={3}>
        <Label text={row.summary || fallback} style={row.summary ? undefined : theme.muted} {...FILL} />
        <Notes row={row} />
      </Box>
    </Box>
  );
}

export function AgentLines(props: { row: AgentRow; layout: AgentLayout; isSelected: boolean }): ReactElement {
  const { theme } = useCanvas();
  const { layout, isSelected } = props;
  const { id, age, ...row } = props.row;
  const isOneLine = typeof layout === 'object';
  return (
    <Tile
      height={isOneLine ? 1 : 2}
      flexShrink={0}
      isSelected={isSelected}
      target={{ kind: 'agent', id }}
      slot={
        <Box {...FILL} justifyContent="flex-end">
          <Spans spans={[{ text: age, style: theme.muted }]} />
        </Box>
      }
    >
      {isOneLine ? (
        <OneLine row={row} columns={layout} />
      ) : (
        <TwoLines row={row} isCompact={layout === 'compact'} ageWidth={Math.max(3, age.length)} />
      )}
    </Tile>
  );
}
