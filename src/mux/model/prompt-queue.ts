/**
 * The prompts that wait for a pane's agent, as plain data, and the rules for when they must stop. A queue is never empty:
 * it goes with its last prompt, and so does its pause. `attention/prompts/prompt-queues.ts` delivers them.
 *
 *     queued ──▶ typing ──▶ submitted ──▶ gone, once its turn has begun
 *        ▲          │           │
 *        └──────── in-doubt ◀───┘         only the user sends it again, or drops it
 *
 * `typing` is on disk before the first byte is typed, so no later server can take a typed prompt for a queued one.
 */
import type { PaneStatus } from '../../agents/status/pane-status.ts';
import { isBusy } from '../../agents/status/state.ts';
import { UserError } from '../../os/errors.ts';

const MAX_QUEUED_PROMPTS = 100;
/** A queue is written with every checkpoint of the structure. */
const MAX_QUEUE_BYTES = 2 * 1024 * 1024;
/** A turn that says `done` this soon after an interrupting key was ended by that key. */
const INTERRUPTION_MS = 5000;

export const PROMPT_STAGES = ['queued', 'typing', 'submitted', 'in-doubt'] as const;

export interface QueuedPrompt {
  /** Never used again in its pane. */
  id: number;
  text: string;
  /** When it was queued, in milliseconds since the epoch. */
  at: number;
  stage: (typeof PROMPT_STAGES)[number];
  /** Once it is being typed: the number of the turn before its own. */
  after?: number;
  /** The id of the pane whose agent queued it, unless the user did. */
  sender?: number;
  /** It is typed even if the agent is out of sight, behind ssh or the like. */
  isUnchecked?: boolean;
}

/** One run of an agent: its job, and its own process where that is known. */
export interface Recipient {
  group: number;
  pid?: number;
}

export interface PromptQueue {
  prompts: QueuedPrompt[];
  /** Whom the prompts are for. Absent while that agent is starting. */
  recipient?: Recipient;
  /** Why nothing is delivered until the queue is resumed. */
  pausedBecause?: string;
  /** The `since` of the error that the agent showed when the queue was made or resumed. That error does not pause it. */
  knownErrorSince?: number;
  /** When an interrupting key was last sent during the turn that is under way. */
  interruptedAt?: number;
}

/** Says that a prompt was queued, also after it has been delivered. A command that asks the next server again finds it by `requestId`. */
export interface Receipt {
  id: number;
  requestId?: string;
}

/** Gives the next id. Returns the latest receipts, newest last. */
export function withNextReceipt(receipts: Receipt[] = [], requestId: string | undefined): Receipt[] {
  return [...receipts, { id: (receipts.at(-1)?.id ?? 0) + 1, requestId }].slice(-MAX_QUEUED_PROMPTS);
}

/** Its prompts will be delivered with no help from the user. */
export function isRunning(queue: PromptQueue | undefined): queue is PromptQueue & { pausedBecause?: undefined } {
  return queue !== undefined && queue.pausedBecause === undefined;
}

export function isBeingTyped({ stage }: QueuedPrompt): boolean {
  return stage === 'typing' || stage === 'submitted';
}

/** Throws unless one queue may hold all of these. */
export function checkQueueLimits(texts: string[]): void {
  if (texts.length > MAX_QUEUED_PROMPTS) throw new UserError(`a queue holds at most ${MAX_QUEUED_PROMPTS} prompts`);
  if (texts.reduce((total, text) => total + Buffer.byteLength(text), 0) > MAX_QUEUE_BYTES)
    throw new UserError(`a queue holds at most ${MAX_QUEUE_BYTES} bytes`);
}

/** Why a queue cannot go on, as far as its agent's state shows. */
export function reasonToPause(
  { recipient, knownErrorSince, interruptedAt }: PromptQueue,
  { current, turn }: Pick<PaneStatus, 'current' | 'turn'>,
): string | undefined {
  if (!recipient) return undefined;
  if (!current || current.isLeftOver) return 'the agent has gone';
  if (current.state === 'error' && current.since !== knownErrorSince) return 'the turn failed';
  if (interruptedAt === undefined || isBusy(current.state)) return undefined;
  // Escape also closes menus, and then the turn goes on to its own end.
  const hasFinished = turn?.outcome?.state === 'done' && current.since - interruptedAt > INTERRUPTION_MS;
  return hasFinished ? undefined : 'the turn was interrupted';
}
