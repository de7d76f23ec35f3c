/**
 * Holds the state, and beside it what is alive: panes' hosts, connections and clients. Commands change the state, and
 * `settle` then makes the living parts match it.
 */

import type { Socket } from 'node:net';
import { ChangeCounts } from '../../git/change-counts.ts';
import type { Log } from '../../os/log.ts';
import { Attention } from '../attention/attention.ts';
import { Machines } from '../attention/machines/machines.ts';
import { Client } from '../client/client.ts';
import { FormatJobs } from '../client/formats/jobs.ts';
import { offerResumption } from '../client/resumption.ts';
import { updateWindowName } from '../client/window-names.ts';
import { fitWindowToClients } from '../client/window-sizes.ts';
import { Channels } from '../commands/channels.ts';
import { ClosedPanes, UNDO_MS } from '../commands/closed-panes.ts';
import type { Command, CommandGroup } from '../commands/definition.ts';
import { Alerts } from '../commands/hooks/alerts.ts';
import { Hooks } from '../commands/hooks/hooks.ts';
import { COMMAND_GROUPS, COMMANDS } from '../commands/table.ts';
import { latestClient } from '../commands/targets/current.ts';
import type { JumpTrail } from '../model/attention.ts';
import { now } from '../model/clock.ts';
import { Faults } from '../model/faults.ts';
import { syncGroups } from '../model/groups.ts';
import { getOption } from '../model/options/store.ts';
import { latestSession, sessionsByName } from '../model/places.ts';
import type { SessionDraft } from '../model/sessions.ts';
import { removeSession } from '../model/sessions.ts';
import type { Pane, Session, State, Window } from '../model/state.ts';
import { updatePaneRects } from '../model/windows.ts';
import { PaneHost } from '../pane/host.ts';
import { closeAbandonedPaste } from '../pane/pane-paste.ts';
import { ResizeQueue } from '../pane/resize-queue.ts';
import { parseServerVariable } from '../protocol/socket-path.ts';
import type { CheckpointFiles } from '../survival/checkpoint-files.ts';
import type { ServerFacts } from '../survival/structure-checkpoint.ts';
import { Survival } from '../survival/survival.ts';
import { Connection } from './connection.ts';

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

/** `signal` may be a shutdown, so it keeps the sessions saved. */
export type StopCause = 'command' | 'signal' | 'empty';

export class Server {
  private markStopping = (): void => {};
  readonly state: State;
  readonly socketPath: string;
  readonly configFiles: string[];
  readonly startDirectory: string;
  readonly log: Log;
  readonly commands: Command[] = COMMANDS;
  readonly commandGroups: CommandGroup[] = COMMAND_GROUPS;
  readonly attention: Attention;
  readonly clients = new Set<Client>();
  /** Those of them that are in control mode. */
  readonly controlClients = new Set<Client>();
  readonly hooks = new Hooks(this);
  readonly alerts = new Alerts(this);
  readonly formatJobs = new FormatJobs(this);
  readonly channels = new Channels();
  readonly faults = new Faults(this);
  readonly closed = new ClosedPanes(this);
  readonly machines = new Machines(this);
  readonly changeCounts = new ChangeCounts(this);
  /** Each is called within every change that a waiting command might care about. */
  readonly watchers = new Set<() => void>();
  /** Work that a restart waits for. */
  readonly finishing = new Set<Promise<unknown>>();
  /** Resolves when the server is told to end. */
  readonly stopping = new Promise<void>((resolve) => {
    this.markStopping = resolve;
  });
  readonly survival: Survival;
  readonly messages: { at: number; text: string }[];
  /** When the first of this line of servers started. */
  readonly startedAt: number;
  readonly hosts = new Map<number, PaneHost>();
  readonly connections = new Set<Connection>();
  /** During a restart: those that have connected, for whichever server is left. */
  heldSockets: Socket[] | undefined;
  /** What a client that comes back is told. */
  arrivalNote: string | undefined;
  /** For jumps made while no client is attached. */
  readonly detachedTrail: JumpTrail = { origins: [] };
  /** Kept for the first client to see. */
  readonly configFaults: string[] = [];
  configured: Promise<unknown> = Promise.resolve();
  /** Once it has been stopped: resolves when its files are as it leaves them. */
  ended: Promise<void> | undefined;
  commandLinesRun = 0;
  /** How many `qtm agent` commands are waiting. */
  agentWaits = 0;

  private readonly resizes = new ResizeQueue((work) => this.guard('a resize', work));
  private readonly unreviewed = new Set<Pane>();
  /** The pane that each window was last named after. */
  private readonly namedAfter = new WeakMap<Window, Pane>();
  private reviewTimer: NodeJS.Timeout | undefined;
  private returnTimer: NodeJS.Timeout | undefined;
  isStopped = false;

  constructor(readonly setup: ServerSetup) {
    this.state = setup.state;
    this.socketPath = setup.socketPath;
    this.configFiles = setup.configFiles;
    this.startDirectory = setup.facts?.startDirectory ?? setup.startDirectory;
    this.startedAt = setup.facts?.startedAt ?? now();
    this.messages = setup.facts?.messages ?? [];
    this.hooks.isInUse = setup.facts?.usesHooks ?? false;
    this.log = setup.log;
    this.attention = new Attention(this);
    this.survival = new Survival(this, setup.files);
  }

  accept(socket: Socket): void {
    if (this.heldSockets || this.isStopped) {
      if (this.heldSockets) this.heldSockets.push(socket.on('error', () => {}));
      else socket.destroy();
      return;
    }
    const connection = new Connection(this, socket);
    this.connections.add(connection);
    connection.closed.then(() => {
      this.connections.delete(connection);
      if (connection.request.hosts) this.machines.review();
      this.guard('a closed connection', () =>
        connection.client ? connection.client.dispose() : this.stopIfUnneeded(),
      );
    });
  }

  attach(connection: Connection, session: Session, isBoardOnly = false): Client {
    connection.client = new Client(this, connection, session, isBoardOnly);
    this.clients.add(connection.client);
    if (connection.control) this.controlClients.add(connection.client);
    return connection.client;
  }

  host(pane: Pane): PaneHost {
    const host = this.hosts.get(pane.id);
    if (!host) throw new Error(`pane %${pane.id} has no host`);
    this.resizes.hurry(host);
    return host;
  }

  startPane(
    pane: Pane,
    session: SessionDraft,
    start = (host: PaneHost): void => host.start(pane.launch, session),
  ): void {
    const host = new PaneHost(this, pane);
    start(host);
    this.hosts.set(pane.id, host);
    this.state.panes.set(pane.id, pane);
    this.state.nextId.pane = pane.id + 1;
    host.terminal.setOuterTerminal(latestClient(this.clients)?.outer.capabilities ?? {});
  }

  /** Who gets what is typed into `pane`. */
  inputTargets(pane: Pane): PaneHost[] {
    const { window } = pane;
    const isShared = window && !window.zoomed && getOption(pane, 'synchronize-panes');
    const panes = isShared ? window.panes.filter((each) => getOption(each, 'synchronize-panes')) : [pane];
    return panes.filter((each) => !each.inputOff).map((each) => this.host(each));
  }

  clientsOf(session: Session | undefined): Client[] {
    return [...this.clients].filter((client) => client.session === session && !client.isBoardOnly);
  }

  viewersOf(window: Window | undefined): Client[] {
    return [...this.clients].filter((client) => client.session.current.window === window && !client.isBoardOnly);
  }

  hasControlConnections(): boolean {
    return [...this.connections].some(({ control }) => control);
  }

  /** It comes from a pane or a job of this very process. */
  isOwnJob({ request }: Connection): boolean {
    return parseServerVariable(request.environment)?.serverPid === process.pid;
  }

  recordMessage(text: string): void {
    const last = this.messages.at(-1);
    // Each client is shown a message for all, and it is one message.
    if (last?.text === text && (text === this.arrivalNote || now() - last.at < 1)) return;
    this.messages.push({ at: now(), text });
    this.messages.splice(0, Math.max(0, this.messages.length - getOption(this.state, 'message-limit')));
  }

  isWatched(pane: Pane): boolean {
    for (const client of this.clients) if (client.focusedPane() === pane) return true;
    return false;
  }

  masterDescriptors(): number[] {
    return [...this.hosts.values()].flatMap((host) => host.pty?.fd ?? []);
  }

  /** For trouble in work that nobody is waiting for. */
  warn(text: string): void {
    this.log.note(text);
    if (this.clients.size === 0) this.recordMessage(text);
    for (const client of this.clients) client.showMessage(text, { isError: true });
  }

  /** Gives every pane the colours and cell size of a client's terminal, for programs that ask. */
  adoptOuterTerminal(client: Client): void {
    for (const host of this.hosts.values()) {
      host.terminal.setOuterTerminal(client.outer.capabilities);
      host.flushReplies();
    }
  }

  /** A pane's cells have changed. This is on the path of every read. */
  paneDrew(pane: Pane, byteCount = 0): void {
    for (const client of this.clients) client.screen.paneChanged(pane, byteCount);
    const host = this.hosts.get(pane.id);
    if (host) this.survival.screens.note(host);
    this.unreviewed.add(pane);
    this.reviewTimer ??= setTimeout(() => this.guard('a review of panes', () => this.review()), REVIEW_DELAY_MS);
  }

  scenesChanged(onlyStates = false): void {
    for (const client of this.clients) client.screen.sceneChanged(onlyStates);
  }

  wakeWatchers(): void {
    for (const look of this.watchers) look();
  }

  uninterrupted<Result>(work: Promise<Result>): Promise<Result> {
    this.finishing.add(work);
    return work.finally(() => this.finishing.delete(work));
  }

  /** A fault in one piece of work must not take the panes with it. */
  guard(where: string, work: () => void): void {
    try {
      work();
    } catch (error) {
      this.log.fault(where, error);
    }
  }

  settle(): void {
    const { state } = this;
    syncGroups(state);
    if (state.markedPane && !state.panes.has(state.markedPane.id)) state.markedPane = undefined;
    for (const session of state.sessions.values()) {
      const isAttended = this.clientsOf(session).length > 0;
      if (isAttended) session.current.alerts = undefined;
      else if (!this.returnTimer && session.lastAttachedAt !== undefined && getOption(session, 'destroy-unattached'))
        removeSession(state, session);
    }
    for (const client of this.clients) if (!state.sessions.has(client.session.id)) this.rehome(client);
    for (const [id, host] of this.hosts) {
      if (state.panes.has(id)) continue;
      this.attention.paneClosed(host.pane);
      host.dispose();
      this.hosts.delete(id);
      this.survival.screens.tidy();
    }
    for (const window of state.windows.values()) {
      fitWindowToClients(this, window);
      updatePaneRects(window);
      if (this.namedAfter.get(window) !== window.active) updateWindowName(this, window);
      this.namedAfter.set(window, window.active);
    }
    this.resizes.begin(this.hosts.values());
    const focused = new Set([...this.clients].map((client) => client.focusedPane()));
    for (const host of this.hosts.values()) {
      host.terminal.allowChecksum = getOption(host.pane, 'allow-checksum');
      host.setFocused(focused.has(host.pane));
      if (focused.has(host.pane)) host.pane.status.seen = true;
    }
    this.attention.requests.review();
    this.scenesChanged();
    for (const client of this.clients) offerResumption(client);
    this.survival.changed();
    this.machines.review();
    this.wakeWatchers();
    this.hooks.look();
    this.stopIfUnneeded();
  }

  awaitClients(): void {
    clearTimeout(this.returnTimer);
    this.returnTimer = setTimeout(() => {
      this.returnTimer = undefined;
      for (const host of this.hosts.values()) closeAbandonedPaste(host);
      this.settle();
    }, RETURN_MS);
  }

  /** Ends this process and nothing else: its successor has the panes. */
  leave(after: Promise<unknown> = Promise.resolve()): void {
    this.isStopped = true;
    this.formatJobs.stop();
    this.machines.review();
    this.setup.exitAfter(after);
  }

  stop(cause: StopCause): void {
    if (this.isStopped) return;
    this.isStopped = true;
    this.log.note('stopping');
    const saved = this.survival.end(cause);
    this.hooks.isInUse = false;
    this.formatJobs.stop();
    for (const client of this.clients) client.leave('server exited');
    for (const kept of [this.state.sessions, this.state.windows, this.state.panes]) kept.clear();
    this.settle();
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
    const free = sessions.filter((session) => rule === 'off' || this.clientsOf(session).length === 0);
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
      if (!this.hosts.has(pane.id)) continue;
      const host = this.host(pane);
      host.reviewCommand();
      host.watch.review();
      if (!pane.window) continue;
      pane.window.activityAt = now();
      this.alerts.activity(pane.window);
      if (pane === pane.window.active && updateWindowName(this, pane.window)) this.scenesChanged();
    }
    this.hooks.look();
  }
}
