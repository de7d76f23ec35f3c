/** Keeps, at all times, what a next server would need: a standby with every pty, checkpoints, and the saved sessions. */

import { DebouncedTask, withTimeout } from '../../os/debounced-task.ts';
import { describeError, errorCode, UserError } from '../../os/errors.ts';
import { removeIfPossible } from '../../os/files.ts';
import type { Attention } from '../attention/attention.ts';
import type { Resumption } from '../attention/sessions/resume-command.ts';
import type { AgentSession } from '../model/pane-agent.ts';
import type { SessionDraft } from '../model/sessions.ts';
import type { Session } from '../model/state.ts';
import type { Core } from '../pane/core.ts';
import { HistoryCompressor } from '../pane/history-compressor.ts';
import type { LivePane } from '../pane/live-pane.ts';
import type { CheckpointFiles } from './checkpoint-files.ts';
import { FolderUpkeep } from './folder-upkeep.ts';
import { type HandOverConnections, handOver, type Peer } from './hand-over.ts';
import type { KeptPty } from './kept-ptys.ts';
import { removeRecord } from './record.ts';
import { restoreSessions } from './restore/restore.ts';
import { findPrograms, type Programs, resume } from './restore/resuming.ts';
import { SessionSaver, type StopCause } from './restore/session-saver.ts';
import { ScreenCheckpoints } from './screen-checkpoints.ts';
import { Standby } from './standby.ts';
import { writeStructure } from './structure-checkpoint.ts';

const STRUCTURE_DELAY_MS = 30;
const RETRY_MS = 5000;
/** Those are in the home folder, which may not answer. */
const SAVED_SESSIONS_WAIT_MS = 1000;
/** A command is answered once its change would survive, unless the disk takes longer than this. */
const MAX_COMMIT_MS = 500;

type SurvivalCore = Omit<Core, 'viewers'> & { attention: Pick<Attention, 'bindings' | 'caughtUp'> };

interface SurvivalSetup {
  files: CheckpointFiles;
  /** The next server is started with these. */
  configFiles: string[];
  startDirectory: string;
  usesHooks(): boolean;
  connections: HandOverConnections;
}

export class Survival {
  readonly standby: Standby;
  readonly saver: SessionSaver;
  readonly screens: ScreenCheckpoints;
  /** Nothing is written while this is false: before this server owns the socket, and once another may own it. */
  isActive = false;
  private readonly structureTask: DebouncedTask;
  private readonly compressor: HistoryCompressor;
  private readonly upkeep: FolderUpkeep;
  private isStructureSaved = true;
  /** How many times the structure has been written, and the number of the last time that succeeded. */
  private readonly writes = { begun: 0, succeeded: 0 };
  private standbyTimer: NodeJS.Immediate | undefined;
  private retryTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly core: SurvivalCore,
    private readonly setup: SurvivalSetup,
  ) {
    const failed = (error: unknown): void => this.failed(error);
    this.standby = new Standby(core, setup.configFiles, () => this.armStandby());
    this.saver = new SessionSaver(core, () => this.isActive);
    this.structureTask = new DebouncedTask(STRUCTURE_DELAY_MS, () => this.writeStructure(), failed);
    this.screens = new ScreenCheckpoints(setup.files, core.panes, {
      mayWrite: () => this.isActive,
      saving: (live) => this.screenSaving(live),
      stateSaved: () => this.saveHeardState(),
      failed,
    });
    this.compressor = new HistoryCompressor((error) => core.reporter.log.fault('compressing history', error));
    this.upkeep = new FolderUpkeep(setup.files, () => this.rewrite());
    core.changes.subscribe({
      structureChanged: () => this.structureChanged(),
      agentChanged: () => this.saveSoon(),
      agentLeaving: (pane, how) => (how === 'crashed' ? this.saver.noteCrash(pane) : this.saver.noteLoss(pane)),
      screenChanged: (pane) => {
        const live = core.panes.find(pane.id);
        if (live) this.screens.note(live);
      },
      commit: () => this.commit(),
      confirm: () => this.confirm(),
    });
  }

  /** Brings back the saved sessions with these names, or all of them. Agents are looked for on `callerPath`. */
  restoreSessions(callerPath: string | undefined, names: string[] = []): Promise<Session[]> {
    return restoreSessions(this.core, this.saver, callerPath, names);
  }

  /** Finds the programs of the agents with these ids. */
  findPrograms(agentIds: string[], callerPath: string | undefined): Promise<Programs> {
    return findPrograms(this.core, agentIds, callerPath);
  }

  /** Starts the agent in place of the pane's program. */
  resumeAgent(
    live: LivePane,
    session: SessionDraft,
    bound: AgentSession,
    resumption: Resumption,
    programs: Programs,
  ): void {
    resume(this.core, live, session, bound, resumption, programs);
  }

  /** Gives the panes to a new server. `program` is Node and its script. `asker` stays connected, to hear how it went. */
  handOver(program: string[], asker: Peer | undefined): Promise<void> {
    const { connections, configFiles } = this.setup;
    return handOver(this.core, this, connections, { program, configFiles, asker });
  }

  keptPtys(): KeptPty[] {
    return [...this.core.panes.all()].flatMap(({ pane, pty, pipe }) => {
      if (!pty) return [];
      const { fd, pid, tty } = pty;
      return [{ paneId: pane.id, fd, pid, tty, secrets: pane.secrets, pipeFds: pipe?.descriptors() }];
    });
  }

  /** Starts a new standby if the ptys have changed. Returns whether a standby holds every pty. */
  armStandby(): boolean {
    return this.isActive && this.standby.keep(this.keptPtys());
  }

  private structureChanged(): void {
    this.screens.noteEdits();
    this.standbyTimer ??= setImmediate(() => {
      this.standbyTimer = undefined;
      // A server that has just started has nothing to keep, and its first pane would replace the standby at once.
      if (this.core.state.panes.size > 0 || this.standby.pid !== undefined) this.armStandby();
    });
    this.saveSoon();
  }

  /** Enough for a change in which no pane has come or gone. */
  private saveSoon(): void {
    this.isStructureSaved = false;
    this.structureTask.soon();
    this.saver.saveSoon();
  }

  private commit(): Promise<unknown> {
    this.armStandby();
    return withTimeout(
      MAX_COMMIT_MS,
      Promise.all([this.structureTask.now(), this.saver.saveNow(), this.screens.commitEdits()]),
    );
  }

  private async confirm(): Promise<boolean> {
    const { begun } = this.writes;
    await Promise.all([this.structureTask.now(), withTimeout(MAX_COMMIT_MS, this.saver.saveNow())]);
    return this.writes.succeeded > begun;
  }

  /** Writes everything, however recent. */
  async flush(): Promise<void> {
    await this.core.attention.caughtUp();
    if (await this.setup.files.isAnyMissing()) this.rewrite();
    await Promise.all([this.structureTask.now(), this.screens.flush()]);
    await withTimeout(SAVED_SESSIONS_WAIT_MS, this.saver.saveNow());
  }

  /** Writes every file again, since their folder may have been deleted or written by another server. */
  rewrite(): void {
    if (!this.isActive) return;
    this.setup.files.forget();
    this.upkeep.unwatch();
    this.standby.writeRecords();
    this.structureTask.soon();
    for (const live of this.core.panes.all()) {
      this.screens.note(live);
      live.pty?.saveInput();
    }
  }

  /** To be called while the state is still whole. */
  async end(cause: StopCause): Promise<void> {
    this.isActive = false;
    this.standby.dismiss();
    this.upkeep.stop();
    await Promise.all([this.saver.end(cause), this.structureTask.now(), this.screens.settled()]);
    removeRecord(this.core.socketPath);
    removeIfPossible(this.setup.files.folder);
  }

  /** A report may wait for a reading of the process table before it changes the state. */
  private async saveHeardState(): Promise<void> {
    await this.core.attention.caughtUp();
    if (!this.isStructureSaved) await this.structureTask.now();
  }

  /** A pane that has drawn something may also have changed its directory. */
  private screenSaving(live: LivePane): void {
    const directory = live.liveDirectory();
    this.saver.screens.note(live);
    this.compressor.note(live.terminal.state.screen.history);
    if (directory === undefined || directory === live.pane.directory) return;
    live.pane.directory = directory;
    this.saveSoon();
  }

  private async writeStructure(): Promise<void> {
    if (!this.isActive) return;
    const {
      state,
      lifecycle: { startedAt },
      reporter: { messages },
    } = this.core;
    const count = ++this.writes.begun;
    this.isStructureSaved = true;
    await writeStructure(this.setup.files, state, {
      startedAt,
      startDirectory: this.setup.startDirectory,
      usesHooks: this.setup.usesHooks(),
      messages,
    });
    this.writes.succeeded = count;
    this.upkeep.watch();
  }

  /** The fault stands until a whole round of writing has gone without one. */
  private failed(error: unknown): void {
    const { faults, log } = this.core.reporter;
    if (!errorCode(error) && !(error instanceof UserError)) log.fault('a checkpoint', error);
    faults.raise(
      'checkpoints',
      `a crash would cost screens and layout: ${describeError(error)} in ${this.setup.files.folder}`,
    );
    this.retryTimer ??= setTimeout(async () => {
      this.retryTimer = undefined;
      await this.flush();
      if (!this.retryTimer) faults.clear('checkpoints');
    }, RETRY_MS).unref();
  }
}
