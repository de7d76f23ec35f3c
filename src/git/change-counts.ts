/**
 * How much each worktree has changed. git runs only while someone looks, and then only for a worktree whose agent has
 * been active since it last ran, so idle panes cost nothing.
 */

import { monotonicMs } from '../os/clock.ts';
import { withTimeout } from '../os/debounced-task.ts';
import type { Git } from './git.ts';
import { worktreesOf } from './worktrees.ts';

/** An agent that works draws all the time. */
const MIN_INTERVAL_MS = 3000;
/** A worktree that takes longer, as on a dead mount, no longer keeps the next one waiting. */
const TURN_MS = 500;
const MAX_REMEMBERED = 1000;
/** Few enough for any system's command line. */
const PATHS_PER_CALL = 100;

/** In `git diff --raw -z`: the modes, the objects, the status, and one path or, for a rename or a copy, two. */
const RAW_ENTRY = /:(\d+) (\d+) (\w+) (\w+) (?:[RC]\d*\0[^\0]*|(\w)\d*)\0([^\0]*)\0/gy;
/** In `git diff --numstat -z`: the counts, which are `-` for a binary file, and one path or two. */
const NUMSTAT_ENTRY = /([\d-]+)\t([\d-]+)\t(?:\0[^\0]*\0)?([^\0]*)\0/gy;
const SUBMODULE_MODE = '160000';

export interface ChangeCount {
  files: number;
  insertions: number;
  deletions: number;
}

interface Entry {
  changes?: ChangeCount;
  measuredAt: number;
  isPending: boolean;
}

/** How many of the files differ from the object that each is mapped to. */
async function countDiffering(git: Git, root: string, objects: Map<string, string>): Promise<number> {
  const paths = [...objects.keys()];
  let count = 0;
  for (let start = 0; start < paths.length; start += PATHS_PER_CALL) {
    const batch = paths.slice(start, start + PATHS_PER_CALL);
    const hashes = (await git(root, 'hash-object', '--', ...batch)).split('\n');
    count += batch.filter((path, index) => hashes[index] !== objects.get(path)).length;
  }
  return count;
}

/** The index is never refreshed, so git also lists files that were only touched. Those are left out here. */
async function trackedChanges(git: Git, root: string, base: string): Promise<ChangeCount> {
  const flags = ['--raw', '--numstat', '-z', '--no-abbrev', '--no-ext-diff', '--no-textconv'];
  const printed = await git(root, 'diff', ...flags, base, '--');
  const maybeTouched = new Map<string, string>();
  let rawLength = 0;
  for (const [entry, oldMode, newMode, oldObject, newObject, status, path] of printed.matchAll(RAW_ENTRY)) {
    rawLength += entry.length;
    const isUnhashed = status === 'M' && /^0+$/.test(newObject);
    if (isUnhashed && oldMode === newMode && oldMode !== SUBMODULE_MODE) maybeTouched.set(path, oldObject);
  }
  const changes = { files: 0, insertions: 0, deletions: 0 };
  const binaries = new Map<string, string>();
  for (const [, added, removed, path] of printed.slice(rawLength).matchAll(NUMSTAT_ENTRY)) {
    const [insertions, deletions] = [Number(added) || 0, Number(removed) || 0];
    const oldObject = maybeTouched.get(path);
    changes.insertions += insertions;
    changes.deletions += deletions;
    if (oldObject === undefined || insertions + deletions > 0) changes.files++;
    else if (added === '-') binaries.set(path, oldObject);
  }
  changes.files += await countDiffering(git, root, binaries);
  return changes;
}

/** Since it left the main worktree's commit, committed or not. A file that git does not track counts, and its lines do not. */
async function measure(git: Git, root: string): Promise<ChangeCount> {
  const [main] = await worktreesOf(git, root);
  const base = await git(root, 'merge-base', 'HEAD', main.head);
  const tracked = await trackedChanges(git, root, base);
  const untracked = await git(root, 'ls-files', '--others', '--exclude-standard', '-z');
  return { ...tracked, files: tracked.files + untracked.split('\0').length - 1 };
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
      entry.changes = await measure(this.git, root).catch(() => undefined);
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
