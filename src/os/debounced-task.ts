/** Background work that is asked for far more often than it needs doing. Runs never overlap. */
export class DebouncedTask {
  private running: Promise<void> = Promise.resolve();
  private queued: Promise<void> | undefined;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly delayMs: number,
    private readonly work: () => Promise<void>,
    private readonly failed: (error: unknown) => void,
  ) {}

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

/** For work that a stalled disk or peer must not turn into a hang. */
export function withTimeout(milliseconds: number, work: Promise<unknown>): Promise<unknown> {
  let timer: NodeJS.Timeout;
  const expired = new Promise((resolve) => {
    timer = setTimeout(resolve, milliseconds);
  });
  return Promise.race([work, expired]).finally(() => clearTimeout(timer));
}
