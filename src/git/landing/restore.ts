/** Brings back a worktree that was put aside, at its old path. It overwrites no file and moves no branch. */
import { join } from 'node:path';
import { UserError } from '../../os/errors.ts';
import { withTilde } from '../../os/folders.ts';
import { writeStateFile } from '../../os/state-files.ts';
import { type Git, MAX_CHECKOUT_MS } from '../git.ts';
import { putRecord } from '../ports.ts';
import { entryAt, makeFolder, move, namesIn, textIn } from './files.ts';
import { inRepository } from './pins.ts';
import { deleteRemoval, keptFilesOf, keptGitFolderOf, type Removal, saveRemoval } from './removals.ts';
import { checkoutsOf, linkedGitFolders } from './target.ts';
import type { LandingTools } from './tools.ts';

export interface Restored {
  path: string;
  /** Null if it had none, or could not have its old one. */
  branch: string | null;
  head: string;
  /** What is not as it was. */
  notes: string[];
}

/** Gives the reason if the worktree cannot have its branch. */
async function restoreBranch(git: Git, removal: Removal, gitFolder: string): Promise<string | undefined> {
  const { commonFolder, branch } = removal;
  if (!branch) return undefined;
  const run = inRepository(git, commonFolder);
  const ref = `refs/heads/${branch.name}`;
  const tip = await run(['rev-parse', '--verify', '--quiet', ref]).catch(() => undefined);
  if (tip !== undefined && tip !== branch.tip) return `${branch.name} now has other commits`;
  const checkouts = await checkoutsOf(git, removal.path, commonFolder);
  const holder = checkouts.find((each) => each.branch === branch.name && each.gitFolder !== gitFolder);
  if (holder) return `${branch.name} is checked out in ${withTilde(holder.path)}`;
  if (tip !== undefined) return undefined;
  for (const [index, [key, value]] of branch.settings.entries()) {
    const isRepeated = branch.settings.findIndex(([other]) => other === key) < index;
    await run(['config', '--local', isRepeated ? '--add' : '--replace-all', `branch.${branch.name}.${key}`, value]);
  }
  // The first word tells `hasOwnCommits` what the reflog that went with the branch would have told it.
  const reason = branch.hasOwnCommits ? 'commit: restored by qtm' : 'branch: restored by qtm';
  return run(['update-ref', '--create-reflog', '-m', reason, ref, branch.tip, '']).then(
    () => undefined,
    (error) => `${branch.name} cannot be made again (${error.message})`,
  );
}

/** The `.git` file of each submodule leads into the worktree's git folder, by that folder's name. */
async function relinkSubmodules(git: Git, root: string, oldName: string, newName: string): Promise<void> {
  const entries = await git(root, 'ls-files', '-z', '--stage');
  for (const [, path] of entries.matchAll(/(?:^|\0)160000 [^\t]*\t([^\0]*)/g)) {
    const file = join(root, path, '.git');
    const pointer = (await entryAt(file))?.isFile() ? await textIn(file) : undefined;
    if (!pointer) continue;
    const relinked = pointer.replace(`/worktrees/${oldName}/modules/`, () => `/worktrees/${newName}/modules/`);
    await writeStateFile(file, `${relinked}\n`, { mode: 0o644 });
    await relinkSubmodules(git, join(root, path), oldName, newName);
  }
}

/** Does what is left of a restoration. The files come first: git would prune a git folder whose files are missing. */
export async function finishRestoring(tools: LandingTools, removal: Removal): Promise<Restored> {
  const { git } = tools;
  const { commonFolder, path, head, gitName } = removal;
  if (removal.files === 'gone') await makeFolder(path);
  else if (await entryAt(keptFilesOf(removal))) await move(keptFilesOf(removal), path);
  const hasKeptGitFolder = (await entryAt(keptGitFolderOf(removal))) !== undefined;
  if (hasKeptGitFolder) {
    removal.restoredGitName = await freeGitName(removal);
    await saveRemoval(removal, 'restoring');
  }
  const { restoredGitName = gitName } = removal;
  const gitFolder = join(commonFolder, 'worktrees', restoredGitName);
  if (hasKeptGitFolder) {
    await writeStateFile(join(path, '.git'), `gitdir: ${gitFolder}\n`, { mode: 0o644 });
    await move(keptGitFolderOf(removal), gitFolder);
  }
  if (restoredGitName !== gitName) await relinkSubmodules(git, path, gitName, restoredGitName);

  const notes: string[] = [];
  const obstacle = await restoreBranch(git, removal, gitFolder);
  if (obstacle) {
    await inRepository(git, gitFolder)(['update-ref', '--no-deref', 'HEAD', head]);
    notes.push(`${obstacle}, so the worktree is on no branch; git switch -c NAME there gives it one`);
  }
  if (removal.files === 'gone') {
    await git.run(path, ['checkout-index', '--all', '--index', '--quiet'], {
      limitMs: MAX_CHECKOUT_MS,
      allowedStatuses: [1],
    });
    notes.push('its folder had been deleted by hand, so it has only what was committed or staged');
  }
  if (removal.record) {
    const { port } = await putRecord(removal.record);
    if (port !== removal.record.port) notes.push(`another worktree has its port, so QTM_PORT is now ${port}`);
  }
  await deleteRemoval(tools, removal);
  return { path, branch: obstacle ? null : (removal.branch?.name ?? null), head, notes };
}

async function freeGitName({ commonFolder, gitName }: Removal): Promise<string> {
  let name = gitName;
  for (let count = 1; await entryAt(join(commonFolder, 'worktrees', name)); count++) name = `${gitName}${count}`;
  return name;
}

export async function restore(tools: LandingTools, removal: Removal): Promise<Restored> {
  const { commonFolder, path } = removal;
  const occupant = await entryAt(path);
  if (occupant && !(occupant.isDirectory() && (await namesIn(path)).length === 0))
    throw new UserError(`${withTilde(path)} is there again; discard it or move it away first`);
  if ((await linkedGitFolders(commonFolder)).has(path))
    throw new UserError(`git still lists another worktree at ${withTilde(path)}; discard that first`);
  if (removal.files !== 'gone' && !(await entryAt(keptFilesOf(removal))))
    throw new UserError(`its files are no longer in ${withTilde(keptFilesOf(removal))}`);
  await saveRemoval(removal, 'restoring');
  return finishRestoring(tools, removal);
}
