/**
 * Follows the processes whose word a pane's state is: it says who wrote each report, and notices when they end.
 *
 *     running --its process ends--> draining --its last output has been read--> ended
 *
 * A process is gone before qtm has read what it wrote last, and that may be its result. So a speaker that has gone is
 * still credited with reports for a moment, and only then are its statements ended.
 */
import { agentCalled, isSameProgram } from '../../../agents/descriptors/detection.ts';
import { isInteractiveShell } from '../../../agents/shells.ts';
import { isSameSpeaker, type Speaker } from '../../../agents/status/speaker.ts';
import type { ProcessInfo, ProcessTable } from '../../../os/process-table/table.ts';
import { PaneProcesses } from './pane-processes.ts';

/** Time enough for the kernel to pass on what was written to a pty. */
const DRAIN_MS = 50;

interface Followed {
  speaker: Speaker;
  phase: 'running' | 'draining';
  /** It had the keyboard at the last look, so the terminal's modes are its own. */
  holdsTerminal: boolean;
  /** It is a shell at its prompt, which lives on when it is at its prompt again. */
  isShell: boolean;
}

export interface SpeakersListener {
  /** The pane's first process. The pane's exit says when that one ends. */
  rootPid(): number;
  /** Something that changes whenever the pane prints text. */
  cursor(): string;
  /** A program has turned on a mode that no shell script asks for. */
  isInteractive(): boolean;
  /** A program that held the terminal has gone. `mayHaveSuccessor` if the modes may be another program's by now. */
  terminalAbandoned(options: { mayHaveSuccessor: boolean }): void;
  /** A speaker's process has gone, and its last output may be yet to come. */
  exited(): void;
  /** Runs `work` after the reports that have been read so far. */
  afterReports(work: () => void): void;
  ended(speaker: Speaker): void;
  /** What was credited to a job is now known to be one process's. */
  narrowed(job: Speaker, process: Speaker): void;
}

function afterDraining(work: () => void): void {
  // Timers run before reads, so after a busy spell the output may still be waiting.
  setTimeout(() => setImmediate(work), DRAIN_MS).unref();
}

export class Speakers {
  private followed: Followed[] = [];
  /** Who wrote the latest report, and which job had the pane's terminal then. Later reports are taken to be theirs too. */
  private latest: { followed: Followed; foreground: number | undefined; app: string | undefined } | undefined;
  /** Looks are dear, so one serves for a whole read of output. */
  private cached: { processes?: PaneProcesses; foreground?: number; readAt?: number } = {};
  private readCount = 0;
  private inputCount = 0;
  /** The shell as it was when it last sat at its prompt with all output read. */
  private restingShell: { pid: number; childUsage: number | undefined; inputCount: number } | undefined;
  /** A report that came just after the shell collected a job. If a prompt follows it, it was that job's. */
  private doubted: { speaker: Speaker; cursor: string } | undefined;
  /** The latest prompt mark: which job passed it on, and how many lines have been entered since. */
  private promptMark: { foreground: number | undefined; lines: number } | undefined;

  constructor(
    private readonly table: ProcessTable,
    private readonly listener: SpeakersListener,
  ) {}

  get isEmpty(): boolean {
    return this.followed.every(({ speaker }) => speaker.pid === this.listener.rootPid());
  }

  /** One may end with no shell to print a prompt afterwards. */
  get mayEndInSilence(): boolean {
    return this.followed.some(
      ({ speaker, holdsTerminal }) =>
        speaker.kind === 'process' &&
        speaker.pid !== this.listener.rootPid() &&
        (!holdsTerminal || speaker.pid !== this.latest?.foreground),
    );
  }

  /** As they are now, or were earlier in this read of output. */
  processes(): PaneProcesses {
    const look = this.look();
    look.processes ??= new PaneProcesses(this.table, this.listener.rootPid());
    return look.processes;
  }

  /** Whether the processes, with all their command lines, have been looked at since the last read of output. */
  get hasLooked(): boolean {
    return this.look().processes?.isComplete === true;
  }

  forgetLook(): void {
    this.cached = {};
  }

  /** Follows exactly these from now on. */
  keepOnly(speakers: Speaker[]): void {
    this.followed = this.followed.filter(({ speaker }) => speakers.some((each) => isSameSpeaker(each, speaker)));
    if (this.latest && !this.followed.includes(this.latest.followed)) this.latest = undefined;
  }

  follow(speaker: Speaker, { drawsOnTerminal }: { drawsOnTerminal: boolean }): Followed {
    const known = this.followed.find((each) => isSameSpeaker(each.speaker, speaker));
    if (known) return known;
    const isShell = !drawsOnTerminal || isInteractiveShell(this.processes().find(speaker)?.words ?? []);
    const holdsTerminal = !isShell && this.processes().hasKeyboard(speaker);
    const followed: Followed = { speaker, phase: 'running', holdsTerminal, isShell };
    this.followed.push(followed);
    return followed;
  }

  /** The pane has output. The shell's prompt may be in it, so a dead agent's modes go before the shell sets its own. */
  beforeOutput(): void {
    this.readCount++;
    this.forgetLook();
    this.noticeExits();
  }

  /** This needs no reading of the process table. */
  noticeExits(): void {
    for (const each of this.followed)
      if (each.phase === 'running' && this.hasExited(each.speaker)) this.drain(each, { mayHaveSuccessor: false });
  }

  inputSent({ endsLine }: { endsLine: boolean }): void {
    if (this.inputCount === 0 && !this.restingShell)
      this.restingShell = this.describeShell(this.table.info(this.listener.rootPid()));
    this.inputCount++;
    this.doubted = undefined;
    if (endsLine && this.promptMark) this.promptMark.lines++;
  }

  promptStarted(): void {
    this.promptMark = { foreground: this.foreground(), lines: 0 };
  }

  commandStarted(): void {
    // Its line was typed ahead, so the mark may have been read only once that command had the terminal.
    if (this.promptMark?.lines === 0) this.promptMark = undefined;
  }

  /** Whether a report with this `app` is taken to come from the author of the last one, with no look at the processes. */
  isLatestAuthor(app: string | undefined): boolean {
    const { latest } = this;
    if (latest?.followed.phase !== 'running' || latest.followed.isShell) return false;
    const isSameApp = (app ?? latest.app) === latest.app || isSameProgram(agentCalled(app), agentCalled(latest.app));
    return isSameApp && latest.foreground === this.foreground();
  }

  /** Who wrote a report. `cursor` is the pane's, from when the report was read. */
  authorOf(app: string | undefined, cursor = this.listener.cursor()): Speaker | undefined {
    const { latest } = this;
    if (this.isLatestAuthor(app)) return latest?.followed.speaker;

    const foreground = this.foreground();
    const speaker = this.findAuthor(app, cursor);
    if (!speaker) return undefined;
    const followed = this.follow(speaker, { drawsOnTerminal: true });
    if (followed.phase === 'running') this.finishDraining();
    const { promptMark } = this;
    // With more lines between, the agent may be behind another hop, whose shell sends no marks.
    if (promptMark?.lines === 1 && promptMark.foreground === foreground) followed.speaker.hasPromptMarks = true;
    this.latest = { followed, foreground, app: app ?? latest?.app };
    return followed.speaker;
  }

  /** A thorough look, soon after output or when the pane has been silent for a while. */
  review({ isSilent }: { isSilent: boolean }): void {
    const processes = this.processes();
    for (const each of this.followed.filter(({ phase }) => phase === 'running')) {
      const hadTerminal = each.holdsTerminal;
      if (this.hasGone(each, processes)) {
        // One that has left no process would have been noticed before a read, so nothing has been printed since its end.
        const { pid } = each.speaker;
        this.drain(each, { mayHaveSuccessor: !isSilent && (this.table.exists(pid) || this.table.exists(-pid)) });
        continue;
      }
      each.holdsTerminal = !each.isShell && processes.hasKeyboard(each.speaker);
      if (hadTerminal !== each.holdsTerminal && this.latest?.followed === each) this.latest = undefined;
      this.narrow(each, processes);
    }
    const { doubted } = this;
    if (doubted && doubted.cursor !== this.listener.cursor()) {
      this.doubted = undefined;
      this.listener.ended(doubted.speaker);
    }
    this.noteRestingShell(processes.promptingShell);
  }

  /** Ends at once those that have gone, when it is known that no more of their output is to come. */
  finishDraining(): void {
    for (const each of this.followed.filter(({ phase }) => phase === 'draining')) this.finish(each);
  }

  hasEnded(speaker: Speaker): boolean {
    return this.followed.some((each) => each.phase === 'draining' && isSameSpeaker(each.speaker, speaker));
  }

  isAnyStopped(): boolean {
    return this.followed.some(
      ({ speaker, isShell }) => !isShell && this.processes().find(speaker)?.state === 'stopped',
    );
  }

  private look(): Speakers['cached'] {
    if (this.cached.readAt !== this.table.readAt) this.cached = { readAt: this.table.readAt };
    return this.cached;
  }

  private foreground(): number | undefined {
    const look = this.look();
    look.foreground ??= look.processes?.foregrounds[0] ?? this.table.info(this.listener.rootPid())?.foreground;
    return look.foreground;
  }

  private findAuthor(app: string | undefined, cursor: string): Speaker | undefined {
    const processes = this.processes();
    const group = processes.foregrounds.at(-1);
    const shell = processes.promptingShell;
    const draining = this.followed.find(({ phase, isShell }) => phase === 'draining' && !isShell)?.speaker;
    const named = processes.named(app);
    if (named) return { kind: 'process', pid: named.pid };
    if (group === undefined) return draining ?? this.latest?.followed.speaker;
    if (draining && (shell || group === this.latest?.foreground || !processes.hasWritten(group))) return draining;
    if (!shell) return { kind: 'job', pid: group };
    const speaker: Speaker = { kind: 'job', pid: processes.backgroundWriter()?.group ?? group };
    if (this.mayHaveCollectedJob(shell)) this.doubted = { speaker, cursor };
    return speaker;
  }

  private mayHaveCollectedJob({ pid, childUsage }: ProcessInfo): boolean {
    const resting = this.restingShell?.pid === pid ? this.restingShell : undefined;
    if (childUsage === undefined) return this.inputCount > (resting?.inputCount ?? 0);
    return this.inputCount > 0 && childUsage !== (resting?.childUsage ?? 0);
  }

  private describeShell(shell: ProcessInfo | undefined): Speakers['restingShell'] {
    return shell && { pid: shell.pid, childUsage: shell.childUsage, inputCount: this.inputCount };
  }

  private noteRestingShell(shell: ProcessInfo | undefined): void {
    const resting = this.describeShell(shell);
    const { readCount } = this;
    if (resting)
      afterDraining(() => {
        if (this.readCount === readCount) this.restingShell = resting;
      });
  }

  /** This runs for every read, so it asks nothing dearer than `kill`. */
  private hasExited({ kind, pid }: Speaker): boolean {
    if (pid === this.listener.rootPid() || this.table.exists(pid)) return false;
    // A pipeline goes on without its first command. A job's helpers may outlive it too, but then the terminal has moved on.
    return kind === 'process' || !this.table.exists(-pid) || !this.processes().foregrounds.includes(pid);
  }

  private hasGone({ speaker, isShell }: Followed, processes: PaneProcesses): boolean {
    if (this.hasExited(speaker)) return true;
    const process = processes.find(speaker) ?? this.table.info(speaker.pid);
    if (process?.state === 'zombie') return speaker.pid !== this.listener.rootPid();
    if (isShell) return false;
    // In `sh -c 'agent; exec sh'` the job lives on as a shell.
    return speaker.kind === 'job'
      ? processes.promptingShell?.group === speaker.pid
      : isInteractiveShell(process?.words ?? []);
  }

  /** This waits for a review, by when a program that only wrote a report on a script's behalf has ended. */
  private narrow(followed: Followed, processes: PaneProcesses): void {
    const job = followed.speaker;
    if (job.kind !== 'job' || followed.isShell) return;
    const writer = processes.soleWriter(job.pid, {
      isInteractive: followed.holdsTerminal && this.listener.isInteractive(),
    });
    if (!writer) return;
    followed.speaker = { ...job, kind: 'process', pid: writer.pid };
    this.listener.narrowed(job, followed.speaker);
  }

  private drain(followed: Followed, options: { mayHaveSuccessor: boolean }): void {
    followed.phase = 'draining';
    if (followed.holdsTerminal) this.listener.terminalAbandoned(options);
    this.listener.exited();
    afterDraining(() => this.listener.afterReports(() => this.finish(followed)));
  }

  private finish(followed: Followed): void {
    if (!this.followed.includes(followed)) return;
    this.followed = this.followed.filter((each) => each !== followed);
    if (this.latest?.followed === followed) this.latest = undefined;
    this.listener.ended(followed.speaker);
  }
}
