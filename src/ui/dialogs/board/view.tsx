import { Box } from 'ink';
import type { ReactElement } from 'react';
import { textWidth } from '../../../vt/unicode/width.ts';
import { type AgentRow, stateWord } from '../../agent-row.ts';
import { totalSpans } from '../../chrome/status-content.ts';
import { spansWidth, spelledOut } from '../../chrome/text.ts';
import { AgentState } from '../../components/agent-lines.tsx';
import { Rule } from '../../components/frame.tsx';
import { Footer, type KeyHint, KeyHints } from '../../components/key-hints.tsx';
import { each, Label, Paragraph, Spans, TextLine } from '../../components/label.tsx';
import type { PanePreview } from '../../components/pane-preview.ts';
import { Preview } from '../../components/preview.tsx';
import { Clickable, Cursor, FILL, Line, Opaque, Sized, useCanvas } from '../../components/regions.tsx';
import { SearchField } from '../../components/text-field.tsx';
import { AgentList, listSize } from './agent-list.tsx';
import { Details } from './details.tsx';
import { panelOf } from './panels.tsx';
import type { BoardProps, RosterProps } from './props.ts';

const MAX_FAULT_LINES = 3;
const HEADING_AND_FOOTER = 2;
/** If a panel leaves fewer lines than this, they go to the details alone. */
const MIN_LINES_FOR_LIST = 7;
const TURNS_HINT = 'For tasks and replies, run qtm integrations install and restart the agents';
const LOOKING = 'looking for conflicts…';
const TITLE = 'Agents';
const PLACEHOLDER = 'type to filter';

/** The totals give way to what is typed: first all but the most urgent, and then that too. */
function Heading({ query, totals }: Pick<BoardProps, 'totals'> & Pick<RosterProps, 'query'>): ReactElement {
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

function listHints(
  { rows, selected, query, marks }: RosterProps,
  { isAlone }: { isAlone: boolean },
): (KeyHint | false)[] {
  const kind = rows.at(selected)?.id.kind;
  const isRemote = kind === 'remote';
  const menu = marks.size > 0 ? `menu (${marks.size} marked)` : 'menu';
  const leaving = isAlone ? 'quits' : 'closes';
  return [
    // After a word of the filter, the first Space is part of the filter.
    ['Space', /[^ ]$/.test(query.text) ? `twice for the ${menu}` : menu],
    kind === 'worktree' && ['Enter', 'reviews'],
    kind !== 'worktree' &&
      (isAlone ? !isRemote && ['Enter', 'types here'] : ['Enter', isRemote ? 'opens through ssh' : 'jumps']),
    ['Esc', query.text ? 'clears' : leaving],
    ['↑↓', 'choose'],
    !isAlone && !isRemote && kind !== 'worktree' && ['Tab', 'types here'],
  ];
}

function Typing({ row, preview, leaveKey }: { row: AgentRow; preview?: PanePreview; leaveKey: string }): ReactElement {
  const { theme } = useCanvas();
  return (
    <Opaque {...FILL}>
      <Cursor isVisible={false} />
      <Line background={theme.surface}>
        <AgentState row={row} />
        <Label text={row.name} style={{ bold: true }} flexShrink={1} />
        <Label
          text={`${stateWord(row)} · ${row.program} · ${row.address}`}
          style={theme.muted}
          marginLeft={1}
          {...FILL}
        />
      </Line>
      <Box {...FILL}>{preview && <Preview pane={preview} hasCursor />}</Box>
      <Footer>
        <Label text=" Typing " style={theme.alert} marginRight={1} />
        <KeyHints hints={[[spelledOut(leaveKey), 'back to the board']]} />
      </Footer>
    </Opaque>
  );
}

/** Who and where the selected agent is. Whole facts are left out from the end until the rest fit in `width`. */
function captionOf(row: AgentRow, width: number, { hasRequest }: { hasRequest: boolean }): string {
  const { name, mark, model, context, program, repository, branch, changes, directory, address } = row;
  // Without a request there is nothing on the board to answer with, so the user is sent to the pane.
  const advice = mark?.state === 'waiting' && !hasRequest && 'answer in its pane';
  const where = repository ? `${repository} (${branch}) ${changes ?? ''}`.trimEnd() : directory;
  const facts = [name, advice, model, context, program, address, where].filter(Boolean);
  while (facts.length > 1 && textWidth(`─ ${facts.join(' · ')} `) > width) facts.pop();
  return facts.join(' · ');
}

export function BoardView(props: BoardProps): ReactElement {
  const { mode, roster, details, totals, unreachableHosts, isLookingForConflicts, hasTurnsHint } = props;
  const { theme, width, height } = useCanvas();
  const { rows, selected } = roster;
  const row = rows.at(selected);
  if (mode.kind === 'typing')
    return row ? <Typing row={row} preview={details.preview} leaveKey={mode.leaveKey} /> : <Opaque {...FILL} />;
  const inner = { width, height: height - HEADING_AND_FOOTER };
  const panel = mode.kind === 'list' ? undefined : panelOf(mode, inner);
  // The list may take half of what the panel and the caption leave, and less beside a menu that may allow a request.
  const shared = inner.height - (panel?.height ?? 0) - 1;
  const listLines = Math.floor(shared / (panel && details.request ? 3 : 2));
  const hasList = !panel || shared >= MIN_LINES_FOR_LIST;
  const hasDetails = row !== undefined && shared > 0;
  // An open request takes every key, and says what they do.
  const isAnswering = details.request !== undefined && details.request.stage !== 'reading';
  const hasPosition = !panel && rows.length > listSize(width, listLines).pageSize;
  return (
    <Opaque {...FILL}>
      <Heading query={roster.query} totals={totals} />
      <UnreachableHosts reasons={unreachableHosts} />
      {hasList && <AgentList roster={roster} lines={listLines} />}
      {hasDetails && <Rule label={captionOf(row, width, { hasRequest: details.request !== undefined })} />}
      <Sized {...FILL}>{hasDetails && <Details {...details} row={row} mode={mode.kind} />}</Sized>
      {panel?.element}
      {hasTurnsHint && !panel && <Paragraph text={TURNS_HINT} style={theme.muted} />}
      <Footer marginX={1} position={hasPosition ? `${selected + 1}/${rows.length}` : undefined}>
        <Clickable target={{ kind: 'board' }} {...FILL}>
          <KeyHints hints={mode.kind === 'list' && !isAnswering ? listHints(roster, mode) : (panel?.hints ?? [])} />
        </Clickable>
        {isLookingForConflicts && !panel && !isAnswering && <Label text={LOOKING} style={theme.muted} marginLeft={1} />}
      </Footer>
    </Opaque>
  );
}
