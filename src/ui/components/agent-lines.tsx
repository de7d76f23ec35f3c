/** An agent's row, for the board and the sidebar. Its age goes in a slot, so that a tick does not paint the row again. */
import { Box } from 'ink';
import type { ReactElement } from 'react';
import { textWidth } from '../../vt/unicode/width.ts';
import { type AgentRow, type RowFlag, stateWord } from '../agent-row.ts';
import { clean } from '../chrome/text.ts';
import { markStyle, STATE_MARKS, type TextStyle, type Theme } from '../theme.ts';
import {
  AGE_WIDTH,
  type AgentColumns,
  flagsBeside,
  flagsWidth,
  flagsWithin,
  flagText,
  GAP,
  MARK_WIDTH,
  messageRows,
  STATE_WORD_WIDTH,
} from './agent-layout.ts';
import { each, Label, Spans } from './label.tsx';
import { FILL, Slot, Tile, useCanvas } from './regions.tsx';

/** On two lines, what flags must leave of a name that is as long. */
const NAME_BESIDE_FLAGS = 12;

/** What a row shows. A tile is cached by its props, so these leave out the long texts of the details. */
type Facts = Pick<
  AgentRow,
  'id' | 'name' | 'mark' | 'isGone' | 'isStale' | 'summary' | 'flags' | 'changes' | 'repository' | 'program' | 'address'
> & { isMarked?: boolean };

function stateStyle(theme: Theme, { mark, isStale }: Facts): TextStyle {
  return mark && !isStale ? markStyle(theme, mark) : theme.muted;
}

/** What has been dealt with recedes. */
function messageStyle(theme: Theme, { mark, isStale }: Facts): TextStyle | undefined {
  const isAtRest = mark && !mark.unseen && (mark.state === 'done' || mark.state === 'idle');
  return isAtRest || isStale ? theme.muted : undefined;
}

export function AgentState({ row }: { row: Facts }): ReactElement {
  const { theme } = useCanvas();
  const spans = [
    { text: row.isMarked ? '»' : ' ', style: theme.accent },
    { text: row.mark ? STATE_MARKS[row.mark.state] : ' ', style: stateStyle(theme, row) },
  ];
  return (
    <Box width={MARK_WIDTH} flexShrink={0}>
      <Spans spans={spans} />
    </Box>
  );
}

function nameStyle(theme: Theme, { isMarked, isGone }: Facts): TextStyle {
  if (isGone) return theme.muted;
  return isMarked ? { ...theme.accent, underline: true } : { bold: true };
}

/** The mark beside it has the background that a waiting state may have, and one is enough. */
function wordStyle(theme: Theme, row: Facts): TextStyle {
  const style = stateStyle(theme, row);
  return style.backgroundColor ? {} : { ...style, bold: false };
}

function Flags({ flags, followsText = true }: { flags: RowFlag[]; followsText?: boolean }): ReactElement {
  const { theme } = useCanvas();
  return each(flags, (flag, at) => (
    <Label
      text={flagText(flag)}
      style={flag.isWarning ? theme.states.error : theme.muted}
      marginLeft={followsText || at > 0 ? GAP : 0}
    />
  ));
}

function OneLine({ row, columns }: { row: Facts; columns: AgentColumns }): ReactElement {
  const { theme } = useCanvas();
  const { hasStateWord } = columns;
  const message = clean(row.summary) || (hasStateWord ? '' : stateWord(row));
  return (
    <>
      <AgentState row={row} />
      <Label text={row.name} style={nameStyle(theme, row)} width={columns.name} />
      {hasStateWord && (
        <Label text={stateWord(row)} style={wordStyle(theme, row)} width={STATE_WORD_WIDTH} marginLeft={GAP} />
      )}
      <Slot width={AGE_WIDTH} marginRight={GAP} />
      <Box width={columns.message} flexShrink={0}>
        <Label text={message} style={row.summary ? messageStyle(theme, row) : theme.muted} flexShrink={1} />
        <Flags flags={flagsBeside(message, row.flags, columns.message)} followsText={message !== ''} />
      </Box>
      {each(columns.asides, ({ field, width }) => (
        <Label
          text={row[field] ?? ''}
          style={theme.muted}
          width={width}
          marginLeft={GAP}
          justifyContent={field === 'changes' ? 'flex-end' : 'flex-start'}
        />
      ))}
    </>
  );
}

/** The message has the lines below to itself. On the first, the repository and then the state's word give way to flags. */
function Stacked({ row, ageWidth }: { row: Facts; ageWidth: number }): ReactElement {
  const { theme, width, height } = useCanvas();
  const room = width - MARK_WIDTH - ageWidth - GAP;
  const nameWidth = textWidth(clean(row.name));
  const word = stateWord(row);
  const roomBesideWord = room - nameWidth - 1 - word.length;
  const flagsBesideWord = flagsWithin(row.flags, roomBesideWord);
  const hasWord = flagsWidth(flagsBesideWord) <= roomBesideWord;
  const flags = hasWord ? flagsBesideWord : flagsWithin(row.flags, room - Math.min(nameWidth, NAME_BESIDE_FLAGS));
  const { repository = '' } = row;
  const hasRepository = repository !== row.name && GAP + textWidth(repository) < roomBesideWord - flagsWidth(flags);
  return (
    <Box {...FILL} flexDirection="column">
      <Box height={1}>
        <AgentState row={row} />
        <Box {...FILL}>
          <Label text={row.name} style={nameStyle(theme, row)} flexShrink={1} />
          {hasWord && <Label text={word} style={wordStyle(theme, row)} marginLeft={1} />}
          <Flags flags={flags} />
        </Box>
        {hasRepository && <Label text={repository} style={theme.muted} marginRight={1} />}
        <Slot width={ageWidth} marginX={1} />
      </Box>
      {each(messageRows(row.summary || (hasWord ? row.program : word), width, height - 1), (text) => (
        <Label
          text={text}
          style={row.summary ? messageStyle(theme, row) : theme.muted}
          marginLeft={MARK_WIDTH}
          marginRight={1}
        />
      ))}
    </Box>
  );
}

interface AgentLinesProps {
  row: AgentRow;
  /** Without these its message is under its name, on `messageLines` lines. */
  columns?: AgentColumns;
  messageLines?: number;
  isSelected: boolean;
  /** It is one of those that the next prompt goes to. */
  isMarked?: boolean;
}

export function AgentLines({ row, columns, messageLines = 1, isSelected, isMarked }: AgentLinesProps): ReactElement {
  const { theme } = useCanvas();
  const { id, age, name, mark, isGone, isStale, summary, flags, changes, repository, program, address } = row;
  const facts = { id, name, mark, isGone, isStale, summary, flags, changes, repository, program, address, isMarked };
  return (
    <Tile
      height={columns ? 1 : 1 + messageLines}
      flexShrink={0}
      isSelected={isSelected}
      target={{ kind: 'agent', id }}
      slot={
        <Box {...FILL} justifyContent="flex-end">
          <Spans spans={[{ text: age, style: theme.muted }]} />
        </Box>
      }
    >
      {columns ? <OneLine row={facts} columns={columns} /> : <Stacked row={facts} ageWidth={Math.max(3, age.length)} />}
    </Tile>
  );
}
