/** What a pane's exchange still waits for: the turn of a prompt that qtm has sent, or a hook that is on its way. */
import { keptText, MAX_TASK_LENGTH } from '../../../agents/turns/text.ts';
import { now } from '../../model/clock.ts';
import type { SentPrompt } from '../../model/exchange.ts';
import type { Pane } from '../../model/state.ts';

/** How far a hook may be ahead of the change of state that it belongs to, or behind it. */
export const MAX_HOOK_DELAY_MS = 3000;
/** As long as `agent prompt` waits for a turn to begin. */
const SENT_PROMPT_MS = 30_000;

/** qtm is about to submit this prompt. */
export function noteSentPrompt({ agent }: Pane, prompt: string): void {
  const text = keptText(prompt, MAX_TASK_LENGTH);
  agent.exchange = { ...agent.exchange, sent: text === undefined ? undefined : { text, at: now() } };
}

/** Most of an agent's own commands begin no turn, and must not be taken for the task of the next one. */
export function isStillExpected({ text, at }: SentPrompt): boolean {
  return now() - at < (/^[/!]/.test(text) ? MAX_HOOK_DELAY_MS : SENT_PROMPT_MS);
}

/** The turn has just ended, and the hook with its reply has yet to call. Never true without the `turns` layer. */
export function awaitsReply({ agent: { exchange, status } }: Pane): boolean {
  const { current } = status;
  if (!exchange?.isUnanswered || !current || current.isLeftOver) return false;
  return (current.state === 'done' || current.state === 'idle') && now() - current.since < MAX_HOOK_DELAY_MS;
}
