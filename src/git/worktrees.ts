/** A repository's worktrees, in every layout. */
import { join } from 'node:path';
import { UserError } from '../os/errors.ts';
import { pathExists } from '../os/path-lookups.ts';
import type { Git } from './git.ts';
import { recordOf } from './worktree-records.ts';

export interface Worktree {
  path: string;
  /** Null if no branch is checked out. */
  branch: string | null;
  head: string;
  /** It has no files to work in: `path` is the repository's own folder. Only the first of a list can be so. */
  isBare: boolean;
  /** Its folder has gone, and git still lists it. */
  isMissing: boolean;
  isLocked: boolean;
}

/** A path is printed as it is, and may hold a newline. */
const LISTED_WORKTREE = /^worktree ([^\0]*?)\n((?:bare|HEAD \w+)(?:\n.+)*)$/gm;

/**
 * git names the main worktree after the repository's folder, which is wrong where that is kept elsewhere: for a submodule,
 * and with `--separate-git-dir`. Nothing in the latter leads back to its files, so a linked worktree relies on its record.
 */
async function mainCheckout(git: Git, listed: string, directory: string): Promise<string | undefined> {
  if (await pathExists(join(listed, '.git'))) return listed;
  const configured = await topOf(git, listed);
  if (configured) return configured;
  const top = await topOf(git, directory);
  if (!top || (await git(directory, 'rev-parse', '--absolute-git-dir')) === listed) return top;
  const recorded = (await recordOf(top))?.repository;
  return recorded && (await pathExists(join(recorded, '.git'))) ? recorded : undefined;
}

/** The main one first, even if it is bare. */
export async function worktreesOf(git: Git, directory: string): Promise<Worktree[]> {
  const listed = await git(directory, 'worktree', 'list', '--porcelain');
  const [main, ...linked] = [...listed.matchAll(LISTED_WORKTREE)].map(
    ([, path, facts]): Worktree => ({
      path,
      branch: /^branch refs\/heads\/(.*)/m.exec(facts)?.[1] ?? null,
      head: /^HEAD (\w+)/m.exec(facts)?.[1] ?? 'HEAD',
      isBare: /^bare$/m.test(facts),
      isMissing: /^prunable/m.test(facts),
      isLocked: /^locked/m.test(facts),
    }),
  );
  if (!main) throw new UserError(`git lists no worktree for ${directory}`);
  // git never calls a locked worktree prunable.
  for (const each of linked) if (each.isLocked) each.isMissing = !(await pathExists(each.path));
  const checkout = main.isBare ? undefined : await mainCheckout(git, main.path, directory);
  if (main.isBare) main.head = (await commitOf(git, main.path, 'HEAD')) ?? main.head;
  return [{ ...main, path: checkout ?? main.path, isBare: checkout === undefined }, ...linked];
}

/** Undefined if `ref` names no commit. */
export function commitOf(git: Git, directory: string, ref: string): Promise<string | undefined> {
  return git(directory, 'rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`).catch(
    () => undefined,
  );
}

/** Undefined in a bare repository. */
export function topOf(git: Git, directory: string): Promise<string | undefined> {
  return git(directory, 'rev-parse', '--show-toplevel').catch(() => undefined);
}
