import { Box } from 'ink';
import type { ReactElement } from 'react';
import { shortDuration } from '../../../agents/status/durations.ts';
import { taskLine } from '../../../agents/turns/one-line.ts';
import { textWidth } from '../../../vt/unicode/width.ts';
import { clean, type Span } from '../../chrome/text.ts';
import { Rule } from '../../components/frame.tsx';
import { Footer, type KeyHint, KeyHints } from '../../components/key-hints.tsx';
import { each, Label, Paragraph } from '../../components/label.tsx';
import { List } from '../../components/list.tsx';
import { Cursor, FILL, Line, Opaque, Tile, useCanvas } from '../../components/regions.tsx';
import { ScrollView, splitIntoRows } from '../../components/scroll-view.tsx';
import { wrapWords } from '../../components/word-wrap.ts';
import { STATE_MARKS, type Theme } from '../../theme.ts';
import { type Attempt, checkText, saidText, sizeText, stateText } from './attempt.ts';
import type { AttemptsProps, Detail } from './attempts.ts';

/** The heading and the two rules. */
const FIXED_LINES = 3;
const ONE_HINT_LINE_FROM = 100;
const WIDEST_NAME = 24;
/** That of its longest text, so that rows keep their shape while checks run. */
const CHECK_WIDTH = 'passed, out of date'.length;
const GAP = 2;
const NAMED_FILES = 200;
const CHECK_MARKS = { running: 'working', passed: 'done', failed: 'error' } as const;

type Cells = Record<'mark' | 'name' | 'state' | 'size' | 'check' | 'said', Span>;
type Widths = Record<'name' | 'state' | 'size' | 'check', number>;

function cellsOf(attempt: Attempt, theme: Theme): Cells {
  const { state, check, agent } = attempt;
  const checkStyle = check && !check.out_of_date ? theme.states[CHECK_MARKS[check.state]] : theme.muted;
  return {
    mark: { text: state ? STATE_MARKS[state] : ' ', style: theme.states[state ?? 'idle'] },
    name: { text: attempt.branch, style: { bold: true } },
    state: { text: [agent, stateText(attempt)].filter(Boolean).join(' '), style: theme.muted },
    size: { text: sizeText(attempt) },
    check: { text: checkText(attempt), style: checkStyle },
    said: { text: saidText(attempt), style: theme.muted },
  };
}

function Row({ cells, widths }: { cells: Cells; widths: Widths }): ReactElement {
  const { height } = useCanvas();
  const cell = (name: keyof Cells, box: { width?: number; marginLeft: number }): ReactElement => {
    return <Label {...cells[name]} flexShrink={box.width ? 0 : 1} {...box} />;
  };
  const start = (
    <>
      {cell('mark', { width: 1, marginLeft: 1 })}
      {cell('name', { width: widths.name, marginLeft: 1 })}
    </>
  );
  if (height > 1)
    return (
      <Box {...FILL} flexDirection="column">
        <Box>
          {start}
          {cell('state', { marginLeft: GAP })}
        </Box>
        <Box>
          {cell('size', { width: widths.size, marginLeft: 3 })}
          {cell('check', { marginLeft: GAP })}
        </Box>
      </Box>
    );
  return (
    <>
      {start}
      {each(['state', 'size', 'check'] as const, (name) => cell(name, { width: widths[name], marginLeft: GAP }))}
      {cell('said', { marginLeft: GAP })}
    </>
  );
}

function replyLines({ reply, message, pane, state, changes, error }: Attempt, width: number): string[] {
  const silence = pane
    ? `No reply${state === 'working' || state === 'waiting' ? ' yet' : ''}.`
    : 'Its pane has closed.';
  const said = [state === 'error' || !reply ? message : null, reply].filter(Boolean).join('\n\n') || silence;
  const paths = changes?.paths ?? [];
  const more = paths.length > NAMED_FILES ? ` and ${paths.length - NAMED_FILES} more` : '';
  const files = paths.length > 0 && `Files: ${paths.slice(0, NAMED_FILES).map(clean).join(', ')}${more}`;
  return wrapWords([said, files, error].filter(Boolean).join('\n\n'), width);
}

/** `splitIntoRows` remembers its work for as long as it gets the same array. */
let lastOutput = { text: '', lines: [''] };

function checkLines({ check }: Attempt, width: number): string[] {
  if (!check) return wrapWords('Not checked. c runs the check command in each attempt, and r in this one.', width);
  const text = check.output || (check.state === 'running' ? '' : 'It printed nothing.');
  if (lastOutput.text !== text) lastOutput = { text, lines: text.replaceAll('\t', '    ').split('\n') };
  return lastOutput.lines;
}

function detailTitle({ branch, check }: Attempt, detail: Detail): string {
  if (detail === 'reply') return `${branch}: reply`;
  if (!check) return `${branch}: check`;
  const { state, status, out_of_date: isOld, duration_ms: durationMs, command } = check;
  const outcome = state === 'failed' ? `failed with status ${status}` : state;
  return `${branch}: ${isOld ? 'out of date; ' : ''}${outcome}, ${shortDuration(durationMs)}: ${command}`;
}

/** One list for each line. */
function hintLines({ attempts, detail, canAct, canGoToAgent }: AttemptsProps, isWide: boolean): (KeyHint | false)[][] {
  const isChecking = attempts.some(({ check }) => check?.state === 'running');
  const close: KeyHint = ['q', 'close'];
  if (attempts.length === 0) return [[close]];
  const looking: (KeyHint | false)[] = [
    canAct && (isChecking ? ['s', 'stop checks'] : ['c', 'check all']),
    ['Tab', detail === 'reply' ? 'output' : 'reply'],
    ['v', 'review'],
  ];
  const landing: (KeyHint | false)[] = [
    canAct && ['m', 'merge'],
    canAct && ['x', 'discard'],
    canAct && attempts.length > 1 && ['X', 'others'],
  ];
  const going: KeyHint | false = canGoToAgent && ['Enter', 'agent'];
  const checkingOne: KeyHint | false = canAct && ['r', 'check this'];
  if (isWide) return [[...looking, ...landing, going, close, checkingOne]];
  return [
    [...looking, close, checkingOne],
    [...landing, going],
  ];
}

function Heading({ attempts }: { attempts: Attempt[] }): ReactElement {
  const { theme } = useCanvas();
  const task = attempts.find((attempt) => attempt.task)?.task;
  return (
    <Line background={theme.surface}>
      <Label text="Attempts" style={theme.accent} marginLeft={1} />
      <Label text={task ? taskLine(task) : ''} marginX={GAP} flexShrink={1} />
    </Line>
  );
}

export function AttemptsView(props: AttemptsProps): ReactElement {
  const { attempts, selected, detail, list, text, followsEnd } = props;
  const { theme, width, height } = useCanvas();
  const cells = attempts.map((attempt) => cellsOf(attempt, theme));
  const widest = (name: keyof Cells): number => Math.max(1, ...cells.map((row) => textWidth(clean(row[name].text))));
  const name = Math.min(widest('name'), WIDEST_NAME);
  const widths = { name, state: widest('state'), size: widest('size'), check: CHECK_WIDTH };

  const hints = hintLines(props, width >= ONE_HINT_LINE_FROM);
  const rowHeight = Object.values(widths).reduce((total, each) => total + each + GAP, 1) <= width ? 1 : 2;
  const room = height - FIXED_LINES - hints.length;
  const listHeight = rowHeight * Math.max(1, Math.min(attempts.length, Math.floor(room / 2 / rowHeight)));
  const textHeight = Math.max(0, room - listHeight);

  const attempt: Attempt | undefined = attempts[selected];
  const textRoom = Math.max(1, width - GAP);
  const rows = attempt
    ? splitIntoRows((detail === 'reply' ? replyLines : checkLines)(attempt, textRoom), textRoom)
    : [];
  text.fit(rows.length, textHeight);
  if (followsEnd) text.scrollToEnd();
  const { first, end } = text.fit(rows.length, textHeight);
  return (
    <Opaque {...FILL}>
      <Cursor isVisible={false} />
      <Heading attempts={attempts} />
      <List
        items={cells}
        selected={selected}
        viewport={list}
        maxHeight={listHeight}
        rowHeight={rowHeight}
        empty={<Paragraph text="No attempt is left." style={theme.muted} />}
        row={(row, { index, isSelected }) => (
          <Tile height={rowHeight} flexShrink={0} target={{ kind: 'row', index }} isSelected={isSelected}>
            <Row cells={row} widths={widths} />
          </Tile>
        )}
      />
      <Rule label={attempt && detailTitle(attempt, detail)} labelStyle={theme.accent} />
      <Box {...FILL} flexDirection="column" overflowY="hidden">
        <ScrollView rows={rows} viewport={text} maxHeight={textHeight} marginX={1} />
      </Box>
      <Rule label={rows.length > textHeight ? `${first + 1}-${end}/${rows.length}; Space and b scroll` : undefined} />
      {each(hints, (line) => (
        <Footer marginX={1}>
          <KeyHints hints={line} />
        </Footer>
      ))}
    </Opaque>
  );
}
