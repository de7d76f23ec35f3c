/** The variables of whatever runs in a recorded worktree: its agent, its set-up, its check, or a shell. */
import { linkedCheckoutsAround } from '../../git/repository.ts';
import { recordOf, type WorktreeRecord } from '../../git/worktree-records.ts';
import { hasPathFacts, pathFact } from '../../os/path-facts.ts';

/** A server that was started inside a worktree must not pass these on to every pane. */
export const WORKTREE_VARIABLES = ['QTM_PORT', 'QTM_MAIN_WORKTREE'];

export function worktreeVariables(record: WorktreeRecord | undefined): Record<string, string> {
  return record ? { QTM_PORT: String(record.port), QTM_MAIN_WORKTREE: record.repository } : {};
}

async function recordAround(directory: string): Promise<WorktreeRecord | undefined> {
  const records = await Promise.all((await linkedCheckoutsAround(directory)).map(recordOf));
  return records.find((record) => record !== undefined);
}

/** For a program that is about to start. It starts without them if a path does not answer. */
export function knownWorktreeVariables(directory: string): Record<string, string> {
  if (!hasPathFacts()) return {};
  return worktreeVariables(pathFact(`worktree ${directory}`, () => recordAround(directory).catch(() => undefined)));
}
