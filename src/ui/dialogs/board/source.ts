/** All that the board needs from the server. */

import type { Answer, RequestDraft } from '../../../agents/requests.ts';
import type { StateCounts } from '../../../agents/status/state.ts';
import type { MaybePromise } from '../../../os/maybe-promise.ts';
import type { AgentRow } from '../../agent-row.ts';
import type { AgentId } from '../../click-target.ts';
import type { PanePreview } from '../../components/pane-preview.ts';

/** Something that waits for the user: a permission, a question, or the offer to resume an agent. */
export interface BoardRequest extends Omit<RequestDraft, 'key'> {
  /** Differs if anything that is shown does. */
  identity: string;
  /** For an offer that cannot be denied: what its one key does. */
  action?: string;
  /** Why it cannot be answered from the board, if so. */
  obstacle(): string | undefined;
  answer(answer: Answer): unknown;
}

export interface StartDefaults {
  programs: string[];
  directory: string;
}

export interface BoardData {
  /** Most urgent first. */
  rows(): AgentRow[];
  totals(): StateCounts;
  /** The machines that cannot be reached, each with the reason. */
  unreachableHosts(): string[];
  requestsOf(id: AgentId): BoardRequest[];
  /** Undefined for a pane that has closed, or is on another machine. */
  previewOf(id: AgentId): PanePreview | undefined;
  /** The key that ends typing into a pane. */
  leaveKey(): string;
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
  /** Runs one command and drops its output. Rejects with its complaint if it fails. */
  run(words: string[]): Promise<void>;
  /** For an agent that failed to start after its form had closed. The prompt must not be lost. */
  reportFailedStart(error: string, prompt: string): void;
}
