/**
 * Writes saved versions over a checkout's files. A file is removed or replaced only if it has, at that moment, the version
 * that the change names as old. Nothing is reached through a symbolic link, and each file is replaced in one step.
 */
import { chmod, mkdir, readdir, rename, rm, rmdir, symlink, unlink, writeFile } from 'node:fs/promises';
import { describeError, errorCode } from '../../os/errors.ts';
import { onPath } from '../../os/path-calls.ts';
import { type Change, foldersAbove, versionOf } from '../diff/changes.ts';
import { EXECUTABLE_MODE, type FileSide, LINK_MODE } from '../diff/comparison.ts';
import type { Layout } from './layout.ts';
import { lines, type ObjectStore } from './object-store.ts';
import { falseFolderAbove, lookAtEach, onDisk, statsAt, versionOnDisk } from './work-files.ts';

/** A file is written under this name first. One that a crash has left is removed by the next rewind or undo. */
export const TEMPORARY_NAME = '.qtm-rewind.tmp';
const BYTES_PER_READ = 16 * 1024 * 1024;
const IN_THE_WAY = 'something that is not saved is in its way';
const HAS_CHANGED = 'it has changed since it was saved';

/** Why each of these raw paths was left alone. */
export type Skipped = Map<string, string>;

async function holdsOnly(root: string, folder: string, paths: Set<string>): Promise<boolean> {
  for (const name of await readdir(onDisk(root, folder), 'latin1')) {
    const path = `${folder}/${name}`;
    const isFolder = (await statsAt(root, path))?.isDirectory();
    if (!(isFolder ? await holdsOnly(root, path, paths) : paths.has(path))) return false;
  }
  return true;
}

/** The new files that could not be made without harm to something which the changes do not remove. */
export async function blockedFiles(root: string, changes: Change[]): Promise<Skipped> {
  const removed = new Set(changes.filter((change) => !change.new).map(({ path }) => path));
  const byFoldedCase = new Map([...removed].map((path) => [path.toLowerCase(), path]));
  const isBlocked = async (path: string): Promise<boolean> => {
    const falseFolder = await falseFolderAbove(root, path);
    if (falseFolder) return !removed.has(falseFolder);
    const stats = await statsAt(root, path);
    if (!stats) return false;
    if (stats.isDirectory()) return !(await holdsOnly(root, path, removed));
    // On a disk that ignores case, this may be a file that is removed under its other name.
    const namesake = byFoldedCase.get(path.toLowerCase());
    return !namesake || (await statsAt(root, namesake))?.ino !== stats.ino;
  };
  const blocked: Skipped = new Map();
  await lookAtEach(root, changes, async ({ path, old }) => {
    if (!old && (await isBlocked(path).catch(() => true))) blocked.set(path, IN_THE_WAY);
  });
  return blocked;
}

/** Fails if there is any file in it. */
async function removeEmptyFolders(root: string, folder: string): Promise<void> {
  for (const name of await readdir(onDisk(root, folder), 'latin1'))
    if ((await statsAt(root, `${folder}/${name}`))?.isDirectory()) await removeEmptyFolders(root, `${folder}/${name}`);
  await rmdir(onDisk(root, folder));
}

async function checkUnchanged(layout: Layout, { path, old }: Change): Promise<void> {
  if (await falseFolderAbove(layout.root, path)) throw new Error(IN_THE_WAY);
  if ((await versionOnDisk(layout, path)) !== versionOf(old)) throw new Error(old ? HAS_CHANGED : IN_THE_WAY);
}

async function remove(layout: Layout, change: Change, keptFolders: Set<string>): Promise<void> {
  const { root } = layout;
  await checkUnchanged(layout, change);
  await unlink(onDisk(root, change.path));
  for (const folder of foldersAbove(change.path).reverse())
    if (!keptFolders.has(folder)) await rmdir(onDisk(root, folder)).catch(() => {});
}

/** A file that becomes executable may be run by whoever may read it. */
function withExecution(permissions: number, isExecutable: boolean): number {
  if (!isExecutable) return permissions & 0o666;
  return permissions & 0o100 ? permissions & 0o777 : (permissions & 0o666) | ((permissions & 0o444) >> 2);
}

/** Those of the files that the changes remove, since a snapshot knows only whether a file can be run. */
export async function permissionsOfRemoved(root: string, changes: Change[]): Promise<[string, number][]> {
  const permissions: [string, number][] = [];
  await lookAtEach(root, changes, async (change) => {
    const stats = change.new && change.new.mode !== LINK_MODE ? undefined : await statsAt(root, change.path);
    if (stats?.isFile()) permissions.push([change.path, stats.mode & 0o777]);
  });
  return permissions;
}

/** `former` is the permissions of the file when a rewind removed it. */
async function write(
  layout: Layout,
  change: Change,
  { mode }: FileSide,
  content: Buffer,
  former?: number,
): Promise<void> {
  const { root } = layout;
  const { path } = change;
  if (await falseFolderAbove(root, path)) throw new Error(IN_THE_WAY);
  const folder = foldersAbove(path).at(-1) ?? '.';
  await mkdir(onDisk(root, folder), { recursive: true });
  const temporary = onDisk(root, `${folder}/${TEMPORARY_NAME}`);
  const existing = await statsAt(root, path);
  const permissions = existing?.isFile() ? existing.mode : former;
  const isExecutable = mode === EXECUTABLE_MODE;
  try {
    if (mode === LINK_MODE) await symlink(content, temporary);
    else if (permissions === undefined)
      await writeFile(temporary, content, { flag: 'wx', mode: isExecutable ? 0o777 : 0o666 });
    else {
      await writeFile(temporary, content, { flag: 'wx', mode: 0o600 });
      await chmod(temporary, withExecution(permissions, isExecutable));
    }
    await checkUnchanged(layout, change);
    if (existing?.isDirectory()) await removeEmptyFolders(root, path);
    await rename(temporary, onDisk(root, path));
  } catch (error) {
    if (errorCode(error) !== 'EEXIST') await rm(temporary, { force: true });
    throw error;
  }
}

/** Reads the blobs a few at a time. `sizes` has them all. */
async function* contentsOf(store: ObjectStore, ids: string[], sizes: Map<string, number>): AsyncGenerator<Buffer> {
  const sizeOf = (id: string): number => sizes.get(id) as number;
  for (let next = 0; next < ids.length; ) {
    const batch = [ids[next++]];
    for (let bytes = sizeOf(batch[0]); next < ids.length && bytes + sizeOf(ids[next]) <= BYTES_PER_READ; next++) {
      bytes += sizeOf(ids[next]);
      batch.push(ids[next]);
    }
    const { stdout } = await store.run(['cat-file', '--batch', '--buffer'], { input: lines(batch) });
    let offset = 0;
    for (const id of batch) {
      const start = stdout.indexOf('\n', offset) + 1;
      if (stdout.toString('latin1', offset, start) !== `${id} blob ${sizeOf(id)}\n`)
        throw new Error(`cannot read ${id}`);
      yield stdout.subarray(start, start + sizeOf(id));
      offset = start + sizeOf(id) + 1;
    }
  }
}

/** Removes files first, since a new file may take the place of a folder. `sizes` has the blob of every new side. */
export async function putFiles(
  store: ObjectStore,
  layout: Layout,
  changes: Change[],
  { sizes, permissions }: { sizes: Map<string, number>; permissions: Map<string, number> },
): Promise<Skipped> {
  const { root } = layout;
  const skipped: Skipped = new Map();
  const attempt = ({ path }: Change, work: () => Promise<void>): Promise<void> =>
    onPath(root, () => work().catch((error) => void skipped.set(path, describeError(error))), { isTransfer: true });
  const written = changes.flatMap((change) => (change.new ? [{ change, side: change.new }] : []));
  const keptFolders = new Set(written.flatMap(({ change }) => foldersAbove(change.path)));
  for (const change of changes) if (!change.new) await attempt(change, () => remove(layout, change, keptFolders));
  const ids = written.map(({ side }) => side.id);
  let next = 0;
  for await (const content of contentsOf(store, ids, sizes)) {
    const { change, side } = written[next++];
    await attempt(change, () => write(layout, change, side, content, permissions.get(change.path)));
  }
  return skipped;
}
