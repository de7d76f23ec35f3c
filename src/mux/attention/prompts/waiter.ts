/** One command's waiting. It is woken by changes, ends at its time-out or with its caller, and can go on in the next server. */

import { setTimeout as sleep } from 'node:timers/promises';
import { monotonicMs } from '../../../os/clock.ts';
import { UserError } from '../../../os/errors.ts';
import { splitCommands } from '../../commands/argv.ts';
import type { Context } from '../../commands/definition.ts';
import { ReportedFailure } from '../../commands/runner.ts';
import type { Pane } from '../../model/state.ts';
import { failure } from '../../protocol/exit-statuses.ts';

/** The longest that a timer can run: about 24 days. */
const MAX_TIMEOUT_SECONDS = 2_000_000;

export const TIMEOUT_FLAG = { '--timeout seconds': 'Give up after this long, with status 124.' };

/** Only a command that is the whole of its line can be asked again without repeating anything. */
export function offerProgress({ server, caller: { connection, client, sourcing } }: Context, progress: string): void {
  if (connection && !client && !sourcing && splitCommands(server.commands, connection.request.argv).length === 1)
    connection.offerResumption({ progress });
}

export class Patience<Progress> {
  /** How far it had got with the server before this one. */
  readonly resumed: Progress | undefined;
  private readonly deadline: number | undefined;
  private readonly ending = new AbortController();
  private readonly timer: NodeJS.Timeout | undefined;

  private constructor(
    private readonly context: Context,
    defaultSeconds: number | undefined,
  ) {
    const { args, caller } = context;
    const written = args.value('timeout');
    const seconds = written === undefined ? defaultSeconds : Number(written || Number.NaN);
    if (seconds !== undefined && !(seconds >= 0 && seconds <= MAX_TIMEOUT_SECONDS))
      throw new UserError(`--timeout takes seconds, from 0 to ${MAX_TIMEOUT_SECONDS}: ${written}`);
    const earlier = JSON.parse(caller.connection?.request.progress ?? '{}');
    if (earlier.run !== undefined && earlier.run !== context.server.startedAt)
      throw failure('paneClosed', 'the server has ended');
    this.resumed = earlier.progress;
    // A server of 0.1.0 gave its deadline as a date.
    const inherited = earlier.endsAt ?? (earlier.deadline && monotonicMs() + earlier.deadline - Date.now());
    this.deadline = inherited ?? (seconds === undefined ? undefined : monotonicMs() + 1000 * seconds);
    const expire = (): void =>
      this.ending.abort(failure('timedOut', `timed out after ${seconds} s${this.awaited && `: ${this.awaited}`}`));
    this.timer =
      this.deadline === undefined ? undefined : setTimeout(expire, Math.max(0, this.deadline - monotonicMs()));
    caller.connection?.closed.then(() => this.ending.abort(new ReportedFailure()));
  }

  /** What a time-out says it was waiting for. */
  awaited = '';

  static async during<Progress, Result>(
    context: Context,
    work: (patience: Patience<Progress>) => Promise<Result>,
    defaultSeconds?: number,
  ): Promise<Result> {
    const patience = new Patience<Progress>(context, defaultSeconds);
    context.server.agentWaits++;
    try {
      return await work(patience);
    } finally {
      context.server.agentWaits--;
      clearTimeout(patience.timer);
      patience.ending.abort(new ReportedFailure());
    }
  }

  cancel(): void {
    this.ending.abort(new ReportedFailure());
  }

  get signal(): AbortSignal {
    return this.ending.signal;
  }

  remember(progress: Progress | undefined): void {
    offerProgress(
      this.context,
      JSON.stringify({ run: this.context.server.startedAt, endsAt: this.deadline, progress }),
    );
  }

  /** Throws if the pane has closed. One that is closed by a key counts as open for as long as that can be undone. */
  pane(id: number): Pane {
    const pane = this.context.state.panes.get(id);
    if (!pane) throw failure('paneClosed', `pane %${id} has closed`);
    return pane;
  }

  /** `test` runs now and within every change, so no state is too brief for it. It returns undefined to go on, or throws. */
  until<Result>(test: () => Result | undefined, alsoAfterMs?: number): Promise<Result> {
    const { signal } = this;
    const { watchers } = this.context.server;
    return new Promise((resolve, reject) => {
      const timer = alsoAfterMs === undefined ? undefined : setInterval(() => look(), alsoAfterMs);
      const look = (): void => {
        try {
          signal.throwIfAborted();
          const result = test();
          if (result === undefined) return;
          resolve(result);
        } catch (error) {
          reject(error);
        }
        clearInterval(timer);
        watchers.delete(look);
        signal.removeEventListener('abort', look);
      };
      watchers.add(look);
      signal.addEventListener('abort', look);
      look();
    });
  }

  async pause(milliseconds: number): Promise<void> {
    await sleep(milliseconds);
    this.signal.throwIfAborted();
  }
}
