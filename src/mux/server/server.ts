import { join } from 'node:path';
import { gitFrom } from '../../git/git.ts';
import { Landing } from '../../git/landing/landing.ts';
import { monotonicMs } from '../../os/clock.ts';
import { stateFolder } from '../../os/folders.ts';
import type { Log } from '../../os/log.ts';
import { Attention } from '../attention/attention.ts';
import { Client, type ClientParts } from '../client/client.ts';
import { Clients } from '../client/clients.ts';
import { Subscriptions } from '../client/control/subscriptions.ts';
import { FormatJobs } from '../client/formats/jobs.ts';
import { Locks } from '../client/locks.ts';
import { shareOuterFacts } from '../client/outer-facts.ts';
import { namingRuleOf, updateWindowName } from '../client/window-names.ts';
import { fitWindowToClients, sizeForNewWindow } from '../client/window-sizes.ts';
import { Channels } from '../commands/channels.ts';
import { ClosedPanes } from '../commands/closed-panes.ts';
import { runControlLine } from '../commands/control-mode.ts';
import type { CommandParts } from '../commands/definition.ts';
import { Alerts } from '../commands/hooks/alerts.ts';
import { Hooks } from '../commands/hooks/hooks.ts';
import { runChain, runText } from '../commands/runner.ts';
import { COMMAND_GROUPS, COMMANDS } from '../commands/table.ts';
import { Changes } from '../model/changes.ts';
import { now } from '../model/clock.ts';
import { syncGroups } from '../model/groups.ts';
import { Lifecycle } from '../model/lifecycle.ts';
import { getOption } from '../model/options/store.ts';
import { Reporter } from '../model/reporter.ts';
import { removeSession } from '../model/sessions.ts';
import type { Pane, Session, State, Window } from '../model/state.ts';
import { wantsTitleRow } from '../model/title-row.ts';
import type { Viewers } from '../model/viewers.ts';
import { updatePaneRects } from '../model/windows.ts';
import type { Core } from '../pane/core.ts';
import { Jobs } from '../pane/jobs.ts';
import type { ProgramSource } from '../pane/live-pane.ts';
import { closeAbandonedPaste } from '../pane/pane-paste.ts';
import { Panes } from '../pane/panes.ts';
import { PastedImages } from '../pane/pasted-images.ts';
import { inheritedEnvironment, programFor } from '../pane/program.ts';
import type { Connection } from '../protocol/connection.ts';
import type { CheckpointFiles } from '../survival/checkpoint-files.ts';
import type { StopCause } from '../survival/restore/session-saver.ts';
import type { ServerFacts } from '../survival/structure-checkpoint.ts';
import { Survival } from '../survival/survival.ts';
import { CommandLines } from './command-line.ts';
import { Connections, type Peer } from './connections.ts';
import { switchOrDetach } from './ended-session.ts';
import { handOverConnectionsOf } from './hand-over-connections.ts';
import { OutputCheck } from './output-check.ts';
import { paneListenerFor } from './pane-listener.ts';
import { ShimCalls } from './shim-calls/shim-calls.ts';

/** How long clients have to come back after a restart, before their sessions count as unattached. */
const RETURN_MS = 10_000;

interface ServerSetup {
  state: State;
  socketPath: string;
  configFiles: string[];
  startDirectory: string;
  log: Log;
  /** From the server before this one. */
  facts?: ServerFacts;
  followsCrash: boolean;
  files: CheckpointFiles;
  reclaimSocket(): Promise<void>;
  /** Gives up the socket's path. */
  release(): void;
  exitAfter(work: Promise<unknown>): void;
}

export class Server implements Core {
  readonly state: State;
  readonly socketPath: string;
  readonly lifecycle: Lifecycle;
  readonly changes = new Changes();
  readonly clients: Clients = new Clients((session) => sizeForNewWindow(this, session));
  readonly viewers: Viewers = this.clients;
  readonly reporter: Reporter;
  readonly panes: Panes;
  readonly jobs: Jobs;
  readonly attention: Attention;
  readonly survival: Survival;
  readonly landing: Landing;
  readonly locks: Locks;
  readonly hooks: Hooks;
  readonly alerts: Alerts;
  readonly outputCheck: OutputCheck;
  readonly connections: Connections;
  readonly commandLines: CommandLines;

  private readonly commandParts: CommandParts;
  private readonly clientParts: ClientParts;
  private readonly shimCalls: ShimCalls;
  /** The rule by which each window was last named. */
  private readonly namingRules = new WeakMap<Window, string>();
  /** Runs while clients may still come back after a restart. */
  private returnTimer: NodeJS.Timeout | undefined;
  private markStopping = (): void => {};
  /** Set once the server has been stopped. Resolves when its files are as it leaves them. */
  private ended: Promise<void> | undefined;

  constructor(private readonly setup: ServerSetup) {
    const { state, socketPath, facts, configFiles, followsCrash } = setup;
    const { changes, clients, viewers } = this;
    const startDirectory = facts?.startDirectory ?? setup.startDirectory;
    this.state = state;
    this.socketPath = socketPath;
    this.lifecycle = new Lifecycle(facts?.startedAt ?? now());
    this.reporter = new Reporter(setup.log, state, clients, facts?.messages);
    const programOf: ProgramSource = (pane, session) => programFor(state, session, pane, socketPath);
    this.panes = new Panes(state, paneListenerFor(this), programOf, this.reporter, setup.files.liveFolder);
    this.jobs = new Jobs({ state, socketPath, startDirectory, panes: this.panes, reporter: this.reporter });
    const { lifecycle, reporter, panes, jobs } = this;
    const core: Core = { state, socketPath, lifecycle, changes, reporter, viewers, panes, jobs };

    const connections = new Connections(core, {
      runCommandLine: (peer) => {
        if (peer.connection.request.isFromShim) this.shimCalls.prepare();
        return this.commandLines.run(peer);
      },
      runControlLine: (peer, text) => runControlLine(this.commandParts, peer, text),
      closed: (peer) => this.connectionClosed(peer),
    });
    const git = gitFrom({
      environment: () => inheritedEnvironment(state, undefined),
      spawn: (args, env) => jobs.spawn('git', args, { env, stdio: ['pipe', 'pipe', 'pipe'] }),
    });
    const mergesFolder = join(stateFolder(socketPath), 'merges');
    this.landing = new Landing({ git, spawn: jobs.spawn.bind(jobs), mergesFolder }, (text) => reporter.warn(text));
    const attention = new Attention(core, git, () => connections.all().flatMap(({ request }) => request.hosts ?? []));
    const hooks = new Hooks({
      state,
      panes,
      clients,
      reporter,
      hasControlConnections: () => connections.hasAnyInControlMode(),
      runText: (caller, text) => runText(this.commandParts, caller, text),
    });
    hooks.isInUse = facts?.usesHooks ?? false;
    const alerts = new Alerts({ state, changes, reporter, clients, hooks });
    this.connections = connections;
    this.attention = attention;
    this.hooks = hooks;
    this.alerts = alerts;

    const pastedImages = new PastedImages(join(stateFolder(socketPath), 'pasted'));
    const formatJobs = new FormatJobs(core);
    const shared = { ...core, clients, attention, configFiles, followsCrash, formatJobs, pastedImages };
    const outputCheck = new OutputCheck({ ...shared, alerts, hooks });
    this.outputCheck = outputCheck;
    // The order matters: the living parts are made to match the state before any other subscriber reads them.
    changes.subscribe({
      structureChanged: () => this.settle(),
      screenChanged: (pane) => outputCheck.schedule(pane),
      agentChanged: (pane) => this.agentChanged(pane),
    });
    changes.subscribe({ structureChanged: () => attention.structureChanged() });
    clients.drawOn(changes);
    this.survival = new Survival(shared, {
      files: setup.files,
      configFiles,
      startDirectory,
      usesHooks: () => hooks.isInUse,
      connections: handOverConnectionsOf({
        connections,
        clients,
        hooks,
        awaitClients: () => this.awaitClients(),
        reclaimSocket: setup.reclaimSocket,
        leave: (after) => this.leave(after),
      }),
    });
    changes.subscribe({ structureChanged: () => hooks.check() });
    const subscriptions = new Subscriptions(shared);
    this.locks = new Locks(shared);
    changes.subscribe({ structureChanged: () => subscriptions.schedule() });
    changes.subscribe({ structureChanged: () => this.locks.schedule() });
    changes.subscribe({ structureChanged: () => this.stopIfUnneeded() });

    this.clientParts = {
      ...shared,
      tookOverAt: monotonicMs(),
      commandGroups: COMMAND_GROUPS,
      runCommands: (caller, commands) => runChain(this.commandParts, caller, commands),
    };
    this.commandParts = {
      ...shared,
      survival: this.survival,
      git,
      landing: this.landing,
      locks: this.locks,
      hooks,
      alerts,
      channels: new Channels(state.channels),
      closedPanes: new ClosedPanes(core),
      commands: COMMANDS,
      startDirectory,
      detachedTrail: { origins: [] },
      stopping: new Promise((resolve) => {
        this.markStopping = resolve;
      }),
      attach: (connection, session, options) => this.attach(connection, session, options),
      stopServer: () => this.stop('command'),
    };
    this.shimCalls = new ShimCalls(this.commandParts, connections);
    this.commandLines = new CommandLines(this.commandParts, () => this.ended ?? changes.committed());
  }

  private attach(connection: Connection, session: Session, options: { isBoardOnly?: boolean } = {}): Client {
    const client = this.connections.attach(
      connection,
      (control) => new Client(this.clientParts, connection, session, { ...options, control }),
    );
    this.clients.add(client);
    return client;
  }

  private connectionClosed({ connection, client }: Peer): void {
    if (connection.request.hosts) this.attention.machines.review();
    if (client) this.clients.connectionClosed(client);
    else this.stopIfUnneeded();
  }

  private agentChanged(pane: Pane | undefined): void {
    const { names } = this.attention;
    const isRenamed = pane ? names.review(pane) : names.reviewAll();
    const window = pane?.window;
    // A report is heard in the middle of its pane's output, where the pane cannot be resized.
    if (isRenamed || (window && !window.hasHeldAgent && this.needsTitleRow(window)))
      queueMicrotask(() => this.reporter.guard('names and titles', () => this.changes.structureChanged()));
    this.outputCheck.agentChanged(pane);
  }

  /** A terminal in control mode draws the panes itself, by a layout that knows of no such row. */
  private needsTitleRow(window: Window): boolean {
    const isDrawnOutside = ({ control, session }: Client): boolean =>
      control?.settings.sizesWindows === true && session.links.some((link) => link.window === window);
    return wantsTitleRow(window) && ![...this.clients.inControlMode].some(isDrawnOutside);
  }

  private settle(): void {
    const { state } = this;
    syncGroups(state);
    if (state.markedPane && !state.panes.has(state.markedPane.id)) state.markedPane = undefined;
    for (const session of state.sessions.values()) {
      const isAttended = this.clients.ofSession(session).length > 0;
      if (isAttended) session.current.alerts = undefined;
      else if (!this.returnTimer && session.lastAttachedAt !== undefined && getOption(session, 'destroy-unattached'))
        removeSession(state, session);
    }
    for (const client of this.clients)
      if (!state.sessions.has(client.session.id)) switchOrDetach(this.commandParts, client);
    this.panes.closeRemoved();
    this.alerts.check();
    this.attention.names.reviewAll();
    for (const window of state.windows.values()) {
      window.hasHeldAgent = this.needsTitleRow(window) || undefined;
      fitWindowToClients(this.clients, window);
      updatePaneRects(window);
      const rule = namingRuleOf(window);
      if (this.namingRules.get(window) !== rule) updateWindowName(this.clientParts, window);
      this.namingRules.set(window, rule);
    }
    shareOuterFacts(this.clientParts);
    for (const client of this.clients) this.clients.paneModes.showWaiting(client);
    const focused = new Set([...this.clients].map((client) => client.focusedPane()));
    this.panes.update((pane) => focused.has(pane));
    for (const client of this.clients) client.offerResumption(client.input.progress);
  }

  awaitClients(): void {
    clearTimeout(this.returnTimer);
    this.locks.expectReturns();
    this.returnTimer = setTimeout(() => {
      this.returnTimer = undefined;
      this.locks.stopExpectingReturns();
      for (const live of this.panes.all()) closeAbandonedPaste(live);
      this.changes.structureChanged();
    }, RETURN_MS);
  }

  /** Ends this process and nothing else: its successor has the panes. */
  leave(after: Promise<unknown> = Promise.resolve()): void {
    this.lifecycle.phase = 'stopped';
    this.clientParts.formatJobs.stop();
    this.attention.machines.review();
    this.setup.exitAfter(after);
  }

  stop(cause: StopCause): void {
    if (this.lifecycle.isStopped) return;
    this.lifecycle.phase = 'stopped';
    this.reporter.log.note('stopping');
    const saved = Promise.all([this.survival.end(cause), this.clientParts.pastedImages.removeAll()]).then(() => {});
    this.hooks.isInUse = false;
    this.clientParts.formatJobs.stop();
    for (const client of this.clients) client.leave('server exited');
    for (const kept of [this.state.sessions, this.state.windows, this.state.panes]) kept.clear();
    this.changes.structureChanged();
    this.markStopping();
    this.setup.release();
    this.shimCalls.removeFiles();
    this.ended = saved;
    this.setup.exitAfter(Promise.allSettled([saved, ...this.connections.all().map(({ closed }) => closed)]));
  }

  private stopIfUnneeded(): void {
    const { state } = this;
    // A hook may be about to make a session.
    if (this.hooks.backlog) {
      this.hooks.backlog.then(() => this.stopIfUnneeded());
      return;
    }
    if (this.connections.all().length > 0 || !this.commandLines.hasRunAny || this.connections.isHolding) return;
    // A merge whose caller has left is still being taken back.
    if (this.landing.backlog) {
      this.landing.backlog.then(() => this.stopIfUnneeded());
      return;
    }
    if (state.sessions.size > 0) {
      if (getOption(state, 'exit-unattached') && !this.returnTimer) this.stop('command');
    } else if (getOption(state, 'exit-empty') && !this.commandParts.closedPanes.canUndo) this.stop('empty');
  }
}
