/**
 * A pane's title on a border. When room is short the state's mark is kept longest, then the name, then the state's word,
 * then what the agent says. Its text never takes the border's colour, which themes make too dim to read.
 */
import { textWidth } from '../../vt/unicode/width.ts';
import type { AgentLabel, PaneLabel, StyledText } from '../scene.ts';
import { markStyle, STATE_MARKS, type TextStyle, type Theme } from '../theme.ts';
import { layOutLine, sliceSpans, styledSpans } from './custom-line.ts';
import { clean, clipped, type Span, spansWidth } from './text.ts';

const MAX_NAME_WIDTH = 40;
/** A long name gives way down to this, to leave room for the state's word and the message. */
const SHORT_NAME_WIDTH = 12;
/** Less than this of a message says nothing. */
const MIN_MESSAGE_WIDTH = 6;

function stateSpans(agent: AgentLabel, theme: Theme, { hasWord }: { hasWord: boolean }): Span[] {
  const { state, progress, age } = agent;
  const words = hasWord ? [state, progress === undefined ? age : `${progress}%`] : [];
  const text = [STATE_MARKS[state], ...words].filter(Boolean).join(' ');
  return state === 'waiting' && hasWord
    ? [{ text: ` ${text} `, style: theme.alert }]
    : [{ text, style: state === 'waiting' ? theme.alert : markStyle(theme, agent) }, { text: ' ' }];
}

/** The program comes only after the whole of the message. */
function messageSpans({ message = '', program }: AgentLabel, theme: Theme, room: number): Span[] {
  const padded = (text: string | undefined, style?: TextStyle): Span[] => (text ? [{ text: ` ${text} `, style }] : []);
  const whole = [...padded(clean(message)), ...padded(program && clean(program), theme.muted)];
  if (spansWidth(whole) <= room) return whole;
  return room - 2 >= MIN_MESSAGE_WIDTH ? padded(clipped(message, room - 2)) : [];
}

function agentSpans(agent: AgentLabel, nameStyle: TextStyle, theme: Theme, room: number): Span[] {
  const leastName = Math.min(textWidth(clean(agent.name)), SHORT_NAME_WIDTH);
  const worded = stateSpans(agent, theme, { hasWord: true });
  const hasWord = leastName + 2 + spansWidth(worded) <= room;
  const state = hasWord ? worded : stateSpans(agent, theme, { hasWord });
  const spare = room - spansWidth(state) - 2;
  if (spare < 1) return sliceSpans(state, 0, room);
  const besideMessage = Math.max(SHORT_NAME_WIDTH, Math.floor(spare / 2), spare - textWidth(agent.message ?? '') - 2);
  const name = clipped(agent.name, Math.min(MAX_NAME_WIDTH, spare, besideMessage));
  const head = [{ text: name ? ` ${name} ` : ' ', style: nameStyle }, ...state];
  return [...head, ...messageSpans(agent, theme, room - spansWidth(head))];
}

/** The user's own title keeps its room and its style. The agent's follows in what is left, with its state at least. */
function customSpans(label: PaneLabel, custom: StyledText, theme: Theme, room: number): Span[] {
  const style = label.borderStyle ?? (label.active ? theme.accent : theme.muted);
  const own = styledSpans(custom, style);
  const ownText = own.map(({ text }) => text).join('');
  const unsaid = (text = ''): string => (ownText.includes(clean(text)) ? '' : text);
  const agent = label.agent && {
    ...label.agent,
    name: unsaid(label.agent.name),
    message: unsaid(label.agent.message),
    program: undefined,
  };
  const least = agent ? spansWidth(stateSpans(agent, theme, { hasWord: true })) + 3 : 0;
  const added = agent
    ? agentSpans(agent, { bold: true }, theme, Math.min(room, Math.max(least, room - spansWidth(own))))
    : [];
  const width = Math.max(0, room - spansWidth(added));
  const isAligned = custom.some((segment) => segment.kind === 'style' && /align=(centre|right)/.test(segment.style));
  return [...(isAligned ? layOutLine(custom, style, width, '─') : sliceSpans(own, 0, width)), ...added];
}

export function titleSpans(label: PaneLabel, theme: Theme, room: number): Span[] {
  const { custom, agent, active, index, title } = label;
  if (custom) return customSpans(label, custom, theme, room);
  if (agent)
    return agentSpans({ ...agent, name: agent.name || title }, active ? theme.accent : { bold: true }, theme, room);
  const text = clipped(`${index} ${title}`, Math.min(MAX_NAME_WIDTH, room - 2));
  return text ? [{ text: ` ${text} `, style: active ? theme.accent : theme.muted }] : [];
}
