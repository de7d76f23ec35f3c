/**
 * Builds the parts of a server and joins them. Commands change the state and announce that; `settle` is the first to hear
 * of it, and makes the living parts match.
 */

import type { Socket } from 'node:net';
import { type Git, gitFrom } from '../../git/git.ts';
import type { Log } from '../../os/log.ts';
import { Attention } from '../attention/attention.ts';
import { Client } from '../client/client.ts';
import { Clients } from '../client/clients.ts';
import { FormatJobs } from '../client/formats/jobs.ts';
import { offerResumption } from '../client/resumption.ts';
import { updateWindowName } from '../client/window-names.ts';
import { fitWindowToClients, sizeForNewWindow } from '../client/window-sizes.ts';
import { Channels } from '../commands/channels.ts';
import { ClosedPanes, UNDO_MS } from '../commands/closed-panes.ts';
import type { Command, CommandGroup } from '../commands/definition.ts';
import { Alerts } from '../commands/hooks/alerts.ts';
import { Hooks } from '../commands/hooks/hooks.ts';
import { COMMAND_GROUPS, COMMANDS } from '../commands/table.ts';
import type { JumpTrail } from '../model/attention.ts';
import { Changes } from '../model/changes.ts';
import { now } from '../model/clock.ts';
import { syncGroups } from '../model/groups.ts';
import { Lifecycle } from '../model/lifecycle.ts';
import { getOption } from '../model/options/store.ts';
import { latestSession, sessionsByName } from '../model/places.ts';
import { Reporter } from '../model/reporter.ts';
import { removeSession } from '../model/sessions.ts';
import type { Pane, Session, State, Window } from '../model/state.ts';
import type { Viewers } from '../model/viewers.ts';
import { updatePaneRects } from '../model/windows.ts';
import type { Core } from '../pane/core.ts';
import { Jobs } from '../pane/jobs.ts';
import type { ProgramSource } from '../pane/live-pane.ts';
import { closeAbandonedPaste } from '../pane/pane-paste.ts';
import { Panes } from '../pane/panes.ts';
import { inheritedEnvironment, programFor } from '../pane/program.ts';
import { parseServerVariable } from '../protocol/socket-path.ts';
import type { CheckpointFiles } from '../survival/checkpoint-files.ts';
import type { StopCause } from '../survival/restore/session-saver.ts';
import type { ServerFacts } from '../survival/structure-checkpoint.ts';
import { Survival } from '../survival/survival.ts';
import { Connection } from './connection.ts';
import { handOverConnectionsOf } from './hand-over-connections.ts';
import { paneListenerFor } from './pane-listener.ts';

/** How long after a pane's output its foreground program is looked at. */
const REVIEW_DELAY_MS = 150;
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
  private markStopping = (): void => {};
  readonly state: State;
  readonly socketPath: string;
  readonly configFiles: string[];
  readonly startDirectory: string;
  readonly lifecycle: Lifecycle;
  readonly changes = new Changes();
  readonly clients: Clients = new Clients((session) => sizeForNewWindow(this, session));
  readonly viewers: Viewers = this.clients;
  readonly reporter: Reporter;
  readonly panes: Panes;
  readonly jobs: Jobs;
  readonly git: Git;
  readonly attention: Attention;
  readonly survival: Survival;
  readonly commands: Command[] = COMMANDS;
  readonly commandGroups: CommandGroup[] = COMMAND_GROUPS;
  readonly hooks = new Hooks(this);
  readonly alerts = new Alerts(this);
  readonly formatJobs = new FormatJobs(this);
  readonly channels = new Channels();
  readonly closed = new ClosedPanes(this);
  /** Resolves when the server is told to end. */
  readonly stopping = new Promise<void>((resolve) => {
    this.markStopping = resolve;
  });
  readonly connections = new Set<Connection>();
  /** During a restart: those that have connected, for whichever server is left. */
  heldSockets: Socket[] | undefined;
  /** For jumps made while no client is attached. */
  readonly detachedTrail: JumpTrail = { origins: [] };
  /** Kept for the first client to see. */
  readonly configFaults: string[] = [];
  configured: Promise<unknown> = Promise.resolve();
  /** Once it has been stopped: resolves when its files are as it leaves them. */
  ended: Promise<void> | undefined;
  commandLinesRun = 0;

  private readonly unreviewed = new Set<Pane>();
  /** The pane that each window was last named after. */
  private readonly namedAfter = new WeakMap<Window, Pane>();
  private reviewTimer: NodeJS.Timeout | undefined;
  private returnTimer: NodeJS.Timeout | undefined;

  constructor(readonly setup: ServerSetup) {
    const { state, socketPath, facts } = setup;
    this.state = state;
    this.socketPath = socketPath;
    this.configFiles = setup.configFiles;
    this.startDirectory = facts?.startDirectory ?? setup.startDirectory;
    this.lifecycle = new Lifecycle(facts?.startedAt ?? now());
    this.hooks.isInUse = facts?.usesHooks ?? false;
    this.reporter = new Reporter(setup.log, state, this.clients, facts?.messages);
    const programOf: ProgramSource = (pane, session) => programFor(state, session, pane, socketPath);
    this.panes = new Panes(state, paneListenerFor(this), programOf, this.reporter);
    this.jobs = new Jobs(this);
    this.git = gitFrom({
      environment: () => inheritedEnvironment(state, undefined),
      spawn: (args, env) => this.jobs.spawn('git', args, { env, stdio: ['ignore', 'pipe', 'pipe'] }),
    });
    this.attention = new Attention(this, this.git, () =>
      [...this.connections].flatMap(({ request }) => request.hosts ?? []),
    );
    this.survival = new Survival(this, {
      files: setup.files,
      configFiles: this.configFiles,
      startDirectory: this.startDirectory,
      usesHooks: () => this.hooks.isInUse,
      connections: handOverConnectionsOf(this),
    });
    this.subscribe();
  }

  /** The order matters: the living parts are made to match the state before anything else looks at them. */
  private subscribe(): void {
    const { changes } = this;
    changes.subscribe({ structureChanged: () => this.settle(), screenChanged: (pane) => this.reviewSoon(pane) });
    changes.subscribe({ structureChanged: () => this.attention.structureChanged() });
    this.clients.drawOn(changes);
    changes.subscribe({
      structureChanged: () => {
        this.hooks.look();
        this.stopIfUnneeded();
      },
    });
  }

  accept(socket: Socket): void {
    if (this.heldSockets || this.lifecycle.isStopped) {
      if (this.heldSockets) this.heldSockets.push(socket.on('error', () => {}));
      else socket.destroy();
      return;
    }
    const connection = new Connection(this, socket);
    this.connections.add(connection);
    connection.closed.then(() => {
      this.connections.delete(connection);
      if (connection.request.hosts) this.attention.machines.review();
      this.reporter.guard('a closed connection', () =>
        connection.client ? connection.client.dispose() : this.stopIfUnneeded(),
      );
    });
  }

  attach(connection: Connection, session: Session, isBoardOnly = false): Client {
    connection.client = new Client(this, connection, session, isBoardOnly);
    this.clients.add(connection.client);
    return connection.client;
  }

  hasControlConnections(): boolean {
    return [...this.connections].some(({ control }) => control);
  }

  /** It comes from a pane or a job of this very process. */
  isOwnJob({ request }: Connection): boolean {
    return parseServerVariable(request.environment)?.serverPid === process.pid;
  }

  private reviewSoon(pane: Pane): void {
    this.unreviewed.add(pane);
    this.reviewTimer ??= setTimeout(
      () => this.reporter.guard('a review of panes', () => this.review()),
      REVIEW_DELAY_MS,
    );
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
    for (const client of this.clients) if (!state.sessions.has(client.session.id)) this.rehome(client);
    this.panes.closeRemoved();
    for (const window of state.windows.values()) {
      fitWindowToClients(this, window);
      updatePaneRects(window);
      if (this.namedAfter.get(window) !== window.active) updateWindowName(this, window);
      this.namedAfter.set(window, window.active);
    }
    const focused = new Set([...this.clients].map((client) => client.focusedPane()));
    this.panes.update((pane) => focused.has(pane));
    for (const client of this.clients) offerResumption(client);
  }

  awaitClients(): void {
    clearTimeout(this.returnTimer);
    this.returnTimer = setTimeout(() => {
      this.returnTimer = undefined;
      for (const live of this.panes.all()) closeAbandonedPaste(live);
      this.changes.structureChanged();
    }, RETURN_MS);
  }

  /** Ends this process and nothing else: its successor has the panes. */
  leave(after: Promise<unknown> = Promise.resolve()): void {
    this.lifecycle.phase = 'stopped';
    this.formatJobs.stop();
    this.attention.machines.review();
    this.setup.exitAfter(after);
  }

  stop(cause: StopCause): void {
    if (this.lifecycle.isStopped) return;
    this.lifecycle.phase = 'stopped';
    this.reporter.log.note('stopping');
    const saved = this.survival.end(cause);
    this.hooks.isInUse = false;
    this.formatJobs.stop();
    for (const client of this.clients) client.leave('server exited');
    for (const kept of [this.state.sessions, this.state.windows, this.state.panes]) kept.clear();
    this.changes.structureChanged();
    this.markStopping();
    this.setup.release();
    this.ended = saved;
    this.setup.exitAfter(Promise.allSettled([saved, ...[...this.connections].map(({ closed }) => closed)]));
  }

  private stopIfUnneeded(): void {
    const { state } = this;
    if (this.connections.size > 0 || this.commandLinesRun === 0 || this.heldSockets) return;
    if (state.sessions.size > 0) {
      if (getOption(state, 'exit-unattached') && !this.returnTimer) this.stop('command');
    } else if (getOption(state, 'exit-empty') && !this.closed.canUndo) this.stop('empty');
  }

  /** For a client whose session has ended. */
  private rehome(client: Client): void {
    const rule = client.isBoardOnly ? 'off' : getOption(client.session, 'detach-on-destroy');
    const sessions = rule === 'on' ? [] : sessionsByName(this.state);
    const { name } = client.session;
    const neighbors = {
      next: sessions.find((each) => each.name > name) ?? sessions[0],
      previous: sessions.findLast((each) => each.name < name) ?? sessions.at(-1),
    };
    const free = sessions.filter((session) => rule === 'off' || this.clients.ofSession(session).length === 0);
    const next = rule === 'next' || rule === 'previous' ? neighbors[rule] : latestSession(free);
    if (next) client.switchTo(next);
    else
      client.leave(this.closed.canUndo ? `exited; qtm undo-close within ${UNDO_MS / 1000} s brings it back` : 'exited');
  }

  private review(): void {
    this.reviewTimer = undefined;
    const panes = [...this.unreviewed];
    this.unreviewed.clear();
    for (const pane of panes) {
      // A hook for an earlier pane may have closed this one.
      if (!this.panes.find(pane.id)) continue;
      const live = this.panes.fitted(pane);
      live.reviewCommand();
      this.attention.watchOf(pane).review();
      if (!pane.window) continue;
      pane.window.activityAt = now();
      this.alerts.activity(pane.window);
      if (pane === pane.window.active && updateWindowName(this, pane.window)) this.clients.sceneChanged();
    }
    this.hooks.look();
  }
}
