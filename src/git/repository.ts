/** Which git repository and branch a directory is in, from git's files: starting git for every pane would be felt. */
import { realpath, stat } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { onPath } from '../os/path-calls.ts';
import { pathExists, readEnd, statOf } from '../os/path-lookups.ts';
import { USUAL_DEFAULTS } from './bases.ts';
import { ownGit } from './own-git.ts';
import { nameOfRepository } from './worktree-folders.ts';

export interface Repository {
  name: string;
  /** The top of the worktree. */
  root: string;
  /** The top of the main worktree, when this is another. A bare repository has none. */
  mainRoot?: string;
  /** The start of the commit's id when no branch is checked out. */
  branch: string;
  branchKind: 'default' | 'other' | 'detached';
}

/** Each is spelled as git writes it in a file: `ref: NAME`, or a commit's id. */
interface Heads {
  own: string;
  remote: string | undefined;
}

const MAX_POINTER_BYTES = 4096;
const MAX_REMEMBERED = 1000;
/** What the file `HEAD` holds when the refs are kept in a reftable. */
const REFTABLE_HEAD = 'ref: refs/heads/.invalid';
const REMOTE_HEAD = 'refs/remotes/origin/HEAD';

/** By git folder. `tables` lists the files that held the refs then: every change of a ref writes a new one. */
const reftableHeads = new Map<string, { tables: string; heads: Promise<Heads> }>();

/** Only a small regular file: a directory that an agent works in may hold anything. */
async function readPointer(path: string): Promise<string | undefined> {
  const bytes = await readEnd(path, 'head', MAX_POINTER_BYTES + 1);
  return bytes && bytes.length <= MAX_POINTER_BYTES ? bytes.toString().trim() : undefined;
}

async function askForHeads(root: string): Promise<Heads> {
  const targetOf = (ref: string): Promise<string | undefined> =>
    ownGit(root, 'symbolic-ref', '--quiet', ref).then(
      (target) => `ref: ${target}`,
      () => undefined,
    );
  const [own, remote] = await Promise.all([targetOf('HEAD'), targetOf(REMOTE_HEAD)]);
  return { own: own ?? (await ownGit(root, 'rev-parse', 'HEAD').catch(() => 'HEAD')), remote };
}

/** A reftable is binary, so git reads it, but only after it has changed. */
async function headsInReftable(root: string, gitFolder: string, common: string): Promise<Heads> {
  const lists = await Promise.all([gitFolder, common].map((each) => readPointer(join(each, 'reftable/tables.list'))));
  const tables = lists.join('\n');
  const known = reftableHeads.get(gitFolder);
  if (known?.tables === tables) return known.heads;
  if (reftableHeads.size >= MAX_REMEMBERED) reftableHeads.clear();
  const heads = askForHeads(root);
  reftableHeads.set(gitFolder, { tables, heads });
  return heads;
}

/** The repository's own folder is `.git` in its main worktree, but a submodule's is elsewhere, and names that worktree. */
async function mainRootOf(common: string): Promise<string | undefined> {
  const config = (await readEnd(join(common, 'config'), 'head', MAX_POINTER_BYTES))?.toString() ?? '';
  if (/^\s*bare = true$/m.test(config)) return undefined;
  if (basename(common) === '.git') return dirname(common);
  const configured = /^\s*worktree = "?(.+?)"?$/m.exec(config)?.[1];
  const root = configured && resolve(common, configured);
  return root && (await pathExists(root)) ? root : undefined;
}

async function repositoryAt(directory: string): Promise<Repository | undefined> {
  const dotGit = join(directory, '.git');
  const stats = await statOf(dotGit);
  if (!stats) return undefined;
  const linked = stats.isFile() ? /^gitdir: (.+)/.exec((await readPointer(dotGit)) ?? '')?.[1] : undefined;
  const gitFolder = resolve(directory, linked ?? '.git');
  const head = await readPointer(join(gitFolder, 'HEAD'));
  if (head === undefined) return undefined;

  const shared = await readPointer(join(gitFolder, 'commondir'));
  const common = resolve(gitFolder, shared ?? '');
  const mainRoot = shared === undefined ? undefined : await mainRootOf(common);
  const { own, remote } =
    head === REFTABLE_HEAD
      ? await headsInReftable(directory, gitFolder, common)
      : { own: head, remote: await readPointer(join(common, REMOTE_HEAD)) };
  const place = {
    name: nameOfRepository(shared === undefined ? directory : (mainRoot ?? common)),
    root: directory,
    mainRoot,
  };
  const branch = /^ref: (?:refs\/heads\/)?(.+)/.exec(own)?.[1];
  if (branch === undefined) return { ...place, branch: own.slice(0, 7), branchKind: 'detached' };
  const isDefault = USUAL_DEFAULTS.includes(branch) || remote === `ref: refs/remotes/origin/${branch}`;
  return { ...place, branch, branchKind: isDefault ? 'default' : 'other' };
}

/** Rejects only if a path does not answer. */
export async function findRepository(directory: string): Promise<Repository | undefined> {
  const parent = dirname(directory);
  return (await repositoryAt(directory)) ?? (parent === directory ? undefined : findRepository(parent));
}

/**
 * The folders around a directory that have a file named `.git`, nearest first: linked worktrees and submodules.
 * Every new pane asks, so this takes one guarded call.
 */
export function linkedCheckoutsAround(directory: string): Promise<string[]> {
  return onPath(directory, async () => {
    const roots: string[] = [];
    for (let path = await realpath(directory); path !== '/'; path = dirname(path)) {
      const dotGit = await stat(join(path, '.git')).catch(() => undefined);
      if (dotGit?.isDirectory()) break;
      if (dotGit) roots.push(path);
    }
    return roots;
  });
}
