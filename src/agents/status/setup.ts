/**
 * A new worktree's set-up runs in the pane before the agent, and reports through OSC 7501 in a record of its own. While
 * that record lasts it alone is the pane's state, and it counts as no turn.
 */
import type { StatusReport } from './program-status.ts';
import type { Reading } from './state.ts';

export const SETUP_RECORD = 'qtm-setup';

/** Undefined once the set-up is over. */
export function setupStatement<Entry extends Reading & { isLeftOver?: boolean }>(
  records: Map<string, Entry>,
): Entry | undefined {
  const statement = records.get(SETUP_RECORD);
  return statement?.isLeftOver ? undefined : statement;
}

export function endsSetup(report: StatusReport): boolean {
  return 'clear' in report && report.id === SETUP_RECORD;
}
