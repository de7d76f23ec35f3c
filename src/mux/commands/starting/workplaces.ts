/** Makes the worktrees that `agent start` asks for, once their set-up command has been approved. */

import { join } from 'node:path';
import {
  checkBranchName,
  needsSetup,
  numberedBranches,
  startingPoint,
  worktreeFor,
} from '../../../git/new-worktrees.ts';
import { setupMarkOf } from '../../../git/worktree-records.ts';
import { topOf, worktreesOf } from '../../../git/worktrees.ts';
import { withTilde } from '../../../os/folders.ts';
import { pathExists } from '../../../os/path-lookups.ts';
import { projectCommand } from '../../attention/worktrees/project-commands.ts';
import { getOption } from '../../model/options/store.ts';
import { ensureApproved } from '../approving.ts';
import type { Context } from '../definition.ts';
import { mention } from '../opening.ts';
import type { StartRequest } from './request.ts';
import { type Setup, sourceOfFiles } from './setup.ts';

/** Where one agent is to work. */
export interface Workplace {
  directory: string;
  branch?: string;
  /** Absent if the directory is ready. */
  setup?: Setup;
}

/** Two groups of attempts that are started together must not pick the same numbers. */
let lastGroup: Promise<unknown> = Promise.resolve();

function inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
  const done = lastGroup.then(work);
  lastGroup = done.catch(() => {});
  return done;
}

/**
 * Checks all that can be checked, and asks for approval. The function that it gives makes the worktrees, one for each
 * agent. `checkBranches` may refuse their names, before any is made.
 */
export async function planWorktrees(
  context: Context,
  directory: string,
  { branch, agents, isAttempts }: StartRequest & { branch: string },
): Promise<(checkBranches: (branches: string[]) => void) => Promise<Workplace[]>> {
  const { git, state, args } = context;
  const worktrees = await worktreesOf(git, directory);
  await checkBranchName(git, directory, isAttempts ? `${branch}-1` : branch);
  const from = await startingPoint(git, directory, args.value('base'));
  const ref = from.isChosen ? args.value('base') : undefined;
  const wantsCommand = !args.has('no-setup') && (isAttempts || (await needsSetup(worktrees, branch)));
  const command = wantsCommand ? await projectCommand(context, 'setup', directory, ref) : undefined;
  await ensureApproved(context, command);

  const ofBase = worktrees.find((each) => each.branch === from.base && !each.isBare && !each.isMissing);
  const checkout = (await topOf(git, directory)) ?? ofBase?.path;
  const script = wantsCommand && !command && checkout && join(checkout, '.qtm/setup');
  if (script && (await pathExists(script)))
    mention(context, `${withTilde(script)} does not run, since it is not executable`);
  const setup = { command, source: await sourceOfFiles(checkout) };
  const home = state.environment.get('HOME') ?? '~';
  const parentFolder = getOption(state, 'worktree-directory').replace(/^~(?=\/|$)/, () => home);
  const make = async (checkBranches: (branches: string[]) => void): Promise<Workplace[]> => {
    const branches = isAttempts ? await numberedBranches(git, directory, branch, agents.length) : [branch];
    checkBranches(branches);
    const group = isAttempts ? branches[0] : undefined;
    const places: Workplace[] = [];
    for (const each of branches) {
      const root = await worktreeFor(git, directory, { branch: each, from, parentFolder, group });
      places.push({ directory: root, branch: each, setup: (await pathExists(setupMarkOf(root))) ? setup : undefined });
    }
    return places;
  };
  return (checkBranches) => (isAttempts ? inTurn(() => make(checkBranches)) : make(checkBranches));
}
