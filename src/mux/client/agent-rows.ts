import { shortDuration } from '../../agents/status/durations.ts';
import { byUrgency } from '../../agents/status/state.ts';
import type { AgentMark, AgentRow } from '../../ui/scene.ts';
import { type AgentFacts, summaryOf, whereOf } from '../attention/agent-facts.ts';
import type { Attention } from '../attention/attention.ts';
import { type ViewerDependencies, viewerOf } from '../attention/machines/viewer.ts';
import type { Pane, Session, State } from '../model/state.ts';

export function markOf(pane: Pane): AgentMark | undefined {
  const { current, seen } = pane.agent.status;
  return current && { state: current.state, progress: current.progress, unseen: !seen };
}

/** A row's id is its pane's. One on another machine gets a negative number, from the host's place in this list. */
const hostNames: string[] = [];
const IDS_PER_HOST = 2 ** 32;

function rowIdOf({ host, pane }: AgentFacts): number {
  const id = Number(pane.slice(1));
  if (host === null) return id;
  if (!hostNames.includes(host)) hostNames.push(host);
  return -1 - (hostNames.indexOf(host) * IDS_PER_HOST + (id % IDS_PER_HOST));
}

export function remoteAgentAt(
  server: { attention: Pick<Attention, 'machines'> },
  rowId: number | undefined,
): (AgentFacts & { host: string }) | undefined {
  return server.attention.machines.agents.find(({ facts }) => rowIdOf(facts) === rowId)?.facts;
}

export function jumpToRow(
  server: ViewerDependencies & { attention: Pick<Attention, 'machines'> },
  client: { session: Session; jumpTo(pane: Pane): void },
  rowId: number,
): void {
  const { session } = client;
  const remote = remoteAgentAt(server, rowId);
  const pane = remote ? viewerOf(server, session, remote) : server.state.panes.get(rowId);
  if (pane) client.jumpTo(pane);
}

/** Every agent, most urgent first. `ageOf` words the time in its state. */
export function agentRows(
  server: { state: State; attention: Pick<Attention, 'listing'> },
  ageOf: (milliseconds: number) => string = shortDuration,
): AgentRow[] {
  return server.attention.listing.everyAgent().map((facts) => {
    const { host, state, since, target, repository } = facts;
    const window = host === null ? server.state.panes.get(rowIdOf(facts))?.window : undefined;
    const label = facts.name ?? (window?.options.values.get('automatic-rename') === false ? facts.window : '');
    return {
      paneId: rowIdOf(facts),
      mark: state ? { state, progress: facts.progress ?? undefined, unseen: !facts.seen } : undefined,
      isStale: facts.stale,
      age: since ? ageOf(Math.max(0, Date.now() - Date.parse(since))) : '',
      binding: facts.binding ?? undefined,
      agent: facts.agent,
      place: `${host ? `${host}/` : ''}${target} ${label}`.trimEnd(),
      where: whereOf(facts),
      repository: repository === null ? undefined : `${host ? `${host}/` : ''}${repository}`,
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
