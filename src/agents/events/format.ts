/** The event log's lines. docs/agents.md describes every field. */
import { join } from 'node:path';
import { stateFolder } from '../../os/folders.ts';
import type { Source } from '../status/pane-status.ts';
import type { AgentState, WaitKind } from '../status/state.ts';

export const EVENT_FORMAT_VERSION = 1;
/** At this size the log becomes `events.jsonl.old`, in place of the one before. */
export const MAX_EVENT_LOG_BYTES = 8 * 1024 * 1024;
export const MAX_EXCERPT_LENGTH = 160;
export const MAX_TASK_EXCERPT_LENGTH = 80;

export interface AgentEvent {
  v: number;
  time: string;
  server: number;
  pane: string;
  target: string;
  agent: string;
  directory: string;
  from: AgentState | null;
  to: AgentState | null;
  /** How long the pane had been in `from`. */
  duration_ms: number | null;
  kind: WaitKind | null;
  source: Source | null;
  /** The start of the state's message, or else of the reply of the turn that this ends. */
  excerpt: string | null;
  /** The start of the first line of a turn's prompt. It is on one event of that turn: the first for which it is known. */
  task?: string;
  /** Changes before this one that came too fast to be written. */
  skipped?: number;
}

export function eventLogPath(socketPath: string): string {
  return join(stateFolder(socketPath), 'events.jsonl');
}

/** Undefined for a line that is torn, or is not an event. */
export function parseEvent(line: string): AgentEvent | undefined {
  try {
    const event = JSON.parse(line);
    return typeof event.v === 'number' &&
      ['time', 'pane', 'target', 'agent'].every((key) => typeof event[key] === 'string')
      ? event
      : undefined;
  } catch {
    return undefined;
  }
}
