/** How an agent's latest prompt and reply are stored. */
import * as v from 'valibot';
import type { ContextUse, Exchange, TranscriptFile } from '../model/exchange.ts';

export const EXCHANGE = v.object({
  task: v.optional(v.string()),
  firstTask: v.optional(v.string()),
  reply: v.optional(v.string()),
  model: v.optional(v.string()),
  context: v.optional(
    v.object({ tokens: v.optional(v.number()), percent: v.optional(v.number()) } satisfies Record<
      keyof ContextUse,
      unknown
    >),
  ),
  transcript: v.optional(
    v.object({ agent: v.string(), path: v.string() } satisfies Record<keyof TranscriptFile, unknown>),
  ),
  session: v.optional(v.string()),
  layer: v.optional(v.picklist(['heard', 'missing'])),
  isUnanswered: v.optional(v.boolean()),
  earlyReply: v.optional(v.string()),
  sent: v.optional(v.object({ text: v.string(), at: v.number() })),
  hasEnded: v.optional(v.boolean()),
} satisfies Record<keyof Exchange, unknown>);
