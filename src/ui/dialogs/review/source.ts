/** What the review is given: one agent's changes, the user's notes on them, and what can be done next. */
import type { AgentState } from '../../../agents/status/state.ts';
import type { ChangedFile, Comparison, Scope } from '../../../git/diff/comparison.ts';
import type { LineAnchor } from '../../../git/diff/line-anchor.ts';

export type Side = 'old' | 'new';

export interface NotePlace {
  path: string;
  /** As in `ChangedFile`. */
  rawPath: string;
  /** `old` is for lines that were removed. */
  side: Side;
  /** Absent for a note on the whole file. */
  anchor?: LineAnchor;
}

/** The place of a note that is about no one file. */
export const ALL_CHANGES: NotePlace = { path: '', rawPath: '', side: 'new' };

export function isOnAllChanges({ rawPath }: NotePlace): boolean {
  return rawPath === ALL_CHANGES.rawPath;
}

export interface Note extends NotePlace {
  id: string;
  text: string;
  /** It is unfinished, and is not sent. */
  isDraft?: boolean;
  /** Its lines, or its file, are no longer in the checkout. */
  isOutdated?: boolean;
  /** Set while it is being sent. A later server that finds it cannot tell whether the agent has the note. */
  sendingId?: string;
}

export interface Notes {
  /** The same array until one is added, removed or moved. */
  all(): readonly Note[];
  add(place: NotePlace): Note;
  write(note: Note, text: string, options: { isDraft: boolean }): void;
  remove(note: Note): void;
  /** Puts back one that was removed. */
  restore(note: Note): void;
  /** Reads them if need be, and finds their lines in the checkout as it is now. */
  follow(comparison: Comparison): Promise<void>;
  /** The finished ones, as the agent would get them. */
  prompt(): string;
  /** Resolves to how many were queued. */
  send(): Promise<number>;
}

export interface ReviewedAgent {
  state?: AgentState;
  task?: string;
  reply?: string;
}

/** Those that change something are absent for a read-only client. One that opens another dialog comes back afterwards. */
export interface ReviewActions {
  edit?(file: ChangedFile, anchor: LineAnchor | undefined): Promise<void>;
  merge?(): Promise<void>;
  rewind?(): void;
  goToAgent?(): void;
  viewConversation?(): void;
  /** Opens the review of the next agent with unreviewed work. */
  openNext(): void;
  /** Called when the user leaves. */
  goBack?(): void;
}

export interface ReviewSource {
  /** The agent's, or the worktree's. */
  name: string;
  scopes: readonly Scope[];
  readOnly: boolean;
  allowsPrefix: boolean;
  notes: Notes;
  actions: ReviewActions;
  /** Undefined for a worktree that has none. */
  agent(): ReviewedAgent | undefined;
  /** The name of the agent that `openNext` would go to. */
  nextName(): string | undefined;
  /** Rejects with the reason if there is nothing to compare. */
  compare(scope: Scope): Promise<Comparison>;
  /** This comparison is about to be shown. Notes and marks are for its checkout from now on. */
  showing(comparison: Comparison): void;
  isReviewed(file: ChangedFile, comparison: Comparison): boolean;
  setReviewed(file: ChangedFile, isReviewed: boolean): Promise<void>;
  syntaxOf(path: string, text: string): Promise<string[]>;
  /** Calls `look` whenever the files may have changed. Returns what ends that. */
  watch(look: () => Promise<void>): () => void;
  /** Keys wait for `work`, for a short while, so that those typed ahead act on what it shows. */
  holdKeys(work: Promise<unknown>): void;
  redraw(): void;
  /** As `redraw`, at once, for work that a key has waited for. */
  answerKey(): void;
}
