/** An agent as the board and the sidebar show it. */
import type { AgentState } from '../agents/status/state.ts';
import type { AgentId } from './click-target.ts';

export interface AgentMark {
  state: AgentState;
  progress?: number;
  unseen?: boolean;
}

export interface AgentRow {
  id: AgentId;
  /** Absent for an agent that is not running: it waits to be resumed, or has gone while its row is held in place. */
  mark?: AgentMark;
  /** Its machine cannot be reached. */
  isStale?: boolean;
  repository?: string;
  /** Whether its session can be resumed, in a word. */
  resumeStatus?: string;
  age: string;
  agent: string;
  place: string;
  /** The repository, the branch and how much that has changed, or else the directory. */
  where: string;
  /** The same without the repository, for use under its heading. */
  branch?: string;
  summary: string;
  subtasks: { mark: AgentMark; text: string }[];
}

/** The same text for ids that are equal. */
export function agentKey(id: AgentId): string {
  return id.kind === 'local' ? `%${id.paneId}` : `${id.host}/${id.pane}`;
}
