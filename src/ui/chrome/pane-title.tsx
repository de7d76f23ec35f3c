/** A pane's title on a border. When room is short the state is kept longest, then the name, then what the agent says. */
import { Box } from 'ink';
import type { ReactElement } from 'react';
import { textWidth } from '../../vt/unicode/width.ts';
import { Label, Spans } from '../components/label.tsx';
import { useCanvas } from '../components/regions.tsx';
import type { PaneLabel } from '../scene.ts';
import { STATE_MARKS, type TextStyle, type Theme } from '../theme.ts';
import type { Pointer } from '../title-placement.ts';
import { layOutLine, sliceSpans, styledSpans } from './custom-line.ts';
import { clean, type Span, spansWidth } from './text.ts';

const POINTERS: Record<Pointer, string> = { up: '↑', left: '←', right: '→' };
const MAX_NAME_WIDTH = 40;
/** Less than this of a name or message says nothing. */
const MIN_TEXT_WIDTH = 4;

/** A text with the columns that it may take, not counting the space after it. */
interface FittedText {
  text: string;
  width: number;
  style?: TextStyle;
}

/** The parts of a title that have room, from left to right. */
interface TitleParts {
  lead: Span[];
  name?: FittedText;
  state: Span[];
  message?: FittedText;
}

function stateSpans({ agent }: PaneLabel, theme: Theme, { hasWord }: { hasWord: boolean }): Span[] {
  if (!agent) return [];
  const percent = agent.progress === undefined ? '' : ` ${agent.progress}%`;
  const text = STATE_MARKS[agent.state] + (hasWord ? ` ${agent.state}${percent}` : '');
  return agent.state === 'waiting'
    ? [{ text: ` ${text} `, style: theme.alert }, { text: ' ' }]
    : [{ text: `${text} `, style: theme.states[agent.state] }];
}

function fitted(text: string | undefined, room: number, style?: TextStyle): FittedText | undefined {
  return text && room >= MIN_TEXT_WIDTH ? { text, style, width: Math.min(room, textWidth(clean(text))) } : undefined;
}

export function titleWidth({ lead, name, state, message }: TitleParts): number {
  return spansWidth([...lead, ...state]) + (name ? name.width + 1 : 0) + (message ? message.width + 1 : 0);
}

export function titleParts(label: PaneLabel, theme: Theme, room: number, pointer?: Pointer): TitleParts {
  const { custom, agent } = label;
  const style = label.borderStyle ?? (label.active ? theme.accent : theme.muted);
  if (custom) {
    const state = agent ? [{ text: ' ' }, ...stateSpans(label, theme, { hasWord: true })] : [];
    const isAligned = custom.some((segment) => segment.kind === 'style' && /align=(centre|right)/.test(segment.style));
    const width = Math.max(0, room - spansWidth(state));
    const lead = isAligned ? layOutLine(custom, style, width, '─') : sliceSpans(styledSpans(custom, style), 0, width);
    return { lead, state: sliceSpans(state, 0, room) };
  }
  const lead = [{ text: ` ${pointer ? `${POINTERS[pointer]} ` : ''}${label.index} `, style }];
  const state = [true, false]
    .map((hasWord) => stateSpans(label, theme, { hasWord }))
    .find((spans) => titleWidth({ lead, state: spans }) <= room);
  if (!state) {
    const mark = agent && room > 0 ? [{ text: STATE_MARKS[agent.state], style: theme.states[agent.state] }] : [];
    return { lead: [], state: mark };
  }
  const name = fitted(label.name, Math.min(MAX_NAME_WIDTH, room - titleWidth({ lead, state }) - 1), style);
  return { lead, name, state, message: fitted(agent?.message, room - titleWidth({ lead, name, state }) - 1) };
}

export function PaneTitle({ lead, name, state, message }: TitleParts): ReactElement {
  return (
    <>
      <Spans spans={lead} />
      {name && <Label {...name} />}
      <Spans spans={[{ text: name ? ' ' : '', style: name?.style }, ...state]} />
      {message && <Label {...message} />}
    </>
  );
}

/** For the side of a pane: its mark above an arrow. */
export function SideTitle(props: { label: Pick<PaneLabel, 'agent' | 'active'>; pointer: Pointer }): ReactElement {
  const { agent, active } = props.label;
  const { theme } = useCanvas();
  const alert = agent?.state === 'waiting' ? theme.alert : undefined;
  return (
    <Box flexDirection="column">
      <Label text={agent ? STATE_MARKS[agent.state] : ' '} style={alert ?? (agent && theme.states[agent.state])} />
      <Label text={POINTERS[props.pointer]} style={alert ?? (active ? theme.accent : theme.muted)} />
    </Box>
  );
}
