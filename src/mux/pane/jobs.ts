/** Shell commands that the server runs outside any pane. */

import { type ChildProcess, type IOType, type SpawnOptions, spawn } from 'node:child_process';
import { closeSync, openSync } from 'node:fs';
import { constants } from 'node:os';
import { describeError } from '../../os/errors.ts';
import { directoryFault } from '../../os/paths.ts';
import type { Reporter } from '../model/reporter.ts';
import type { Session, State } from '../model/state.ts';
import { serverVariable } from '../protocol/socket-path.ts';
import { shimFolder, withShim } from './compat/tmux-shim.ts';
import { inheritedEnvironment } from './program.ts';

export const MAX_JOB_OUTPUT_BYTES = 16 * 1024 * 1024;
/** A job has ended when its shell has; something that it left running may keep the pipe open for ever. */
export const LAST_OUTPUT_MS = 50;

/** A command, and the variables that it refers to. */
export interface ShellText {
  command: string;
  environment: Record<string, string>;
}

interface JobOptions {
  session?: Session;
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

  /** A child would inherit every pty master, and could then keep a closed pane's terminal alive. Each is covered up. */
  spawn(file: string, args: string[], options: SpawnOptions & { stdio: IOType[] }): ChildProcess {
    const masters = new Set(this.surroundings.panes.masterDescriptors());
    const nothing = openSync('/dev/null', 'r');
    const length = Math.max(options.stdio.length - 1, ...masters) + 1;
    const stdio = Array.from({ length }, (_, fd) => options.stdio[fd] ?? (masters.has(fd) ? nothing : 'ignore'));
    try {
      return spawn(file, args, { ...options, stdio });
    } finally {
      closeSync(nothing);
    }
  }

  start(command: string, options: JobOptions = {}): Job {
    const { state, socketPath, startDirectory, reporter } = this.surroundings;
    const { session, input, streams } = options;
    const QTM = serverVariable(socketPath, process.pid, session?.id ?? -1);
    let env: Record<string, string> = { ...inheritedEnvironment(state, session), QTM, ...options.environment };
    try {
      env = withShim(env, shimFolder(socketPath));
    } catch (error) {
      reporter.faults.raise('shim', `${describeError(error)}; shell commands run without it`);
    }
    const cwd = [options.directory, session?.directory, startDirectory].find((path) => path && !directoryFault(path));
    const stdio: IOType[] = [input || streams ? 'pipe' : 'ignore', 'pipe', options.withErrors ? 'pipe' : 'ignore'];
    return jobOf(this.spawn('/bin/sh', ['-c', command], { cwd, env, detached: true, stdio }), options);
  }
}

function jobOf(child: ChildProcess, options: JobOptions): Job {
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
    done,
    kill(signal = 'SIGTERM') {
      if (child.pid && child.exitCode === null && child.signalCode === null) process.kill(-child.pid, signal);
    },
  };
}
