/** How a pane's queue of prompts is stored in a checkpoint. */
import * as v from 'valibot';
import {
  PROMPT_STAGES,
  type PromptQueue,
  type QueuedPrompt,
  type Receipt,
  type Recipient,
} from '../model/prompt-queue.ts';

const PROMPT = v.object({
  id: v.number(),
  text: v.string(),
  at: v.number(),
  stage: v.picklist(PROMPT_STAGES),
  after: v.optional(v.number()),
  sender: v.optional(v.number()),
  isUnchecked: v.optional(v.boolean()),
} satisfies Record<keyof QueuedPrompt, unknown>);

export const RECEIPT = v.object({ id: v.number(), requestId: v.optional(v.string()) } satisfies Record<
  keyof Receipt,
  unknown
>);

export const PROMPT_QUEUE = v.object({
  prompts: v.pipe(v.array(PROMPT), v.nonEmpty()),
  recipient: v.optional(
    v.object({ group: v.number(), pid: v.optional(v.number()) } satisfies Record<keyof Recipient, unknown>),
  ),
  pausedBecause: v.optional(v.string()),
  knownErrorSince: v.optional(v.number()),
  interruptedAt: v.optional(v.number()),
} satisfies Record<keyof PromptQueue, unknown>);
