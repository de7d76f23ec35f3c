/** Shell commands that the server runs outside any pane. */

import type { ChildProcess, IOType } from 'node:child_process';
import { constants } from 'node:os';
import { resolve } from 'node:path';
import type { Writable } from 'node:stream';
import { type ChildOptions, killGroup, spawnProgram, spawnShell } from '../../os/children.ts';
import { describeError } from '../../os/errors.ts';
import { whyNotDirectory } from '../../os/path-lookups.ts';
import type { Reporter } from '../model/reporter.ts';
import type { Session, State } from '../model/state.ts';
import { serverVariable } from '../protocol/socket-path.ts';
import { shimFolder, withShim, writeShim } from './compat/tmux-shim.ts';
import { inheritedEnvironment } from './program.ts';

export const MAX_JOB_OUTPUT_BYTES = 16 * 1024 * 1024;
/** A job has ended when its shell has; something that it left running may keep the pipe open for ever. */
export const LAST_OUTPUT_MS = 50;

/**
 * A job's process is there at once, and waits for the server to look up its paths. It then reads, from descriptor 3, how
 * many of the directories in its arguments to pass over, and whether the tmux shim is missing. If the server has gone,
 * it tries them all. `$0` is the command.
 */
const JOB_PROLOGUE = `read -r qtm_skipped qtm_no_shim <&3; exec 3<&-
[ -z "$qtm_no_shim" ] || { PATH=\${PATH#*:}; unset TMUX; }
shift "\${qtm_skipped:-0}"
for qtm_directory do cd -P "$qtm_directory" 2>/dev/null && break; done
unset OLDPWD
exec /bin/sh -c "$0"`;

/** A command, and the variables that it refers to. */
export interface ShellText {
  command: string;
  environment: Record<string, string>;
}

interface JobOptions {
  session?: Session;
  /** One that is gone is passed over. If it does not answer, the job does not run. */
  directory?: string;
  environment?: Record<string, string>;
  input?: Uint8Array;
  /** Standard error goes with the output, instead of nowhere. */
  withErrors?: boolean;
  /** Gets the output as it comes, in which case none is kept. */
  onOutput?(bytes: Buffer): void;
  /** Leaves standard input open. */
  streams?: boolean;
}

export interface JobResult {
  /** As a shell gives it: 128 plus the number for a signal. */
  status: number;
  signal?: number;
  output: string;
}

export interface Job {
  readonly child: ChildProcess;
  /** Resolves when its command may run, and rejects if its directory does not answer. Nobody has to wait for it. */
  started: Promise<void>;
  done: Promise<JobResult>;
  kill(signal?: NodeJS.Signals): void;
}

interface JobSurroundings {
  state: State;
  socketPath: string;
  /** Where a job runs if it has no directory of its own. */
  startDirectory: string;
  panes: { masterDescriptors(): number[] };
  reporter: Pick<Reporter, 'faults'>;
}

export class Jobs {
  constructor(private readonly surroundings: JobSurroundings) {}

  /** As `spawnProgram`. */
  spawn(file: string, args: string[], options: ChildOptions): ChildProcess {
    return spawnProgram(file, args, { ...options, masters: this.surroundings.panes.masterDescriptors() });
  }

  start(command: string, options: JobOptions = {}): Job {
    const { state, socketPath, startDirectory, panes } = this.surroundings;
    const { session, input, streams } = options;
    const QTM = serverVariable(socketPath, process.pid, session?.id ?? -1);
    const env = withShim(
      { ...inheritedEnvironment(state, session), QTM, ...options.environment },
      shimFolder(socketPath),
    );
    const directories = [options.directory, session?.directory, startDirectory].flatMap((path) =>
      path ? resolve(path) : [],
    );
    const stdio: IOType[] = [
      input || streams ? 'pipe' : 'ignore',
      'pipe',
      options.withErrors ? 'pipe' : 'ignore',
      'pipe',
    ];
    const masters = panes.masterDescriptors();
    const child = spawnShell(['-c', JOB_PROLOGUE, command, ...directories], { env, detached: true, stdio, masters });
    const gate = (child.stdio?.[3] as Writable | undefined)?.on('error', () => {});
    const started = Promise.all([unusableCount(directories, options), this.hasShim()]).then(([skipped, hasShim]) => {
      gate?.end(`${skipped} ${hasShim ? '' : 'no-shim'}\n`);
    });
    started.catch(() => killGroup(child));
    return jobOf(child, started, options);
  }

  private async hasShim(): Promise<boolean> {
    const { socketPath, reporter } = this.surroundings;
    try {
      await writeShim(socketPath);
      return true;
    } catch (error) {
      reporter.faults.raise('shim', `${describeError(error)}; shell commands run without it`);
      return false;
    }
  }
}

/** How many of the directories come before the first in which a job can run. */
async function unusableCount(directories: string[], options: JobOptions): Promise<number> {
  for (const [index, path] of directories.entries()) {
    const fault = whyNotDirectory(path);
    const isAskedFor = index === 0 && options.directory;
    if (!(await (isAskedFor ? fault : fault.catch(describeError)))) return index;
  }
  return directories.length;
}

function jobOf(child: ChildProcess, started: Promise<void>, options: JobOptions): Job {
  const { input } = options;
  child.stdin?.on('error', () => {});
  if (input) child.stdin?.end(input);

  const chunks: Buffer[] = [];
  let size = 0;
  const keep = (chunk: Buffer): void => {
    size += chunk.length;
    if (size <= MAX_JOB_OUTPUT_BYTES) chunks.push(chunk);
  };
  for (const stream of [child.stdout, child.stderr]) stream?.on('data', options.onOutput ?? keep).on('error', () => {});

  const done = new Promise<JobResult>((resolve) => {
    const finish = (code: number | null, name: NodeJS.Signals | null): void => {
      const signal = name ? constants.signals[name] : undefined;
      resolve({ status: code ?? 128 + (signal ?? 0), signal, output: Buffer.concat(chunks).toString() });
    };
    child.on('error', (error) => resolve({ status: 127, output: describeError(error) }));
    child
      .on('close', finish)
      .on('exit', (code, name) => setTimeout(() => setImmediate(finish, code, name), LAST_OUTPUT_MS));
  });
  return {
    child,
    started,
    done,
    kill(signal = 'SIGTERM') {
      if (child.pid && child.exitCode === null && child.signalCode === null) process.kill(-child.pid, signal);
    },
  };
}
