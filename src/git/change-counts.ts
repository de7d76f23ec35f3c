/**
 * How much each worktree has changed. git runs only while someone looks, and then only for a worktree whose agent has
 * been active since it last ran, so idle panes cost nothing.
 */

import { monotonicMs } from '../os/clock.ts';
import { withTimeout } from '../os/debounced-task.ts';
import { type ChangeCount, countChanges } from './diff/count.ts';
import type { Git } from './git.ts';

/** An agent that works draws all the time. */
const MIN_INTERVAL_MS = 3000;
/** A worktree that takes longer, as on a dead mount, no longer keeps the next one waiting. */
const TURN_MS = 500;
const MAX_REMEMBERED = 1000;

interface Entry {
  changes?: ChangeCount;
  measuredAt: number;
  isPending: boolean;
}

export class ChangeCounts {
  /** Resolves when nothing is being measured. They are measured in turn. */
  settled: Promise<unknown> = Promise.resolve();
  private lastTurn: Promise<unknown> = Promise.resolve();
  private readonly entries = new Map<string, Entry>();
  private timer: NodeJS.Timeout | undefined;

  /** `changed` is called when asking again could give another answer. */
  constructor(
    private readonly git: Git,
    private readonly changed: () => void,
  ) {}

  /** What was last measured. `activeAt` is when the agent there last did anything. */
  of(root: string, activeAt: number): ChangeCount | undefined {
    const entry = this.entries.get(root) ?? { measuredAt: 0, isPending: false };
    if (this.entries.size >= MAX_REMEMBERED) this.entries.clear();
    this.entries.set(root, entry);
    if (activeAt < entry.measuredAt || entry.isPending) return entry.changes;
    const tooSoonMs = entry.measuredAt + MIN_INTERVAL_MS - monotonicMs();
    if (tooSoonMs <= 0) this.refresh(root, entry);
    else this.timer ??= setTimeout(() => this.lookAgain(), tooSoonMs).unref();
    return entry.changes;
  }

  /** Someone has asked afresh, and files may have been changed from outside any pane. */
  expire(): void {
    for (const entry of this.entries.values()) entry.measuredAt = 0;
  }

  private refresh(root: string, entry: Entry): void {
    entry.isPending = true;
    const turn = this.lastTurn;
    const measured = turn.then(async () => {
      entry.measuredAt = monotonicMs();
      entry.changes = await countChanges(this.git, root).catch(() => undefined);
      entry.isPending = false;
      this.changed();
    });
    this.lastTurn = turn.then(() => withTimeout(TURN_MS, measured));
    this.settled = this.settled.then(() => measured);
  }

  private lookAgain(): void {
    this.timer = undefined;
    this.changed();
  }
}
