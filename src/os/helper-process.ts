/**
 * A Node process that does slow work for the server. Each request and each answer is one line of JSON. The process is
 * started when it is needed, and ends when it has been idle for a while or the server has gone.
 */
import type { ChildProcess } from 'node:child_process';
import { setMaxListeners } from 'node:events';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { spawnProgram } from './children.ts';
import { describeError, UserError } from './errors.ts';

/** What a helper can do, by name. Inputs and results are plain data. */
type Operations = Record<string, (input: never, signal: AbortSignal) => Promise<unknown>>;

/** The operation `cancel` aborts the earlier request with the same id. */
interface Request {
  id: number;
  operation: string;
  input?: unknown;
}

type Answer = { id: number; result: unknown } | { id: number; error: string };

function parseAnswer(line: string): Answer | undefined {
  try {
    return JSON.parse(line);
  } catch {
    // A process that is killed may leave half a line.
    return undefined;
  }
}

class RunningHelper {
  isEnding = false;
  private readonly child: ChildProcess;
  private readonly waiting = new Map<number, (answer: Answer) => void>();
  private count = 0;
  private idleTimer: NodeJS.Timeout | undefined;

  constructor(
    script: string,
    private readonly idleMs: number,
  ) {
    this.child = spawnProgram(process.execPath, [script], { env: {}, stdio: ['pipe', 'pipe', 'ignore'] });
    const ended = (): void => {
      this.isEnding = true;
      for (const id of this.waiting.keys()) this.answered({ id, error: `${script} ended without an answer` });
    };
    this.child.on('error', ended).on('close', ended);
    this.child.stdin?.on('error', () => {});
    createInterface(this.child.stdout as Readable).on('line', (line) => {
      const answer = parseAnswer(line);
      if (answer) this.answered(answer);
    });
  }

  ask(operation: string, input: unknown, signal?: AbortSignal): Promise<unknown> {
    const id = ++this.count;
    const cancel = (): void => this.send({ id, operation: 'cancel' });
    clearTimeout(this.idleTimer);
    this.send({ id, operation, input });
    // One signal may serve a search of hundreds of panes.
    if (signal) setMaxListeners(0, signal);
    signal?.addEventListener('abort', cancel);
    return new Promise((resolve, reject) => {
      this.waiting.set(id, (answer) => {
        signal?.removeEventListener('abort', cancel);
        if ('error' in answer) reject(new UserError(answer.error));
        else resolve(answer.result);
      });
    });
  }

  private send(request: Request): void {
    this.child.stdin?.write(`${JSON.stringify(request)}\n`);
  }

  private answered(answer: Answer): void {
    this.waiting.get(answer.id)?.(answer);
    this.waiting.delete(answer.id);
    if (this.waiting.size > 0) return;
    this.idleTimer = setTimeout(() => {
      this.isEnding = true;
      this.child.stdin?.end();
    }, this.idleMs).unref();
  }
}

/** The server's side. */
export class HelperProcess<Offered extends Operations> {
  private running: RunningHelper | undefined;

  constructor(
    private readonly script: () => string,
    private readonly idleMs: number,
  ) {}

  ask<Name extends keyof Offered & string>(
    operation: Name,
    input: Parameters<Offered[Name]>[0],
    signal?: AbortSignal,
  ): ReturnType<Offered[Name]> {
    if (!this.running || this.running.isEnding) this.running = new RunningHelper(this.script(), this.idleMs);
    return this.running.ask(operation, input, signal) as ReturnType<Offered[Name]>;
  }
}

/** The helper's side. It answers requests side by side, until its input ends. */
export function serveRequests(operations: Operations): void {
  const underWay = new Map<number, AbortController>();
  const serve = async ({ id, operation, input }: Request): Promise<void> => {
    if (operation === 'cancel') return underWay.get(id)?.abort();
    const controller = new AbortController();
    underWay.set(id, controller);
    let answer: Answer;
    try {
      answer = { id, result: await operations[operation](input as never, controller.signal) };
    } catch (error) {
      answer = { id, error: describeError(error) };
    }
    underWay.delete(id);
    process.stdout.write(`${JSON.stringify(answer)}\n`);
  };
  createInterface(process.stdin)
    .on('line', (line) => serve(JSON.parse(line)))
    .on('close', () => process.exit());
}
