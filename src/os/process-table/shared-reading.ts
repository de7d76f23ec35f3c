/** A slow reading that many callers share. Each caller gets one that begins after it asked, and readings never overlap. */
import { monotonicMs } from '../clock.ts';

interface NextReading {
  done: Promise<void>;
  finish(): void;
  /** The earliest time for which anyone has asked. */
  dueAt: number;
}

export class SharedReading {
  private next: NextReading | undefined;
  private startedAt = Number.NEGATIVE_INFINITY;
  private isRunning = false;
  private timer: NodeJS.Timeout | undefined;

  /** `read` must not fail. */
  constructor(private readonly read: () => Promise<void>) {}

  /** The reading begins at most `paceMs` after the last one began, or as soon as that one has ended. */
  request(paceMs = 0): Promise<void> {
    if (!this.next) {
      let finish = (): void => {};
      const done = new Promise<void>((resolve) => {
        finish = resolve;
      });
      this.next = { done, finish, dueAt: Number.POSITIVE_INFINITY };
    }
    const dueAt = this.startedAt + paceMs;
    if (dueAt < this.next.dueAt) {
      this.next.dueAt = dueAt;
      this.schedule();
    }
    return this.next.done;
  }

  /** Even a reading that is due waits for a timer, so that all who ask in this turn of the event loop share it. */
  private schedule(): void {
    const { next } = this;
    if (!next || this.isRunning) return;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.run(next), Math.max(0, next.dueAt - monotonicMs()));
  }

  private async run(reading: NextReading): Promise<void> {
    this.next = undefined;
    this.isRunning = true;
    this.startedAt = monotonicMs();
    await this.read();
    this.isRunning = false;
    reading.finish();
    this.schedule();
  }
}
