/** One command's waiting. It is woken by changes, ends at its deadline or with its caller, and can go on in the next server. */
import { setTimeout as sleep } from 'node:timers/promises';
import { monotonicMs } from '../../../os/clock.ts';
import type { Pane } from '../../model/state.ts';
import type { Core } from '../../pane/core.ts';
import { failure } from '../../protocol/exit-statuses.ts';

export interface WaiterOptions<Progress> {
  /** `endsAt` is on the monotonic clock, and `seconds` is what the user asked for. */
  timeout?: { endsAt: number; seconds: number | undefined };
  /** How far it had got with the server before this one. */
  resumed?: Progress;
  /** Keeps how far it has got, for the next server. */
  remember?(progress: Progress | undefined): void;
}

export class Waiter<Progress> {
  /** What a time-out says it was waiting for. */
  awaited = '';
  readonly resumed: Progress | undefined;
  private readonly ending = new AbortController();
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly core: Pick<Core, 'state' | 'changes'>,
    private readonly options: WaiterOptions<Progress> = {},
  ) {
    const { timeout, resumed } = options;
    this.resumed = resumed;
    if (timeout) this.endAt(timeout.endsAt, timeout.seconds);
  }

  /** Gives it this long from now, unless it has a time-out already. */
  limitTo(seconds: number): void {
    if (!this.timer && !this.signal.aborted) this.endAt(monotonicMs() + 1000 * seconds, seconds);
  }

  get signal(): AbortSignal {
    return this.ending.signal;
  }

  /** Whatever waits now or later throws `reason`. */
  end(reason: Error): void {
    clearTimeout(this.timer);
    this.ending.abort(reason);
  }

  remember(progress: Progress | undefined): void {
    this.options.remember?.(progress);
  }

  /** Throws if the pane has closed. One that is closed by a key counts as open for as long as that can be undone. */
  pane(id: number): Pane {
    const pane = this.core.state.panes.get(id);
    if (!pane) throw failure('paneClosed', `pane %${id} has closed`);
    return pane;
  }

  /** `test` runs now and within every change, so no state is too brief for it. It returns undefined to go on, or throws. */
  until<Result>(test: () => Result | undefined, alsoAfterMs?: number): Promise<Result> {
    const { signal } = this;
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
        unsubscribe();
        signal.removeEventListener('abort', look);
      };
      const unsubscribe = this.core.changes.subscribe({ structureChanged: look, agentChanged: look });
      signal.addEventListener('abort', look);
      look();
    });
  }

  async pause(milliseconds: number): Promise<void> {
    await sleep(milliseconds);
    this.signal.throwIfAborted();
  }

  private endAt(time: number, seconds: number | undefined): void {
    const expire = (): void =>
      this.end(failure('timedOut', `timed out after ${seconds} s${this.awaited && `: ${this.awaited}`}`));
    this.timer = setTimeout(expire, Math.max(0, time - monotonicMs()));
  }
}
