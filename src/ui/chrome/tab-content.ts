/** What one tab of the status line says, at a given level of detail. */
import { byUrgency } from '../../agents/status/state.ts';
import type { Tab, TabAgent } from '../scene.ts';
import { markStyle, STATE_MARKS, type Theme } from '../theme.ts';
import { clipped, highlighted, type Span } from './text.ts';

export interface TabDetail {
  /** Which tabs name each of their agents. The current one needs that least, since its panes have titles. */
  agentNames: 'all' | 'others' | 'calling' | 'none';
  everyMark: boolean;
  currentNameWidth: number;
  otherNameWidth: number;
  /** For a window that waits or has an unseen result. */
  callingNameWidth: number;
  /** Names for windows that hold no agent. */
  plainNames: boolean;
}

export const PLAIN = 4;

function callOf({ state, unseen }: TabAgent): number {
  if (state === 'waiting') return 1;
  if (!unseen) return PLAIN;
  return state === 'error' ? 2 : 3;
}

/** Lower is kept longer: the current tab, then those that wait, have failed or have finished, then the rest. */
export function importanceOf({ current, agents }: Tab): number {
  return current ? 0 : Math.min(PLAIN, ...agents.map(callOf));
}

function nameWidthOf(tab: Tab, detail: TabDetail): number {
  if (tab.current) return detail.currentNameWidth;
  if (importanceOf(tab) < PLAIN) return detail.callingNameWidth;
  return detail.plainNames || tab.agents.length > 0 ? detail.otherNameWidth : 0;
}

function namesEachAgent(tab: Tab, { agentNames }: TabDetail): boolean {
  if (tab.current) return agentNames === 'all';
  return agentNames === 'calling' ? importanceOf(tab) < PLAIN : agentNames !== 'none';
}

function markSpans(agents: TabAgent[], theme: Theme, { everyMark }: TabDetail): Span[] {
  const marks = agents.map((agent, position) => {
    const percent = everyMark && agent.progress !== undefined ? ` ${agent.progress}%` : '';
    const gap = percent && position < agents.length - 1 ? ' ' : '';
    return { text: STATE_MARKS[agent.state] + percent + gap, style: markStyle(theme, agent) };
  });
  return marks.length > 0 ? [...marks, { text: ' ' }] : [];
}

function nameSpan(name: string, width: number): Span {
  const text = clipped(name, width);
  return { text: text && `${text} ` };
}

/** The window's own name is left out where it is only an agent's, or only that of the shell beside them. */
function hasOwnName({ name, isNamedByUser, agents }: Tab): boolean {
  return !agents.some((agent) => agent.name) || (isNamedByUser && !agents.some((agent) => agent.name === name));
}

function everyAgent(tab: Tab, theme: Theme, detail: TabDetail): Span[] {
  const width = nameWidthOf(tab, detail);
  return [
    { text: hasOwnName(tab) ? `${clipped(tab.name, width)}: ` : '' },
    ...tab.agents.flatMap((agent, position) => [
      { text: position > 0 ? ' ' : '' },
      nameSpan(agent.name, width),
      ...markSpans([agent], theme, detail),
    ]),
  ];
}

/** A name is always followed by its own agent's mark, so where the name is an agent's, it is the most urgent one's. */
function oneName(tab: Tab, theme: Theme, detail: TabDetail): Span[] {
  const width = nameWidthOf(tab, detail);
  const [first] = tab.agents.toSorted((a, b) => callOf(a) - callOf(b) || byUrgency(a.state, b.state));
  const shown = detail.everyMark ? tab.agents : tab.agents.filter((agent) => agent === first);
  if (hasOwnName(tab) || width === 0) return [nameSpan(tab.name, width), ...markSpans(shown, theme, detail)];
  const rest = shown.filter((agent) => agent !== first);
  return [
    nameSpan(first.name || tab.name, width),
    ...markSpans([first], theme, detail),
    ...markSpans(rest, theme, detail),
  ];
}

export function tabSpans(tab: Tab, theme: Theme, detail: TabDetail): Span[] {
  const content = tab.agents.some(({ name }) => name) && namesEachAgent(tab, detail) ? everyAgent : oneName;
  const spans: Span[] = [
    { text: ` ${tab.index} `, style: tab.current ? undefined : theme.muted },
    ...content(tab, theme, detail),
    { text: tab.alerts && `${tab.alerts} `, style: { bold: true } },
    { text: tab.zoomed && nameWidthOf(tab, detail) > 0 ? '[zoom] ' : '', style: theme.muted },
  ];
  const target = { kind: 'window', index: tab.index } as const;
  return (tab.current ? highlighted(spans, theme) : spans).map((span) => ({ ...span, target }));
}
