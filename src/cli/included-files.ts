/** Copies the files that `.worktreeinclude` names into a new worktree. As in git/includes.ts, a path has one character for each byte. */
import {
  constants,
  copyFileSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  type Stats,
  symlinkSync,
  utimesSync,
} from 'node:fs';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Git } from '../git/git.ts';
import { ignoredAmong, includedPaths } from '../git/includes.ts';
import { describeError, UserError } from '../os/errors.ts';

/** Signals are heard between batches, so that no file is left half copied. */
const FILES_PER_BATCH = 100;

export interface Copied {
  /** As text. */
  paths: string[];
  /** These were left out, since the worktree's own rules would let them be committed. */
  notIgnored: string[];
}

const bytesOf = (path: string): Buffer => Buffer.from(path, 'latin1');
const textOf = (path: string): string => bytesOf(path).toString();
const statsOf = (path: string): Stats | undefined => lstatSync(bytesOf(path), { throwIfNoEntry: false });

class Copier {
  private readonly source: string;
  private readonly target: string;
  private readonly usableFolders = new Map<string, boolean>([['.', true]]);

  constructor(source: string, target: string) {
    this.source = Buffer.from(source).toString('latin1');
    this.target = Buffer.from(target).toString('latin1');
  }

  /** Nothing is there, and nothing on the way there is a file or a link. */
  isFree(path: string): boolean {
    return this.isUsableFolder(dirname(path)) && !statsOf(join(this.target, path));
  }

  /** git lists a repository inside the checkout as one path. Another worktree, whose `.git` is a file, is left out. */
  filesOf(path: string): string[] {
    if (!path.endsWith('/')) return [path];
    return statsOf(join(this.source, path, '.git'))?.isDirectory() ? this.allUnder(path.slice(0, -1)) : [];
  }

  /** Returns false for what cannot be copied, such as a socket, or a file that has gone meanwhile. */
  copy(path: string): boolean {
    const [from, to] = [bytesOf(join(this.source, path)), bytesOf(join(this.target, path))];
    const stats = statsOf(join(this.source, path));
    if (!stats || !(stats.isFile() || stats.isSymbolicLink() || stats.isDirectory())) return false;
    this.makeFolder(stats.isDirectory() ? path : dirname(path));
    if (stats.isSymbolicLink()) symlinkSync(bytesOf(this.linkFor(path)), to);
    if (stats.isFile()) {
      copyFileSync(from, to, constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE);
      utimesSync(to, stats.atime, stats.mtime);
    }
    return !stats.isDirectory();
  }

  private allUnder(path: string): string[] {
    const full = join(this.source, path);
    if (!statsOf(full)?.isDirectory()) return [path];
    return [path, ...readdirSync(bytesOf(full), 'latin1').flatMap((name) => this.allUnder(join(path, name)))];
  }

  /** A relative link that leaves the checkout would lead elsewhere from the worktree, so it becomes absolute. */
  private linkFor(path: string): string {
    const link = readlinkSync(bytesOf(join(this.source, path)), 'latin1');
    const leavesCheckout = !isAbsolute(link) && /^\.\.(\/|$)/.test(join(dirname(path), link));
    return leavesCheckout ? resolve(this.source, dirname(path), link) : link;
  }

  private isUsableFolder(folder: string): boolean {
    const isUsable =
      this.usableFolders.get(folder) ??
      (this.isUsableFolder(dirname(folder)) && (statsOf(join(this.target, folder))?.isDirectory() ?? true));
    this.usableFolders.set(folder, isUsable);
    return isUsable;
  }

  /** A private folder stays private, but its owner must be able to fill it. */
  private makeFolder(folder: string): void {
    if (statsOf(join(this.target, folder))) return;
    this.makeFolder(dirname(folder));
    const { mode = 0 } = statsOf(join(this.source, folder)) ?? {};
    mkdirSync(bytesOf(join(this.target, folder)), { mode: (mode & 0o777) | 0o700 });
  }
}

/** Never overwrites anything, so it can be run again after a failure. `onStart` hears how many files there are, if any. */
export async function copyIncluded(
  git: Git,
  source: string,
  target: string,
  onStart: (count: number) => void = () => {},
): Promise<Copied> {
  const copier = new Copier(source, target);
  const wanted = (await includedPaths(git, source)).flatMap((path) => copier.filesOf(path));
  const missing = wanted.filter((path) => copier.isFree(path));
  const ignored = new Set(missing.length > 0 ? await ignoredAmong(git, target, missing) : []);
  if (ignored.size > 0) onStart(ignored.size);
  const paths: string[] = [];
  for (const [index, path] of [...ignored].entries()) {
    if (index % FILES_PER_BATCH === 0) await nextTurn();
    try {
      if (copier.copy(path)) paths.push(textOf(path));
    } catch (error) {
      throw new UserError(`cannot copy ${textOf(path)}: ${describeError(error)}`);
    }
  }
  return { paths, notIgnored: missing.filter((path) => !ignored.has(path)).map(textOf) };
}
