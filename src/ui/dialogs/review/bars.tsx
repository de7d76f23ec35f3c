/** The review's first line and its last. */

import { Box } from 'ink';
import type { ReactElement } from 'react';
import type { Rect } from '../../../layout/tree.ts';
import { counted } from '../../../os/counted.ts';
import { textWidth } from '../../../vt/unicode/width.ts';
import { clean, type Span, spansWidth } from '../../chrome/text.ts';
import { type KeyHint, KeyHints } from '../../components/key-hints.tsx';
import { each, Label, Spans } from '../../components/label.tsx';
import { type Drawing, FILL, Line, PictureBox, useCanvas } from '../../components/regions.tsx';
import { columnOf } from '../../components/span-rows.ts';
import { SearchField } from '../../components/text-field.tsx';
import { STATE_MARKS, type Theme } from '../../theme.ts';
import { countSpans } from './file-rows.ts';
import type { Reader } from './reader.ts';
import type { ReviewProps } from './review.ts';
import type { ReviewedAgent, ReviewSource } from './source.ts';

const SCOPE_NAMES = { turn: 'last turn', new: 'new', branch: 'branch' };
/** From this width all scopes are named, and counts have their words. */
const ROOMY_WIDTH = 76;
const TITLED_WIDTH = 110;

function totalsOf({ page, source }: Reader, theme: Theme, isRoomy: boolean): Span[] {
  const { diffs, reviewedCount } = page;
  const noteCount = source.notes.all().length;
  const sum = (field: 'insertions' | 'deletions'): number => diffs.reduce((total, { file }) => total + file[field], 0);
  const notes = isRoomy ? counted(noteCount, 'note') : `•${noteCount}`;
  const reviewed = `${reviewedCount}/${diffs.length}${isRoomy ? ' reviewed' : ' ✓'}`;
  return [
    { text: noteCount > 0 ? `${notes}  ` : '', style: theme.note },
    {
      text: diffs.length > 0 ? `${reviewed} ` : '',
      style: reviewedCount === diffs.length ? theme.states.done : theme.muted,
    },
    ...(isRoomy || noteCount === 0
      ? countSpans({ insertions: sum('insertions'), deletions: sum('deletions') }, theme)
      : []),
    { text: ' ' },
  ];
}

/** Plain data, so that the title is laid out again only when it changes. */
interface TitleProps extends Pick<ReviewSource, 'name' | 'scopes'> {
  scope: Reader['scope'];
  state: ReviewedAgent['state'] | undefined;
  compared: string | undefined;
  totals: Span[];
}

function Title({ name, scopes, scope, state, compared, totals }: TitleProps): ReactElement {
  const { theme, width } = useCanvas();
  const isRoomy = width >= ROOMY_WIDTH;
  const status = state ? ` ${STATE_MARKS[state]}${isRoomy ? ` ${state}` : ''}` : '';
  const tabs = scopes.filter((each) => isRoomy || each === scope);
  const title = width >= TITLED_WIDTH || scopes.length === 1 ? compared : undefined;
  const nameWidth = textWidth(clean(name + status)) + 3;
  return (
    <>
      <Line width={nameWidth} flexShrink={1} background={theme.surface}>
        <Label text={name} style={theme.accent} marginLeft={1} flexShrink={1} />
        <Label text={status} style={state && theme.states[state]} marginRight={2} />
      </Line>
      {each(tabs, (tab) => (
        <Line
          width={SCOPE_NAMES[tab].length + 2}
          background={theme.surface}
          // The only tab that there is room for leads to the next scope.
          target={{ kind: 'tab', index: (scopes.indexOf(tab) + (isRoomy ? 0 : 1)) % scopes.length }}
        >
          <Label text={` ${SCOPE_NAMES[tab]} `} style={tab === scope ? theme.selected : theme.muted} />
        </Line>
      ))}
      <Line {...FILL} minWidth={1} background={theme.surface}>
        {title && <Label text={title} style={theme.muted} marginX={2} flexShrink={1} />}
      </Line>
      <Line width={spansWidth(totals)} background={theme.surface}>
        <Spans spans={totals} />
      </Line>
    </>
  );
}

export function Heading(props: ReviewProps): ReactElement {
  const { theme, width } = useCanvas();
  const { mode, reader } = props;
  const { source, scope, page } = reader;
  if (!mode || mode.kind === 'note')
    return (
      <Line>
        <Title
          name={source.name}
          scopes={source.scopes}
          scope={scope}
          state={source.agent()?.state}
          compared={page.reading?.comparison?.title}
          totals={totalsOf(reader, theme, width >= ROOMY_WIDTH)}
        />
      </Line>
    );
  return (
    <Line background={theme.surface}>
      <Box width={1} />
      {mode.kind === 'sheet' && <Label text={mode.title} style={theme.accent} flexShrink={1} />}
      {mode.kind === 'files' && <SearchField title="Files" query={mode.editor.value} placeholder="type to filter" />}
      {mode.kind === 'search' && (
        <SearchField title="Search" query={mode.editor.value} placeholder="text in the diff" />
      )}
    </Line>
  );
}

function pageHints({ reader, range, pattern }: ReviewProps): (KeyHint | false)[] {
  const { source, page, position, diff } = reader;
  const canChange = !source.readOnly;
  const hasFiles = page.diffs.length > 0;
  const isFinished = page.reviewedCount === page.diffs.length;
  const isOnNote = canChange && position.cursor.item.kind === 'note';
  if (range)
    return [
      ['c', 'writes a note'],
      ['↑↓', 'extend'],
      ['Esc', 'cancels'],
    ];
  return [
    ['?', 'keys'],
    pattern !== undefined && ['n N', 'match'],
    isOnNote && ['c', 'edits'],
    isOnNote && ['d', 'deletes'],
    !isFinished && ['] [', 'hunk'],
    canChange && diff !== undefined && !isOnNote && ['c', 'note'],
    canChange && page.finishedNotes.length > 0 && ['S', 'sends'],
    canChange && diff !== undefined && ['r', diff.isReviewed ? 'unmarks' : 'reviewed'],
    isFinished && source.nextName() !== undefined && ['a', 'next agent'],
    isFinished && hasFiles && source.actions.merge !== undefined && ['m', 'merge'],
    ['q', 'closes'],
    page.diffs.length > 1 && ['J K', 'file'],
    source.scopes.length > 1 && ['s', 'scope'],
    hasFiles && ['/', 'finds'],
    canChange && diff !== undefined && ['v', 'range'],
    canChange && diff !== undefined && ['e', 'editor'],
    !isFinished && source.nextName() !== undefined && ['a', 'next agent'],
    !isFinished && source.actions.merge !== undefined && ['m', 'merge'],
    canChange && hasFiles && diff === undefined && !isOnNote && ['c', 'note'],
  ];
}

function hintsOf(props: ReviewProps): (KeyHint | false)[] {
  const { mode } = props;
  if (!mode) return pageHints(props);
  switch (mode.kind) {
    case 'note':
      return [
        ['Enter', 'saves'],
        ['C-j', 'newline'],
        ['Esc', mode.finishedText === undefined ? 'keeps a draft' : 'cancels'],
      ];
    case 'sheet':
      return [mode.content.kind === 'prompt' && ['Enter', 'sends'], ['Esc', 'goes back'], ['↑↓', 'scroll']];
    default:
      return [
        ['Enter', mode.kind === 'files' ? 'goes there' : 'stays here'],
        ['Esc', 'cancels'],
      ];
  }
}

export function Hints(props: ReviewProps): ReactElement {
  const { reader, mode } = props;
  const { theme, width } = useCanvas();
  const { diffs } = reader.page;
  const index = mode || !reader.diff ? -1 : diffs.indexOf(reader.diff);
  const position = index >= 0 && width >= ROOMY_WIDTH ? `file ${index + 1}/${diffs.length}` : undefined;
  // The position is new on most pages, so it goes straight into cells.
  const draw = (size: Rect): Drawing => ({
    columns: [columnOf([[{ text: position ?? '', style: theme.muted }]], size.width, 1)],
  });
  return (
    <Box height={1} flexShrink={0} marginX={1} columnGap={1}>
      <Line {...FILL}>
        <KeyHints hints={hintsOf(props)} />
      </Line>
      {position && <PictureBox draw={draw} width={position.length} flexShrink={0} />}
    </Box>
  );
}
