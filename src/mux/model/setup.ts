import { setupStatement } from '../../agents/status/setup.ts';
import type { Pane } from './state.ts';

/** Its worktree's set-up runs, or has failed and waits for the user. Its agent has not started. */
export function isSettingUp(pane: Pane): boolean {
  return setupStatement(pane.agent.status.records) !== undefined;
}
