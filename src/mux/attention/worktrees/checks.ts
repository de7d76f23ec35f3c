/** Runs a project's check command in worktrees, and remembers the last run in each until the server ends. */
import type { ChildProcess } from 'node:child_process';
import { constants } from 'node:os';
import { stripVTControlCharacters } from 'node:util';
import { baseOf } from '../../../git/bases.ts';
import type { Git } from '../../../git/git.ts';
import { recordOf } from '../../../git/worktree-records.ts';
import { killGroup } from '../../../os/children.ts';
import { monotonicMs } from '../../../os/clock.ts';
import { withTimeout } from '../../../os/debounced-task.ts';
import { describeError, UserError } from '../../../os/errors.ts';
import type { Core } from '../../pane/core.ts';
import { LAST_OUTPUT_MS } from '../../pane/jobs.ts';
import { inheritedEnvironment } from '../../pane/program.ts';
import { worktreeVariables } from '../../pane/worktree-variables.ts';
import { notApproved, type ProjectCommand, projectCommand, unapprovedScript } from './project-commands.ts';

const MAX_CHECK_MS = 60 * 60_000;
const MAX_CHECK_OUTPUT_BYTES = 256 * 1024;
const MAX_KEPT_CHECKS = 100;
/** How long a check has to tidy up once it is told to end. */
const ENDING_MS = 2000;

/**
 * `$0` is the worktree. Descriptor 3 closes when the server ends, however it ends, and a watcher then ends the check's
 * process group. The watcher is no child of the check, which may wait for all its children.
 */
const IN_WORKTREE = `( (trap '' TERM; read -r _ <&3; kill -TERM 0; sleep ${ENDING_MS / 1000}; kill -KILL 0) >/dev/null & )
exec 2>&1 3<&-; cd "$0" && exec "$@"`;

export interface CheckResult {
  /** As in `ProjectCommand`. */
  label: string;
  isPassed: boolean;
  /** As a shell gives it. */
  status: number;
  /** Its output and its errors, without escape sequences. */
  output: string;
  durationMs: number;
}

/** One run, from its start. */
export class CheckRun {
  readonly done: Promise<CheckResult>;
  result: CheckResult | undefined;
  private readonly startedAt = monotonicMs();
  private printed = Buffer.alloc(0);
  private isCut = false;
  private stoppedBecause: string | undefined;

  /** `version` names the files that it began with. */
  constructor(
    private readonly child: ChildProcess,
    readonly label: string,
    readonly version: string | undefined,
  ) {
    const kill = (): void => killGroup(child);
    const timer = setTimeout(() => this.stop(`it took more than ${MAX_CHECK_MS / 1000} seconds`), MAX_CHECK_MS);
    child.stdout?.on('data', (bytes: Buffer) => this.append(bytes)).on('error', () => {});
    child.stdio?.[3]?.on('error', () => {});
    const closed = new Promise((resolve) => child.stdout?.on('close', resolve));
    const exited = new Promise<number>((resolve) => {
      child.on('exit', (code, signal) => resolve(code ?? 128 + constants.signals[signal as NodeJS.Signals]));
      child.on('error', (error) => {
        this.stoppedBecause = describeError(error);
        resolve(1);
      });
    });
    this.done = exited.then(async (status) => {
      clearTimeout(timer);
      await withTimeout(LAST_OUTPUT_MS, closed);
      // A server that it left running would keep the worktree's port.
      kill();
      const isPassed = status === 0 && this.stoppedBecause === undefined;
      this.result = { label, isPassed, status, output: this.output, durationMs: this.elapsedMs };
      return this.result;
    });
  }

  get elapsedMs(): number {
    return this.result?.durationMs ?? Math.round(monotonicMs() - this.startedAt);
  }

  /** So far. Of a line that was drawn several times, as a progress bar is, the last drawing is kept. */
  get output(): string {
    const text = stripVTControlCharacters(this.printed.toString());
    const lines = text.split('\n').map((line) => line.trimEnd().split('\r').at(-1));
    if (this.isCut) lines[0] = '[qtm] The start of the output is left out.';
    const ending = this.stoppedBecause ? `\n[qtm] The check was ended: ${this.stoppedBecause}.` : '';
    return lines.join('\n').trimEnd() + ending;
  }

  stop(reason: string): void {
    if (this.result || this.stoppedBecause) return;
    this.stoppedBecause = reason;
    killGroup(this.child, 'SIGTERM');
    setTimeout(() => this.result || killGroup(this.child), ENDING_MS).unref();
  }

  private append(bytes: Buffer): void {
    const all = Buffer.concat([this.printed, bytes]);
    this.isCut ||= all.length > MAX_CHECK_OUTPUT_BYTES;
    this.printed = all.subarray(-MAX_CHECK_OUTPUT_BYTES);
  }
}

export class Checks {
  /** By worktree, oldest first. */
  private readonly runs = new Map<string, CheckRun>();

  /** `filesOf` names the present content of a worktree's files. */
  constructor(
    private readonly core: Pick<Core, 'state' | 'changes' | 'jobs'>,
    private readonly git: Git,
    private readonly filesOf: (root: string) => Promise<string>,
  ) {}

  /** Undefined if the project has none. */
  async commandFor(root: string): Promise<ProjectCommand | undefined> {
    const { branch, tip } = await baseOf(this.git, root);
    return projectCommand({ state: this.core.state, git: this.git }, 'check', root, branch ?? tip);
  }

  /** Undefined if the files cannot be read. */
  versionOf(root: string): Promise<string | undefined> {
    return this.filesOf(root).catch(() => undefined);
  }

  latest(root: string): CheckRun | undefined {
    return this.runs.get(root);
  }

  /** Starts it, once a run that is under way there has been ended. Throws if its script is not approved. */
  async start(root: string, command: ProjectCommand): Promise<CheckRun> {
    const { state, changes, jobs } = this.core;
    const script = await unapprovedScript(command);
    if (script) throw notApproved(script);
    const earlier = this.runs.get(root);
    earlier?.stop('another was started');
    await earlier?.done;
    const [record, version] = await Promise.all([recordOf(root), this.versionOf(root)]);
    if (this.runs.get(root) !== earlier) throw new UserError('another check has just been started there');
    const env = { ...inheritedEnvironment(state, undefined), ...worktreeVariables(record) };
    const child = jobs.spawn('/bin/sh', ['-c', IN_WORKTREE, root, ...command.words], {
      env,
      detached: true,
      stdio: ['ignore', 'pipe', 'ignore', 'pipe'],
    });
    const run = new CheckRun(child, command.label, version);
    this.remember(root, run);
    run.done.then(() => changes.agentChanged());
    changes.agentChanged();
    return run;
  }

  /** As `start`, to its end. `signal` ends it early. */
  async run(root: string, command: ProjectCommand, signal?: AbortSignal): Promise<CheckResult> {
    const run = await this.start(root, command);
    const stop = (): void => run.stop('nobody waits for it any more');
    if (signal?.aborted) stop();
    signal?.addEventListener('abort', stop);
    return run.done.finally(() => signal?.removeEventListener('abort', stop));
  }

  private remember(root: string, run: CheckRun): void {
    this.runs.delete(root);
    this.runs.set(root, run);
    const oldest = [...this.runs].find(([, each]) => each.result)?.[0];
    if (this.runs.size > MAX_KEPT_CHECKS && oldest) this.runs.delete(oldest);
  }
}
