/** One agent as the board, `agent list` and notifications describe it. This is also the JSON of `agent list`. */

import type { AnswerMethod } from '../../agents/requests.ts';
import { HANDOVER_RECORD, REQUEST_RECORD, type Source } from '../../agents/status/pane-status.ts';
import { type AgentState, isBusy, type WaitKind } from '../../agents/status/state.ts';
import type { Changes } from '../../git/change-counts.ts';
import { withTilde } from '../../os/folders.ts';
import { clean } from '../../ui/chrome/text.ts';
import { paneIndex, placeOf } from '../model/places.ts';
import type { Pane } from '../model/state.ts';
import type { Server } from '../server/server.ts';
import { type BindingFacts, bindingFacts } from '../survival/restore/binding-facts.ts';
import type { PendingRequest } from './pending-requests.ts';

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
  questions: { text: string; options: string[]; multiple: boolean }[];
  /** Why it can only be answered in its pane, if so. */
  obstacle: string | null;
}

export function requestFacts(server: Server, request: PendingRequest): RequestFacts {
  const { id, pane, agent, method, tool, summary, details, directory, questions } = request;
  return {
    id,
    pane: `%${pane.id}`,
    agent: agent.id,
    kind: questions ? 'question' : 'permission',
    method,
    tool,
    summary,
    details: Object.fromEntries(details),
    directory: directory ?? null,
    questions: (questions ?? []).map(({ text, options, allowsSeveral }) => ({
      text,
      options: options.map(({ label }) => label),
      multiple: allowsSeveral,
    })),
    obstacle: server.attention.requests.obstacle(request) ?? null,
  };
}

export interface AgentFacts extends BindingFacts {
  /** Null for this machine. */
  host: string | null;
  /** Its host cannot be reached, so this is what it last said. */
  stale: boolean;
  pane: string;
  name: string | null;
  /** As `session:window.pane`. */
  target: string;
  session: string;
  window: string;
  agent: string;
  state: AgentState | null;
  kind: WaitKind | null;
  seen: boolean;
  /** Text has been sent to it and not yet submitted. */
  draft: boolean;
  /** How many prompts are kept until it is ready for them. */
  queued: number;
  since: string | null;
  source: Source | null;
  title: string | null;
  message: string | null;
  progress: number | null;
  directory: string;
  repository: string | null;
  branch: string | null;
  changes: Changes | null;
  subtasks: Subtask[];
  requests: RequestFacts[];
}

/** `withChanges` may start git. */
export function agentFacts(server: Server, pane: Pane, withChanges = false): AgentFacts {
  const host = server.host(pane);
  const place = placeOf(server.state, pane);
  const { current, records, decoration, seen } = pane.status;
  const { directory, repository } = host.whereabouts();
  const text = (value: string | undefined): string | null => (value ? clean(value) : null);
  const binding = bindingFacts(server.state, pane);
  // An idle agent may animate, and changes no file by that.
  const activeAt = Math.max(host.watch.stateChangedAt, isBusy(current?.state) ? host.lastOutputAt : 0);
  return {
    host: null,
    stale: false,
    pane: `%${pane.id}`,
    name: pane.agentName ?? null,
    target: place ? `${place.session.name}:${place.link.index}.${paneIndex(place.window, pane)}` : `%${pane.id}`,
    session: place?.session.name ?? '',
    window: clean(place?.window.name ?? ''),
    agent: current?.app ?? clean(current?.caller ?? pane.agentSession?.agent ?? host.knownCommand),
    state: current?.state ?? null,
    kind: current?.kind ?? null,
    seen,
    draft: pane.hasDraft === true && current !== undefined && !current.isLeftOver,
    queued: pane.keptPrompt === undefined ? 0 : 1,
    since: current ? new Date(current.since).toISOString() : null,
    source: current?.source ?? null,
    title: text(current?.title),
    message: text(current?.message ?? decoration),
    progress: current?.progress ?? null,
    directory: (!current && pane.agentSession?.directory) || directory,
    repository: text(repository?.name),
    branch: text(repository?.branch),
    changes: (withChanges && repository && server.changeCounts.of(repository.root, activeAt)) || null,
    requests: server.attention.requests.of(pane).map((request) => requestFacts(server, request)),
    ...binding,
    binding_note: text(binding.binding_note ?? undefined),
    subtasks: [...records]
      .filter(([id]) => id !== '' && id !== REQUEST_RECORD && id !== HANDOVER_RECORD)
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([id, { state, title, message, progress }]) => ({
        id,
        state,
        title: text(title),
        message: text(message),
        progress: progress ?? null,
      })),
  };
}

const WAITS: Record<WaitKind, string> = {
  permission: 'needs permission',
  question: 'has a question',
  auth: 'needs a sign-in',
};

/** What it asks or how it finished, as far as it has said. */
export function summaryOf({
  state,
  message,
  title,
  kind,
  requests,
  binding,
  binding_note: note,
  resume_command: command,
}: AgentFacts): string {
  if (command && message) return `${message}; not resumed: ${note}`;
  if ((binding === 'failed' || binding === 'unverified') && (command || state === null)) return `not resumed: ${note}`;
  // A request with an obstacle may not be the one on screen.
  const request = state === 'waiting' ? requests.find(({ obstacle }) => obstacle === null) : undefined;
  const asked = request && clean(request.kind === 'question' ? request.summary : `${request.tool}: ${request.summary}`);
  return asked ?? message ?? (kind && WAITS[kind]) ?? title ?? note ?? '';
}

/** The repository, the branch and how much that has changed, or else the directory. */
export function whereOf({ repository, branch, changes, directory, host }: AgentFacts): string {
  if (repository === null) return clean(host ? directory : withTilde(directory));
  const { files = 0, insertions = 0, deletions = 0 } = changes ?? {};
  const amount = insertions + deletions > 0 ? `+${insertions} -${deletions}` : `${files} file${files > 1 ? 's' : ''}`;
  return `${repository} (${branch})${files > 0 ? ` ${amount}` : ''}`;
}
