/** Which panes want the user, in which order, and the way back from them. */

import { type CurrentStatus, hasWorkUnderWay } from '../../agents/status/pane-status.ts';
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
  /** It is a result that the user has kept for later. */
  isKept?: boolean;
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

/** The state as far as it calls for the user: a result that has been seen does not, and any unseen or kept one is `done` or `error`. */
export function attentionState({ agent: { status, isKept } }: Pane): AgentState | undefined {
  const { current } = status;
  const seen = status.seen && !isKept;
  if (seen && isResult(current?.state)) return hasWorkUnderWay(status) ? 'working' : 'idle';
  if (seen) return current?.state;
  return current?.state === 'idle' ? 'done' : current?.state;
}

export function agentPanes(state: State): Pane[] {
  return [...state.panes.values()].filter((pane) => pane.window && pane.agent.status.current);
}

/** Most urgent first, and then those that have only a session to resume or prompts that wait. */
export function listedAgents(state: State): Pane[] {
  const dormant = [...state.panes.values()].filter(
    (pane) => pane.window && (pane.agent.session || pane.agent.queue) && !pane.agent.status.current,
  );
  return [...agentPanes(state).sort(byAttention), ...dormant];
}

export function agentTotals(state: State): StateCounts {
  const totals = countStates(agentPanes(state).map(attentionState));
  for (const each of AGENT_STATES) totals[each] += state.remoteTotals?.[each] ?? 0;
  return totals;
}

export function standingOf(pane: Pane): Standing {
  const { status, isKept } = pane.agent;
  return { state: attentionState(pane) ?? 'unknown', since: status.current?.since ?? 0, isKept };
}

/** What is fresh comes first, then the results that are kept, and then whatever does not call for the user. */
function tierOf({ state, isKept }: Standing): number {
  if (isResult(state)) return isKept ? 1 : 0;
  return state === 'waiting' ? 0 : 2;
}

export function byStanding(a: Standing, b: Standing): number {
  return tierOf(a) - tierOf(b) || byUrgency(a.state, b.state) || a.since - b.since;
}

/** Most urgent first, and within a state the oldest. */
export function byAttention(a: Pane, b: Pane): number {
  return byStanding(standingOf(a), standingOf(b));
}

/** It waits, or has a result that is news. */
export function wantsUser(pane: Pane): boolean {
  return agentState(pane) === 'waiting' || !pane.agent.status.seen;
}

function isInQueue(pane: Pane): boolean {
  return wantsUser(pane) || pane.agent.isKept === true;
}

/** Its agent is at rest, so there is a result that could be kept for later. */
export function canBeKept(pane: Pane): boolean {
  const state = agentState(pane);
  return isResult(state) || state === 'idle';
}

/**
 * To be called when the pane's status has changed. A new turn, a new result or another agent releases a kept result. What a
 * resumed agent does as it starts is none of those. A restored result is held only for as long as it calls for the user.
 */
export function reviewResult(pane: Pane, before: CurrentStatus | undefined): void {
  const { agent } = pane;
  const { restored, seen, current } = agent.status;
  if (restored) {
    if (seen && !agent.isKept && current?.at === restored.at) agent.status.restored = undefined;
    return;
  }
  const hasNewAgent = before?.isLeftOver && !current?.isLeftOver;
  if (!canBeKept(pane) || !seen || hasNewAgent) agent.isKept = undefined;
}

export function attentionQueue(state: State): Pane[] {
  return agentPanes(state).filter(isInQueue).sort(byAttention);
}

function landingOn(pane: Pane, { state, since, isKept }: Standing = standingOf(pane)): JumpTrail['landed'] {
  return { paneId: pane.id, at: now(), state, since, isKept };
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
