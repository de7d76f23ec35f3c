/**
 * A window's bell flag, and who raised it. An agent rings to announce its state, so its bell needs no mark of its own on
 * qtm's tabs, and is settled once its wait ends. Any other bell stays until the window is visited, as in tmux.
 */
import { holdsAgent } from './agent-names.ts';
import type { Pane, State, WindowLink } from './state.ts';

export function noteBell(link: WindowLink, pane: Pane): void {
  const { current } = pane.agent.status;
  const showsState = holdsAgent(pane) && current !== undefined && !current.isLeftOver && current.state !== 'unknown';
  const earlier = link.alerts?.bell ? link.alerts.ringingAgents : [];
  const ringingAgents = showsState && earlier ? [...new Set([...earlier, pane.id])] : undefined;
  link.alerts = { ...link.alerts, bell: true, ringingAgents };
}

/** The flag goes once no other pane's bell is left in it. */
export function settleBell({ sessions }: Pick<State, 'sessions'>, pane: Pane): void {
  for (const link of [...sessions.values()].flatMap(({ links }) => links)) {
    if (!link.alerts?.ringingAgents?.includes(pane.id)) continue;
    const { activity, silence, ringingAgents } = link.alerts;
    const others = ringingAgents.filter((id) => id !== pane.id);
    if (others.length > 0) link.alerts.ringingAgents = others;
    else link.alerts = activity || silence ? { activity, silence } : undefined;
  }
}

/** The alerts that a tab shows beside its agents' states. */
export function alertsBesideStates({ alerts }: WindowLink): WindowLink['alerts'] {
  return alerts?.ringingAgents ? { ...alerts, bell: false } : alerts;
}
