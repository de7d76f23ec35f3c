/** A git worktree for each branch, beside its repository. */
import { basename, dirname, join, resolve } from 'node:path';
import { UserError } from '../os/errors.ts';
import { pathExists } from '../os/path-lookups.ts';
import { type Git, succeeds } from './git.ts';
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
  const topOf = (path: string): Promise<string | undefined> =>
    git(path, 'rev-parse', '--show-toplevel').catch(() => undefined);
  const configured = await topOf(listed);
  if (configured) return configured;
  const top = await topOf(directory);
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

async function add(git: Git, directory: string, branch: string, chosen: string): Promise<string> {
  const worktrees = await worktreesOf(git, directory);
  if (/^-|^(HEAD|@)$/.test(branch) || !(await succeeds(git(directory, 'check-ref-format', `refs/heads/${branch}`))))
    throw new UserError(`not a valid branch name: ${JSON.stringify(branch)}`);
  const existing = worktrees.find((each) => each.branch === branch);
  if (existing) return existing.path;
  const { path: main } = worktrees[0];
  const folder = chosen ? resolve(main, chosen, basename(main)) : join(dirname(main), `${basename(main)}.worktrees`);
  const wanted = join(folder, branch.replace(/[^\p{L}\p{N}._-]/gu, '-'));
  let path = wanted;
  for (let count = 2; await pathExists(path); count++) path = `${wanted}-${count}`;
  const isKnown = await git(
    directory,
    'for-each-ref',
    '--count=1',
    '--format=%(refname)',
    `refs/heads/${branch}`,
    `refs/remotes/*/${branch}`,
  );
  // With only a remote's branch of that name, git makes a local one that follows it.
  await git(
    directory,
    'worktree',
    'add',
    ...(isKnown.endsWith(`/${branch}`) ? ['--', path, branch] : ['-b', branch, '--', path]),
  );
  return path;
}

/** By repository, while it has any under way. */
const lastAdditions = new Map<string, Promise<unknown>>();

/**
 * Its path. A new branch starts from what `directory` has checked out. They are made in turn, since git's locks do not wait.
 * With an empty `parentFolder`, it goes beside the repository.
 */
export async function worktreeFor(
  git: Git,
  directory: string,
  branch: string,
  { parentFolder }: { parentFolder: string },
): Promise<string> {
  const [{ path: main }] = await worktreesOf(git, directory);
  const added = Promise.resolve(lastAdditions.get(main)).then(() => add(git, directory, branch, parentFolder));
  const ended: Promise<unknown> = succeeds(added).then(
    () => lastAdditions.get(main) === ended && lastAdditions.delete(main),
  );
  lastAdditions.set(main, ended);
  return added;
}
