/**
 * A bare git folder of qtm's own. Its config names no program, and git reads no other config there.
 *
 * Asked to write an object that an alternate already holds, git touches that alternate's file instead. So the user's
 * objects, the `source`, are an alternate only in `read`, and whatever a writing command needs is first copied by `borrow`.
 */
import { mkdir, mkdtemp, rename, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { onPath } from '../../os/path-calls.ts';
import { type Change, changesIn, nulTerminated, recordsIn, visitAll } from '../diff/changes.ts';
import type { FileSide } from '../diff/comparison.ts';
import { type Git, type GitOptions, type GitResult, textOf } from '../git.ts';
import { Gate } from './gate.ts';

/** Enough for every comparison and trial merge that is in use at one time. */
const PINNED_TREES = 128;
/** The first snapshot of a checkout reads every file. */
const MAX_SNAPSHOT_STEP_MS = 5 * 60_000;
/** git is slow to say that it lacks an object, so for this many it is quicker to list all that it has. */
const LISTING_FROM = 5000;
const SCRATCH_FOLDER = 'scratch';

const SETTINGS = {
  'core.fsync': 'objects,derived-metadata',
  'core.fsyncMethod': 'batch',
  // These would drop names such as `git~1`, which are harmless where qtm runs.
  'core.protectNTFS': 'false',
  'core.untrackedCache': 'false',
  'core.safecrlf': 'false',
  'index.version': '4',
  // A split index is found by its checksum, so git would lose one that it wrote without.
  'core.splitIndex': 'false',
  'index.skipHash': 'true',
  'pack.threads': '1',
};

/** With these, a tree's commit always has the same id. */
const IDENTITY = Object.fromEntries(
  ['AUTHOR', 'COMMITTER'].flatMap((role) => [
    [`GIT_${role}_NAME`, 'qtm'],
    [`GIT_${role}_EMAIL`, ''],
    [`GIT_${role}_DATE`, '@0 +0000'],
  ]),
);

export interface StoreOptions extends GitOptions {
  /** Where git runs, if not in the store. */
  directory?: string;
  withSource?: boolean;
}

export function lines(ids: Iterable<string>): string {
  return [...ids].map((id) => `${id}\n`).join('');
}

/** As git wants a path in a list that colons divide. */
function quoted(path: string): string {
  return `"${path.replace(/["\\]/g, '\\$&')}"`;
}

/** Makes `folder` a git folder. git takes it for one only once it has a HEAD, so that comes last. */
export async function initGitFolder(folder: string, hash: string, head = 'ref: refs/heads/none'): Promise<void> {
  for (const name of ['objects/pack', 'refs', 'info'])
    await mkdir(join(folder, name), { recursive: true, mode: 0o700 });
  const format = hash === 'sha1' ? '' : `\trepositoryformatversion = 1\n[extensions]\n\tobjectformat = ${hash}\n`;
  await writeFile(join(folder, 'config'), `[core]\n${format}`);
  await writeFile(join(folder, 'HEAD.new'), `${head}\n`);
  await rename(join(folder, 'HEAD.new'), join(folder, 'HEAD'));
}

/** Gives `work` an empty private folder in `parent`, and removes it afterwards. */
export async function withScratch<Result>(parent: string, work: (folder: string) => Promise<Result>): Promise<Result> {
  const folder = await onPath(parent, async () => {
    await mkdir(parent, { recursive: true, mode: 0o700 });
    return mkdtemp(join(parent, 'qtm-'));
  });
  try {
    return await work(folder);
  } finally {
    await onPath(parent, () => rm(folder, { recursive: true, force: true }), { isTransfer: true }).catch(() => {});
  }
}

export class ObjectStore {
  /** Whatever deletes objects has the store alone. */
  readonly gate = new Gate();
  /** Trees that no record holds, and that a comparison may still read. Oldest first. */
  readonly pinned = new Set<string>();
  /** The object folder of the user's repository. */
  source: string | undefined;
  /** Goes up each time that the folder is made, as after the user has deleted it. */
  generation = 0;
  private creating: Promise<void> | undefined;
  readonly objects: string;
  readonly scratch: string;

  /** `parent` is another store, whose objects count as this one's too. */
  constructor(
    readonly git: Git,
    readonly folder: string,
    private readonly parent?: ObjectStore,
  ) {
    this.objects = join(folder, 'objects');
    this.scratch = join(folder, SCRATCH_FOLDER);
  }

  /** Does nothing if it is there already. */
  create(hash: string): Promise<void> {
    this.creating ??= onPath(this.folder, async () => {
      if (await stat(join(this.folder, 'HEAD')).catch(() => undefined)) return;
      await initGitFolder(this.folder, hash);
      this.generation++;
    }).finally(() => {
      this.creating = undefined;
    });
    return this.creating;
  }

  pin(...trees: string[]): void {
    for (const tree of trees) {
      this.pinned.delete(tree);
      this.pinned.add(tree);
    }
    for (const tree of [...this.pinned].slice(0, -PINNED_TREES)) this.pinned.delete(tree);
  }

  run(args: string[], options: StoreOptions = {}): Promise<GitResult> {
    const alternates = [this.parent?.objects, options.withSource && this.source].flatMap((path) => path || []);
    return this.git.run(options.directory ?? this.folder, args, {
      limitMs: MAX_SNAPSHOT_STEP_MS,
      ...options,
      isIsolated: true,
      settings: { ...SETTINGS, ...options.settings },
      variables: {
        ...IDENTITY,
        GIT_DIR: this.folder,
        GIT_OBJECT_DIRECTORY: this.objects,
        GIT_ALTERNATE_OBJECT_DIRECTORIES: alternates.map(quoted).join(':'),
        ...options.variables,
      },
    });
  }

  /** Only for a command that writes no loose object. */
  read(args: string[], options: GitOptions = {}): Promise<GitResult> {
    return this.run(args, { ...options, withSource: true });
  }

  /** The sizes of those objects that exist. */
  async sizes(ids: string[], { withSource = false } = {}): Promise<Map<string, number>> {
    return ids.length > 0 ? this.sizesFrom([], { input: lines(ids), withSource }) : new Map();
  }

  private async sizesFrom(flags: string[], options?: StoreOptions): Promise<Map<string, number>> {
    const sizes = new Map<string, number>();
    const { stdout } = await this.run(['cat-file', '--batch-check', '--buffer', ...flags], options);
    await visitAll(recordsIn(stdout, '\n'), (record) => {
      const [id, , size] = record.split(' ');
      if (size !== undefined) sizes.set(id, Number(size));
    });
    return sizes;
  }

  /** Copies from the source those objects that it has and this store lacks. */
  async borrow(ids: string[], maxBytes = Number.POSITIVE_INFINITY): Promise<void> {
    const present = await (ids.length > LISTING_FROM ? this.sizesFrom(['--batch-all-objects']) : this.sizes(ids));
    const offered = await this.sizes(
      ids.filter((id) => !present.has(id)),
      { withSource: true },
    );
    const wanted = [...offered.keys()].filter((id) => (offered.get(id) as number) <= maxBytes);
    if (wanted.length > 0) await this.pack(wanted, ['--window=0'], { withSource: true });
  }

  /** Writes one pack, and resolves to its name. */
  async pack(ids: string[], flags: string[], { withSource = false } = {}): Promise<string> {
    const args = ['pack-objects', '--quiet', '--delta-base-offset', ...flags, join(this.objects, 'pack/pack')];
    return `pack-${textOf(await this.run(args, { input: lines(ids), withSource }))}`;
  }

  /** With `-t` among the flags, folders are listed too. */
  async changes(oldTree: string, newTree: string, ...flags: string[]): Promise<Change[]> {
    if (oldTree === newTree) return [];
    return changesIn((await this.read(['diff-tree', '-r', '--raw', '-z', ...flags, oldTree, newTree])).stdout);
  }

  writeTree(files: (FileSide & { path: string })[]): Promise<string> {
    return withScratch(this.scratch, async (folder) => {
      const variables = { GIT_INDEX_FILE: join(folder, 'index') };
      const input = nulTerminated(files.map(({ mode, id, path }) => `${mode} ${id}\t${path}`));
      if (files.length > 0) await this.run(['update-index', '-z', '--index-info'], { variables, input });
      return textOf(await this.run(['write-tree', '--missing-ok'], { variables }));
    });
  }

  async writeCommit(tree: string, parent?: string): Promise<string> {
    return textOf(await this.run(['commit-tree', '-m', 'snapshot', ...(parent ? ['-p', parent] : []), tree]));
  }
}
