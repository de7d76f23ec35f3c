/** One attempt as the view gets it, and its few words for a row or a table. */
import { shortDuration } from '../../../agents/status/durations.ts';
import type { AgentState } from '../../../agents/status/state.ts';
import { replyLine } from '../../../agents/turns/one-line.ts';
import type { ChangeCount } from '../../../git/diff/count.ts';

interface Check {
  state: 'running' | 'passed' | 'failed';
  command: string;
  status: number | null;
  /** The worktree's files are no longer those that it began with. */
  out_of_date: boolean;
  duration_ms: number;
  output: string;
}

/** This is also the JSON of `compare-attempts`. */
export interface Attempt {
  branch: string;
  path: string;
  /** These are null once its agent's pane has closed. */
  pane: string | null;
  name: string | null;
  agent: string | null;
  state: AgentState | null;
  task: string | null;
  reply: string | null;
  /** What the agent says beside its state, such as the cause of an error. */
  message: string | null;
  /** Since the base. Null if it could not be measured, and then `error` says why. */
  changes: (ChangeCount & { paths: string[] }) | null;
  error: string | null;
  /** The last run of the check command. */
  check: Check | null;
}

export function stateText({ pane, state }: Attempt): string {
  return state ?? (pane ? 'no state' : 'no pane');
}

export function saidText({ state, reply, message }: Attempt): string {
  return (state !== 'error' && reply && replyLine(reply)) || (message ?? '');
}

export function sizeText({ changes }: Attempt): string {
  if (!changes) return 'not measured';
  const { files, insertions, deletions } = changes;
  return files === 0 ? 'no change' : `+${insertions} -${deletions} in ${files} file${files > 1 ? 's' : ''}`;
}

export function checkText({ check }: Attempt): string {
  if (!check) return 'not checked';
  if (check.state === 'running') return `checking ${shortDuration(check.duration_ms)}`;
  return check.out_of_date ? `${check.state}, out of date` : `check ${check.state}`;
}
