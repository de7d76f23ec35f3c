/** Works out what a merge would do, and refuses one that cannot work. It moves no ref, and changes no index or file. */

import { counted } from '../../os/counted.ts';
import { UserError } from '../../os/errors.ts';
import { withTilde } from '../../os/folders.ts';
import { baseOf } from '../bases.ts';
import { recordsIn } from '../diff/changes.ts';
import type { Git } from '../git.ts';
import { commitOf } from '../worktrees.ts';
import { lastSquashOf } from './after-squash.ts';
import { isAncestor, mergeStateOf } from './merged.ts';
import { changesBetween, overwrittenBy, type TreeChange } from './overwrites.ts';
import { looseCommit } from './pins.ts';
import { type LocatedWorktree, operationIn, type Target } from './target.ts';
import {
  type Change,
  changesIn,
  isConflicted,
  isStaged,
  namesOf,
  submodulesWithOwnCommits,
  treesOf,
} from './uncommitted.ts';

/** A cause that the agent can mend. `advice` tells it so, and `output` is what the hook or the check printed. */
export class MergeProblem extends UserError {
  constructor(
    message: string,
    readonly advice: string,
    readonly output = '',
  ) {
    super(message);
  }
}

export type MergeMethod = 'fast-forward' | 'merge' | 'squash';

export interface MergePlan {
  target: Target;
  branch: string;
  base: string;
  baseTip: string;
  /** Undefined if no worktree has the base checked out. */
  baseCheckout: LocatedWorktree | undefined;
  method: MergeMethod;
  uncommitted: Change[];
  trees: { staged: string; working: string };
  /** The subjects of the branch's own commits, oldest first. */
  subjects: string[];
  /** Commits that the branch has from the base's upstream, or from where it started, and that the base lacks. */
  foreignCount: number;
  /** What the base will hold, and how that differs from now. */
  mergedTree: string;
  incoming: TreeChange[];
  /** Those with commits that no remote has. */
  submodules: string[];
}

/** The tree that merging `commit` into the base gives. */
export async function mergedTreeOf(
  git: Git,
  {
    target,
    branch,
    base,
    baseTip,
    baseCheckout,
  }: Pick<MergePlan, 'target' | 'branch' | 'base' | 'baseTip' | 'baseCheckout'>,
  commit: string,
): Promise<string> {
  // The attributes that choose a merge driver are read from the checkout in which git runs.
  const { path } = baseCheckout ?? target.worktree;
  if (await isAncestor(git, path, baseTip, commit)) return git(path, 'rev-parse', `${commit}^{tree}`);
  const args = ['merge-tree', '--write-tree', '-z', '--name-only', '--no-messages', baseTip, commit];
  const result = await git.run(path, args, { allowedStatuses: 'any' });
  const [tree, ...conflicts] = recordsIn(result.stdout);
  if (result.status === 0) return tree;
  if (/usage: |unknown rev/.test(result.stderr))
    throw new UserError(`merging into a base that has moved needs git 2.38 or later; or rebase ${branch} first`);
  if (result.status !== 1 || tree === undefined) throw new UserError(`git: ${result.stderr.trim()}`);
  const where = conflicts.length > 0 ? ` in ${namesOf(conflicts)}` : '';
  throw new MergeProblem(
    `${branch} conflicts with ${base}${where}`,
    `Your branch ${branch} conflicts with ${base}${where}. Commit your work, merge the local branch ${base} into ${branch}, resolve the conflicts and commit. Do not change ${base}, and do not push.`,
  );
}

/** Throws if the base's checkout is not ready for the merge, or has work that the merge would overwrite. */
export async function checkBaseCheckout(
  git: Git,
  { base, baseCheckout, method, incoming }: Pick<MergePlan, 'base' | 'baseCheckout' | 'method' | 'incoming'>,
): Promise<void> {
  if (!baseCheckout) return;
  const folder = withTilde(baseCheckout.path);
  if (baseCheckout.isMissing)
    throw new UserError(`${base} is checked out in ${folder}, which has gone; see git worktree prune`);
  const operation = await operationIn(baseCheckout);
  if (operation) throw new UserError(`${folder} is in the middle of ${operation}; finish or abort that first`);
  const local = await changesIn(git, baseCheckout.path);
  const lost = await overwrittenBy(git, baseCheckout.path, incoming, local);
  if (lost.length > 0) throw new UserError(`the merge would overwrite work in ${folder}: ${namesOf(lost)}`);
  const staged = local.filter(method === 'fast-forward' ? isConflicted : isStaged).map(({ path }) => path);
  if (staged.length > 0)
    throw new UserError(`${folder} has staged changes, which the merge must not take in: ${namesOf(staged)}`);
}

async function checkCommittable(git: Git, { worktree, name }: Target, changes: Change[]): Promise<void> {
  const operation = await operationIn(worktree);
  if (operation)
    throw new MergeProblem(
      `${name} is in the middle of ${operation}`,
      `Your branch ${name} is in the middle of ${operation}. Finish it, so that the branch can be merged.`,
    );
  const conflicted = namesOf(changes.filter(isConflicted).map(({ path }) => path));
  if (conflicted)
    throw new MergeProblem(
      `${name} has unresolved conflicts in ${conflicted}`,
      `Resolve the conflicts in ${conflicted}.`,
    );
  const nested = namesOf(changes.map(({ path }) => path).filter((path) => path.endsWith('/')));
  if (nested) throw new UserError(`${name} has a repository inside it, which cannot be committed: ${nested}`);
  const status = await git(worktree.path, 'status', '--porcelain=2', '-z', '--no-renames', '--ignore-submodules=none');
  const submodule = /(?:^|\0)1 .. S.(?:M.|.U)(?: \w+){5} ([^\0]*)/.exec(status)?.[1];
  if (submodule)
    throw new UserError(`${name} has uncommitted work in the submodule ${submodule}; commit it there first`);
}

/** `merge.ff` is followed, as `git merge` would. */
async function methodFor(
  git: Git,
  plan: Pick<MergePlan, 'target' | 'branch' | 'base' | 'baseTip'>,
): Promise<MergeMethod> {
  const { target, branch, base, baseTip } = plan;
  const { path, head } = target.worktree;
  const setting = await git(path, 'config', '--type=bool-or-str', '--default=true', 'merge.ff');
  if (await isAncestor(git, path, baseTip, head)) return setting === 'false' ? 'merge' : 'fast-forward';
  if (setting !== 'only') return 'merge';
  throw new MergeProblem(
    `${base} has moved, and merge.ff allows only a fast-forward; rebase ${branch}, or squash it`,
    `Commit your work and rebase your branch ${branch} onto the local branch ${base}. Do not push.`,
  );
}

export async function planMerge(git: Git, target: Target, { squashes }: { squashes: boolean }): Promise<MergePlan> {
  const { worktree, checkouts } = target;
  const { path, branch, head } = worktree;
  if (branch === null) throw new UserError(`${target.name} is on no branch`);
  if (worktree.isMissing) throw new UserError(`${withTilde(path)} has gone; merge ${branch} with git`);
  const uncommitted = await changesIn(git, path);
  await checkCommittable(git, target, uncommitted);
  const { branch: base, tip: baseTip, mergeBase } = await baseOf(git, path);
  if (base === null || base === branch) throw new UserError(`${branch} has no base branch to be merged into`);
  const baseCheckout = checkouts.find((each) => each.branch === base && !each.isBare);
  const sides = { target, branch, base, baseTip, baseCheckout };

  const trees = await treesOf(git, worktree);
  const hasWork = trees.working !== (await git(path, 'rev-parse', `${head}^{tree}`));
  if (!hasWork && (await mergeStateOf(git, path, { branch, head, base: baseTip })) !== 'unmerged')
    throw new UserError(`there is nothing to merge: ${base} has all that ${branch} has`);

  // A base that follows no upstream may still be behind its namesake.
  const remoteTip = await commitOf(git, path, `refs/remotes/origin/${base}`);
  const start = remoteTip ? await git(path, 'merge-base', head, mergeBase, remoteTip) : mergeBase;
  const foreignCount = Number(await git(path, 'rev-list', '--count', `${baseTip}..${start}`, '--'));
  if (squashes && foreignCount > 0)
    throw new UserError(
      `${branch} builds on ${counted(foreignCount, 'commit')} that ${base} lacks, which a squash would pass off as its own; bring ${base} up to date first`,
    );

  const method = squashes ? 'squash' : await methodFor(git, sides);
  const commit = hasWork ? await looseCommit(git, worktree.gitFolder, trees.working, [head]) : head;
  const mergedTree = await mergedTreeOf(git, sides, commit);
  const incoming = await changesBetween(git, path, baseTip, mergedTree);
  if (squashes && incoming.length === 0) throw new UserError(`there is nothing to merge: ${branch} changes no file`);
  await checkBaseCheckout(git, { base, baseCheckout, method, incoming });
  const squashed = squashes ? await lastSquashOf(git, path) : undefined;
  const log = await git(
    path,
    'log',
    '--reverse',
    '--no-show-signature',
    '--format=%s',
    head,
    '--not',
    baseTip,
    start,
    ...(squashed ? [squashed] : []),
    '--',
  );
  return {
    ...sides,
    method,
    uncommitted: hasWork ? uncommitted : [],
    trees,
    subjects: log ? log.split('\n') : [],
    foreignCount,
    mergedTree,
    incoming,
    submodules: await submodulesWithOwnCommits(git, path),
  };
}
