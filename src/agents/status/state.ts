/** The words for what an agent is doing, spelled the same on screen, in formats and in JSON. */

/** Most urgent first. */
export const AGENT_STATES = ['waiting', 'error', 'done', 'working', 'idle', 'unknown'] as const;
export type AgentState = (typeof AGENT_STATES)[number];

export const WAIT_KINDS = ['permission', 'question', 'auth'] as const;
export type WaitKind = (typeof WAIT_KINDS)[number];

/** What one source says about a pane. Every string comes from a program and is only ever text. */
export interface Reading {
  state: AgentState;
  kind?: WaitKind;
  app?: string;
  /** For `qtm report`: the program that ran it, as a name to go by without an `app`. */
  caller?: string;
  title?: string;
  message?: string;
  /** 0 to 100. */
  progress?: number;
}

export function isBusy(state: AgentState | undefined): boolean {
  return state === 'working' || state === 'waiting';
}

export function isResult(state: AgentState | undefined): boolean {
  return state === 'done' || state === 'error';
}

/** Sorts the more urgent state first. */
export function byUrgency(a: AgentState, b: AgentState): number {
  return AGENT_STATES.indexOf(a) - AGENT_STATES.indexOf(b);
}

export function mostUrgent(states: (AgentState | undefined)[]): AgentState | undefined {
  return AGENT_STATES.find((state) => states.includes(state));
}

export type StateCounts = Record<AgentState, number>;

export function countStates(states: Iterable<AgentState | undefined>): StateCounts {
  const counts: StateCounts = { waiting: 0, error: 0, done: 0, working: 0, idle: 0, unknown: 0 };
  for (const state of states) if (state) counts[state]++;
  return counts;
}
