/** Which panes want the user, in which order, and the way back from them. */
import { type AgentState, countStates, mostUrgent, type StateCounts } from '../../agents/state.ts';
import type { Pane, Place, Session, State, Window } from './state.ts';

export const MAX_TRAIL_LENGTH = 100;

export interface JumpTrail {
  /** Where each jump started, latest last. `passing` marks a pane that an earlier jump had led to. */
  origins: { sessionId: number; paneId: number; passing: boolean }[];
  /** Where the latest jump ended, and that pane's place in the queue. */
  landed?: { paneId: number; since: number };
}

export function agentState(pane: Pane): AgentState | undefined {
  return pane.status.current?.state;
}

export function windowAgentState(window: Window): AgentState | undefined {
  return mostUrgent(window.panes.map(agentState));
}

export function sessionAgentState(session: Session): AgentState | undefined {
  return mostUrgent(session.links.map((link) => windowAgentState(link.window)));
}

export function agentTotals(state: State): StateCounts {
  return countStates([...state.panes.values()].map(agentState));
}

function since(pane: Pane): number {
  return pane.status.current?.since ?? 0;
}

/** Longest wait first. */
export function waitingQueue(state: State): Pane[] {
  const waiting = [...state.panes.values()].filter((pane) => pane.window && agentState(pane) === 'waiting');
  return waiting.sort((a, b) => since(a) - since(b));
}

/** Skipping the pane that the last jump led to goes on down the queue; anything else starts from its head. */
export function nextInQueue(queue: Pane[], trail: JumpTrail, current: Pane): Pane | undefined {
  const skipping = trail.landed?.paneId === current.id && trail.landed.since === since(current);
  const others = queue.filter((pane) => pane !== current);
  return (skipping && others.find((pane) => since(pane) > since(current))) || others[0];
}

export function recordJump(trail: JumpTrail, from: Place, to: Pane): void {
  trail.origins.push({
    sessionId: from.session.id,
    paneId: from.pane.id,
    passing: trail.landed?.paneId === from.pane.id,
  });
  // The oldest passing stop goes first: where the user was working matters more.
  if (trail.origins.length > MAX_TRAIL_LENGTH) {
    trail.origins.splice(
      Math.max(
        0,
        trail.origins.findIndex(({ passing }) => passing),
      ),
      1,
    );
  }
  trail.landed = { paneId: to.id, since: since(to) };
}

/** Passes over panes that have closed, and over stops on the way that have been answered since. */
export function retraceJump(
  state: State,
  trail: JumpTrail,
  current: Pane,
): { pane: Pane; session?: Session } | undefined {
  for (let origin = trail.origins.pop(); origin; origin = trail.origins.pop()) {
    const pane = state.panes.get(origin.paneId);
    if (!pane?.window || pane === current || (origin.passing && agentState(pane) !== 'waiting')) continue;
    trail.landed = origin.passing ? { paneId: pane.id, since: since(pane) } : undefined;
    return { pane, session: state.sessions.get(origin.sessionId) };
  }
  return undefined;
}
