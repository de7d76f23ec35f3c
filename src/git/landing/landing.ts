/** One server's merges, removals and restorations. It runs them in turn, and settles what an earlier server left half done. */
import { setTimeout as sleep } from 'node:timers/promises';
import { monotonicMs } from '../../os/clock.ts';
import { describeError, UserError } from '../../os/errors.ts';
import { withTilde } from '../../os/folders.ts';
import { bootId, isRunning, PROCESSES } from '../../os/processes.ts';
import { entryAt } from './files.ts';
import { describeEnding } from './merge.ts';
import { type MergeJournal, readJournals } from './merge-journal.ts';
import { endMerge } from './merge-undo.ts';
import { expiryOf, listedRepositories, pinsIn, unlistRepository, unpin } from './pins.ts';
import { finishRemoval, putAside } from './put-aside.ts';
import { deleteRemoval, type Removal, removalIdsIn, removalsIn } from './removals.ts';
import { finishRestoring, type Restored, restore } from './restore.ts';
import type { Target } from './target.ts';
import type { LandingTools } from './tools.ts';

/** How long the git of an interrupted merge, or a hook of it, is waited for. */
const MAX_ORPHAN_WAIT_MS = 10 * 60_000;
const ORPHAN_POLL_MS = 200;

function isOtherProcess(pid: number): boolean {
  return pid !== process.pid && isRunning(pid);
}

export class Landing {
  /** The last piece of work in each line, while it has any. */
  private readonly lines = new Map<string, Promise<unknown>>();
  /** The worktrees that are being merged, by path. */
  private readonly merging = new Set<string>();
  /** When each worktree was last taken away, by path and on the monotonic clock. */
  private readonly removedAt = new Map<string, number>();
  private recovered: Promise<unknown> = Promise.resolve();
  private expiryTimer: NodeJS.Timeout | undefined;
  private nextExpiry = Number.POSITIVE_INFINITY;

  constructor(
    readonly tools: LandingTools,
    private readonly warn: (message: string) => void,
  ) {}

  /** For a server that has just started. Merges wait until the interrupted ones have been ended. Never rejects. */
  start(): Promise<void> {
    const endAll = async (): Promise<void> => {
      const journals = await readJournals(this.tools).catch(() => []);
      await Promise.all(journals.map((journal) => this.recover(journal)));
    };
    this.recovered = endAll();
    return this.inTurn('start', () => this.recovered.then(() => this.tidyAll()));
  }

  /** While any work is under way: resolves when that has ended. A server that nobody needs waits for it. */
  get backlog(): Promise<unknown> | undefined {
    return this.lines.size > 0 ? Promise.all(this.lines.values()) : undefined;
  }

  /** Runs `work` once the repository's earlier merges have ended. */
  async inMergeTurn<Result>(commonFolder: string, work: () => Promise<Result>): Promise<Result> {
    await this.recovered;
    return this.inTurn(`merge ${commonFolder}`, work);
  }

  /** Keeps the worktree from being taken away during `work`. */
  async whileMerging<Result>({ worktree, commonFolder }: Target, work: () => Promise<Result>): Promise<Result> {
    this.merging.add(worktree.path);
    try {
      return await work();
    } finally {
      this.merging.delete(worktree.path);
      this.tidy(commonFolder).catch(() => {});
    }
  }

  /** `check` has the last word, once nothing else is being taken away or restored. */
  putAside(target: Target, options: { deletesBranch: boolean; check?(): void }): Promise<Removal> {
    return this.inRemovalTurn(target.commonFolder, async () => {
      if (this.merging.has(target.worktree.path)) throw new UserError(`${target.name} is being merged`);
      if (!(await entryAt(target.worktree.gitFolder))) throw new UserError(`${target.name} has gone meanwhile`);
      options.check?.();
      const removal = await putAside(this.tools, target, options);
      this.removedAt.set(target.worktree.path, monotonicMs());
      this.expireAt(expiryOf(removal.id));
      return removal;
    });
  }

  /** For a list of worktrees that was made at `time`, on the monotonic clock. */
  wasRemovedSince(path: string, time: number): boolean {
    return (this.removedAt.get(path) ?? Number.NEGATIVE_INFINITY) >= time;
  }

  /** Newest first. */
  restorable(commonFolder: string): Promise<Removal[]> {
    return this.inRemovalTurn(commonFolder, () => this.keptIn(commonFolder));
  }

  /** `name` is an id, a branch or a path. Of several with that name, the newest comes back. */
  restore(commonFolder: string, name: string): Promise<Restored> {
    return this.inRemovalTurn(commonFolder, async () =>
      restore(this.tools, named(await this.keptIn(commonFolder), name)),
    );
  }

  forget({ commonFolder, id }: Removal): Promise<void> {
    return this.inRemovalTurn(commonFolder, async () =>
      deleteRemoval(this.tools, named(await this.keptIn(commonFolder), id)),
    );
  }

  private inTurn<Result>(line: string, work: () => Promise<Result>): Promise<Result> {
    const result = Promise.resolve(this.lines.get(line)).then(work);
    const ended: Promise<unknown> = result
      .catch(() => {})
      .then(() => this.lines.get(line) === ended && this.lines.delete(line));
    this.lines.set(line, ended);
    return result;
  }

  private inRemovalTurn<Result>(commonFolder: string, work: () => Promise<Result>): Promise<Result> {
    return this.inTurn(`removal ${commonFolder}`, async () => {
      await this.finishInterrupted(commonFolder);
      return work();
    });
  }

  private async keptIn(commonFolder: string): Promise<Removal[]> {
    return (await removalsIn(commonFolder)).filter(({ stage }) => stage === 'kept');
  }

  private async recover(journal: MergeJournal): Promise<void> {
    const subject = `the merge of ${journal.branch} into ${journal.base}`;
    try {
      for (let waitedMs = 0; waitedMs < MAX_ORPHAN_WAIT_MS; waitedMs += ORPHAN_POLL_MS) {
        await PROCESSES.refresh();
        if (journal.bootId !== bootId() || !journal.pids.some(isOtherProcess)) break;
        await sleep(ORPHAN_POLL_MS, undefined, { ref: false });
      }
      // The last server may have got further before it left, or have ended the merge itself.
      const latest = (await readJournals(this.tools)).find(({ id }) => id === journal.id);
      if (!latest) return;
      if (latest.pids.join() !== journal.pids.join()) return await this.recover(latest);
      const ending = await endMerge(this.tools, latest, { isFresh: false });
      if (ending.hasMerged) this.warn([`${subject} was complete when the server stopped`, ...ending.notes].join('; '));
      else this.warn(describeEnding(`${subject} was interrupted`, ending));
    } catch (error) {
      this.warn(`${subject} was interrupted, and cannot be taken back: ${describeError(error)}`);
    }
  }

  private async finishInterrupted(commonFolder: string): Promise<void> {
    const steps = { removing: finishRemoval, restoring: finishRestoring, deleting: deleteRemoval };
    for (const removal of await removalsIn(commonFolder)) {
      if (removal.stage === 'kept') continue;
      await PROCESSES.refresh();
      if (isOtherProcess(removal.pid)) continue;
      const { stage, path } = removal;
      await steps[stage](this.tools, removal).catch((error) =>
        this.warn(`cannot finish ${stage} ${withTilde(path)}: ${describeError(error)}`),
      );
    }
  }

  /** Deletes the removals and pins whose time is up. It never looks at a worktree that is in use. */
  private tidy(commonFolder: string): Promise<void> {
    const { git } = this.tools;
    return this.inRemovalTurn(commonFolder, async () => {
      const isDue = (id: string): boolean => expiryOf(id) <= Date.now();
      for (const removal of await this.keptIn(commonFolder))
        if (isDue(removal.id)) await deleteRemoval(this.tools, removal);
      const owned = await removalIdsIn(commonFolder);
      const pins = await pinsIn(git, commonFolder);
      for (const id of pins) {
        if (!isDue(id)) this.expireAt(expiryOf(id));
        else if (!owned.includes(id)) await unpin(git, commonFolder, id);
      }
      if (owned.length === 0 && pins.every(isDue) && this.merging.size === 0) await unlistRepository(commonFolder);
    });
  }

  /** A repository that is out of reach now is tried again by the next server. */
  private async tidyAll(): Promise<void> {
    this.nextExpiry = Number.POSITIVE_INFINITY;
    for (const folder of await listedRepositories().catch(() => [])) await this.tidy(folder).catch(() => {});
  }

  private expireAt(time: number): void {
    if (time >= this.nextExpiry) return;
    this.nextExpiry = time;
    clearTimeout(this.expiryTimer);
    // A longer timer would overflow, which only a clock that was set back can ask for.
    this.expiryTimer = setTimeout(() => this.tidyAll(), Math.min(time - Date.now(), 2 ** 31 - 1)).unref();
  }
}

export function named(removals: Removal[], name: string): Removal {
  const removal = removals.find(({ id, branch, path }) => [id, branch?.name, path].includes(name));
  if (!removal) throw new UserError(`no worktree of ${name} is kept; qtm worktree restore lists those that are`);
  return removal;
}
