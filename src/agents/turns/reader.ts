/** What the readers of prompts and replies share. */
import type { TurnReport } from '../descriptors/descriptor.ts';
import { textIn } from '../descriptors/payloads.ts';

/** The sum of the counts that the agent gave, and its share of the model's window if it gave that too. */
export function contextUse(counts: unknown[], windowSize?: unknown): TurnReport['context'] {
  const isCount = (value: unknown): value is number => Number.isSafeInteger(value) && Number(value) >= 0;
  const tokens = counts.filter(isCount).reduce((sum, count) => sum + count, 0);
  if (tokens === 0 || !isCount(tokens)) return undefined;
  if (!isCount(windowSize) || windowSize === 0) return { tokens };
  return { tokens, percent: Math.min(100, Math.round((100 * tokens) / windowSize)) };
}

/** Agents send themselves messages by the same way as prompts, wrapped in one of `ownTags`. */
export function userPrompt(value: unknown, ownTags: string[]): TurnReport['prompt'] {
  const text = textIn(value);
  const tag = /^\s*<([\w-]+)[\s>]/.exec(text ?? '')?.[1];
  return tag !== undefined && ownTags.includes(tag) ? {} : { text };
}
