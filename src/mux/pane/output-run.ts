/**
 * How long a pane has been printing without a real pause. Work that follows output, such as a look at the pane's
 * processes, is put off for longer the longer the run is, so that an agent's spinner costs little.
 */

/** Output after this long a silence starts a new run. */
const PAUSE_MS = 2000;
/** Work waits for this share of the run's length. */
const BACKOFF_SHARE = 0.25;

export class OutputRun {
  /** On the monotonic clock, as are all times here. Zero before any output. */
  lastOutputAt = 0;
  private startedAt = 0;

  noteOutput(time: number): void {
    if (this.lastOutputAt === 0 || time - this.lastOutputAt >= PAUSE_MS) this.startedAt = time;
    this.lastOutputAt = time;
  }

  /** Nothing for a new run, and at most `longestMs`. Only the part of the run after `since` counts. */
  backoffMs(longestMs: number, since = 0): number {
    const lengthMs = this.lastOutputAt - Math.max(this.startedAt, since);
    return Math.min(Math.max(lengthMs * BACKOFF_SHARE, 0), longestMs);
  }
}
