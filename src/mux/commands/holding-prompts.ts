/** Keeps agents at rest while a command changes their files. */
import { joinLine, type Ticket } from '../attention/prompts/prompt-line.ts';
import type { Pane } from '../model/state.ts';
import type { Context } from './definition.ts';

/** It comes before every prompt that has been given. */
export const FIRST_IN_LINE: Ticket = { askedAt: 0, isTyping: false };

/**
 * No queued prompt, and no `agent prompt`, starts a turn in these panes until `work` has ended. With `looksBusy`, the panes
 * also count as not at rest, so a merge is refused meanwhile.
 */
export async function holdingPrompts<Result>(
  { changes }: Pick<Context, 'changes'>,
  panes: Pane[],
  work: () => Promise<Result>,
  { looksBusy = false } = {},
): Promise<Result> {
  const releases = panes.map((pane) => joinLine(pane, { ...FIRST_IN_LINE, isTyping: looksBusy }));
  try {
    return await work();
  } finally {
    for (const release of releases) release();
    changes.agentChanged();
  }
}
