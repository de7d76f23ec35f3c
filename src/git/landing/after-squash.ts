/**
 * git does not know that a squash came from a branch, so more work there would conflict with the squash of its own earlier
 * work. A merge commit on the branch tells it. The branch loses no commit by that.
 */
import { UserError } from '../../os/errors.ts';
import type { Git } from '../git.ts';
import type { LandingTools } from './tools.ts';
import { runUserGit } from './user-git.ts';

const SUBJECT = 'Record the squash of this branch';

/** `squash` holds all that the worktree's last commit does. git refuses if it would overwrite a file there. */
export async function recordSquash(
  tools: LandingTools,
  root: string,
  squash: string,
  environment: Record<string, string>,
): Promise<void> {
  const run = async (...args: string[]): Promise<string> => {
    const { isOk, output } = await runUserGit(tools, root, args, { environment });
    if (!isOk) throw new UserError(output.trim().split('\n')[0]);
    return output.trim();
  };
  const commit = await run('commit-tree', `${squash}^{tree}`, '-p', 'HEAD', '-p', squash, '-m', SUBJECT);
  await run('merge', '--quiet', '--ff-only', '--no-squash', '--no-autostash', '--no-overwrite-ignore', commit);
}

/** The commit up to which the branch has been squashed already, if any. */
export async function lastSquashOf(git: Git, root: string): Promise<string | undefined> {
  const search = ['--max-count=1', '--first-parent', '--merges', `--grep=^${SUBJECT}$`];
  return (await git(root, 'rev-list', ...search, 'HEAD', '--')) || undefined;
}
