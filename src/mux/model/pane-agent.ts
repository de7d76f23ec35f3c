/** All that qtm knows about the agent in one pane, as plain data. */
import type { LaunchRecord } from '../../agents/resume/launch/record.ts';
import { createPaneStatus, type PaneStatus } from '../../agents/status/pane-status.ts';
import type { Exchange } from './exchange.ts';
import type { PromptQueue, Receipt } from './prompt-queue.ts';

/** The session of the agent in a pane, and what it takes to resume it. */
export interface AgentSession {
  agent: string;
  id: string;
  directory: string;
  launch: LaunchRecord;
  /** The process from which `launch` was read. Absent if it is yet to be read. */
  observedPid?: number;
  binding: 'active' | 'restoring' | 'unverified' | 'failed';
  /** Why it is unverified or has failed, beyond what `launch` shows. */
  reason?: string;
  /** The agent ended without being asked to. Its session stays failed after a reboot. */
  hasCrashed?: boolean;
  /** The agent was resumed without the flags and variables that bypass permissions. */
  withholdsGrants?: boolean;
  /** Of the OSC 7577 report that named it. */
  pid?: number;
  time?: number;
}

/** The session's agent is not running, and waits for `agent retry`. */
export function isDormant({ binding }: AgentSession): boolean {
  return binding === 'unverified' || binding === 'failed';
}

export interface PaneAgent {
  status: PaneStatus;
  /** What the user or a script has named it. */
  name?: string;
  /** Its name while it has been given none: its branch or folder, and from 2 up the number that tells it from its namesakes. */
  automaticName?: { stem: string; number: number };
  exchange?: Exchange;
  /** The user has looked at its result and left it among those that call for them. */
  isKept?: boolean;
  /** The id of the pane whose agent opened this one. */
  openedBy?: number;
  /** A person has typed here, so that other agent may not. */
  isTakenOver?: boolean;
  queue?: PromptQueue;
  /** For the latest prompts that were queued, newest last. */
  receipts?: Receipt[];
  session?: AgentSession;
  /** When qtm started it as the pane's program, in which case a shell follows it. On the monotonic clock. */
  startedAt?: number;
  /** Text has been sent to it and not yet submitted. */
  hasDraft?: boolean;
  /** The user has lifted its limits. */
  isGranted?: boolean;
}

export function createPaneAgent(): PaneAgent {
  return { status: createPaneStatus() };
}

/** What belongs to the pane, whichever program it runs. */
export function ownFields({ name, automaticName, openedBy, isTakenOver, receipts }: PaneAgent): Partial<PaneAgent> {
  return { name, automaticName, openedBy, isTakenOver, receipts };
}

/** For a pane that gets a new program. A result that still calls for the user stays, and so does the queue. */
export function resetAgent(agent: PaneAgent): PaneAgent {
  const { status, queue, exchange, isKept } = agent;
  const hasResult = !status.seen || isKept === true || status.restored !== undefined;
  return { ...ownFields(agent), status, queue, ...(hasResult && { exchange, isKept }) };
}
