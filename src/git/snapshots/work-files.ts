/** Looks at a checkout's files on disk, by their raw paths, without following a link. */
import { createHash } from 'node:crypto';
import type { BigIntStats, Stats } from 'node:fs';
import { access, constants, lstat, open, readlink } from 'node:fs/promises';
import { onPath } from '../../os/path-calls.ts';
import { foldersAbove, versionOf } from '../diff/changes.ts';
import { EXECUTABLE_MODE, type LeftOut, LINK_MODE } from '../diff/comparison.ts';
import type { Layout } from './layout.ts';

const PATHS_PER_CALL = 100;
const OWNER_EXECUTES = 0o100;
export const PLAIN_MODE = '100644';

export function onDisk(root: string, rawPath: string): Buffer {
  return Buffer.concat([Buffer.from(`${root}/`), Buffer.from(rawPath, 'latin1')]);
}

/** For use inside `onPath`. */
export function statsAt(root: string, rawPath: string): Promise<Stats | undefined> {
  return lstat(onDisk(root, rawPath)).catch(() => undefined);
}

/** As `statsAt`, with times in nanoseconds. */
export function exactStatsAt(root: string, rawPath: string): Promise<BigIntStats | undefined> {
  return lstat(onDisk(root, rawPath), { bigint: true }).catch(() => undefined);
}

/** Runs `look` on each item, a batch to each guarded call. With several `lanes`, the order is only roughly kept. */
export async function lookAtEach<Item>(
  root: string,
  items: Item[],
  look: (item: Item) => Promise<void>,
  { lanes = 1 } = {},
): Promise<void> {
  let next = 0;
  const lookAtBatch = async (): Promise<void> => {
    const batch = items.slice(next, next + PATHS_PER_CALL);
    next += PATHS_PER_CALL;
    for (const item of batch) await look(item);
  };
  const runLane = async (): Promise<void> => {
    while (next < items.length) await onPath(root, lookAtBatch, { isTransfer: true });
  };
  await Promise.all(Array.from({ length: Math.min(lanes, Math.ceil(items.length / PATHS_PER_CALL)) }, runLane));
}

/** The first of a path's folders that is something else, such as a link. For use inside `onPath`. */
export async function falseFolderAbove(root: string, path: string): Promise<string | undefined> {
  for (const folder of foldersAbove(path)) if ((await statsAt(root, folder))?.isDirectory() === false) return folder;
  return undefined;
}

/** Why a file cannot be saved, if it cannot. For use inside `onPath`. */
export async function obstacleTo(
  root: string,
  rawPath: string,
  stats: Stats,
  maxBytes: number,
): Promise<LeftOut['reason'] | undefined> {
  if (stats.isSymbolicLink()) return undefined;
  if (!stats.isFile()) return 'unreadable';
  if (stats.size > maxBytes) return 'too-large';
  if (stats.uid === process.getuid?.() && stats.mode & constants.S_IRUSR) return undefined;
  return access(onDisk(root, rawPath), constants.R_OK).then(
    () => undefined,
    () => 'unreadable',
  );
}

/** When a file last changed. For one that has gone, that is at most when its folder did. For use inside `onPath`. */
export async function changedAt(root: string, rawPath: string): Promise<number> {
  for (const path of ['.', ...foldersAbove(rawPath), rawPath].reverse()) {
    const stats = await statsAt(root, path);
    if (stats) return stats.ctimeMs;
  }
  return 0;
}

/** The version that a snapshot would have for this path now. Undefined if it cannot be read. For use inside `onPath`. */
export async function versionOnDisk({ root, hash }: Layout, rawPath: string): Promise<string | undefined> {
  const stats = await statsAt(root, rawPath);
  if (!stats || stats.isDirectory()) return versionOf(undefined);
  const path = onDisk(root, rawPath);
  const digest = createHash(hash).update(`blob ${stats.size}\0`);
  try {
    if (stats.isSymbolicLink())
      return versionOf({ mode: LINK_MODE, id: digest.update(await readlink(path, 'buffer')).digest('hex') });
    if (!stats.isFile()) return undefined;
    const file = await open(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    for await (const chunk of file.createReadStream()) digest.update(chunk);
  } catch {
    return undefined;
  }
  return versionOf({ mode: stats.mode & OWNER_EXECUTES ? EXECUTABLE_MODE : PLAIN_MODE, id: digest.digest('hex') });
}
