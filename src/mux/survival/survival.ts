/** Keeps, at all times, what a next server would need: a standby with every pty, checkpoints, and the saved sessions. */

import { DebouncedTask, withTimeout } from '../../os/debounced-task.ts';
import { describeError, errorCode, UserError } from '../../os/errors.ts';
import { removeIfPossible } from '../../os/files.ts';
import type { LivePane } from '../pane/live-pane.ts';
import type { Server, StopCause } from '../server/server.ts';
import type { CheckpointFiles } from './checkpoint-files.ts';
import type { KeptPty } from './kept-ptys.ts';
import { removeRecord, writeRecord } from './record.ts';
import { SessionSaver } from './restore/session-saver.ts';
import { ScreenCheckpoints } from './screen-checkpoints.ts';
import { Standby } from './standby.ts';
import { writeStructure } from './structure-checkpoint.ts';

const STRUCTURE_DELAY_MS = 30;
const RETRY_MS = 5000;
/** A command is answered once its change would survive, unless the disk takes longer than this. */
const MAX_COMMIT_MS = 500;

export class Survival {
  readonly standby: Standby;
  readonly saver: SessionSaver;
  readonly screens: ScreenCheckpoints;
  /** Off before this server owns the socket, and once another may. */
  isActive = false;
  private readonly structure: DebouncedTask;
  private coverTimer: NodeJS.Immediate | undefined;
  private retryTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly server: Server,
    readonly files: CheckpointFiles,
  ) {
    const failed = (error: unknown): void => this.failed(error);
    this.standby = new Standby(server, () => this.cover());
    this.saver = new SessionSaver(server);
    this.structure = new DebouncedTask(STRUCTURE_DELAY_MS, () => this.writeStructure(), failed);
    this.screens = new ScreenCheckpoints(files, server.panes, {
      mayWrite: () => this.isActive,
      due: (live) => this.paneQuietened(live),
      failed,
    });
  }

  keptPtys(): KeptPty[] {
    return [...this.server.panes.all()].flatMap(({ pane, pty }) =>
      pty ? [{ paneId: pane.id, fd: pty.fd, pid: pty.pid, tty: pty.tty, secrets: pane.secrets }] : [],
    );
  }

  /** Returns whether a standby holds every pty. */
  cover(): boolean {
    return this.isActive && this.standby.cover(this.keptPtys());
  }

  /** The server has settled. */
  changed(): void {
    this.coverTimer ??= setImmediate(() => {
      this.coverTimer = undefined;
      this.cover();
    });
    this.dataChanged();
  }

  /** No pane has come or gone. */
  dataChanged(): void {
    this.structure.soon();
    this.saver.chore.soon();
  }

  commit(): Promise<unknown> {
    this.cover();
    return withTimeout(MAX_COMMIT_MS, Promise.all([this.structure.now(), this.saver.chore.now()]));
  }

  /** Writes everything, however recent. */
  async flush(): Promise<void> {
    await Promise.all([this.structure.now(), this.screens.flush()]);
    await this.saver.chore.now();
  }

  /** The folder of the checkpoints has been deleted, or could not be written. */
  rewrite(): void {
    if (!this.isActive) return;
    this.files.forget();
    writeRecord(this.server.socketPath, { server: process.pid, standby: this.standby.pid });
    this.structure.soon();
    for (const live of this.server.panes.all()) this.screens.note(live);
  }

  /** To be called while the state is still whole. */
  async end(cause: StopCause): Promise<void> {
    this.isActive = false;
    this.standby.dismiss();
    await Promise.all([this.saver.end(cause), this.structure.now(), this.screens.settled()]);
    removeRecord(this.server.socketPath);
    removeIfPossible(this.files.folder);
  }

  private paneQuietened(live: LivePane): void {
    const directory = live.liveDirectory();
    this.saver.screens.note(live);
    if (directory === undefined || directory === live.pane.directory) return;
    live.pane.directory = directory;
    this.dataChanged();
  }

  private async writeStructure(): Promise<void> {
    if (!this.isActive) return;
    const {
      state,
      lifecycle: { startedAt },
      startDirectory,
      hooks,
      reporter: { messages },
    } = this.server;
    await writeStructure(this.files, state, { startedAt, startDirectory, usesHooks: hooks.isInUse, messages });
  }

  /** The fault stands until a whole round of writing has gone without one. */
  private failed(error: unknown): void {
    const { faults, log } = this.server.reporter;
    if (!errorCode(error) && !(error instanceof UserError)) log.fault('a checkpoint', error);
    faults.raise(
      'checkpoints',
      `a crash would cost screens and layout: ${describeError(error)} in ${this.files.folder}`,
    );
    this.retryTimer ??= setTimeout(async () => {
      this.retryTimer = undefined;
      await this.flush();
      if (!this.retryTimer) faults.clear('checkpoints');
    }, RETRY_MS).unref();
  }
}
