/**
 * A conversation, as read from an agent's own transcript. A transcript has one JSON record on each line, and is read
 * from its end in pages, so that the time to open one does not depend on its size.
 */
import type { TranscriptSource } from './source.ts';

export const ROLES = ['user', 'agent', 'tool', 'note'] as const;

/** A `tool` is one line that names a call. A `note` tells of an interruption, an error or a compaction. */
export type Role = (typeof ROLES)[number];

export interface Message {
  /** Grows along the conversation, and stays the same while the transcript is only added to. */
  id: number;
  role: Role;
  /** Its only control characters are newlines and tabs. */
  text: string;
  /** As the agent wrote it, in ISO 8601. */
  time?: string;
}

export interface Part {
  /** Oldest first. */
  messages: Message[];
  /** Absent at the start of the conversation. */
  earlier?(): Promise<Part>;
}

export interface LatestPart extends Part {
  /** Parts with different paths have nothing to do with each other. */
  path: string;
}

export interface Conversation {
  /** The end of the conversation. Undefined if it has not changed since the last call that worked. */
  latest(): Promise<LatestPart | undefined>;
}

/** A line of a message that holds some text. */
export interface Finding {
  messageId: number;
  role: Role;
  /** Of the match, in the message's text. */
  offset: number;
  /** The part of the line around the match. */
  excerpt: string;
  /** The line with its neighbours. */
  lines: string[];
}

export interface SearchRequest {
  source: TranscriptSource;
  query: string;
  /** Without one, every line is found. */
  limit?: number;
}
