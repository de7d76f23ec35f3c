/** The part of an agent's facts that tells of its queue of prompts. */
import type { Pane } from '../../model/state.ts';

export interface QueueFacts {
  /** How many prompts are kept until it is ready for them. */
  queued: number;
  /** Why they are held back, if they are. */
  queue_paused: string | null;
}

export function queueFacts({ agent }: Pane): QueueFacts {
  return { queued: agent.keptPrompt === undefined ? 0 : 1, queue_paused: null };
}
