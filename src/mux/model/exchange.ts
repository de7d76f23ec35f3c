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

/** A prompt that qtm has submitted. `at` is in milliseconds since the epoch. */
export interface SentPrompt {
  text: string;
  at: number;
}

export interface Exchange {
  task?: string;
  /** That of the first turn since the last merge. Later ones tend to be corrections, so this one names the work. */
  firstTask?: string;
  /** Absent while the turn for `task` goes on. */
  reply?: string;
  model?: string;
  context?: ContextUse;
  transcript?: TranscriptFile;
  /** The id of the agent's session that all this is from. */
  session?: string;
  /** `heard` once a hook of the `turns` layer has called, and `missing` once a turn has passed without one. */
  layer?: 'heard' | 'missing';
  /** A hook has reported a prompt, and none has reported the end of its turn. */
  isUnanswered?: boolean;
  /** A reply that came while the state still said that the turn goes on. */
  earlyReply?: string;
  /** Until its turn begins. */
  sent?: SentPrompt;
  /** The agent has gone, and this stays only for as long as the result that it left. */
  hasEnded?: boolean;
}
