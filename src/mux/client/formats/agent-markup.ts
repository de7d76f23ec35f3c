/** Agents' marks and totals as styled text, in colours that can be read on any status line. */

import type { AgentState } from '../../../agents/status/state.ts';
import { clipped } from '../../../ui/chrome/text.ts';
import type { StyledText } from '../../../ui/scene.ts';
import { STATE_MARKS } from '../../../ui/theme.ts';
import { agentName } from '../../model/agent-names.ts';
import { agentTotals, attentionState } from '../../model/attention.ts';
import { keysFor } from '../../model/keys/hints.ts';
import type { Session, State, Window } from '../../model/state.ts';
import { markOf } from '../agent-rows.ts';
import type { FormatClient } from './subject.ts';

const STYLES: Partial<Record<AgentState, string>> = {
  waiting: 'fg=colour16,bg=colour214,bold',
  error: 'fg=colour231,bg=colour160,bold',
  done: 'fg=colour231,bg=colour28',
};

const MONOCHROME_STYLES: typeof STYLES = { waiting: 'reverse,bold', error: 'bold', done: 'bold' };
const MAX_TAB_NAME_WIDTH = 16;

function stylesFor(client: Pick<FormatClient, 'outer'> | undefined): typeof STYLES {
  return client?.outer.capabilities.noColor ? MONOCHROME_STYLES : STYLES;
}

/** The marks that follow a tab. With `tabText`, each has its agent's name before it, unless that text is the name already. */
export function agentMarkup(window: Window, client: FormatClient, tabText?: string): StyledText {
  const agents = window.panes.flatMap((pane) => {
    const mark = markOf(pane);
    return mark ? [{ pane, state: mark.state, name: agentName(pane) ?? '' }] : [];
  });
  const isSaid = agents.length === 1 && tabText?.includes(agents[0].name);
  return agents.flatMap(
    ({ pane, state, name }): StyledText => [
      { kind: 'text', text: tabText === undefined || isSaid || !name ? '' : ` ${clipped(name, MAX_TAB_NAME_WIDTH)} ` },
      { kind: 'style', style: stylesFor(client)[attentionState(pane) ?? state] ?? 'default' },
      { kind: 'text', text: STATE_MARKS[state] },
      { kind: 'style', style: 'default' },
    ],
  );
}

export function agentSummaryMarkup(state: State, session: Session | undefined, client?: FormatClient): string {
  const totals = agentTotals(state);
  const keys = session && keysFor(state, session, 'jump-waiting')?.replaceAll('#', '##');
  return (['waiting', 'error', 'working', 'done'] as const)
    .filter((each) => totals[each] > 0)
    .map((each) => {
      const words = each === 'waiting' ? ` waiting${keys ? ` · ${keys}` : ''}` : '';
      return `#[range=${each === 'waiting' ? 'queue' : 'board'} ${stylesFor(client)[each] ?? 'default'}] ${STATE_MARKS[each]} ${totals[each]}${words} #[norange default]`;
    })
    .join('');
}
