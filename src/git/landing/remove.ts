/** What a worktree holds that its base lacks. `worktree remove` refuses to take that away, and `worktree discard` tells of it. */
import { counted } from '../../os/counted.ts';
import { UserError } from '../../os/errors.ts';
import { withTilde } from '../../os/folders.ts';
import { baseOf } from '../bases.ts';
import type { Git } from '../git.ts';
import { commitOf } from '../worktrees.ts';
import { mergeStateOf } from './merged.ts';
import { checkRemovable, operationIn, type Target } from './target.ts';
import { changesIn, type RawPath, submodulesWithOwnCommits } from './uncommitted.ts';

export interface UnlandedWork {
  uncommitted: RawPath[];
  /** Zero if the base, or what the main worktree has checked out, has the same changes. */
  commitCount: number;
  base: string;
  /** Those with commits that no remote has. */
  submodules: string[];
}

export async function unlandedWorkIn(git: Git, { checkouts: [main], worktree }: Target): Promise<UnlandedWork> {
  const { path, branch, isMissing } = worktree;
  // In a rebase, the branch has commits that HEAD has not.
  const head = (branch !== null && (await commitOf(git, main.path, `refs/heads/${branch}`))) || worktree.head;
  const base = await baseOf(git, path, main.path).catch(() => ({ branch: main.branch, tip: main.head }));
  let commitCount = Number(await git(main.path, 'rev-list', '--count', `${base.tip}..${head}`, '--'));
  for (const tip of new Set([base.tip, main.head])) {
    const state = await mergeStateOf(git, main.path, { branch, head, base: tip }).catch(() => 'unmerged');
    if (state !== 'unmerged') commitCount = 0;
  }
  return {
    uncommitted: isMissing ? [] : (await changesIn(git, path)).map((change) => change.path),
    commitCount,
    base: base.branch ?? 'HEAD',
    submodules: isMissing ? [] : await submodulesWithOwnCommits(git, path),
  };
}

/** Throws unless all the work in it has reached its base. */
export async function checkLanded(git: Git, target: Target): Promise<void> {
  checkRemovable(target);
  const refusal = (cause: string): UserError => new UserError(`${withTilde(target.worktree.path)} ${cause}`);
  const { uncommitted, commitCount, base, submodules } = await unlandedWorkIn(git, target);
  if (uncommitted.length > 0) throw refusal('has uncommitted work');
  if (commitCount > 0) throw refusal(`has ${counted(commitCount, 'commit')} not merged into ${base}`);
  if (submodules.length > 0) throw refusal(`has commits in the submodule ${submodules[0]} that were never pushed`);
  const operation = await operationIn(target.worktree);
  if (operation) throw refusal(`is in the middle of ${operation}`);
}
