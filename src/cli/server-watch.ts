/** Notices a server that has stopped answering, by asking it now and then for a sign of life. */

export interface WatchRules {
  intervalMs: number;
  /** How long an answer may take. */
  timeoutMs: number;
  /** Whether to ask although nothing has been sent or received since the last time. */
  asksWhenQuiet(): boolean;
  ask(): void;
  silent(): void;
  /** Follows `silent`. */
  recovered?(): void;
}

export class ServerWatch {
  private readonly interval: NodeJS.Timeout;
  private timeout: NodeJS.Timeout | undefined;
  private state: 'answering' | 'asked' | 'silent' = 'answering';
  private hasTraffic = false;

  constructor(private readonly rules: WatchRules) {
    this.interval = setInterval(() => this.askIfDue(), rules.intervalMs).unref();
  }

  /** The server has work, or has just done some, and may be stuck by the next check. */
  noteTraffic(): void {
    this.hasTraffic = true;
  }

  /** Anything from the server counts as an answer. */
  heard(): void {
    if (this.state === 'answering') return;
    const wasSilent = this.state === 'silent';
    this.state = 'answering';
    this.clearTimeout();
    if (wasSilent) this.rules.recovered?.();
  }

  stop(): void {
    clearInterval(this.interval);
    this.clearTimeout();
  }

  private askIfDue(): void {
    if (this.state !== 'answering' || !(this.hasTraffic || this.rules.asksWhenQuiet())) return;
    this.hasTraffic = false;
    this.state = 'asked';
    // Timers run before reads, so if this process was the one held up, the answer may be waiting unread.
    const timeout = setTimeout(
      () => setImmediate(() => this.timeout === timeout && this.expire()),
      this.rules.timeoutMs,
    );
    this.timeout = timeout.unref();
    this.rules.ask();
  }

  private expire(): void {
    this.state = 'silent';
    this.rules.silent();
  }

  private clearTimeout(): void {
    clearTimeout(this.timeout);
    this.timeout = undefined;
  }
}
