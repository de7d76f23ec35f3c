/** Agents' marks and totals as styled text, in colours that can be read on any status line. */
import type { AgentState } from '../../../agents/status/state.ts';
import { STATE_MARKS } from '../../../ui/theme.ts';
import { agentTotals, attentionState } from '../../model/attention.ts';
import { keysFor } from '../../model/keys/hints.ts';
import type { Session, State, Window } from '../../model/state.ts';

const STYLES: Partial<Record<AgentState, string>> = {
  waiting: 'fg=colour16,bg=colour214,bold',
  error: 'fg=colour231,bg=colour160,bold',
  done: 'fg=colour231,bg=colour28',
};

export function agentMarkup({ panes }: Window): string {
  return panes
    .map((pane) => {
      const state = pane.agent.status.current?.state;
      return state ? `#[${STYLES[attentionState(pane) ?? state] ?? 'default'}]${STATE_MARKS[state]}#[default]` : '';
    })
    .join('');
}

export function agentSummaryMarkup(state: State, session: Session | undefined): string {
  const totals = agentTotals(state);
  const keys = session && keysFor(state, session, 'jump-waiting')?.replaceAll('#', '##');
  return (['waiting', 'error', 'working', 'done'] as const)
    .filter((each) => totals[each] > 0)
    .map((each) => {
      const words = each === 'waiting' ? ` waiting${keys ? ` · ${keys}` : ''}` : '';
      return `#[range=${each === 'waiting' ? 'queue' : 'board'} ${STYLES[each] ?? 'default'}] ${STATE_MARKS[each]} ${totals[each]}${words} #[norange default]`;
    })
    .join('');
}
