/** An agent as the board and the sidebar show it. */
import type { AgentState } from '../agents/status/state.ts';
import type { AgentId } from './click-target.ts';

export interface AgentMark {
  state: AgentState;
  progress?: number;
  /** A result that has not been seen, or that is kept for later. */
  unseen?: boolean;
}

/** A few words after a row's message, such as `2 queued`. */
export interface RowFlag {
  text: string;
  /** For a row with little room. */
  short?: string;
  isWarning?: boolean;
}

/** The git checkout of a row of this machine. */
export interface RowCheckout {
  root: string;
  canMerge: boolean;
  canDiscard: boolean;
  /** It is one of several attempts at a task. */
  hasAttempts: boolean;
  /** Why its conflicts are not known, if they are not. */
  uncheckedBecause?: string;
}

export interface AgentRow {
  id: AgentId;
  name: string;
  /** Absent for an agent that is not running. */
  mark?: AgentMark;
  /** It is no longer listed, and its row is only held in place. */
  isGone?: boolean;
  /** Its machine cannot be reached. */
  isStale?: boolean;
  isKept?: boolean;
  age: string;
  /** What it asks, does or said, on one line. */
  summary: string;
  /** Most important first. */
  flags: RowFlag[];
  program: string;
  /** Its pane, such as `shop:1.0`. */
  address: string;
  directory: string;
  repository?: string;
  branch?: string;
  /** How much its branch has changed, such as `+41 -7`. */
  changes?: string;
  checkout?: RowCheckout;
  conflicts?: { with: string; files: string[] }[];
  task?: string;
  reply?: string;
  model?: string;
  /** How much of the model's window is used, in words. */
  context?: string;
  /** It would have a task and a reply, were the `turns` layer installed. */
  lacksTurnsLayer?: boolean;
  /** How many prompts wait for it, and why they are held back if they are. */
  queue?: { length: number; pause?: string; isBehindDraft?: boolean };
  subtasks: { mark: AgentMark; text: string }[];
}

/** The same text for ids that are equal. */
export function agentKey(id: AgentId): string {
  if (id.kind === 'worktree') return id.root;
  return id.kind === 'local' ? `%${id.paneId}` : `${id.host}/${id.pane}`;
}

export function stateWord({ id, mark, isGone }: Pick<AgentRow, 'id' | 'mark' | 'isGone'>): string {
  if (id.kind === 'worktree') return isGone ? 'gone' : 'closed';
  return mark?.state ?? (isGone ? 'closed' : 'stopped');
}
