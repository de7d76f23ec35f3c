/**
 * Keeps `sessions.json`: this server's sessions, and those of earlier servers that have not been restored.
 *
 * A shutdown ends programs one by one, and may reach the server last. So when a pane or an agent ends with nobody
 * having asked for it, its session stays saved as it was, until the server has lived long enough to rule that out.
 */

import { existsSync, renameSync } from 'node:fs';
import { constants } from 'node:os';
import { join } from 'node:path';
import { isInteractiveShell } from '../../../agents/shells.ts';
import { monotonicMs } from '../../../os/clock.ts';
import { DebouncedTask } from '../../../os/debounced-task.ts';
import { describeError } from '../../../os/errors.ts';
import { writeInBackground } from '../../../os/files.ts';
import { stateFolder, withTilde } from '../../../os/folders.ts';
import { getOption } from '../../model/options/store.ts';
import { sessionsWith } from '../../model/places.ts';
import { exitStatusOf, type Pane, type PaneExit, type Session } from '../../model/state.ts';
import type { Core } from '../../pane/core.ts';
import { describeSession, readSaved, type SavedSession, savedText } from './saved-format.ts';
import { SavedScreens } from './saved-screens.ts';

const SAVE_DELAY_MS = 200;
const RETRY_MS = 5000;
const SHUTDOWN_GRACE_MS = 30_000;
/** A program that ends this soon after a key was told to. */
const TYPED_MS = 5000;
const MAX_DORMANT_SESSIONS = 1000;
const { SIGHUP, SIGTERM, SIGKILL } = constants.signals;
const SHUTDOWN_STATUSES = [SIGHUP, SIGTERM, SIGKILL].map((signal) => 128 + signal);

/** `signal` may be a shutdown, so it keeps the sessions saved. */
export type StopCause = 'command' | 'signal' | 'empty';

export class SessionSaver {
  readonly chore: DebouncedTask;
  readonly screens: SavedScreens;
  /** Saved by earlier servers, least recently used first. */
  dormant: SavedSession[] = [];
  /** Why the file is neither restored nor written. */
  unreadable: string | undefined;
  private readonly path: string;
  private latest = new Map<number, SavedSession>();
  private readonly held = new Map<number, { saved: SavedSession; until: number; looksKilled: boolean }>();
  private written: string | undefined;
  private phase: 'starting' | 'running' | 'ended' = 'starting';
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly core: Pick<Core, 'state' | 'socketPath' | 'lifecycle' | 'panes' | 'reporter'>,
    private readonly mayWrite: () => boolean,
  ) {
    this.path = join(stateFolder(core.socketPath), 'sessions.json');
    this.chore = new DebouncedTask(
      SAVE_DELAY_MS,
      () => this.save(),
      (error) => this.failed(error),
    );
    this.screens = new SavedScreens(core, (error) => this.failed(error));
    try {
      const saved = readSaved(this.path);
      this.written = savedText(saved);
      this.dormant = saved.filter(({ run }) => run !== core.lifecycle.startedAt).slice(-MAX_DORMANT_SESSIONS);
    } catch (error) {
      this.unreadable = `${withTilde(this.path)} ${describeError(error)}, so it is left alone and sessions are not saved; qtm restore --discard sets it aside`;
    }
  }

  /** The config has been read, so the options are known. */
  begin(): void {
    if (this.phase === 'starting') this.phase = 'running';
    if (this.unreadable) this.core.reporter.faults.raise('saving', this.unreadable);
    this.chore.soon();
  }

  /** For a server that has the ptys of the one before and not its checkpoint. */
  claimLatestRun(): SavedSession[] {
    const latest = Math.max(...this.dormant.map(({ run }) => run));
    const claimed = this.dormant.filter(({ run }) => run === latest);
    this.dormant = this.dormant.filter(({ run }) => run !== latest);
    return claimed;
  }

  /** Returns where a file that could not be read has been put. */
  discard(): string | undefined {
    this.dormant = [];
    if (!this.unreadable) return undefined;
    const aside = `${this.path}.${Date.now()}.old`;
    if (existsSync(this.path)) renameSync(this.path, aside);
    this.unreadable = undefined;
    this.core.reporter.faults.clear('saving');
    return aside;
  }

  /** To be called before the state changes. Without `exit`, it is the pane's agent that has gone. */
  noteLoss(pane: Pane, exit?: PaneExit): void {
    const { core } = this;
    const sessions = pane.window ? sessionsWith(core.state, pane.window) : [];
    const wasTyped = monotonicMs() - core.panes.fitted(pane).lastInputAt < TYPED_MS;
    const status = exit && exitStatusOf(exit);
    // The command that shuts the machine down is typed too, and then its shell does not end well.
    if (wasTyped && !status) {
      this.endedOnPurpose(sessions);
      return;
    }
    // Shells and agents never end by themselves, and their statuses after a signal differ: zsh gives 1.
    const [command = 'sh', ...args] = pane.launch.command;
    const isLasting = pane.agent.session !== undefined || isInteractiveShell([...command.split(' '), ...args]);
    const wasSignalled = SHUTDOWN_STATUSES.includes(status ?? 0) && (!wasTyped || exit?.kind === 'signal');
    const looksKilled = exit !== undefined && (wasSignalled || (!wasTyped && (isLasting || status === undefined)));
    this.hold(sessions, { looksKilled });
  }

  /** A shutdown looks like a crash to each agent, and whoever ordered it may have just typed in that pane. */
  noteCrash({ window }: Pane): void {
    this.hold(window ? sessionsWith(this.core.state, window) : [], { looksKilled: false });
  }

  private hold(sessions: Session[], { looksKilled }: { looksKilled: boolean }): void {
    const { held } = this;
    const until = monotonicMs() + SHUTDOWN_GRACE_MS;
    for (const { id } of sessions) {
      const saved = this.latest.get(id);
      if (saved && !held.has(id)) held.set(id, { saved, until, looksKilled });
    }
    if (!looksKilled) return;
    for (const [id, { saved }] of held) held.set(id, { saved, until, looksKilled });
  }

  endedOnPurpose(sessions: Session[]): void {
    for (const { id } of sessions) this.held.delete(id);
  }

  /** To be called while the state is still whole. */
  async end(cause: StopCause): Promise<void> {
    const { held } = this;
    if (this.phase !== 'running') return;
    const isShutdown =
      cause === 'signal' || (cause === 'empty' && [...held.values()].some(({ looksKilled }) => looksKilled));
    this.describeSessions();
    if (!isShutdown) for (const kept of [this.latest, held]) kept.clear();
    this.phase = 'ended';
    // If the last write fails, whoever ends the server hears of it.
    this.core.reporter.faults.clear('saving');
    if (isShutdown) await this.screens.flush();
    await this.chore.now();
  }

  private describeSessions(): void {
    const { state } = this.core;
    const { startedAt } = this.core.lifecycle;
    const sessions = [...state.sessions.values()].sort((a, b) => a.activityAt - b.activityAt);
    this.latest = new Map(sessions.map((session) => [session.id, describeSession(session, startedAt)]));
  }

  private async save(): Promise<void> {
    const { core, held } = this;
    if (this.unreadable || this.phase === 'starting' || (this.phase === 'running' && !this.mayWrite())) return;
    if (this.phase === 'running') {
      this.describeSessions();
      for (const [id, { until }] of held) if (until <= monotonicMs()) held.delete(id);
      if (held.size > 0) this.saveAgainIn(Math.min(...[...held.values()].map(({ until }) => until)) - monotonicMs());
    }
    const own = new Map([...this.latest, ...[...held].map(([id, { saved }]) => [id, saved] as const)]);
    const sessions = [...this.dormant, ...(getOption(core.state, 'restore-sessions') ? own.values() : [])];
    const text = savedText(sessions);
    if (text !== this.written) await writeInBackground(this.path, [Buffer.from(text)], true);
    this.written = text;
    core.reporter.faults.clear('saving');
    await this.screens.keepOnly(sessions);
  }

  private saveAgainIn(milliseconds: number): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.chore.now(), milliseconds).unref();
  }

  private failed(error: unknown): void {
    const folder = withTilde(stateFolder(this.core.socketPath));
    this.core.reporter.faults.raise('saving', `sessions are not being saved: ${describeError(error)} in ${folder}`);
    this.saveAgainIn(RETRY_MS);
  }
}
