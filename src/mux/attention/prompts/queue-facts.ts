/** What is said about a pane's queue of prompts, in an agent's facts and by `agent queue`. */
import type { Pane } from '../../model/state.ts';

export interface QueueFacts {
  /** How many prompts wait for it. */
  queued: number;
  /** Why they are held back, if they are. */
  queue_paused: string | null;
}

export interface QueueItem {
  id: number;
  /** It keeps its line breaks. */
  text: string;
  /** One that is `in-doubt` may or may not have reached the agent. */
  state: 'queued' | 'typing' | 'in-doubt';
  time: string;
  /** The pane whose agent queued it. Null for the user's own. */
  sender: string | null;
}

export function queueFacts({ agent: { queue } }: Pane): QueueFacts {
  return { queued: queue?.prompts.length ?? 0, queue_paused: queue?.pausedBecause ?? null };
}

export function queueItems({ agent: { queue } }: Pane): QueueItem[] {
  return (queue?.prompts ?? []).map((prompt) => ({
    id: prompt.id,
    text: prompt.text,
    state: prompt.stage === 'submitted' ? 'typing' : prompt.stage,
    time: new Date(prompt.at).toISOString(),
    sender: prompt.sender === undefined ? null : `%${prompt.sender}`,
  }));
}
