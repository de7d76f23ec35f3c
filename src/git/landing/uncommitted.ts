/** Reads what a checkout has that its last commit lacks. Nothing here changes its index or its files. */

import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { isAlive } from '../../os/processes.ts';
import { readablePath, recordsIn } from '../diff/changes.ts';
import { type Git, type GitOptions, MAX_CHECKOUT_MS, textOf } from '../git.ts';
import { copyIndex, namesIn, removeFile } from './files.ts';
import type { LocatedWorktree } from './target.ts';

const MAX_NAMED_FILES = 8;

/** A path as git gives it, with one character for each byte, since a file's name need not be UTF-8. */
export type RawPath = string;

export type Place = Pick<LocatedWorktree, 'path' | 'gitFolder'>;

export interface Change {
  path: RawPath;
  /** The two letters of `git status --short`: for the index, and for the file. */
  code: string;
}

export function bytesOf(path: RawPath): Buffer {
  return Buffer.from(path, 'latin1');
}

/** For a message: the first few, and how many more there are. */
export function namesOf(paths: RawPath[]): string {
  const names = paths.slice(0, MAX_NAMED_FILES).map((path) => readablePath(path).replace(/\p{Cc}/gu, '?'));
  const rest = paths.length - names.length;
  return `${names.join(', ')}${rest > 0 ? ` and ${rest} more` : ''}`;
}

/** Staged, unstaged and untracked. An untracked path ends in a slash only if it is a repository of its own. */
export async function changesIn(git: Git, root: string): Promise<Change[]> {
  const flags = ['--porcelain', '-z', '--no-renames', '--untracked-files=all', '--ignore-submodules=none'];
  const { stdout } = await git.run(root, ['status', ...flags]);
  return Array.from(recordsIn(stdout), (entry) => ({ code: entry.slice(0, 2), path: entry.slice(3) }));
}

export function isStaged({ code }: Change): boolean {
  return !' ?'.includes(code[0]);
}

export function isConflicted({ code }: Change): boolean {
  return /U|AA|DD/.test(code);
}

type IndexedGit = (args: string[], options?: GitOptions) => Promise<string>;

/** Gives `work` a git that uses a copy of the checkout's index. */
export async function withIndexCopy<Result>(
  git: Git,
  { path, gitFolder }: Place,
  work: (indexed: IndexedGit) => Promise<Result>,
): Promise<Result> {
  for (const name of await namesIn(gitFolder)) {
    const owner = /^qtm-index-(\d+)-/.exec(name)?.[1];
    // A server that crashed has left it.
    if (owner && !isAlive(Number(owner))) await removeFile(join(gitFolder, name));
  }
  const copy = join(gitFolder, `qtm-index-${process.pid}-${randomUUID()}`);
  const common = { variables: { GIT_INDEX_FILE: copy }, limitMs: MAX_CHECKOUT_MS };
  try {
    await copyIndex(join(gitFolder, 'index'), copy);
    return await work(async (args, options) => textOf(await git.run(path, args, { ...common, ...options })));
  } finally {
    await removeFile(copy);
  }
}

/**
 * As `withIndexCopy`, with an index of the files that `tree` has, as they are on disk now. It has no other file, so nothing
 * that is done with it can delete one that is new, or that was ignored until a hook changed `.gitignore`.
 */
export function withFilesOf<Result>(
  git: Git,
  place: Place,
  tree: string,
  work: (indexed: IndexedGit) => Promise<Result>,
): Promise<Result> {
  return withIndexCopy(git, place, async (indexed) => {
    await indexed(['read-tree', '--reset', tree]);
    await indexed(['add', '--update']);
    return work(indexed);
  });
}

export function stagedTreeOf(git: Git, place: Place): Promise<string> {
  return withIndexCopy(git, place, (indexed) => indexed(['write-tree']));
}

/** The trees of what is staged, and of what `git add --all` would stage. */
export function treesOf(git: Git, place: Place): Promise<{ staged: string; working: string }> {
  return withIndexCopy(git, place, async (indexed) => {
    const staged = await indexed(['write-tree']);
    await indexed(['add', '--all']);
    return { staged, working: await indexed(['write-tree']) };
  });
}

/** Each worktree has its own copy of a submodule's repository, so commits that were never pushed from it go with it. */
export async function submodulesWithOwnCommits(git: Git, root: string): Promise<string[]> {
  const script = 'test -z "$(git rev-list -1 HEAD --branches --not --remotes --tags)" || echo "$displaypath"';
  const paths = await git(root, 'submodule', 'foreach', '--quiet', '--recursive', script).catch(() => '');
  return paths.split('\n').filter(Boolean);
}
