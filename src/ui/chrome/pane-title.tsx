import { Box } from 'ink';
import type { ReactElement } from 'react';
import type { PaneLabel } from '../scene.ts';
import { STATE_MARKS, type Theme } from '../theme.ts';
import type { Pointer } from '../title-placement.ts';
import { layOutLine, sliceSpans, styledSpans } from './custom-line.ts';
import type { Sized } from './layer.ts';
import { Lines } from './spans.tsx';
import { clipped, type Span, spansWidth } from './text.ts';

const POINTERS: Record<Pointer, string> = { up: '↑', left: '←', right: '→' };
const MAX_NAME_WIDTH = 40;
/** Less than this of a name or message says nothing. */
const MIN_TEXT_WIDTH = 4;

function stateSpans({ agent }: PaneLabel, theme: Theme, withWord: boolean): Span[] {
  if (!agent) return [];
  const percent = agent.progress === undefined ? '' : ` ${agent.progress}%`;
  const text = STATE_MARKS[agent.state] + (withWord ? ` ${agent.state}${percent}` : '');
  return agent.state === 'waiting'
    ? [{ text: ` ${text} `, style: theme.alert }, { text: ' ' }]
    : [{ text: `${text} `, style: theme.states[agent.state] }];
}

/** The state is kept longest, then the name, then what the agent says. */
export function titleSpans(label: PaneLabel, theme: Theme, room: number, pointer?: Pointer): Span[] {
  const style = label.borderStyle ?? (label.active ? theme.accent : theme.muted);
  if (label.custom) {
    const state = label.agent ? [{ text: ' ' }, ...stateSpans(label, theme, true)] : [];
    const isAligned = label.custom.some(
      (segment) => segment.kind === 'style' && /align=(centre|right)/.test(segment.style),
    );
    const width = Math.max(0, room - spansWidth(state));
    const title = isAligned
      ? layOutLine(label.custom, style, width, '─')
      : sliceSpans(styledSpans(label.custom, style), 0, width);
    return sliceSpans([...title, ...state], 0, room);
  }
  const index = { text: ` ${pointer ? `${POINTERS[pointer]} ` : ''}${label.index} `, style };
  const state = [true, false]
    .map((withWord) => stateSpans(label, theme, withWord))
    .find((spans) => spansWidth([index, ...spans]) <= room);
  if (!state) {
    return label.agent && room > 0
      ? [{ text: STATE_MARKS[label.agent.state], style: theme.states[label.agent.state] }]
      : [];
  }
  const spare = (spans: Span[], text: string, limit: number): string => {
    const width = Math.min(limit, room - spansWidth(spans) - 1);
    return text && width >= MIN_TEXT_WIDTH ? `${clipped(text, width)} ` : '';
  };
  const named = [index, { text: spare([index, ...state], label.name, MAX_NAME_WIDTH), style }, ...state];
  return [...named, { text: spare(named, label.agent?.message ?? '', room) }];
}

/** For the side of a pane: its mark above an arrow. */
export function sideTitleLines({ agent, active }: PaneLabel, theme: Theme, pointer: Pointer): Span[][] {
  const stateStyle = agent && (agent.state === 'waiting' ? theme.alert : theme.states[agent.state]);
  const arrowStyle = agent?.state === 'waiting' ? theme.alert : active ? theme.accent : theme.muted;
  return [
    [{ text: agent ? STATE_MARKS[agent.state] : ' ', style: stateStyle }],
    [{ text: POINTERS[pointer], style: arrowStyle }],
  ];
}

export function PaneTitle({ width, lines }: Sized & { lines: Span[][] }): ReactElement {
  return (
    <Box width={width} flexDirection="column">
      <Lines lines={lines} />
    </Box>
  );
}
