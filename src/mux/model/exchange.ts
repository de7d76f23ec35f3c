/** An agent's latest prompt and reply, and what else it has declared about its conversation. */

export interface ContextUse {
  tokens?: number;
  /** Of the model's window, 0 to 100. */
  percent?: number;
}

/** The agent's own record of the conversation. `agent` is the id of its descriptor. */
export interface TranscriptFile {
  agent: string;
  path: string;
}

export interface Exchange {
  task?: string;
  /** Absent while the turn for `task` goes on. */
  reply?: string;
  model?: string;
  context?: ContextUse;
  transcript?: TranscriptFile;
}
