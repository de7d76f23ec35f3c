/** One agent as the board, `agent list` and notifications describe it. This is also the JSON of `agent list`. */

import { callHeadline } from '../../agents/request-paths.ts';
import type { AnswerMethod } from '../../agents/requests.ts';
import type { Source } from '../../agents/status/pane-status.ts';
import type { AgentState, WaitKind } from '../../agents/status/state.ts';
import { replyLine, taskLine } from '../../agents/turns/one-line.ts';
import type { ChangeCount } from '../../git/diff/count.ts';
import { withTilde } from '../../os/folders.ts';
import { clean } from '../../ui/chrome/text.ts';
import type { Pane } from '../model/state.ts';
import type { ExchangeFacts } from './exchange-facts.ts';
import type { QueueFacts } from './prompts/queue-facts.ts';
import type { BindingFacts } from './sessions/binding-facts.ts';
import type { LandingFacts } from './worktrees/landing-facts.ts';

export interface Subtask {
  id: string;
  state: AgentState;
  title: string | null;
  message: string | null;
  progress: number | null;
}

export interface RequestFacts {
  id: string;
  pane: string;
  agent: string;
  kind: 'permission' | 'question';
  method: AnswerMethod;
  tool: string;
  summary: string;
  details: Record<string, string>;
  directory: string | null;
  /** Where those of its paths lead that leave the agent's directory. */
  outside: string[];
  questions: { text: string; options: string[]; multiple: boolean }[];
  /** Why it can only be answered in its pane, if so. */
  obstacle: string | null;
}

export interface AgentFacts extends BindingFacts, LandingFacts, ExchangeFacts, QueueFacts {
  /** Null for this machine. */
  host: string | null;
  /** Its host cannot be reached, so this is what it last said. */
  stale: boolean;
  pane: string;
  /** The name that it was given, if any. */
  name: string | null;
  /** What it is called everywhere: `name`, or else its branch or folder. */
  display_name: string;
  /** As `session:window.pane`. */
  target: string;
  session: string;
  window: string;
  agent: string;
  state: AgentState | null;
  kind: WaitKind | null;
  seen: boolean;
  /** Its result is kept for later. */
  kept: boolean;
  /** Text has been sent to it and not yet submitted. */
  draft: boolean;
  since: string | null;
  source: Source | null;
  title: string | null;
  message: string | null;
  progress: number | null;
  directory: string;
  repository: string | null;
  branch: string | null;
  changes: ChangeCount | null;
  /** Its turns have changed a file that has not been marked as reviewed since. */
  unreviewed: boolean;
  subtasks: Subtask[];
  requests: RequestFacts[];
}

const WAITS: Record<WaitKind, string> = {
  permission: 'needs permission',
  question: 'has a question',
  auth: 'needs a sign-in',
};

type Said = Pick<AgentFacts, 'state' | 'kind' | 'message' | 'title' | 'task' | 'reply' | 'requests'>;

function lineFor({ state, kind, message, title, task, reply, requests }: Said): string | null {
  if (state === 'waiting') {
    // A request with an obstacle may not be the one on screen.
    const request = requests.find(({ obstacle }) => obstacle === null);
    if (request?.kind === 'question') return clean(request.summary);
    if (request)
      return clean(callHeadline({ ...request, details: Object.entries(request.details) }, request.directory));
    return message ?? (kind && WAITS[kind]) ?? title;
  }
  if (state === 'working') return (task && clean(taskLine(task))) || (message ?? title);
  // With any other state than `done`, a message says what has happened since the reply.
  const isReplyCurrent = state === 'done' || (state !== 'error' && message === null);
  return (isReplyCurrent && reply && clean(replyLine(reply))) || (message ?? title);
}

/** One line: what a waiting agent asks, a working agent's task, a finished agent's reply, or an error's message. */
export function summaryOf(facts: AgentFacts): string {
  const { state, message, binding, binding_note: note, resume_command: command } = facts;
  if (command && message)
    return note === 'it crashed' ? `${message}; agent retry resumes it` : `${message}; not resumed: ${note}`;
  if ((binding === 'failed' || binding === 'unverified') && (command || state === null)) return `not resumed: ${note}`;
  return lineFor(facts) ?? note ?? '';
}

/** As `summaryOf`, but cheap enough for every frame. It leaves out whether the agent can be resumed. */
export function summaryOfPane({ agent: { status, exchange } }: Pane, requests: RequestFacts[] = []): string {
  const { state = null, kind = null, title, message = status.decoration } = status.current ?? {};
  const { task = null, reply = null } = exchange ?? {};
  const said = { message: message ? clean(message) : null, title: title ? clean(title) : null };
  return lineFor({ ...said, state, kind, task, reply, requests }) ?? '';
}

/** How much its branch has changed, such as `+41 -7`. Empty if nothing has. */
export function changesText({ changes }: Pick<AgentFacts, 'changes'>): string {
  const { files = 0, insertions = 0, deletions = 0 } = changes ?? {};
  if (files === 0) return '';
  return insertions + deletions > 0 ? `+${insertions} -${deletions}` : `${files} file${files > 1 ? 's' : ''}`;
}

/** The repository, the branch and how much that has changed, or else the directory. */
export function whereOf(facts: AgentFacts): string {
  const { repository, branch, directory, host } = facts;
  if (repository === null) return clean(host ? directory : withTilde(directory));
  return `${repository} (${branch}) ${changesText(facts)}`.trimEnd();
}
