/** Whose turn it is to prompt a pane. Waiting commands and queued prompts go in the order in which they were given. */
import { isRunning } from '../../model/prompt-queue.ts';
import type { Pane } from '../../model/state.ts';

export interface Ticket {
  /** In milliseconds since the epoch. */
  askedAt: number;
  /** Nothing may overtake it now, or the next prompt would take the pause before its turn for a free agent. */
  isTyping: boolean;
}

const lines = new WeakMap<Pane, Set<Ticket>>();

/** Returns what takes the ticket out of the line. */
export function joinLine(pane: Pane, ticket: Ticket): () => void {
  const line = lines.get(pane) ?? new Set();
  lines.set(pane, line.add(ticket));
  return () => line.delete(ticket);
}

/** A paused queue holds nobody up. */
export function isFirstInLine(pane: Pane, ticket: Ticket): boolean {
  const { queue } = pane.agent;
  if (isRunning(queue) && queue.prompts[0].at < ticket.askedAt) return false;
  const others = [...(lines.get(pane) ?? [])].filter((other) => other !== ticket);
  return others.every(({ isTyping, askedAt }) => !isTyping && askedAt >= ticket.askedAt);
}
