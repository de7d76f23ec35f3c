/**
 * What runs in the foreground of a pane, and where. Questions are answered at once, from the process table as it was last
 * read. On /proc that is the present.
 *
 * Elsewhere a reading is dear, so this also decides when one is due. Some things are signs that the processes have changed:
 * a new program, Enter or a control key, another name in the terminal's foreground, an agent's end. Output alone is
 * only a weak sign, so the longer ago the last sign was, the longer a reading is put off.
 */

import { basename } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { findRepository, type Repository } from '../../git/repository.ts';
import { monotonicMs } from '../../os/clock.ts';
import { isWithin } from '../../os/folders.ts';
import { andThen, type MaybePromise } from '../../os/maybe-promise.ts';
import type { ProcessInfo, ProcessTable } from '../../os/process-table/table.ts';
import { PROCESSES } from '../../os/processes.ts';
import type { Pane } from '../model/state.ts';

const WHEREABOUTS_CACHE_MS = 1000;
/** A command waits this long for `locate`, and then shows the repository as it was last seen. */
export const REPOSITORY_WAIT_MS = 1000;
/** The time between readings is this share of the time since the last sign, within these bounds. */
const BACKOFF_SHARE = 0.25;
const FASTEST_PACE_MS = 100;
const SLOWEST_PACE_MS = 3000;
/** Ctrl+C, Ctrl+D, the ends of a line, Ctrl+Z and Ctrl+\. */
const JOB_CONTROL_BYTES = [0x03, 0x04, 0x0a, 0x0d, 0x1a, 0x1c];

export interface ForegroundPane {
  readonly pane: Pane;
  readonly pty: { foregroundName(): string | undefined } | undefined;
  /** Set while `pane.pid` is still that of the parent which starts the program. */
  readonly starting: Promise<void> | undefined;
  readonly lastInputAt: number;
  readonly lastOutputAt: number;
}

/** A change of branch counts as one of directory. */
export type ForegroundChange = 'command' | 'directory';

export interface Whereabouts {
  directory: string;
  repository?: Repository;
}

/** A login shell has a dash before its name, and a program may put a whole title in its first word. */
function shortName(command: string): string {
  return basename(command.split(' ')[0]).replace(/^-/, '');
}

/** A path may have spaces in it, if it ends in the program's name. */
function commandOf({ name }: ProcessInfo, program: string): string {
  return program.endsWith(`/${name}`) ? name : shortName(program);
}

export class Foreground {
  /** Until then, `whereabouts` has no repository even inside one. */
  hasLookedForRepository = false;
  /** The foreground program when it was last looked at. */
  knownCommand = '';
  private launchedName = '';
  private signAt = Number.NEGATIVE_INFINITY;
  /** The terminal's own name for its foreground job, and when that was first seen. */
  private job = { name: undefined as string | undefined, seenAt: Number.NEGATIVE_INFINITY };
  /** When `pane.directory` was last read, if the table is not live. */
  private directoryReadAt = Number.NEGATIVE_INFINITY;
  private located: (Whereabouts & { at: number }) | undefined;
  private locating: { directory: string; done: Promise<void> } | undefined;
  /** The readings that are being waited for, so that each is waited for once. */
  private commandReading: MaybePromise<void> = undefined;
  private directoryReading: MaybePromise<void> = undefined;

  constructor(
    private readonly live: ForegroundPane,
    private readonly changed: (what: ForegroundChange) => void,
    private readonly table: ProcessTable = PROCESSES,
  ) {}

  /** The pane has a new program, or one from an earlier server. `name` is used until the process can be seen. */
  started(name: string): void {
    this.launchedName = name;
    this.knownCommand = shortName(name || (this.process()?.name ?? this.terminalJobName() ?? ''));
    this.located = undefined;
    this.mayHaveChanged();
    this.live.starting?.then(() => this.mayHaveChanged());
  }

  inputSent(bytes: Uint8Array): void {
    if (!this.table.isLive && JOB_CONTROL_BYTES.some((byte) => bytes.includes(byte))) this.mayHaveChanged();
  }

  mayHaveChanged(): void {
    this.signAt = monotonicMs();
  }

  /** Whether there has been no sign of a change since the table was read. */
  isUnchanged(): boolean {
    this.noticeJob();
    return this.signAt < this.table.readAt;
  }

  /** Resolves after a reading that is taken when one is due. `ask` is as for `ProcessTable.refresh`. */
  readWhenDue(ask?: () => unknown): MaybePromise<void> {
    if (this.table.isLive) return this.table.refresh({ ask });
    const backoffMs = this.isUnchanged() ? (monotonicMs() - this.signAt) * BACKOFF_SHARE : 0;
    const paceMs = Math.min(Math.max(backoffMs, FASTEST_PACE_MS), SLOWEST_PACE_MS);
    return this.table.refresh({ ask, paceMs });
  }

  /** The pane's first process if that is in the foreground, and otherwise the leader of the job that is. */
  process(): ProcessInfo | undefined {
    const { pane, pty, starting } = this.live;
    const first = pty && !starting ? this.table.info(pane.pid) : undefined;
    if (!first || first.isStarting) return undefined;
    return first.foreground > 0 && first.foreground !== first.group ? this.table.info(first.foreground) : first;
  }

  /** The process group in the foreground, as it is now. */
  readGroup(): MaybePromise<number | undefined> {
    const known = this.group();
    const isCertain = this.table.isLive || (this.isUnchanged() && known !== undefined && this.table.exists(-known));
    return isCertain ? known : andThen(this.table.refresh(), () => this.group());
  }

  /** Whether the terminal has gone on from this group. Until the table has been read again, a new name counts as that. */
  hasLeft(group: number): boolean {
    this.noticeJob();
    return this.job.seenAt > this.table.readAt || this.group() !== group;
  }

  /** If it has yet to be read, this is the last one that was known, and a change is announced. */
  currentCommand(): string {
    const command = this.commandInTable();
    if (command === undefined) this.updateCommand();
    return command ?? this.knownCommand;
  }

  /** To be called after output. */
  updateCommand(): void {
    const reading = this.readWhenDue(() => this.process());
    if (reading && reading === this.commandReading) return;
    this.commandReading = reading;
    andThen(reading, () => this.noteCommand());
  }

  /** Takes the command from the table as it is. */
  noteCommand(): void {
    const before = this.knownCommand;
    this.knownCommand = this.commandInTable() ?? before;
    if (this.knownCommand !== before) this.changed('command');
  }

  /** Undefined once its program has gone. If it may be out of date, it is read again, and a change is announced. */
  liveDirectory(): string | undefined {
    const { pane, pty, lastInputAt, lastOutputAt } = this.live;
    if (this.table.isLive || !pty) {
      const running = this.process();
      return running && this.table.workingDirectory(running.pid);
    }
    if (Math.max(this.signAt, lastInputAt, lastOutputAt) > this.directoryReadAt) {
      const reading = this.readWhenDue();
      if (reading !== this.directoryReading) andThen(reading, () => this.readDirectory());
      this.directoryReading = reading;
    }
    return pane.directory;
  }

  /** For the process that the table now shows. Panes that ask together share one reading. */
  readDirectory(): MaybePromise<void> {
    const { table, live } = this;
    const { pane, pty } = live;
    const pid = table.isLive ? undefined : this.process()?.pid;
    this.directoryReadAt = table.readAt;
    if (pid === undefined) return;
    return andThen(table.readDirectories([pid]), () => {
      // A short command may have ended before it could be asked.
      const directory = table.workingDirectory(pid);
      if (directory === undefined || directory === pane.directory || live.pty !== pty) return;
      pane.directory = directory;
      if (this.located) this.located.at = Number.NEGATIVE_INFINITY;
      this.changed('directory');
    });
  }

  currentPath(): string {
    const { pane, pty } = this.live;
    return this.liveDirectory() ?? (pty && pane.announcedDirectory ? pane.announcedDirectory : pane.launch.directory);
  }

  /** The pane's directory and repository, as of a moment ago: the board asks for every agent with each scene. */
  whereabouts(): Whereabouts {
    const { located } = this;
    if (located && (!this.live.pty || monotonicMs() - located.at < WHEREABOUTS_CACHE_MS)) return located;
    this.locate();
    return this.located as Whereabouts;
  }

  /** Resolves when `whereabouts` is of the present. A directory that does not answer keeps the repository that it had. */
  locate(): Promise<void> {
    const directory = this.currentPath();
    const { repository: before } = this.located ?? {};
    const isInside = before && isWithin(directory, before.root);
    this.located = { directory, repository: isInside ? before : undefined, at: monotonicMs() };
    if (this.locating?.directory === directory) return this.locating.done;
    const found = (repository: Repository | undefined): void => {
      const { located } = this;
      this.hasLookedForRepository ||= located?.directory === directory;
      if (located?.directory !== directory || isDeepStrictEqual(repository, located.repository)) return;
      located.repository = repository;
      this.changed('directory');
    };
    const done: Promise<void> = findRepository(directory)
      .then(found, () => {})
      .finally(() => {
        if (this.locating?.done === done) this.locating = undefined;
      });
    this.locating = { directory, done };
    return done;
  }

  /** Undefined if the table does not say yet. */
  private commandInTable(): string | undefined {
    const { pane, pty } = this.live;
    const running = this.process();
    if (running && running.state !== 'zombie') return running.program && commandOf(running, running.program);
    return pty && !this.table.info(pane.pid) ? undefined : shortName(this.launchedName);
  }

  private group(): number | undefined {
    const group = this.live.pty && this.table.info(this.live.pane.pid)?.foreground;
    return group && group > 0 ? group : undefined;
  }

  /** On macOS this is one quick system call. On Linux it reads a command line, which can hang, and /proc needs no signs. */
  private terminalJobName(): string | undefined {
    return this.table.isLive ? undefined : this.live.pty?.foregroundName();
  }

  private noticeJob(): void {
    const name = this.terminalJobName();
    if (name === this.job.name) return;
    this.mayHaveChanged();
    this.job = { name, seenAt: this.signAt };
  }
}
