/** Describes the agents of this machine, and lists them with those of the others. */

import { HANDOVER_RECORD, REQUEST_RECORD } from '../../agents/status/pane-status.ts';
import { SETUP_RECORD } from '../../agents/status/setup.ts';
import { isBusy } from '../../agents/status/state.ts';
import type { ChangeCounts } from '../../git/change-counts.ts';
import { withTimeout } from '../../os/debounced-task.ts';
import { clean } from '../../ui/chrome/text.ts';
import { agentName } from '../model/agent-names.ts';
import { attentionState, byStanding, listedAgents } from '../model/attention.ts';
import { paneIndex, placeOf } from '../model/places.ts';
import type { Pane } from '../model/state.ts';
import type { Core } from '../pane/core.ts';
import { REPOSITORY_WAIT_MS } from '../pane/foreground.ts';
import { type AgentFacts, type RequestFacts, summaryOfPane } from './agent-facts.ts';
import { exchangeFacts } from './exchange-facts.ts';
import type { Machines } from './machines/machines.ts';
import { queueFacts } from './prompts/queue-facts.ts';
import type { PendingRequest } from './requests/pending-request.ts';
import type { PendingRequests } from './requests/pending-requests.ts';
import { bindingFacts } from './sessions/binding-facts.ts';
import type { TurnSnapshots } from './snapshots/turn-snapshots.ts';
import { landingFacts } from './worktrees/landing-facts.ts';
import type { Surveys } from './worktrees/surveys.ts';

interface ListingSources extends Pick<Core, 'state' | 'panes'> {
  requests: Pick<PendingRequests, 'of' | 'obstacle'>;
  changeCounts: Pick<ChangeCounts, 'of'>;
  surveys: Pick<Surveys, 'surveyWith' | 'agentsIn'>;
  snapshots: Pick<TurnSnapshots, 'rootOf' | 'hasUnreviewed'>;
  machines: Pick<Machines, 'agents'>;
  watchOf(pane: Pane): { stateChangedAt: number };
}

function text(value: string | undefined): string | null {
  return value ? clean(value) : null;
}

export class AgentListing {
  constructor(private readonly sources: ListingSources) {}

  /** Those of its facts that cost nothing to find. */
  headlineOf(pane: Pane): Pick<AgentFacts, 'target' | 'session' | 'window' | 'message'> {
    const place = placeOf(this.sources.state, pane);
    const { current, decoration } = pane.agent.status;
    return {
      target: place ? `${place.session.name}:${place.link.index}.${paneIndex(place.window, pane)}` : `%${pane.id}`,
      session: place?.session.name ?? '',
      window: clean(place?.window.name ?? ''),
      message: text(current?.message ?? decoration),
    };
  }

  /** The line for a pane's title, with what its pending request asks. */
  summaryOf(pane: Pane): string {
    const requests = pane.agent.status.current?.state === 'waiting' ? this.sources.requests.of(pane) : [];
    return summaryOfPane(
      pane,
      requests.map((request) => this.requestFacts(request)),
    );
  }

  /** For a pane that may be new, so that its repository has yet to be found. */
  async freshFactsOf(pane: Pane): Promise<AgentFacts> {
    const { foreground } = this.sources.panes.fitted(pane);
    const facts = this.factsOf(pane);
    await withTimeout(REPOSITORY_WAIT_MS, foreground.locate());
    const { repository } = foreground.whereabouts();
    const name = agentName(pane) ?? facts.display_name;
    return { ...facts, display_name: name, repository: text(repository?.name), branch: text(repository?.branch) };
  }

  /** `withChanges` may start git. */
  factsOf(pane: Pane, { withChanges = false } = {}): AgentFacts {
    const { state, panes, requests, changeCounts, surveys, snapshots, watchOf } = this.sources;
    const live = panes.fitted(pane);
    const { target, session, window, message } = this.headlineOf(pane);
    const { current, records, seen } = pane.agent.status;
    const { directory, repository } = live.whereabouts();
    const agent = current?.app ?? clean(current?.caller ?? pane.agent.session?.agent ?? live.knownCommand);
    const binding = bindingFacts(state, pane);
    // An idle agent may animate, and changes no file by that.
    const activeAt = Math.max(watchOf(pane).stateChangedAt, isBusy(current?.state) ? live.lastOutputAt : 0);
    return {
      host: null,
      stale: false,
      pane: `%${pane.id}`,
      name: pane.agent.name ?? null,
      display_name: agentName(pane) ?? agent,
      target,
      session,
      window,
      agent,
      state: current?.state ?? null,
      kind: current?.kind ?? null,
      seen,
      kept: pane.agent.isKept === true,
      draft: pane.agent.hasDraft === true && current !== undefined && !current.isLeftOver,
      ...queueFacts(pane),
      ...landingFacts(surveys, snapshots.rootOf(pane)),
      unreviewed: snapshots.hasUnreviewed(pane),
      ...exchangeFacts(pane),
      since: current ? new Date(current.since).toISOString() : null,
      source: current?.source ?? null,
      title: text(current?.title),
      message,
      progress: current?.progress ?? null,
      directory: (!current && pane.agent.session?.directory) || directory,
      repository: text(repository?.name),
      branch: text(repository?.branch),
      changes: (withChanges && repository && changeCounts.of(repository.root, activeAt)) || null,
      requests: requests.of(pane).map((request) => this.requestFacts(request)),
      ...binding,
      binding_note: text(binding.binding_note ?? undefined),
      subtasks: [...records]
        .filter(([id]) => !['', REQUEST_RECORD, HANDOVER_RECORD, SETUP_RECORD].includes(id))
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

  requestFacts(request: PendingRequest): RequestFacts {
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
      outside: request.outside,
      questions: (questions ?? []).map(({ text, options, allowsSeveral }) => ({
        text,
        options: options.map(({ label }) => label),
        multiple: allowsSeveral,
      })),
      obstacle: this.sources.requests.obstacle(request) ?? null,
    };
  }

  /** Those of every machine, most urgent first. Stale ones, and those with only a session to resume, come last. */
  everyAgent(): AgentFacts[] {
    const local = listedAgents(this.sources.state).map((pane) => ({
      facts: this.factsOf(pane, { withChanges: true }),
      attention: attentionState(pane),
    }));
    return [...local, ...this.sources.machines.agents]
      .map(({ facts, attention }) => ({
        facts,
        state: attention ?? 'unknown',
        since: Date.parse(facts.since ?? '') || 0,
        isKept: facts.kept,
        isLast: Number(facts.stale || facts.state === null),
      }))
      .sort((a, b) => a.isLast - b.isLast || byStanding(a, b))
      .map(({ facts }) => facts);
  }
}
