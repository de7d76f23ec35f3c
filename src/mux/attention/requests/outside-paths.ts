/** Finds which of a request's paths lead out of its agent's directory: by `..`, by `~`, or through a symbolic link. */
import { readlink, realpath } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { containsPath } from '../../../agents/request-paths.ts';
import { onPath } from '../../../os/path-calls.ts';

/** Links are followed for this many paths of one request. The others count as outside. */
const MAX_CHECKED_PATHS = 1000;
/** As many as Linux follows in one path. */
const MAX_FOLLOWED_LINKS = 40;
/** Paths that have not answered by now count as outside until they do. It is before the board takes an Allow. */
const CHECK_DEADLINE_MS = 400;

/** `..` is left in place, since after a link it does not undo the name before it. */
function absolute(directory: string, path: string): string {
  if (path === '~' || path.startsWith('~/')) return homedir() + path.slice(1);
  return isAbsolute(path) ? path : `${directory}/${path}`;
}

/** Where a write to `path` would go. The file and its folders need not exist, and a link may point to nothing yet. */
async function destination(path: string, links = { left: MAX_FOLLOWED_LINKS }): Promise<string> {
  try {
    return await realpath(path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
  }
  const parent = await destination(dirname(path), links);
  const place = join(parent, basename(path));
  const target = await readlink(place).catch(() => undefined);
  if (target === undefined) return place;
  if (links.left-- === 0) throw new Error('too many links');
  return destination(isAbsolute(target) ? target : `${parent}/${target}`, links);
}

/** Some agents tidy `..` away before they open a file and some do not, so both readings must stay inside. */
async function escapeOf(root: string, path: string): Promise<string | undefined> {
  for (const reading of new Set([path, resolve(path)])) {
    const found = await onPath(reading, () => destination(reading)).catch(() => undefined);
    if (found === undefined || !containsPath(root, found)) return found ?? resolve(path);
  }
  return undefined;
}

/**
 * Calls `found` at once with what the names alone show, and again when links have been followed. It is given the
 * places that the paths lead to. A path that cannot be followed counts as outside.
 */
export async function findOutsidePaths(
  directory: string,
  written: string[],
  found: (outside: string[]) => void,
): Promise<void> {
  const paths = written.map((path) => absolute(directory, path));
  const tidied = [...new Set(paths.map((path) => resolve(path)))];
  found(tidied.filter((path) => !containsPath(directory, path)));
  const deadline = setTimeout(() => found(tidied), CHECK_DEADLINE_MS);
  const root = await onPath(directory, () => destination(directory)).catch(() => directory);
  const escapes = await Promise.all(paths.map((path, at) => (at < MAX_CHECKED_PATHS ? escapeOf(root, path) : path)));
  clearTimeout(deadline);
  found([...new Set(escapes.filter((path) => path !== undefined))]);
}
