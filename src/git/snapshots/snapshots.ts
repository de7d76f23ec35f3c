/**
 * All the snapshots of one server, in one private folder:
 *
 *     REPOSITORY/                    a bare git folder, which the repository's worktrees share
 *     REPOSITORY/checkouts/CHECKOUT/ the history of one of them
 *
 * Each name is a digest of a path. A snapshot is whole in its store, so the user's `git gc` can take nothing from it.
 */
import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { DebouncedTask } from '../../os/debounced-task.ts';
import { errorCode } from '../../os/errors.ts';
import { onPath } from '../../os/path-calls.ts';
import { writeStateFile } from '../../os/state-files.ts';
import type { Git } from '../git.ts';
import { Checkout, digestOf, type Limits, readHistory } from './checkout.ts';
import { emptyHistory, type History } from './history.ts';
import { objectsOf, readLayout } from './layout.ts';
import { ObjectStore } from './object-store.ts';
import { compact, diskUsage, dropOverdue, hasExpired, isOverdue, nextSacrifices } from './upkeep.ts';

const CHECKOUTS_FOLDER = 'checkouts';
const NAME_LENGTH = 16;
const UPKEEP_DELAY_MS = 200;

function nameFor(path: string): string {
  return digestOf(path).slice(0, NAME_LENGTH);
}

function isAbsence(error: unknown): boolean {
  return errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR';
}

function namesIn(folder: string): Promise<string[]> {
  return onPath(folder, () => readdir(folder).catch((error) => (isAbsence(error) ? [] : Promise.reject(error)))).then(
    (names) => names.filter((name) => name[0] !== '.'),
  );
}

function remove(folder: string): Promise<void> {
  return onPath(folder, () => rm(folder, { recursive: true, force: true }), { isTransfer: true });
}

interface Surroundings {
  /** Hears of a fault in keeping to the limits, which nobody waits for. */
  failed?(error: unknown): void;
  /** False once another server may have the folder. */
  mayDelete?(): boolean;
}

export class Snapshots {
  /** Each is by its folder. */
  private readonly stores = new Map<string, ObjectStore>();
  private readonly checkouts = new Map<string, Checkout>();
  private loaded: Promise<void> | undefined;
  private hidden: Promise<void> | undefined;
  private readonly upkeep: DebouncedTask;
  private readonly mayDelete: () => boolean;

  constructor(
    private readonly git: Git,
    readonly folder: string,
    private readonly limits: () => Limits,
    { failed = () => {}, mayDelete = () => true }: Surroundings = {},
  ) {
    this.mayDelete = mayDelete;
    this.upkeep = new DebouncedTask(UPKEEP_DELAY_MS, () => this.keepToLimits(), failed);
  }

  /** Reads the histories that earlier servers left. It starts no process. */
  load(): Promise<void> {
    this.loaded ??= this.readHistories().catch((error) => {
      this.loaded = undefined;
      throw error;
    });
    return this.loaded;
  }

  /** Those that have been loaded or opened. */
  all(): Checkout[] {
    return [...this.checkouts.values()];
  }

  /** `root` is the top of a checkout. */
  async open(root: string): Promise<Checkout> {
    const [layout] = await Promise.all([readLayout(this.git, root), this.load(), this.hide()]);
    const store = this.storeAt(join(this.folder, nameFor(`${layout.hash} ${layout.commonFolder}`)));
    const folder = join(store.folder, CHECKOUTS_FOLDER, nameFor(root));
    const checkout = this.checkouts.get(folder) ?? this.add(store, folder, emptyHistory(root));
    checkout.layout = layout;
    checkout.history.usedAt = Date.now();
    store.source = objectsOf(layout);
    return checkout;
  }

  /** Resolves when the folder is within the limits. That also happens by itself, soon after any use. */
  tidy(): Promise<void> {
    return this.upkeep.now();
  }

  /** The state folder may be inside a checkout, whose snapshots must not hold snapshots. */
  private hide(): Promise<void> {
    this.hidden ??= writeStateFile(join(this.folder, '.gitignore'), '*\n').catch((error) => {
      this.hidden = undefined;
      throw error;
    });
    return this.hidden;
  }

  private storeAt(folder: string): ObjectStore {
    const store = this.stores.get(folder) ?? new ObjectStore(this.git, folder);
    this.stores.set(folder, store);
    return store;
  }

  private add(store: ObjectStore, folder: string, history: History): Checkout {
    const checkout = new Checkout(store, folder, history, {
      limits: this.limits,
      mayDelete: this.mayDelete,
      wasUsed: () => this.upkeep.soon(),
    });
    this.checkouts.set(folder, checkout);
    return checkout;
  }

  private async readHistories(): Promise<void> {
    for (const name of await namesIn(this.folder)) {
      const store = this.storeAt(join(this.folder, name));
      const parent = join(store.folder, CHECKOUTS_FOLDER);
      const folders = (await namesIn(parent)).map((each) => join(parent, each));
      // A store with no history was only used for comparisons. The last server's git may still be writing in either folder.
      await remove(folders.length > 0 ? store.scratch : store.folder).catch(() => {});
      for (const folder of folders) {
        const history = await readHistory(folder);
        if (history) this.add(store, folder, history);
      }
    }
  }

  /** Changes the histories of a store, and deletes what they then no longer hold. */
  private shrink(store: ObjectStore, change: () => unknown): Promise<void> {
    return store.gate.alone(async () => {
      if (!this.mayDelete()) return;
      await change();
      await compact(
        store,
        this.all().filter((checkout) => checkout.store === store),
        this.mayDelete,
      );
    });
  }

  private async age({ folder, history }: Checkout): Promise<void> {
    if (!hasExpired(history, Date.now())) return dropOverdue(history, this.limits(), Date.now());
    this.checkouts.delete(folder);
    await remove(folder);
  }

  private async keepToLimits(): Promise<void> {
    await this.load();
    const limits = this.limits();
    for (const checkout of this.all())
      if (isOverdue(checkout.history, limits, Date.now())) await this.shrink(checkout.store, () => this.age(checkout));
    const isTooLarge = async (): Promise<boolean> =>
      this.mayDelete() && this.stores.size > 0 && (await diskUsage(this.folder)) > limits.totalBytes;
    if (!(await isTooLarge())) return;
    for (const store of this.stores.values()) await this.shrink(store, () => store.pinned.clear());
    while (await isTooLarge()) {
      const sacrifices = nextSacrifices(this.all());
      if (sacrifices.length === 0) return;
      for (const store of new Set(sacrifices.map(({ checkout }) => checkout.store))) {
        await this.shrink(store, () => {
          store.pinned.clear();
          for (const { checkout, drop } of sacrifices) if (checkout.store === store) drop();
        });
      }
    }
  }
}
