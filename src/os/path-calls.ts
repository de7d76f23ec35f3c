/**
 * File calls on paths that a user or a program chose, which includes all under HOME. Any may be on a mount that has
 * stopped answering, so each call is guarded in three ways:
 *
 * - It takes a thread only once a probe, in another process, has had an answer from its path.
 * - These calls never hold all of libuv's threads, should a mount die just after its probe. Checkpoints keep the rest.
 * - The caller hears of a failure after a time limit. While that call is still stuck, others on or below its path fail at once.
 */
import { access } from 'node:fs/promises';
import { describeError, UserError } from './errors.ts';
import { isWithin } from './folders.ts';
import { PathProbes } from './path-probes.ts';

const MAX_PATH_WAIT_MS = 3000;
/** For a call that moves much data, or waits for the disk, once its path has answered. */
export const MAX_TRANSFER_MS = 30_000;

const DEFAULT_THREADS = 4;
const WIDENED_THREADS = 16;
/** The last part of a limit has a timer of its own, so that an answer which came during a long pause is still read. */
const LAST_CHANCE_MS = 100;

export class SilentPathError extends UserError {
  readonly code = 'ETIMEDOUT';

  constructor(
    readonly path: string,
    limitMs: number,
  ) {
    super(`${path} did not answer within ${limitMs / 1000} seconds`);
  }
}

export class PathError extends UserError {
  constructor(
    readonly path: string,
    readonly reason: string,
  ) {
    super(`${path}: ${reason}`);
  }
}

/** The error with the path in front, unless it names a path already. */
export function errorAbout(path: string, error: unknown): UserError {
  return error instanceof SilentPathError ? error : new PathError(path, describeError(error));
}

interface CallOptions {
  /** The call has `MAX_TRANSFER_MS`. */
  isTransfer?: boolean;
}

/** Returns a function that cancels it. */
function afterLimit(limitMs: number, expired: () => void): () => void {
  let timer = setTimeout(() => {
    timer = setTimeout(expired, LAST_CHANCE_MS);
  }, limitMs - LAST_CHANCE_MS);
  return () => clearTimeout(timer);
}

export class PathCalls {
  /** How many calls may hold a thread at once. */
  maxThreads = DEFAULT_THREADS / 2;
  threadsHeld = 0;
  private readonly waitingForThread = new Set<() => void>();
  /** One for each call that has outlasted its limit and is still stuck. */
  private readonly overdue = new Set<SilentPathError>();

  constructor(
    private readonly probes: Pick<PathProbes, 'probe'>,
    private readonly limitMs = MAX_PATH_WAIT_MS,
  ) {}

  /** `work` makes one file call at a time, on `path` or beside it. It never starts once the caller has had an error. */
  run<Result>(path: string, work: () => Promise<Result>, { isTransfer = false }: CallOptions = {}): Promise<Result> {
    for (const silent of this.overdue) if (isWithin(path, silent.path)) return Promise.reject(silent);
    return new Promise((resolve, reject) => {
      let failure: SilentPathError | undefined;
      const fail = (limitMs: number): void => {
        failure = new SilentPathError(path, limitMs);
        if (!this.waitingForThread.delete(start)) this.overdue.add(failure);
        reject(failure);
      };
      let cancelLimit = afterLimit(this.limitMs, () => fail(this.limitMs));
      const finish = (): void => {
        cancelLimit();
        if (failure) this.overdue.delete(failure);
      };
      const start = async (): Promise<void> => {
        this.threadsHeld++;
        cancelLimit();
        const limitMs = isTransfer ? MAX_TRANSFER_MS : this.limitMs;
        cancelLimit = afterLimit(limitMs, () => fail(limitMs));
        try {
          resolve(await work());
        } catch (error) {
          reject(error);
        }
        this.threadsHeld--;
        finish();
        this.startNext();
      };
      this.probes.probe(path).then((hasAnswered) => {
        if (!hasAnswered && !failure) fail(this.limitMs);
        if (failure) return finish();
        this.waitingForThread.add(start);
        this.startNext();
      });
    });
  }

  private startNext(): void {
    const [start] = this.waitingForThread;
    if (!start || this.threadsHeld >= this.maxThreads) return;
    this.waitingForThread.delete(start);
    start();
  }
}

const probes = /* @__PURE__ */ new PathProbes();
const calls = /* @__PURE__ */ new PathCalls(probes);

/** Runs file calls that touch `path`. Rejects with a `SilentPathError` if the path does not answer in time. */
export function onPath<Result>(path: string, work: () => Promise<Result>, options?: CallOptions): Promise<Result> {
  return calls.run(path, work, options);
}

/**
 * For the server, before its first asynchronous file call, which fixes the number of libuv's threads. It adds threads
 * for the calls of `onPath`, and keeps a call that is stuck from holding up `process.exit`.
 */
export function preparePathCalls(): void {
  const given = process.env.UV_THREADPOOL_SIZE;
  process.env.UV_THREADPOOL_SIZE = String(WIDENED_THREADS);
  access('/').catch(() => {});
  if (given === undefined) delete process.env.UV_THREADPOOL_SIZE;
  else process.env.UV_THREADPOOL_SIZE = given;
  calls.maxThreads = WIDENED_THREADS - DEFAULT_THREADS;

  process.on('exit', () => {
    probes.stop();
    // An ordinary exit waits for every thread.
    if (calls.threadsHeld > 0) process.kill(process.pid, 'SIGKILL');
  });
}
