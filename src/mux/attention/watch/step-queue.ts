/**
 * Keeps what is said in a pane in order, when some of it cannot be judged until the process table has been read. A step
 * runs at once if it needs nothing and none is ahead of it. The pane's output and input never wait for a step.
 */
import type { MaybePromise } from '../../../os/maybe-promise.ts';

/** Past this many, the steps are run with what is known. */
const MAX_HELD_REPORTS = 10_000;

export interface Step<Facts> {
  /** Reads what `run` needs. It is called once the steps ahead have run. */
  prepare?(): MaybePromise<Facts>;
  /** `facts` is undefined if there was no time to read them. */
  run(facts: Facts | undefined): void;
  /** Called instead of `run` if the pane's program has been replaced. */
  drop?(): void;
}

export interface StepListener {
  /** Runs work whose failure must not stop the other steps. */
  guard(work: () => void): void;
  /** The last of the steps that were held has run. */
  caughtUp(): void;
}

export class StepQueue {
  private steps: Step<unknown>[] = [];
  /** The position of the step that is being prepared or run. */
  private next = 0;
  private hasWaited = false;

  constructor(private readonly listener: StepListener) {}

  get isEmpty(): boolean {
    return this.steps.length === 0;
  }

  add<Facts>(step: Step<Facts>): void {
    this.steps.push(step);
    if (this.steps.length === 1) this.advance();
    else if (this.steps.length - this.next > MAX_HELD_REPORTS) this.flush();
  }

  /** Adds a step, and resolves to what it returns, or to undefined if it is dropped. */
  resultOf<Facts, Result>(
    prepare: () => MaybePromise<Facts>,
    work: (facts: Facts | undefined) => MaybePromise<Result>,
  ): Promise<Result | undefined> {
    return new Promise((resolve) => {
      // Inside a promise of its own, a failure of `work` goes to the caller.
      const run = (facts: Facts | undefined): void => resolve(new Promise<Result>((done) => done(work(facts))));
      this.add({ prepare, run, drop: () => resolve(undefined) });
    });
  }

  /** Resolves once the steps that are held now have run. */
  caughtUp(): Promise<void> | undefined {
    return this.isEmpty ? undefined : new Promise((done) => this.add({ run: () => done(), drop: done }));
  }

  /** Runs every step now, with what is known. */
  flush(): void {
    for (const step of this.takeAll()) this.listener.guard(() => step.run(undefined));
    this.finish();
  }

  clear(): void {
    for (const step of this.takeAll()) step.drop?.();
  }

  private takeAll(): Step<unknown>[] {
    const waiting = this.steps.slice(this.next);
    this.steps = [];
    this.next = 0;
    return waiting;
  }

  private advance(): void {
    const { steps } = this;
    while (steps === this.steps && this.next < steps.length) {
      let facts: unknown;
      this.listener.guard(() => {
        facts = steps[this.next].prepare?.();
      });
      if (facts instanceof Promise) {
        this.waitFor(facts);
        return;
      }
      this.runNext(facts);
    }
    if (steps !== this.steps) return;
    this.takeAll();
    this.finish();
  }

  private waitFor(reading: Promise<unknown>): void {
    const { steps } = this;
    const goOn = (facts: unknown): void => {
      if (steps === this.steps) this.runNext(facts);
      if (steps === this.steps) this.advance();
    };
    this.hasWaited = true;
    // In a queue that is never empty, the steps that have run must not pile up.
    steps.splice(0, this.next);
    this.next = 0;
    reading.then(goOn, (error) => {
      this.listener.guard(() => {
        throw error;
      });
      goOn(undefined);
    });
  }

  private runNext(facts: unknown): void {
    const step = this.steps[this.next++];
    this.listener.guard(() => step.run(facts));
  }

  private finish(): void {
    if (!this.hasWaited) return;
    this.hasWaited = false;
    this.listener.guard(() => this.listener.caughtUp());
  }
}
