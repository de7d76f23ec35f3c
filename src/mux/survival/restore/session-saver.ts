/**
 * Keeps `sessions.json`: this server's sessions, and those of earlier servers that have not been restored.
 *
 *     starting ──begin──▶ saving ──end──▶ ended
 *         │                 ▲
 *         └──begin──▶ blocked (the file cannot be read; `discard` sets it aside, or its mount answers again)
 *
 * A shutdown ends programs one by one, and may reach the server last. So when a pane or an agent ends and nobody asked for
 * that, its session is frozen: it stays saved as it last was, until the server has lived long enough to rule out a shutdown.
 */

import { rename } from 'node:fs/promises';
import { join } from 'node:path';
import { monotonicMs } from '../../../os/clock.ts';
import { DebouncedTask } from '../../../os/debounced-task.ts';
import { describeError } from '../../../os/errors.ts';
import { stateFolder, withTilde } from '../../../os/folders.ts';
import { onPath, SilentPathError } from '../../../os/path-calls.ts';
import { pathExists } from '../../../os/path-lookups.ts';
import { writeStateFile } from '../../../os/state-files.ts';
import { getOption } from '../../model/options/store.ts';
import { sessionsWith } from '../../model/places.ts';
import type { Pane, PaneExit, Session } from '../../model/state.ts';
import type { Core } from '../../pane/core.ts';
import { type Ending, endingOf } from './ending.ts';
import { describeQueue } from './saved-agent.ts';
import { describeSession, readSaved, type SavedPane, type SavedSession, savedText } from './saved-format.ts';
import { SavedScreens } from './saved-screens.ts';

const SAVE_DELAY_MS = 200;
const RETRY_MS = 5000;
const SHUTDOWN_GRACE_MS = 30_000;
const MAX_UNRESTORED_SESSIONS = 1000;

/** `signal` may be a shutdown, so it keeps the sessions saved. */
export type StopCause = 'command' | 'signal' | 'empty';

type SaverState =
  /** The file or the config has not been read, so nothing is written. */
  | { name: 'starting'; unreadable?: string }
  /** The file is neither restored nor written, for this reason. */
  | { name: 'blocked'; unreadable: string }
  | { name: 'saving' }
  /** The server has stopped. These of its sessions stay saved. */
  | { name: 'ended'; kept: SavedSession[] };

interface FrozenSession {
  saved: SavedSession;
  /** On the monotonic clock. */
  until: number;
  ending: Exclude<Ending, 'asked'>;
}

export class SessionSaver {
  readonly screens: SavedScreens;
  /** Resolves once the file has been read, or has failed to be. Until then, nothing is known to be unrestored. */
  readonly loaded: Promise<void>;
  /** Saved by earlier servers, least recently used first. */
  unrestored: SavedSession[] = [];
  private current: SaverState = { name: 'starting' };
  private readonly path: string;
  private readonly task: DebouncedTask;
  /** By id: this server's sessions as of the last save. */
  private latest = new Map<number, SavedSession>();
  private readonly frozen = new Map<number, FrozenSession>();
  private writtenText: string | undefined;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly core: Pick<Core, 'state' | 'socketPath' | 'lifecycle' | 'panes' | 'reporter'>,
    /** False while another server may own the file. */
    private readonly mayWrite: () => boolean,
  ) {
    const failed = (error: unknown): void => this.failed(error);
    this.path = join(stateFolder(core.socketPath), 'sessions.json');
    this.task = new DebouncedTask(SAVE_DELAY_MS, () => this.save(), failed);
    this.screens = new SavedScreens(core, failed);
    this.loaded = this.load();
  }

  private async load(): Promise<void> {
    const file = withTilde(this.path);
    try {
      const saved = await readSaved(this.path);
      const { startedAt } = this.core.lifecycle;
      this.writtenText = savedText(saved);
      this.unrestored = saved.filter(({ run }) => run !== startedAt).slice(-MAX_UNRESTORED_SESSIONS);
      this.setUnreadable(undefined);
    } catch (error) {
      const isSilent = error instanceof SilentPathError;
      this.setUnreadable(
        isSilent
          ? `${file} does not answer, so sessions are not saved until it does`
          : `${file} ${describeError(error)}, so it is left alone and sessions are not saved; qtm restore --discard sets it aside`,
      );
      if (isSilent) setTimeout(() => this.unreadable && this.load(), RETRY_MS).unref();
    }
  }

  private setUnreadable(unreadable: string | undefined): void {
    if (this.current.name === 'starting') this.current = { name: 'starting', unreadable };
    else if (this.current.name === 'blocked') this.startSaving(unreadable);
  }

  private startSaving(unreadable: string | undefined): void {
    const { faults } = this.core.reporter;
    this.current = unreadable ? { name: 'blocked', unreadable } : { name: 'saving' };
    if (unreadable) faults.raise('saving', unreadable);
    else faults.clear('saving');
    this.saveSoon();
  }

  /** Why the file is neither restored nor written. */
  get unreadable(): string | undefined {
    return 'unreadable' in this.current ? this.current.unreadable : undefined;
  }

  /** The config has been read, so the options are known. Saving begins once the file has been read too. */
  async begin(): Promise<void> {
    await this.loaded;
    if (this.current.name === 'starting') this.startSaving(this.current.unreadable);
  }

  saveSoon(): void {
    this.task.soon();
  }

  saveNow(): Promise<void> {
    return this.task.now();
  }

  /** The session has been restored, and is now one of this server's. */
  markRestored(saved: SavedSession): void {
    this.unrestored = this.unrestored.filter((other) => other !== saved);
  }

  /** The sessions of the last server, for one that has its ptys but not its checkpoint. */
  claimLatestRun(): SavedSession[] {
    const latest = Math.max(...this.unrestored.map(({ run }) => run));
    const claimed = this.unrestored.filter(({ run }) => run === latest);
    this.unrestored = this.unrestored.filter(({ run }) => run !== latest);
    return claimed;
  }

  /** Forgets the unrestored sessions. If the file could not be read, returns where it has been put. */
  async discard(): Promise<string | undefined> {
    await this.loaded;
    this.unrestored = [];
    if (!this.unreadable) return undefined;
    const aside = `${this.path}.${Date.now()}.old`;
    if (await pathExists(this.path)) await onPath(this.path, () => rename(this.path, aside));
    this.setUnreadable(undefined);
    return aside;
  }

  /** To be called before the state changes. Without `exit`, it is the pane's agent that has gone. */
  noteLoss(pane: Pane, exit?: PaneExit): void {
    const ending = endingOf(pane, exit, monotonicMs() - this.core.panes.fitted(pane).lastInputAt);
    if (ending !== 'asked') this.freeze(this.sessionsOf(pane), ending);
    // An agent takes a shutdown's signal as it takes `/exit`, so its end says nothing of those before it.
    else if (exit && !pane.agent.startedAt) this.endedOnPurpose(this.sessionsOf(pane));
  }

  /** A shutdown looks like a crash to each agent, and whoever ordered it may have just typed in that pane. */
  noteCrash(pane: Pane): void {
    this.freeze(this.sessionsOf(pane), 'unexplained');
  }

  /** The user has closed something in these sessions, so they are saved as they now are. */
  endedOnPurpose(sessions: Session[]): void {
    for (const { id } of sessions) this.frozen.delete(id);
  }

  /** To be called while the state is still whole. */
  async end(cause: StopCause): Promise<void> {
    if (this.current.name !== 'saving') return;
    const wasKilled = [...this.frozen.values()].some(({ ending }) => ending === 'killed');
    const isShutdown = cause === 'signal' || (cause === 'empty' && wasKilled);
    this.current = { name: 'ended', kept: isShutdown ? this.describeOwnSessions() : [] };
    // If the last write fails, whoever ends the server hears of it.
    this.core.reporter.faults.clear('saving');
    if (isShutdown) await this.screens.flush();
    await this.saveNow();
  }

  private sessionsOf({ window }: Pane): Session[] {
    return window ? sessionsWith(this.core.state, window) : [];
  }

  private freeze(sessions: Session[], ending: FrozenSession['ending']): void {
    const { frozen } = this;
    const until = monotonicMs() + SHUTDOWN_GRACE_MS;
    for (const { id } of sessions) {
      const saved = this.latest.get(id);
      if (saved && !frozen.has(id)) frozen.set(id, { saved, until, ending });
    }
    // If this is a shutdown, it explains the earlier endings too, so their time starts again.
    if (ending === 'killed') for (const [id, { saved }] of frozen) frozen.set(id, { saved, until, ending });
  }

  /** Drops the frozen sessions whose time is up, and plans a save for when the next one's is. */
  private unfreezeExpired(): void {
    const { frozen } = this;
    const now = monotonicMs();
    for (const [id, { until }] of frozen) if (until <= now) frozen.delete(id);
    if (frozen.size > 0) this.saveAgainIn(Math.min(...[...frozen.values()].map(({ until }) => until)) - now);
  }

  private describeOwnSessions(): SavedSession[] {
    const { state, lifecycle } = this.core;
    const sessions = [...state.sessions.values()].sort((a, b) => a.activityAt - b.activityAt);
    this.latest = new Map(sessions.map((session) => [session.id, describeSession(session, lifecycle.startedAt)]));
    const own = new Map(this.latest);
    for (const [id, { saved }] of this.frozen) own.set(id, this.withPresentQueues(saved));
    return [...own.values()];
  }

  /** Prompts go on being queued and delivered while a session is frozen. */
  private withPresentQueues(saved: SavedSession): SavedSession {
    const refreshed = (each: SavedPane): SavedPane => {
      const pane = this.core.state.panes.get(each.id);
      return pane ? { ...each, queue: describeQueue(pane.agent) } : each;
    };
    return { ...saved, windows: saved.windows.map((window) => ({ ...window, panes: window.panes.map(refreshed) })) };
  }

  private async save(): Promise<void> {
    const { current } = this;
    if (current.name === 'ended') await this.write(current.kept);
    else if (current.name === 'saving' && this.mayWrite()) {
      this.unfreezeExpired();
      await this.write(this.describeOwnSessions());
    }
  }

  private async write(own: SavedSession[]): Promise<void> {
    const { state, reporter } = this.core;
    const sessions = [...this.unrestored, ...(getOption(state, 'restore-sessions') ? own : [])];
    const text = savedText(sessions);
    if (text !== this.writtenText) await writeStateFile(this.path, text, { isDurable: true });
    this.writtenText = text;
    reporter.faults.clear('saving');
    await this.screens.keepOnly(sessions);
  }

  private saveAgainIn(milliseconds: number): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.saveNow(), milliseconds).unref();
  }

  private failed(error: unknown): void {
    const folder = withTilde(stateFolder(this.core.socketPath));
    this.core.reporter.faults.raise('saving', `sessions are not being saved: ${describeError(error)} in ${folder}`);
    this.saveAgainIn(RETRY_MS);
  }
}
