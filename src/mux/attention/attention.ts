/** The agents in panes: joins the parts that follow their states, take their requests, prompt them and tell of them. */

import type { CurrentStatus } from '../../agents/status/pane-status.ts';
import { ChangeCounts } from '../../git/change-counts.ts';
import type { Git } from '../../git/git.ts';
import { PROCESSES } from '../../os/processes.ts';
import { reviewResult } from '../model/attention.ts';
import { settleBell } from '../model/bells.ts';
import type { Pane } from '../model/state.ts';
import type { Core } from '../pane/core.ts';
import type { LivePane } from '../pane/live-pane.ts';
import { EventLog } from './event-log.ts';
import { HookCalls } from './hooks/hook-calls.ts';
import { AgentListing } from './listing.ts';
import { Machines } from './machines/machines.ts';
import { AutomaticNames } from './names.ts';
import { Notifier } from './notifier.ts';
import { PromptQueues } from './prompts/prompt-queues.ts';
import type { PromptDependencies } from './prompts/prompting.ts';
import { PendingRequests } from './requests/pending-requests.ts';
import { Reviews } from './reviews/reviews.ts';
import { Bindings } from './sessions/bindings.ts';
import { TurnSnapshots } from './snapshots/turn-snapshots.ts';
import { Exchanges } from './turns/exchanges.ts';
import { AgentWatch } from './watch/agent-watch.ts';
import { Checks } from './worktrees/checks.ts';
import { tellOfSharedCheckout } from './worktrees/shared-checkouts.ts';
import { Surveys } from './worktrees/surveys.ts';

export class Attention {
  readonly bindings: Bindings;
  readonly requests: PendingRequests;
  readonly exchanges: Exchanges;
  readonly hookCalls: HookCalls;
  readonly prompting: PromptDependencies;
  readonly queues: PromptQueues;
  readonly reviews: Reviews;
  readonly machines: Machines;
  readonly checks: Checks;
  readonly snapshots: TurnSnapshots;
  readonly surveys: Surveys;
  readonly changeCounts: ChangeCounts;
  readonly listing: AgentListing;
  readonly names: AutomaticNames;
  readonly notifier: Notifier;
  /** How many `qtm agent` commands are waiting. */
  waitingCommands = 0;
  private readonly events: EventLog;
  private readonly watches = new WeakMap<Pane, AgentWatch>();

  /** `hostsOfCallers` gives the other machines that connected callers have asked to follow. */
  constructor(
    private readonly core: Core,
    git: Git,
    hostsOfCallers: () => string[],
  ) {
    const { state, socketPath, lifecycle, changes, reporter, viewers, panes, jobs } = core;
    const watchOf = (pane: Pane): AgentWatch => this.watchOf(pane);
    const factsOf: AgentListing['factsOf'] = (pane) => this.listing.factsOf(pane);
    this.exchanges = new Exchanges(core);
    this.bindings = new Bindings({
      state,
      panes,
      changes,
      watchOf,
      sessionReported: (pane, id) => this.exchanges.sessionReported(pane, id),
    });
    this.requests = new PendingRequests({
      state,
      panes,
      viewers,
      changes,
      showWait: (pane, reading) => watchOf(pane).signal({ type: 'request', reading }),
      answered: (pane, key) => this.hookCalls.answered(pane, key),
    });
    this.machines = new Machines(core, hostsOfCallers);
    this.checks = new Checks(core, git, async (root) => (await this.snapshots.latest(root)).tree);
    this.snapshots = new TurnSnapshots(core, git);
    this.surveys = new Surveys(core, git, this.snapshots);
    this.changeCounts = new ChangeCounts(git, () => changes.agentChanged());
    const { bindings, exchanges, requests, machines, changeCounts, surveys, snapshots } = this;
    this.hookCalls = new HookCalls({
      state,
      panes,
      requests,
      bindings,
      exchanges,
      watchOf,
      caughtUp: () => this.caughtUp(),
    });
    this.prompting = { panes, changes, lifecycle, watchOf, snapshots };
    this.queues = new PromptQueues({ ...this.prompting, state, reporter });
    this.reviews = new Reviews({ state, socketPath, lifecycle, reporter, queues: this.queues, snapshots });
    this.listing = new AgentListing({ state, panes, requests, changeCounts, surveys, snapshots, machines, watchOf });
    this.names = new AutomaticNames(core);
    this.notifier = new Notifier({ state, viewers, reporter, jobs, factsOf });
    this.events = new EventLog({ state, socketPath, reporter, lifecycle, exchanges, factsOf });
  }

  watchOf(pane: Pane): AgentWatch {
    return this.watches.get(pane) ?? this.startWatching(this.core.panes.fitted(pane));
  }

  /** For a pane that has a new program, or has come from another server. What was known of the last program is dropped. */
  startWatching(live: LivePane): AgentWatch {
    const { pane } = live;
    const { viewers, changes, reporter } = this.core;
    this.watches.get(pane)?.dispose();
    this.exchanges.startWatching(pane);
    this.snapshots.startWatching(pane);
    const watch = new AgentWatch(live, PROCESSES, {
      isWatched: () => viewers.isWatched(pane),
      statusChanged: (before, options) => this.statusChanged(live, before, options),
      inputChanged: () => {
        this.snapshots.draftChanged(pane);
        changes.agentChanged();
      },
      keySent: () => this.requests.keyPressed(pane),
      agentEnded: (how) => {
        this.bindings.unbind(pane, how);
        this.exchanges.agentEnded(pane);
      },
      resumeReported: (body) => this.bindings.hearResumeReport(pane, body),
      noticeSent: (notice) => this.notifier.hear(pane, notice),
      screenChanged: () => changes.screenChanged(pane),
      guard: (work) => reporter.guard(`pane %${pane.id}`, work),
    });
    this.watches.set(pane, watch);
    return watch;
  }

  /** Resolves once all that has been read from the panes has had its effect. Returns no promise if it has already. */
  caughtUp(): Promise<unknown> | undefined {
    const held = [...this.core.panes.all()].flatMap(({ pane }) => this.watches.get(pane)?.steps.caughtUp() ?? []);
    return held.length > 0 ? Promise.all(held) : undefined;
  }

  /** qtm has changed files or branches with no turn, as by a merge or a rewind. */
  checkoutsChanged(): void {
    this.changeCounts.expire();
    this.surveys.expire();
    this.surveys.refreshIfStale();
  }

  paneClosed(pane: Pane): void {
    this.events.paneClosed(pane);
    this.hookCalls.paneClosed(pane);
    this.queues.paneClosed(pane);
    this.snapshots.paneClosed(pane);
    this.watches.get(pane)?.dispose();
  }

  /** Panes may have closed or come into sight, and other machines may have been named. */
  structureChanged(): void {
    const { state, viewers } = this.core;
    for (const pane of state.panes.values())
      if (!pane.agent.status.seen && viewers.isWatched(pane)) pane.agent.status.seen = true;
    this.requests.review();
    this.machines.review();
  }

  private statusChanged(live: LivePane, before: CurrentStatus | undefined, { isRepeat }: { isRepeat: boolean }): void {
    const { pane } = live;
    const { status } = pane.agent;
    // Whoever stopped the turn knows of that, and there is no result to look at.
    if (status.current?.state === 'idle' && this.watches.get(pane)?.input.followsInterruption()) status.seen = true;
    if (before?.state === 'waiting' && status.current?.state !== 'waiting') settleBell(this.core.state, pane);
    this.exchanges.statusChanged(pane, before);
    this.snapshots.statusChanged(pane, this.watches.get(pane)?.input.submittedAt ?? 0);
    reviewResult(pane, before);
    tellOfSharedCheckout(this.core, live, before);
    // Each announcement costs a redraw of the status line and a checkpoint.
    if (!isRepeat) this.core.changes.agentChanged(pane);
    if (pane.agent.status.current?.since !== before?.since) {
      if (!before) live.restateFocus();
      // It may have changed its branch, and so its name.
      live.foreground.locate();
      this.events.stateChanged(pane, before);
      this.notifier.stateChanged(pane);
    }
    this.requests.statusChanged(pane);
  }
}
