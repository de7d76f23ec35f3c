/** Agents as rows of the board and the sidebar, and the way from a row back to its agent. */

import { shortDuration } from '../../agents/status/durations.ts';
import { byUrgency } from '../../agents/status/state.ts';
import { withTilde } from '../../os/folders.ts';
import type { AgentMark, AgentRow } from '../../ui/agent-row.ts';
import type { AgentId } from '../../ui/click-target.ts';
import { type AgentFacts, changesText, summaryOf } from '../attention/agent-facts.ts';
import type { Attention } from '../attention/attention.ts';
import { type ViewerDependencies, viewerOf } from '../attention/machines/viewer.ts';
import type { Pane, Session, State } from '../model/state.ts';
import { flagsOf } from './row-flags.ts';
import { rowCheckout } from './worktree-rows.ts';

export function markOf(pane: Pane): AgentMark | undefined {
  const { current, seen } = pane.agent.status;
  return current && { state: current.state, progress: current.progress, unseen: !seen || pane.agent.isKept === true };
}

function idOf({ host, pane }: AgentFacts): AgentId {
  return host === null ? { kind: 'local', paneId: Number(pane.slice(1)) } : { kind: 'remote', host, pane };
}

export function localPaneOf(state: State, id: AgentId): Pane | undefined {
  return id.kind === 'local' ? state.panes.get(id.paneId) : undefined;
}

export function remoteAgentOf(
  { attention }: { attention: Pick<Attention, 'machines'> },
  id: AgentId,
): (AgentFacts & { host: string }) | undefined {
  if (id.kind !== 'remote') return undefined;
  return attention.machines.agents.find(({ facts }) => facts.host === id.host && facts.pane === id.pane)?.facts;
}

/** The pane that shows an agent. For one on another machine, this may open a window in `session`. */
export function paneShowing(
  sources: ViewerDependencies & { attention: Pick<Attention, 'machines'> },
  session: Session,
  id: AgentId,
): Pane | undefined {
  const remote = remoteAgentOf(sources, id);
  return remote ? viewerOf(sources, session, remote) : localPaneOf(sources.state, id);
}

function contextText({ context }: AgentFacts): string | undefined {
  if (context?.percent != null) return `${Math.round(context.percent)}% of context`;
  if (context?.tokens == null) return undefined;
  return `${context.tokens < 1000 ? context.tokens : `${Math.round(context.tokens / 1000)}k`} tokens of context`;
}

function rowOf(facts: AgentFacts, age: string): AgentRow {
  const { host, state, target, repository, directory, queued } = facts;
  const machine = host ? `${host}/` : '';
  return {
    id: idOf(facts),
    // An older host sends no display name.
    name: machine + (facts.display_name || facts.name || facts.branch || facts.window || target),
    mark: state ? { state, progress: facts.progress ?? undefined, unseen: !facts.seen || facts.kept } : undefined,
    isStale: facts.stale,
    isKept: facts.kept,
    age,
    summary: summaryOf(facts),
    flags: flagsOf(facts),
    program: facts.agent,
    address: machine + target,
    directory: host ? directory : withTilde(directory),
    repository: repository === null ? undefined : machine + repository,
    branch: facts.branch ?? undefined,
    changes: changesText(facts),
    conflicts: facts.conflicts,
    task: facts.task ?? undefined,
    reply: facts.reply ?? undefined,
    model: facts.model ?? undefined,
    context: contextText(facts),
    lacksTurnsLayer: facts.lacks_turns_layer,
    queue:
      queued > 0 ? { length: queued, pause: facts.queue_paused ?? undefined, isBehindDraft: facts.draft } : undefined,
    subtasks: facts.subtasks
      .toSorted((a, b) => byUrgency(a.state, b.state))
      .map(({ id, state, title, message, progress }) => ({
        mark: { state, progress: progress ?? undefined },
        text: [title ?? id, message].filter(Boolean).join(': '),
      })),
  };
}

/** Every agent, most urgent first. `ageOf` words the time in its state. */
export function agentRows(
  { state, attention }: { state: State; attention: Pick<Attention, 'listing' | 'surveys' | 'snapshots'> },
  ageOf: (milliseconds: number) => string = shortDuration,
): AgentRow[] {
  return attention.listing.everyAgent().map((facts) => {
    const row = rowOf(facts, facts.since ? ageOf(Math.max(0, Date.now() - Date.parse(facts.since))) : '');
    const pane = localPaneOf(state, row.id);
    const root = pane && attention.snapshots.rootOf(pane);
    return root === undefined ? row : { ...row, checkout: rowCheckout(attention, root) };
  });
}
