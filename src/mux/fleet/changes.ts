/**
 * How much each worktree has changed. git runs only while someone looks, and then only for a worktree whose agent has
 * been active since it last ran, so idle panes cost nothing.
 */
import { monotonicMs } from '../../os/clock.ts';
import type { Server } from '../server/server.ts';
import { git } from './git.ts';
import { worktreesOf } from './worktrees.ts';

/** An agent that works draws all the time. */
const MIN_INTERVAL_MS = 3000;
const MAX_REMEMBERED = 1000;

export interface Changes {
  files: number;
  insertions: number;
  deletions: number;
}

interface Entry {
  changes?: Changes;
  measuredAt: number;
  isPending: boolean;
}

/** Since it left the main worktree's commit, committed or not. A file that git does not track counts, and its lines do not. */
async function measure(server: Server, root: string): Promise<Changes> {
  const [main] = await worktreesOf(server, root);
  const base = await git(server, root, 'merge-base', 'HEAD', main.head);
  const summary = await git(server, root, 'diff', '--shortstat', '--no-ext-diff', '--no-textconv', base, '--');
  const untracked = await git(server, root, 'ls-files', '--others', '--exclude-standard', '-z');
  const count = (word: string): number => Number(new RegExp(`(\\d+) ${word}`).exec(summary)?.[1] ?? 0);
  return {
    files: count('file') + untracked.split('\0').length - 1,
    insertions: count('insertion'),
    deletions: count('deletion'),
  };
}

export class ChangeCounts {
  /** Resolves when nothing is being measured. They are measured in turn. */
  settled: Promise<unknown> = Promise.resolve();
  private readonly entries = new Map<string, Entry>();
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly server: Server) {}

  /** What was last measured. `activeAt` is when the agent there last did anything. */
  of(root: string, activeAt: number): Changes | undefined {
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
    this.settled = this.settled.then(async () => {
      entry.measuredAt = monotonicMs();
      entry.changes = await measure(this.server, root).catch(() => undefined);
      entry.isPending = false;
      this.server.attention.factsChanged();
    });
  }

  private lookAgain(): void {
    this.timer = undefined;
    this.server.attention.factsChanged();
  }
}
