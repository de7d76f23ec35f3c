/**
 * A result that was unseen or kept before a reboot. No process stands behind it. It shows while the pane has a shell, and in
 * place of the `idle` of an agent that has been resumed, until that agent has new work.
 */
import { agentCalled } from '../descriptors/detection.ts';
import { isResult, type Reading } from './state.ts';

/** As much of a statement as matters here. */
interface Said extends Reading {
  at: number;
  id?: string;
  isLeftOver?: boolean;
}

function programOf({ app }: Reading): string | undefined {
  return agentCalled(app)?.commands[0] ?? app;
}

/** A dialog at the agent's start, or its failure to start, only hides the result. */
export function endsRestoredResult(restored: Said, said: Said | undefined): boolean {
  if (!said || said.isLeftOver) return false;
  const isAnotherAgent =
    programOf(said) !== programOf(restored) && said.app !== undefined && restored.app !== undefined;
  return isAnotherAgent || said.state === 'working' || isResult(said.state);
}

/** An idle agent stays the speaker, so that it can be prompted. */
export function withRestoredResult<Statement extends Said>(
  restored: Statement | undefined,
  said: Statement | undefined,
): Statement | undefined {
  if (!restored) return said;
  if (!said || said.state === 'unknown') return restored;
  const { state, message, at, id } = restored;
  return said.state === 'idle' ? { ...said, state, message, at, id } : said;
}
