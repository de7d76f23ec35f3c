/** Background work that is asked for far more often than it needs doing. Runs never overlap. */
export class DebouncedTask {
  private running: Promise<void> = Promise.resolve();
  /** The run that waits for the current one to end. */
  private queued: Promise<void> | undefined;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly delayMs: number,
    private readonly work: () => Promise<void>,
    private readonly failed: (error: unknown) => void,
  ) {}

  /** Runs it after the delay. Further calls meanwhile do not put that off. */
  soon(): void {
    this.timer ??= setTimeout(() => this.now(), this.delayMs).unref();
  }

  /** Resolves when a run that started after this call has ended. */
  now(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    this.queued ??= this.running.then(() => {
      this.queued = undefined;
      return this.work().catch(this.failed);
    });
    this.running = this.queued;
    return this.queued;
  }
}

/** Resolves to undefined if `work` takes too long, as it may with a stalled disk or peer. The work itself goes on. */
export function withTimeout(milliseconds: number, work: Promise<unknown>): Promise<unknown> {
  let timer: NodeJS.Timeout;
  const expired = new Promise((resolve) => {
    timer = setTimeout(resolve, milliseconds);
  });
  return Promise.race([work, expired]).finally(() => clearTimeout(timer));
}
