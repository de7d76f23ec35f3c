/** Agents as rows of the board and the sidebar, and the way from a row back to its agent. */
import { shortDuration } from '../../agents/status/durations.ts';
import { byUrgency } from '../../agents/status/state.ts';
import type { AgentMark, AgentRow } from '../../ui/agent-row.ts';
import type { AgentId } from '../../ui/click-target.ts';
import { type AgentFacts, changesText, summaryOf, whereOf } from '../attention/agent-facts.ts';
import type { Attention } from '../attention/attention.ts';
import { type ViewerDependencies, viewerOf } from '../attention/machines/viewer.ts';
import type { Pane, Session, State } from '../model/state.ts';

export function markOf(pane: Pane): AgentMark | undefined {
  const { current, seen } = pane.agent.status;
  return current && { state: current.state, progress: current.progress, unseen: !seen };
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

/** Every agent, most urgent first. `ageOf` words the time in its state. */
export function agentRows(
  sources: { state: State; attention: Pick<Attention, 'listing'> },
  ageOf: (milliseconds: number) => string = shortDuration,
): AgentRow[] {
  return sources.attention.listing.everyAgent().map((facts) => {
    const { host, state, since, target, repository } = facts;
    const id = idOf(facts);
    const hasNamedWindow = localPaneOf(sources.state, id)?.window?.options.values.get('automatic-rename') === false;
    const label = facts.name ?? (hasNamedWindow ? facts.window : '');
    const machine = host ? `${host}/` : '';
    return {
      id,
      mark: state ? { state, progress: facts.progress ?? undefined, unseen: !facts.seen } : undefined,
      isStale: facts.stale,
      age: since ? ageOf(Math.max(0, Date.now() - Date.parse(since))) : '',
      resumeStatus: facts.binding ?? undefined,
      agent: facts.agent,
      place: `${machine}${target} ${label}`.trimEnd(),
      where: whereOf(facts),
      branch: facts.branch === null ? undefined : `${facts.branch} ${changesText(facts)}`.trimEnd(),
      repository: repository === null ? undefined : `${machine}${repository}`,
      summary: [facts.queued > 0 && 'prompt kept', summaryOf(facts)].filter(Boolean).join(' · '),
      subtasks: facts.subtasks
        .toSorted((a, b) => byUrgency(a.state, b.state))
        .map(({ id, state, title, message, progress }) => ({
          mark: { state, progress: progress ?? undefined },
          text: [title ?? id, message].filter(Boolean).join(': '),
        })),
    };
  });
}
