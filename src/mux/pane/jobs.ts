/** Shell commands that the server runs outside any pane. */

import { spawn } from 'node:child_process';
import { closeSync, openSync } from 'node:fs';
import { constants } from 'node:os';
import { describeError } from '../../os/errors.ts';
import { directoryFault } from '../../os/paths.ts';
import type { Session } from '../model/state.ts';
import { serverVariable } from '../protocol/socket-path.ts';
import type { Server } from '../server/server.ts';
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
  /** Leaves standard input open for `write`. */
  streams?: boolean;
}

export interface JobResult {
  /** As a shell gives it: 128 plus the number for a signal. */
  status: number;
  signal?: number;
  output: string;
}

export interface Job {
  done: Promise<JobResult>;
  /** Returns false if the job has stopped reading. */
  write(bytes: Uint8Array): boolean;
  endInput(): void;
  kill(signal?: NodeJS.Signals): void;
}

/** A child would inherit every pty master, and could then keep a closed pane's terminal alive. Each is covered up. */
export function withMastersHidden<Result>(server: Server, start: (slots: ('ignore' | number)[]) => Result): Result {
  const masters = new Set(server.masterDescriptors());
  const nothing = openSync('/dev/null', 'r');
  try {
    return start(
      Array.from({ length: Math.max(2, ...masters) - 2 }, (_, index) => (masters.has(index + 3) ? nothing : 'ignore')),
    );
  } finally {
    closeSync(nothing);
  }
}

export function startJob(server: Server, command: string, options: JobOptions = {}): Job {
  const { session, input, streams } = options;
  const QTM = serverVariable(server.socketPath, process.pid, session?.id ?? -1);
  let env: Record<string, string> = { ...inheritedEnvironment(server.state, session), QTM, ...options.environment };
  try {
    env = withShim(env, shimFolder(server.socketPath));
  } catch (error) {
    server.faults.raise('shim', `${describeError(error)}; shell commands run without it`);
  }
  const cwd = [options.directory, session?.directory, server.startDirectory].find(
    (path) => path && !directoryFault(path),
  );
  const child = withMastersHidden(server, (slots) =>
    spawn('/bin/sh', ['-c', command], {
      cwd,
      env,
      detached: true,
      stdio: [input || streams ? 'pipe' : 'ignore', 'pipe', options.withErrors ? 'pipe' : 'ignore', ...slots],
    }),
  );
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
    done,
    write(bytes) {
      if (!child.stdin?.writable || child.stdin.writableLength > MAX_JOB_OUTPUT_BYTES) return false;
      child.stdin.write(Buffer.from(bytes));
      return true;
    },
    endInput: () => child.stdin?.end(),
    kill(signal = 'SIGTERM') {
      if (child.pid && child.exitCode === null && child.signalCode === null) process.kill(-child.pid, signal);
    },
  };
}
