import { Box } from 'ink';
import type { ReactElement } from 'react';
import { textWidth } from '../../../vt/unicode/width.ts';
import type { AgentRow } from '../../agent-row.ts';
import { totalSpans } from '../../chrome/status-content.ts';
import { spansWidth, spelledOut } from '../../chrome/text.ts';
import { AgentState } from '../../components/agent-lines.tsx';
import { Form } from '../../components/form.tsx';
import { Rule } from '../../components/frame.tsx';
import { Footer, type KeyHint, KeyHints } from '../../components/key-hints.tsx';
import { each, Label, Spans, TextLine } from '../../components/label.tsx';
import type { PanePreview } from '../../components/pane-preview.ts';
import { Preview } from '../../components/preview.tsx';
import { Cursor, FILL, Line, Opaque, Sized, useCanvas } from '../../components/regions.tsx';
import { SearchField } from '../../components/text-field.tsx';
import { AgentList, listSize } from './agent-list.tsx';
import type { BoardProps } from './board.ts';
import { Details } from './details.tsx';

const MAX_FAULT_LINES = 3;
const HEADING_AND_FOOTER = 2;
/** A shorter board shows the start form without the list and the preview. */
const MIN_LINES_AROUND_FORM = 17;
const TITLE = 'Agents';
const PLACEHOLDER = 'type to filter';

/** The totals give way to what is typed: first all but the most urgent, and then that too. */
function Heading({ query, totals }: Pick<BoardProps, 'query' | 'totals'>): ReactElement {
  const { theme, width } = useCanvas();
  const spare = width - textWidth(` ${TITLE} › ${query.text || PLACEHOLDER}`);
  const all = totalSpans(totals, undefined, theme);
  const shown = [all, all.slice(0, 1)].find((spans) => spansWidth(spans) < spare);
  return (
    <Line background={theme.surface}>
      <Box width={1} />
      <SearchField title={TITLE} query={query} placeholder={PLACEHOLDER} />
      {shown && <Spans spans={shown} />}
    </Line>
  );
}

function UnreachableHosts({ reasons }: { reasons: string[] }): ReactElement {
  const { theme } = useCanvas();
  const shown = reasons.length > MAX_FAULT_LINES ? reasons.slice(0, MAX_FAULT_LINES - 1) : reasons;
  const more = reasons.length > shown.length ? [`and ${reasons.length - shown.length} more; see qtm list-hosts`] : [];
  return each([...shown, ...more], (text) => <TextLine text={`! ${text}`} style={theme.states.error} />);
}

function listHints({ isAlone, isGrouped, rows, selected }: BoardProps): (KeyHint | false)[] {
  const isRemote = rows.at(selected)?.id.kind === 'remote';
  return [
    isAlone ? !isRemote && ['Enter', 'types here'] : ['Enter', isRemote ? 'opens through ssh' : 'jumps'],
    !isAlone && !isRemote && ['Tab', 'types here'],
    ['Esc', isAlone ? 'quits' : 'closes'],
    ['↑↓', 'choose'],
    ['Ctrl+t', 'new'],
    !isAlone && ['Ctrl+s', 'sidebar'],
    rows.some(({ repository }) => repository) && ['Ctrl+r', isGrouped ? 'by urgency' : 'by repository'],
  ];
}

const START_HINTS: KeyHint[] = [
  ['Enter', 'starts'],
  ['Tab', 'next field'],
  ['Esc', 'cancels'],
];

function Typing({ row, preview, leaveKey }: { row: AgentRow; preview?: PanePreview; leaveKey: string }): ReactElement {
  const { theme } = useCanvas();
  return (
    <Opaque {...FILL}>
      <Cursor isVisible={false} />
      <Line background={theme.surface}>
        <AgentState row={row} hasWord />
        <Label text={`${row.agent} ${row.place}`} style={{ bold: true }} {...FILL} />
      </Line>
      <Box {...FILL}>{preview && <Preview pane={preview} hasCursor />}</Box>
      <Footer>
        <Label text=" Typing " style={theme.alert} marginRight={1} />
        <KeyHints hints={[[spelledOut(leaveKey), 'back to the board']]} />
      </Footer>
    </Opaque>
  );
}

/** Without a request there is nothing on the board to answer with, so the user is sent to the pane. */
function captionOf({ mark, place, where }: AgentRow, { hasRequest }: { hasRequest: boolean }): string {
  return [place, mark?.state === 'waiting' && !hasRequest && 'answer in its pane', where].filter(Boolean).join(' · ');
}

export function BoardView(board: BoardProps): ReactElement {
  const { mode, rows, selected, preview } = board;
  const { width, height } = useCanvas();
  const { pageSize } = listSize({ width, height });
  const isTall = height >= MIN_LINES_AROUND_FORM;
  const row = rows.at(selected);
  if (mode.kind === 'typing' && row) return <Typing row={row} preview={preview} leaveKey={mode.leaveKey} />;
  const hasPosition = mode.kind === 'list' && rows.length > pageSize;
  return (
    <Opaque {...FILL}>
      <Heading query={board.query} totals={board.totals} />
      <UnreachableHosts reasons={board.unreachableHosts} />
      {(mode.kind === 'list' || isTall) && <AgentList {...board} />}
      {mode.kind === 'start' && (
        <>
          {isTall && <Rule />}
          <Form {...mode.form} maxHeight={height - HEADING_AND_FOOTER} />
          {isTall && <Rule />}
          <Box {...FILL}>{isTall && preview && <Preview pane={preview} />}</Box>
        </>
      )}
      {mode.kind === 'list' && row && <Rule label={captionOf(row, { hasRequest: mode.request !== undefined })} />}
      {mode.kind === 'list' && (
        <Sized {...FILL}>{row && <Details row={row} request={mode.request} preview={preview} />}</Sized>
      )}
      <Footer marginX={1} position={hasPosition ? `${selected + 1}/${rows.length}` : undefined}>
        <KeyHints hints={mode.kind === 'start' ? START_HINTS : listHints(board)} />
      </Footer>
    </Opaque>
  );
}
