/** Agents' marks and totals as styled text, in colours that can be read on any status line. */

import type { AgentState } from '../../../agents/status/state.ts';
import { clipped } from '../../../ui/chrome/text.ts';
import type { StyledText } from '../../../ui/scene.ts';
import { STATE_MARKS } from '../../../ui/theme.ts';
import { agentName } from '../../model/agent-names.ts';
import { agentTotals, attentionState } from '../../model/attention.ts';
import { keysFor } from '../../model/keys/hints.ts';
import type { State, Window } from '../../model/state.ts';
import { markOf } from '../agent-rows.ts';
import type { FormatClient, Subject } from './subject.ts';

const STYLES: Partial<Record<AgentState, string>> = {
  waiting: 'fg=colour16,bg=colour214,bold',
  error: 'fg=colour231,bg=colour160,bold',
  done: 'fg=colour231,bg=colour28',
};

/** With 16 colours, terminals show bold black as grey. */
const BASIC_STYLES: typeof STYLES = {
  waiting: 'fg=black,bg=yellow',
  error: 'fg=white,bg=red',
  done: 'fg=black,bg=green',
};
const MONOCHROME_STYLES: typeof STYLES = { waiting: 'reverse,bold', error: 'bold', done: 'bold' };
const MAX_TAB_NAME_WIDTH = 16;

/** Which agents are named beside their marks. Those that call are the waiting ones, and those with an unseen result. */
export type Naming = 'all' | 'calling' | 'none';

function stylesFor(client: Pick<FormatClient, 'outer'> | undefined): typeof STYLES {
  const { noColor, colorDepth } = client?.outer.capabilities ?? {};
  if (noColor) return MONOCHROME_STYLES;
  return colorDepth === 16 ? BASIC_STYLES : STYLES;
}

/**
 * What follows a tab whose own text is `tabText`. An agent that this text names needs only its mark, and so comes first.
 * Other marks without a name come next, so that none seems to belong to the name before it.
 */
export function agentMarkup(window: Window, client: FormatClient, tabText: string, naming: Naming): StyledText {
  const agents = window.panes.flatMap((pane) => {
    const mark = markOf(pane);
    if (!mark) return [];
    const name = agentName(pane) ?? '';
    const isSaid = name === window.name && tabText.includes(name);
    const isNamed = naming === 'all' || (naming === 'calling' && (mark.state === 'waiting' || mark.unseen));
    const label = isNamed && name && !isSaid ? ` ${clipped(name, MAX_TAB_NAME_WIDTH)} ` : '';
    return [{ pane, state: mark.state, label, rank: label ? 2 : Number(!isSaid) }];
  });
  return agents
    .sort((a, b) => a.rank - b.rank)
    .flatMap(
      ({ pane, state, label }, position): StyledText => [
        { kind: 'text', text: label || (agents[position - 1]?.rank === 0 ? ' ' : '') },
        { kind: 'style', style: stylesFor(client)[attentionState(pane) ?? state] ?? 'default' },
        { kind: 'text', text: STATE_MARKS[state] },
        { kind: 'style', style: 'default' },
      ],
    );
}

/** A brief one has only the most urgent total, with no words. */
export function agentSummaryMarkup(
  state: State,
  { session, client }: Pick<Subject, 'session' | 'client'>,
  { isBrief = false } = {},
): string {
  const totals = agentTotals(state);
  const keys = session && keysFor(state, session, 'jump-waiting')?.replaceAll('#', '##');
  return (['waiting', 'error', 'working', 'done'] as const)
    .filter((each) => totals[each] > 0)
    .slice(0, isBrief ? 1 : undefined)
    .map((each) => {
      const words = each === 'waiting' && !isBrief ? ` waiting${keys ? ` · ${keys}` : ''}` : '';
      return `#[range=${each === 'waiting' ? 'queue' : 'board'} ${stylesFor(client)[each] ?? 'default'}] ${STATE_MARKS[each]} ${totals[each]}${words} #[norange default]`;
    })
    .join('');
}
