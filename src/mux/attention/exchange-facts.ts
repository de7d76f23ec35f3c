/** The part of an agent's facts that tells what it was asked and what it said. */
import type { Pane } from '../model/state.ts';

export interface ExchangeFacts {
  /** These two keep their line breaks. Whoever shows them on a screen makes them fit for it. */
  task: string | null;
  reply: string | null;
  model: string | null;
  context: { tokens: number | null; percent: number | null } | null;
  /** It has finished a turn without the installer's `turns` layer, which would give its task and reply. */
  lacks_turns_layer: boolean;
}

export function exchangeFacts({ agent: { exchange = {} } }: Pane): ExchangeFacts {
  const { task = null, reply = null, model = null, context, layer, hasEnded } = exchange;
  return {
    task,
    reply,
    model,
    context: context ? { tokens: context.tokens ?? null, percent: context.percent ?? null } : null,
    lacks_turns_layer: layer === 'missing' && !hasEnded,
  };
}
