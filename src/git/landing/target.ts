/** Finds the worktree that is to be merged or taken away. Nothing else in this folder acts on one that has not passed here. */
import { join, resolve } from 'node:path';
import { UserError } from '../../os/errors.ts';
import { isWithin, withTilde } from '../../os/folders.ts';
import { defaultBranchNames } from '../bases.ts';
import type { Git } from '../git.ts';
import { type Worktree, worktreesOf } from '../worktrees.ts';
import { entryAt, namesIn, textIn } from './files.ts';

/** By the file or folder that git keeps while each is under way. */
const OPERATIONS = Object.entries({
  'rebase-merge': 'a rebase',
  'rebase-apply': 'a rebase',
  MERGE_HEAD: 'a merge',
  CHERRY_PICK_HEAD: 'a cherry-pick',
  REVERT_HEAD: 'a revert',
  sequencer: 'a cherry-pick',
  BISECT_LOG: 'a bisection',
});

/** A worktree with its git folder. Unlike in git's list, one in the middle of a rebase has the branch that is being rebased. */
export interface LocatedWorktree extends Worktree {
  /** Holds its index and its HEAD. */
  gitFolder: string;
}

export interface Target {
  /** The repository's own folder, which all its worktrees share. */
  commonFolder: string;
  /** The main one first. */
  checkouts: LocatedWorktree[];
  worktree: LocatedWorktree;
  /** Its branch, or else its path. */
  name: string;
}

export function commonFolderOf(git: Git, directory: string): Promise<string> {
  return git(directory, 'rev-parse', '--path-format=absolute', '--git-common-dir');
}

/** By the path of the worktree, whose folder may have gone. */
export async function linkedGitFolders(commonFolder: string): Promise<Map<string, string>> {
  const folders = new Map<string, string>();
  for (const name of await namesIn(join(commonFolder, 'worktrees'))) {
    const folder = join(commonFolder, 'worktrees', name);
    const pointer = await textIn(join(folder, 'gitdir'));
    if (pointer) folders.set(resolve(folder, pointer, '..'), folder);
  }
  return folders;
}

async function branchInRebase(gitFolder: string): Promise<string | null> {
  for (const folder of ['rebase-merge', 'rebase-apply']) {
    const ref = await textIn(join(gitFolder, folder, 'head-name'));
    if (ref?.startsWith('refs/heads/')) return ref.slice('refs/heads/'.length);
  }
  return null;
}

export async function checkoutsOf(git: Git, directory: string, commonFolder: string): Promise<LocatedWorktree[]> {
  const [worktrees, linked] = await Promise.all([worktreesOf(git, directory), linkedGitFolders(commonFolder)]);
  return Promise.all(
    worktrees.map(async (worktree) => {
      const gitFolder = linked.get(worktree.path) ?? commonFolder;
      return { ...worktree, gitFolder, branch: worktree.branch ?? (await branchInRebase(gitFolder)) };
    }),
  );
}

/** Such as `a rebase`. */
export async function operationIn({ gitFolder }: Pick<LocatedWorktree, 'gitFolder'>): Promise<string | undefined> {
  const names = await namesIn(gitFolder);
  return OPERATIONS.find(([name]) => names.includes(name))?.[1];
}

/**
 * `name` is a branch or a worktree's path. Without one, the target is the worktree that `directory` is in. It is never the
 * main checkout, nor that of a default branch.
 */
export async function findTarget(git: Git, directory: string, name: string | undefined): Promise<Target> {
  const commonFolder = await commonFolderOf(git, directory);
  const checkouts = await checkoutsOf(git, directory, commonFolder);
  const path = name === undefined ? await git(directory, 'rev-parse', '--show-toplevel') : resolve(directory, name);
  const worktree = checkouts.find(({ branch }) => branch === name) ?? checkouts.find((each) => each.path === path);
  if (!worktree) throw new UserError(`no worktree has the branch ${name}`);
  const { branch } = worktree;
  const label = branch ?? withTilde(worktree.path);
  if (worktree.gitFolder === commonFolder) throw new UserError(`${label} is in the main worktree`);
  if (branch !== null && (await defaultBranchNames(git, checkouts[0])).includes(branch))
    throw new UserError(`${branch} is a default branch, and qtm leaves its worktree alone`);
  if (await entryAt(worktree.path)) {
    const found = await git(worktree.path, 'rev-parse', '--absolute-git-dir').catch(() => undefined);
    if (found !== worktree.gitFolder)
      throw new UserError(
        `${withTilde(worktree.path)} is no longer linked to this repository; see git worktree repair`,
      );
  }
  return { commonFolder, checkouts, worktree, name: label };
}

/** Throws if taking the folder away would take anything else with it, or the user has locked it. */
export function checkRemovable({ commonFolder, checkouts, worktree }: Target): void {
  const folder = withTilde(worktree.path);
  if (worktree.isLocked) throw new UserError(`${folder} is locked; git worktree unlock frees it`);
  const others = [commonFolder, ...checkouts.filter((each) => each !== worktree).map(({ path }) => path)];
  const inner = others.find((path) => isWithin(path, worktree.path));
  if (inner) throw new UserError(`${folder} has ${withTilde(inner)} inside it`);
}
