/** Which panes want the user, in which order, and the way back from them. */

import { hasWorkUnderWay } from '../../agents/status/pane-status.ts';
import {
  AGENT_STATES,
  type AgentState,
  byUrgency,
  countStates,
  isResult,
  mostUrgent,
  type StateCounts,
} from '../../agents/status/state.ts';
import { now } from './clock.ts';
import type { Pane, Place, Session, State, Window } from './state.ts';

const MAX_TRAIL_LENGTH = 100;

export interface Standing {
  state: AgentState;
  since: number;
}

export interface JumpTrail {
  /** Where each jump started, latest last. `passing` marks a pane that an earlier jump had led to. */
  origins: { sessionId: number; paneId: number; passing: boolean }[];
  /** Where the latest jump ended, and that pane's place in the queue. */
  landed?: Standing & { paneId: number; at: number };
}

export function agentState(pane: Pane): AgentState | undefined {
  return pane.agent.status.current?.state;
}

export function windowAgentState(window: Window): AgentState | undefined {
  return mostUrgent(window.panes.map(agentState));
}

export function sessionAgentState(session: Session): AgentState | undefined {
  return mostUrgent(session.links.map((link) => windowAgentState(link.window)));
}

/** The state as far as it calls for the user: a result that has been seen does not, and any unseen one is `done` or `error`. */
export function attentionState({ agent: { status } }: Pane): AgentState | undefined {
  const { current, seen } = status;
  if (seen && isResult(current?.state)) return hasWorkUnderWay(status) ? 'working' : 'idle';
  if (seen) return current?.state;
  return current?.state === 'idle' ? 'done' : current?.state;
}

export function agentPanes(state: State): Pane[] {
  return [...state.panes.values()].filter((pane) => pane.window && pane.agent.status.current);
}

/** Most urgent first, and then those that have only a session to resume. */
export function listedAgents(state: State): Pane[] {
  const dormant = [...state.panes.values()].filter(
    (pane) => pane.window && pane.agent.session && !pane.agent.status.current,
  );
  return [...agentPanes(state).sort(byAttention), ...dormant];
}

export function agentTotals(state: State): StateCounts {
  const totals = countStates(agentPanes(state).map(attentionState));
  for (const each of AGENT_STATES) totals[each] += state.remoteTotals?.[each] ?? 0;
  return totals;
}

export function standingOf(pane: Pane): Standing {
  return { state: attentionState(pane) ?? 'unknown', since: pane.agent.status.current?.since ?? 0 };
}

export function byStanding(a: Standing, b: Standing): number {
  return byUrgency(a.state, b.state) || a.since - b.since;
}

/** Most urgent first, and within a state the oldest. */
export function byAttention(a: Pane, b: Pane): number {
  return byStanding(standingOf(a), standingOf(b));
}

export function wantsUser(pane: Pane): boolean {
  return agentState(pane) === 'waiting' || !pane.agent.status.seen;
}

export function attentionQueue(state: State): Pane[] {
  return agentPanes(state).filter(wantsUser).sort(byAttention);
}

function landingOn(pane: Pane, { state, since }: Standing = standingOf(pane)): JumpTrail['landed'] {
  return { paneId: pane.id, at: now(), state, since };
}

/** `standing` is for a pane that shows an agent of another machine. */
export function recordJump(trail: JumpTrail, from: Place, to: Pane, standing?: Standing): void {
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
  trail.landed = landingOn(to, standing);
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
    trail.landed = origin.passing ? landingOn(pane) : undefined;
    return { pane, session: state.sessions.get(origin.sessionId) };
  }
  return undefined;
}
