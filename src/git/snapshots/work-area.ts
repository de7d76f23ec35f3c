/**
 * A short-lived git folder through which git sees a checkout's files. It has the user's ignore rules and an index of its
 * own, and writes objects to a store. Each has a new name, so a lock that a crash has left is never in the way.
 */
import { constants, copyFile, readdir, stat, symlink, utimes, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { errorCode } from '../../os/errors.ts';
import { onPath } from '../../os/path-calls.ts';
import { nulTerminated, recordsIn, visitAll } from '../diff/changes.ts';
import type { GitOptions, GitResult } from '../git.ts';
import type { Layout } from './layout.ts';
import { initGitFolder, lines, type ObjectStore, type StoreOptions, withScratch } from './object-store.ts';
import { falseFolderAbove, lookAtEach, statsAt } from './work-files.ts';

/** `exact` takes a file's bytes as they are. `as-committed` converts line endings and the like, though it runs no filter. */
type Reading = 'exact' | 'as-committed';

const EXACT_ATTRIBUTES = '* -text -eol -ident -filter !working-tree-encoding\n';
const EXACT_SETTINGS = { 'core.autocrlf': 'false', 'core.filemode': 'true', 'core.symlinks': 'true' };
const SPARSE_SETTINGS = { 'core.sparseCheckout': 'true', 'core.sparseCheckoutCone': 'true', 'index.sparse': 'true' };
const FOLDER_MODE = '040000';

export class WorkArea {
  readonly index: string;

  constructor(
    readonly store: ObjectStore,
    readonly layout: Layout,
    private readonly folder: string,
    private readonly reading: Reading,
  ) {
    this.index = join(folder, 'index');
  }

  run(args: string[], options: StoreOptions = {}): Promise<GitResult> {
    const { root, settings } = this.layout;
    return this.store.run(args, {
      ...options,
      directory: root,
      variables: { GIT_DIR: this.folder, GIT_WORK_TREE: root, ...options.variables },
      settings: {
        ...settings,
        'index.sparse': 'false',
        ...(this.reading === 'exact' && EXACT_SETTINGS),
        ...options.settings,
      },
    });
  }

  /** What a command lists with `-z`. */
  async list(args: string[], options?: GitOptions): Promise<string[]> {
    const records: string[] = [];
    await visitAll(recordsIn((await this.run(args, options)).stdout), (record) => records.push(record));
    return records;
  }

  /** Runs `update-index` on raw paths. */
  async update(flags: string[], paths: string[]): Promise<void> {
    if (paths.length > 0) await this.run(['update-index', ...flags, '-z', '--stdin'], { input: nulTerminated(paths) });
  }

  /** Each run writes the whole index, so only the removals that git would not make by itself get a run of their own. */
  async applyChanges({ removed, updated }: { removed: string[]; updated: string[] }): Promise<void> {
    const { root } = this.layout;
    const [gone, forced]: string[][] = [[], []];
    await lookAtEach(root, removed, async (path) => {
      const isInTheWay = (await statsAt(root, path)) ?? (await falseFolderAbove(root, path));
      (isInTheWay ? forced : gone).push(path);
    });
    await this.update(['--force-remove'], forced);
    await this.update(['--add', '--remove', '--replace'], gone.concat(updated));
  }

  setHead(commit: string): Promise<void> {
    return onPath(this.folder, () => writeFile(join(this.folder, 'HEAD'), `${commit}\n`));
  }

  /** Starts from a copy of an index. Resolves to false if there is no such file. */
  copyIndex(path: string): Promise<boolean> {
    const copy = async (): Promise<boolean> => {
      try {
        const { mtimeMs } = await stat(path);
        await copyFile(path, this.index, constants.COPYFILE_FICLONE);
        // git trusts a file's size and time only if the index is younger than the file.
        await utimes(this.index, 0, Math.floor(mtimeMs / 1000));
        return true;
      } catch (error) {
        if (errorCode(error) === 'ENOENT') return false;
        throw error;
      }
    };
    return onPath(path, copy, { isTransfer: true });
  }

  /** git never gets the user's index itself, since reading a split or a sparse one touches files in the repository. */
  async copyUsersIndex(): Promise<void> {
    const { gitFolder, settings } = this.layout;
    if (!(await this.copyIndex(join(gitFolder, 'index')))) return;
    const copySharedParts = async (): Promise<void> => {
      for (const name of await readdir(gitFolder))
        if (name.startsWith('sharedindex.')) await copyFile(join(gitFolder, name), join(this.folder, name));
    };
    await onPath(gitFolder, copySharedParts, { isTransfer: true });
    if (/^(true|yes|on|1)$/i.test(settings['index.sparse'] ?? '')) await this.expandSparseIndex();
  }

  /** The ids that the index has for these paths. */
  async idsOf(paths: string[]): Promise<string[]> {
    const wanted = new Set<string>();
    await visitAll(paths, (path) => wanted.add(path));
    const ids: string[] = [];
    await visitAll(recordsIn((await this.run(['ls-files', '--stage', '-z'])).stdout), (record) => {
      if (wanted.has(record.slice(record.indexOf('\t') + 1))) ids.push(record.split(' ')[1]);
    });
    return ids;
  }

  private async expandSparseIndex(): Promise<void> {
    const entries = await this.list(['ls-files', '--sparse', '--stage', '-z'], { settings: SPARSE_SETTINGS });
    const trees = entries.filter((entry) => entry.startsWith(FOLDER_MODE)).map((entry) => entry.split(' ')[1]);
    const present = await this.store.sizes(trees);
    const lacking = trees.filter((id) => !present.has(id));
    if (lacking.length > 0) {
      const listing = ['rev-list', '--objects', '--filter=blob:none', '--no-object-names', '--stdin'];
      await this.store.borrow([...recordsIn((await this.store.read(listing, { input: lines(lacking) })).stdout, '\n')]);
    }
    await this.run(['update-index', '--force-write-index']);
  }
}

export function withWorkArea<Result>(
  store: ObjectStore,
  layout: Layout,
  reading: Reading,
  work: (area: WorkArea) => Promise<Result>,
): Promise<Result> {
  return withScratch(store.scratch, async (folder) => {
    await onPath(folder, async () => {
      const link = (from: string, name: string): Promise<void> => symlink(join(from, name), join(folder, name));
      await initGitFolder(folder, layout.hash);
      await link(layout.commonFolder, 'info/exclude');
      await link(layout.gitFolder, 'info/sparse-checkout');
      if (reading === 'exact') await writeFile(join(folder, 'info/attributes'), EXACT_ATTRIBUTES);
      else await link(layout.commonFolder, 'info/attributes');
    });
    return work(new WorkArea(store, layout, folder, reading));
  });
}
