/** Which agent a row stands for, or which worktree whose agent has gone. `pane` is the other machine's id, such as `%3`. */
export type AgentId =
  | { kind: 'local'; paneId: number }
  | { kind: 'remote'; host: string; pane: string }
  | { kind: 'worktree'; root: string };

/** What a click on a piece of chrome means. */
export type ClickTarget =
  | { kind: 'window' | 'row' | 'file' | 'tab'; index: number }
  /** A range that the user marked in a status line. */
  | { kind: 'range'; type: 'user' | 'session' | 'pane'; name: string }
  | { kind: 'agent'; id: AgentId }
  | { kind: 'left' | 'right' | 'queue' | 'allow' | 'deny' | 'details' }
  | { kind: 'board' };
