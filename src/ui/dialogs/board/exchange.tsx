/** What an agent was asked and what it said, wrapped at words, under labels. */
import { Box } from 'ink';
import type { ReactElement } from 'react';
import { textWidth } from '../../../vt/unicode/width.ts';
import type { AgentRow } from '../../agent-row.ts';
import { clean } from '../../chrome/text.ts';
import { listedMessageWidth } from '../../components/agent-layout.ts';
import { each, Label, TextLine } from '../../components/label.tsx';
import { FILL, Tile, useCanvas } from '../../components/regions.tsx';
import type { Viewport } from '../../components/viewport.ts';
import { wrapWords } from '../../components/word-wrap.ts';
import { notShown, Scrolled } from './scrolled.tsx';

const LABEL_WIDTH = 7;
/** Longer lines are hard to read. */
const READABLE_WIDTH = 110;
/** What a task may take above a reply. */
const TASK_ROWS = 2;

export interface ExchangeRow {
  /** Only on the first row of its text. */
  label: string;
  text: string;
}

/** Its message, unless that is the task or the reply, or the list has already said all of it. */
function noteOf(row: AgentRow, width: number): [label: string, text: string] {
  const { mark, summary, task, reply } = row;
  const hasExchange = Boolean(task || reply);
  if (!hasExchange && textWidth(summary) <= listedMessageWidth(row, width)) return ['', ''];
  if (mark?.state === 'waiting') return ['Asks', summary];
  if (mark?.state === 'error') return ['Error', summary];
  return ['Status', mark && hasExchange ? '' : summary];
}

export function exchangeRows(row: AgentRow, width: number): ExchangeRow[] {
  const textRoom = Math.max(1, Math.min(READABLE_WIDTH, width - LABEL_WIDTH - 2));
  const rowsOf = (label: string, text = ''): ExchangeRow[] =>
    text ? wrapWords(text, textRoom).map((line, at) => ({ label: at === 0 ? label : '', text: line })) : [];
  const answer = [...rowsOf(...noteOf(row, width)), ...rowsOf('Reply', row.reply)];
  const task = rowsOf('Task', row.task);
  if (answer.length > 0 && task.length > TASK_ROWS) {
    const rest = task.splice(TASK_ROWS - 1).map(({ text }) => text);
    task.push({ label: '', text: clean(rest.join(' ')).trim() });
  }
  const pause = row.queue?.pause && `paused: ${row.queue.pause}`;
  const clashes = (row.conflicts ?? []).map((each) => `with ${each.with} in ${each.files.map(clean).join(', ')}`);
  const unchecked = row.checkout?.uncheckedBecause && `not known: ${row.checkout.uncheckedBecause}`;
  return [...task, ...rowsOf('Queue', pause), ...rowsOf('Clash', clashes.join('\n') || unchecked), ...answer];
}

/** One tile holds them all, since they all change with the selection. */
export function LabelledRows({ rows }: { rows: ExchangeRow[] }): ReactElement {
  const { theme, width } = useCanvas();
  const widest = rows.reduce((most, { text }) => Math.max(most, textWidth(text)), 0);
  return (
    <Tile
      height={rows.length}
      width={Math.min(LABEL_WIDTH + Math.min(widest, READABLE_WIDTH), width - 2)}
      flexShrink={0}
      marginX={1}
    >
      <Box {...FILL} flexDirection="column">
        {each(rows, ({ label, text }) => (
          <Box height={1}>
            <Label text={label} style={theme.muted} width={LABEL_WIDTH} />
            <Label text={text} {...FILL} />
          </Box>
        ))}
      </Box>
    </Tile>
  );
}

interface ExchangeProps {
  rows: ExchangeRow[];
  viewport: Viewport;
  /** In lines. */
  room: number;
  scrollKeys?: string;
}

export function Exchange({ rows, viewport, room, scrollKeys }: ExchangeProps): ReactElement {
  const { theme } = useCanvas();
  const isCut = rows.length > room;
  const { first, end } = viewport.fit(rows.length, isCut ? Math.max(1, room - 1) : room);
  return (
    <Scrolled isCut={isCut}>
      <LabelledRows rows={rows.slice(first, end)} />
      {isCut && <TextLine text={notShown(`${rows.length - (end - first)} lines`, scrollKeys)} style={theme.muted} />}
    </Scrolled>
  );
}
