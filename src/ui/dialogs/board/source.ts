/** All that the board needs from the server. */

import type { Answer, RequestDraft } from '../../../agents/requests.ts';
import type { StateCounts } from '../../../agents/status/state.ts';
import type { MaybePromise } from '../../../os/maybe-promise.ts';
import type { Key } from '../../../vt/input/key.ts';
import type { AgentRow } from '../../agent-row.ts';
import type { AgentId } from '../../click-target.ts';
import type { PanePreview } from '../../components/pane-preview.ts';
import type { Drafts } from './drafts.ts';

/** Something that waits for the user: a permission, a question, or the offer to resume an agent. */
export interface BoardRequest extends Omit<RequestDraft, 'key'> {
  /** Differs if anything that is shown does. */
  identity: string;
  /** Where those of its paths lead that leave the agent's directory. */
  outside: string[];
  /** For an offer that cannot be denied: what its one key does. */
  action?: string;
  /** Why it cannot be answered from the board, if so. */
  obstacle(): string | undefined;
  answer(answer: Answer): unknown;
}

export interface QueuedPrompt {
  id: number;
  text: string;
  /** `in-doubt`: it may have been typed before a crash. */
  state: 'queued' | 'typing' | 'in-doubt';
}

export interface StartDefaults {
  programs: string[];
  directory: string;
}

export interface BoardData {
  readonly drafts: Drafts;
  /** Most urgent first. */
  rows(): AgentRow[];
  totals(): StateCounts;
  /** The machines that cannot be reached, each with the reason. */
  unreachableHosts(): string[];
  /** The rows may still lack their flags for conflicts and merged work. */
  isLookingForConflicts(): boolean;
  requestsOf(id: AgentId): BoardRequest[];
  queueOf(id: AgentId): Promise<QueuedPrompt[]>;
  /** True only the first time that any board of this server asks. */
  takeTurnsHint(): boolean;
  /** Undefined for a pane that has closed, or is on another machine. */
  previewOf(id: AgentId): PanePreview | undefined;
  /** The key that ends typing into a pane. */
  leaveKey(): string;
  /** After the prefix, it runs `paste-image`. */
  pastesImage(key: Key): boolean;
  /** For the start form: the agents' commands that are on PATH, and the directory to offer beside an agent. */
  startDefaults(beside: AgentId | undefined): MaybePromise<StartDefaults>;
}

export interface BoardActions {
  /** The client shows nothing but the board. */
  readonly isAlone: boolean;
  jumpTo(id: AgentId): void;
  toggleSidebar(): void;
  /** Ends a client that shows nothing but the board. */
  quit(): void;
  /** The keys go to another pane than before, or to none. */
  focusChanged(): void;
  /** Something has changed that no key caused. */
  redraw(): void;
  /** Runs one command without showing its output. Rejects with its complaint if it fails. */
  run(words: string[]): Promise<unknown>;
  /** Runs `agent VERB -t PANE WORDS` on the agent's machine, and rejects as `run` does. */
  runOn(id: AgentId, verb: string, words?: string[]): Promise<unknown>;
  /** Pastes the clipboard's image into an agent's pane. */
  pasteImage(id: AgentId): void;
  /** Saves the clipboard's image on a host, or else here, and gives its path to `saved`. */
  saveImage(host: string | undefined, saved: (path: string) => void): void;
  /** Runs a command that opens a dialog, which comes back to the board. */
  openDialog(words: string[]): void;
  /** Another dialog is in front, and may change what the board shows. */
  covered(): void;
  /** Puts text that would be lost in a paste buffer, and tells the user so after `reason`. */
  rescueText(text: string, reason: string): void;
}
