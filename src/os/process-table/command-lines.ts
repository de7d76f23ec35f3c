/**
 * The command lines of processes on Linux. The kernel copies one out of the process's own memory, under a lock that the
 * process may hold while it waits for a mount that has stopped answering. So they are read in the background, and kept.
 */
import { monotonicMs } from '../clock.ts';
import { processExists } from './table.ts';

/** A program may rewrite its command line, and mostly does so early. So the time between readings doubles from this. */
const FIRST_REREAD_MS = 100;
/** After this many new entries, those of processes that have ended are dropped. */
const SWEEP_INTERVAL = 128;

interface Entry {
  /** Changes when the process runs another program, or its id is given out again. */
  image: string;
  words: string[] | undefined;
  reading: Promise<void> | undefined;
  firstReadAt: number;
  rereadAt: number;
}

export class CommandLines {
  private readonly entries = new Map<number, Entry>();
  private addedCount = 0;

  /** `read` resolves to undefined if the process has gone, or is too slow to answer. */
  constructor(private readonly read: (pid: number) => Promise<string[] | undefined>) {}

  known(pid: number, image: string): string[] | undefined {
    const entry = this.entries.get(pid);
    return entry?.image === image ? entry.words : undefined;
  }

  /** Returns a promise only if nothing is known yet. `name` stands in for a command line that cannot be read. */
  update(pid: number, image: string, name: string): Promise<void> | undefined {
    const entry = this.entryFor(pid, image);
    if (!entry.reading && monotonicMs() >= entry.rereadAt) {
      entry.reading = this.read(pid).then((words) => {
        const now = monotonicMs();
        entry.words = words ?? entry.words ?? [name];
        entry.reading = undefined;
        entry.rereadAt = now + Math.max(FIRST_REREAD_MS, now - entry.firstReadAt);
      });
    }
    return entry.words ? undefined : entry.reading;
  }

  private entryFor(pid: number, image: string): Entry {
    const known = this.entries.get(pid);
    if (known?.image === image) return known;
    if (++this.addedCount % SWEEP_INTERVAL === 0)
      for (const each of this.entries.keys()) if (!processExists(each)) this.entries.delete(each);
    const entry: Entry = { image, words: undefined, reading: undefined, firstReadAt: monotonicMs(), rereadAt: 0 };
    this.entries.set(pid, entry);
    return entry;
  }
}
