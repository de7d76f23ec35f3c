/** `#(command)`: runs in the background, and gives what it printed last time. */
import { monotonicMs } from '../../../os/clock.ts';
import { getOption } from '../../model/options/store.ts';
import type { Session } from '../../model/state.ts';
import type { Core } from '../../pane/core.ts';
import type { Job } from '../../pane/jobs.ts';

/** A command that holds a changing value is a new command each time, so the least recently used are forgotten. */
const MAX_FORMAT_JOBS = 256;
const MAX_JOB_LINE_LENGTH = 16_384;
const MIN_INTERVAL_MS = 1000;

interface FormatJob {
  output: string;
  startedAt: number;
  running?: Job;
}

export class FormatJobs {
  private readonly jobs = new Map<string, FormatJob>();

  constructor(private readonly parts: Pick<Core, 'state' | 'changes' | 'jobs'>) {}

  latestOutput(command: string, session: Session | undefined, environment: Record<string, string>): string {
    const { jobs } = this;
    const key = `${session?.id} ${command}`;
    const job = jobs.get(key) ?? { output: '', startedAt: 0 };
    jobs.delete(key);
    jobs.set(key, job);
    if (jobs.size > MAX_FORMAT_JOBS) {
      const [[oldestKey, oldest]] = jobs;
      oldest.running?.kill();
      jobs.delete(oldestKey);
    }
    const seconds = getOption(session ?? { options: this.parts.state.sessionDefaults }, 'status-interval');
    // A little early, so that the tick which is meant for it never just misses.
    const isDue =
      job.startedAt === 0 ||
      (seconds > 0 && monotonicMs() - job.startedAt >= Math.max(MIN_INTERVAL_MS, seconds * 1000) * 0.9);
    if (isDue && !job.running) this.start(job, command, session, environment);
    return job.output;
  }

  /** Makes every job run again when it is next needed. */
  expire(): void {
    for (const job of this.jobs.values()) job.startedAt = 0;
  }

  stop(): void {
    for (const { running } of this.jobs.values()) running?.kill();
  }

  private start(
    job: FormatJob,
    command: string,
    session: Session | undefined,
    environment: Record<string, string>,
  ): void {
    const decoder = new TextDecoder();
    let unfinished = '';
    let hasPrinted = false;
    const show = (line: string): void => {
      hasPrinted = true;
      if (line !== job.output) this.parts.changes.viewChanged();
      job.output = line;
    };
    const onOutput = (bytes: Buffer): void => {
      const lines = (unfinished + decoder.decode(bytes, { stream: true })).split('\n');
      unfinished = (lines.pop() as string).slice(0, MAX_JOB_LINE_LENGTH);
      if (lines.length > 0) show(lines[lines.length - 1].slice(0, MAX_JOB_LINE_LENGTH));
    };
    job.startedAt = monotonicMs();
    job.running = this.parts.jobs.start(command, { session, environment, onOutput });
    job.running.done.then(() => {
      job.running = undefined;
      if (unfinished || !hasPrinted) show(unfinished);
    });
  }
}
