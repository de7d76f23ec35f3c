/**
 * Decides when what is said in a pane must wait for the process table. Each method returns no promise if the table can
 * answer now. On /proc that is so unless a command line has yet to be read.
 */
import type { MaybePromise } from '../../../os/maybe-promise.ts';
import { lineOfDescent, type ProcessTable } from '../../../os/process-table/table.ts';
import type { Foreground } from '../../pane/foreground.ts';
import type { Speakers } from './speakers.ts';

/** Reports cause a reading at most this often. */
const REPORT_PACE_MS = 50;
/** While nothing else changes, one reading serves this much of a stream of reports whose author is in doubt. */
const STREAM_MS = 1000;

export class Readings {
  /** The latest report for which the table was read. */
  private stream: { app: string | undefined; at: number } | undefined;
  private awaitedReview: MaybePromise<void> = undefined;
  private readonly ask = (): void => {
    this.speakers.forgetLook();
    this.speakers.processes();
  };

  constructor(
    private readonly table: ProcessTable,
    private readonly foreground: Pick<Foreground, 'isUnchanged' | 'readWhenDue'>,
    private readonly speakers: Speakers,
  ) {}

  /** The pane's processes as they are now, and those from `callerPid` up. */
  now(callerPid?: number): MaybePromise<void> {
    const ask = (): void => {
      this.ask();
      if (callerPid !== undefined) lineOfDescent(this.table, callerPid);
    };
    return this.table.refresh({ ask });
  }

  /** The pane's processes as they were at `time` or later. */
  since(time: number): MaybePromise<void> {
    const { table } = this;
    if (table.isLive ? this.speakers.hasLooked : table.readAt > time) return;
    return table.refresh({ ask: this.ask, paceMs: REPORT_PACE_MS });
  }

  /** The same, unless nothing suggests that they have changed since the last reading. */
  ifChanged(time: number): MaybePromise<void> {
    return !this.table.isLive && this.foreground.isUnchanged() ? undefined : this.since(time);
  }

  /** What it takes to tell who wrote the report that was read at `time`. A spinner's frames need nothing. */
  forReport(app: string | undefined, time: number): MaybePromise<void> {
    const { stream, table } = this;
    const isInStream = !table.isLive && stream !== undefined && stream.app === app && time - stream.at < STREAM_MS;
    if (this.foreground.isUnchanged() && (isInStream || this.speakers.isLatestAuthor(app))) return;
    this.stream = { app, at: time };
    return this.since(time);
  }

  /** Calls `review` after the next reading that is due. Of the calls that wait for one reading, only the first counts. */
  forReview(review: () => void): void {
    const reading = this.foreground.readWhenDue(this.ask);
    if (!reading) review();
    else if (reading !== this.awaitedReview) reading.then(review);
    this.awaitedReview = reading;
  }
}
