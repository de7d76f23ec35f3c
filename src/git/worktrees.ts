/** A git worktree for each branch, beside its repository. */
import { basename, dirname, join, resolve } from 'node:path';
import { UserError } from '../os/errors.ts';
import { pathExists } from '../os/path-lookups.ts';
import { type Git, succeeds } from './git.ts';

export interface Worktree {
  path: string;
  branch: string | null;
  head: string;
}

/** The main one first. */
export async function worktreesOf(git: Git, directory: string): Promise<Worktree[]> {
  const records = (await git(directory, 'worktree', 'list', '--porcelain')).trim().split('\n\n');
  return records.map((record) => ({
    path: /^worktree (.*)/.exec(record)?.[1] ?? '',
    branch: /^branch refs\/heads\/(.*)/m.exec(record)?.[1] ?? null,
    head: /^HEAD (\w+)/m.exec(record)?.[1] ?? 'HEAD',
  }));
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
