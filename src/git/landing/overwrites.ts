/** What a merge would overwrite in its base's checkout. git itself overwrites ignored files without a word. */

import type { Stats } from 'node:fs';
import { lstat } from 'node:fs/promises';
import { onPath } from '../../os/path-calls.ts';
import { foldersAbove, readablePath, recordsIn } from '../diff/changes.ts';
import type { Git } from '../git.ts';
import { bytesOf, type Change, type RawPath } from './uncommitted.ts';

/** So many paths are looked up in one guarded call. */
const BATCH_SIZE = 500;

export interface TreeChange {
  path: RawPath;
  /** A, D, M or T. */
  status: string;
  isSubmodule: boolean;
}

export async function changesBetween(git: Git, directory: string, from: string, to: string): Promise<TreeChange[]> {
  const flags = ['-r', '-z', '--no-renames', '--ignore-submodules=none'];
  const { stdout } = await git.run(directory, ['diff-tree', ...flags, from, to]);
  const fields = [...recordsIn(stdout)];
  return Array.from({ length: fields.length / 2 }, (_, index) => {
    const [, mode, , , status] = fields[2 * index].split(' ');
    return { path: fields[2 * index + 1], status, isSubmodule: mode === '160000' };
  });
}

async function entriesAt(root: string, paths: RawPath[]): Promise<Map<RawPath, Stats>> {
  const entries = new Map<RawPath, Stats>();
  for (let start = 0; start < paths.length; start += BATCH_SIZE) {
    const look = async (): Promise<void> => {
      for (const path of paths.slice(start, start + BATCH_SIZE)) {
        const stats = await lstat(Buffer.concat([Buffer.from(`${root}/`), bytesOf(path)])).catch(() => undefined);
        if (stats) entries.set(path, stats);
      }
    };
    await onPath(root, look, { isTransfer: true });
  }
  return entries;
}

/** Untracked and ignored entries that are where the merge puts a file, or a folder for one. */
async function untrackedInTheWay(git: Git, root: string, incoming: TreeChange[]): Promise<RawPath[]> {
  const added = incoming.filter(({ status }) => status === 'A' || status === 'T');
  const deleted = incoming.filter(({ status }) => status === 'D' || status === 'T').map(({ path }) => path);
  const folders = [...new Set(added.flatMap(({ path }) => foldersAbove(path)))];
  const entries = await entriesAt(root, [...added.map(({ path }) => path), ...folders, ...deleted]);
  // On a file system that ignores case, a file that is renamed to another case is found under both names.
  const identityOf = (path: RawPath): string => `${entries.get(path)?.ino} ${readablePath(path).toLowerCase()}`;
  const leaving = new Set(deleted.map(identityOf));
  const stays = (path: RawPath): boolean =>
    entries.get(path)?.isDirectory() === false && !leaving.has(identityOf(path));
  const leavingPaths = new Set(deleted);
  const found = folders.filter(stays);
  for (const { path, isSubmodule } of added) {
    // What is seen through a link that the merge removes is not at this path.
    if (foldersAbove(path).some((folder) => leavingPaths.has(folder))) continue;
    if (stays(path)) found.push(path);
    else if (entries.get(path)?.isDirectory() && !isSubmodule) {
      const inside = `:(literal)${readablePath(path)}/`;
      found.push(...recordsIn((await git.run(root, ['ls-files', '-z', '--others', '--', inside])).stdout));
    }
  }
  return found;
}

/** `local` is what the checkout at `root` has not committed. */
export async function overwrittenBy(
  git: Git,
  root: string,
  incoming: TreeChange[],
  local: Change[],
): Promise<RawPath[]> {
  // A merge changes only the commit that a submodule is meant to be at, and none of its files.
  const touched = new Set(incoming.filter(({ isSubmodule }) => !isSubmodule).map(({ path }) => path));
  const edited = local.map(({ path }) => path).filter((path) => touched.has(path));
  return [...new Set([...edited, ...(await untrackedInTheWay(git, root, incoming))])];
}
