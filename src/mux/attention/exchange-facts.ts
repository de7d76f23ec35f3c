/** The part of an agent's facts that tells what it was asked and what it said. */
import type { Pane } from '../model/state.ts';

export interface ExchangeFacts {
  /** These two keep their line breaks. Whoever shows them on a screen makes them fit for it. */
  task: string | null;
  reply: string | null;
  model: string | null;
  context: { tokens: number | null; percent: number | null } | null;
}

export function exchangeFacts({ agent: { exchange = {} } }: Pane): ExchangeFacts {
  const { task = null, reply = null, model = null, context } = exchange;
  return {
    task,
    reply,
    model,
    context: context ? { tokens: context.tokens ?? null, percent: context.percent ?? null } : null,
  };
}
