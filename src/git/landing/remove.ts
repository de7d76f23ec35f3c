import { resolve } from 'node:path';
import { UserError } from '../../os/errors.ts';
import { withTilde } from '../../os/folders.ts';
import { pathExists } from '../../os/path-lookups.ts';
import type { Git } from '../git.ts';
import { type Worktree, worktreesOf } from '../worktrees.ts';

/** Merged means contained in what the main worktree has checked out. The branch stays. `userOf` names whatever is working in a folder. */
export async function removeWorktree(
  git: Git,
  directory: string,
  branch: string,
  userOf: (path: string) => string | undefined,
): Promise<Worktree> {
  const [main, ...others] = await worktreesOf(git, directory);
  const worktree = others.find((each) => each.branch === branch || each.path === resolve(directory, branch));
  if (!worktree)
    throw new UserError(
      main.branch === branch ? `${branch} is in the main worktree` : `no worktree has the branch ${branch}`,
    );
  const { path, head } = worktree;
  const refuse = (cause: string): UserError => new UserError(`${withTilde(path)} ${cause}`);
  if ((await pathExists(path)) && (await git(path, 'status', '--porcelain', '--untracked-files=normal')))
    throw refuse('has uncommitted work');
  const unmerged = Number(await git(main.path, 'rev-list', '--count', `${main.head}..${head}`));
  if (unmerged > 0)
    throw refuse(`has ${unmerged} commit${unmerged > 1 ? 's' : ''} not merged into ${main.branch ?? 'HEAD'}`);
  const user = userOf(path);
  if (user) throw refuse(`is in use by ${user}`);
  await git(main.path, 'worktree', 'remove', '--', path);
  return worktree;
}
