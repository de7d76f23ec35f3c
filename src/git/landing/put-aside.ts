/** Takes a worktree away by renaming its folders, so that nothing is copied and nothing is left out. See `removals.ts`. */
import { basename, join } from 'node:path';
import { describeError, errorCode, UserError } from '../../os/errors.ts';
import { withTilde } from '../../os/folders.ts';
import { writeStateFile } from '../../os/state-files.ts';
import { type Git, textOf } from '../git.ts';
import { recordOf, takeOutRecord } from '../worktree-records.ts';
import { commitOf } from '../worktrees.ts';
import { entryAt, move, removeFile, textIn } from './files.ts';
import { hasOwnCommits } from './merged.ts';
import { inRepository, looseCommit, newKeptId, pin } from './pins.ts';
import {
  besideFolderOf,
  deleteRemoval,
  keptFilesOf,
  keptGitFolderOf,
  REMOVAL_VERSION,
  type Removal,
  saveRemoval,
} from './removals.ts';
import { checkRemovable, type Target } from './target.ts';
import type { LandingTools } from './tools.ts';

/** How many commits of a worktree's reflog are kept from `git gc`. */
const MAX_KEPT_REFLOG_COMMITS = 1000;

/** An operation that is under way needs the commits that these name. */
const OPERATION_REFS = ['ORIG_HEAD', 'MERGE_HEAD', 'MERGE_AUTOSTASH', 'REBASE_HEAD', 'CHERRY_PICK_HEAD', 'REVERT_HEAD'];
const OPERATION_FILES = ['rebase-merge/autostash', 'rebase-apply/autostash'];

/** A tree that reaches all that the index refers to. An index with conflicts is no tree, so its blobs are listed flat. */
async function treeOfIndex(git: Git, gitFolder: string): Promise<string> {
  const written = await git.run(gitFolder, ['--git-dir=.', 'write-tree'], { allowedStatuses: 'any' });
  if (written.status === 0) return textOf(written);
  const entries = await git(gitFolder, '--git-dir=.', 'ls-files', '--stage');
  const blobs = new Set([...entries.matchAll(/^1[02]0\d+ (\w+) /gm)].map(([, id]) => id));
  const input = [...blobs].map((id) => `100644 blob ${id}\t${id}\n`).join('');
  return textOf(await git.run(gitFolder, ['--git-dir=.', 'mktree', '--missing'], { input }));
}

/** One commit that reaches every object which the worktree's own git folder refers to. */
async function commitOfEverything(git: Git, gitFolder: string, removal: Removal): Promise<string> {
  const inWorktree = inRepository(git, gitFolder);
  const reflog = await inWorktree(['rev-list', '-g', `--max-count=${MAX_KEPT_REFLOG_COMMITS}`, 'HEAD', '--']);
  const stashes = await Promise.all(OPERATION_FILES.map((name) => textIn(join(gitFolder, name))));
  const names = [removal.head, removal.branch?.tip, ...OPERATION_REFS, ...stashes, ...reflog.split('\n')];
  const input = names.flatMap((name) => (name ? `${name}\n` : [])).join('');
  const found = textOf(await git.run(gitFolder, ['--git-dir=.', 'cat-file', '--batch-check'], { input }));
  const parents = new Set([...found.matchAll(/^(\w+) commit /gm)].map(([, id]) => id));
  const tree = await treeOfIndex(git, gitFolder);
  return looseCommit(git, gitFolder, tree, [...parents]);
}

async function describeBranch(git: Git, target: Target, isDeleted: boolean): Promise<Removal['branch']> {
  const [{ path: directory }] = target.checkouts;
  const name = target.worktree.branch;
  const tip = name !== null && (await commitOf(git, directory, `refs/heads/${name}`));
  if (name === null || !tip) return undefined;
  const config = await git(directory, 'config', '--local', '-z', '--list');
  const settings = config.split('\0').flatMap((entry): [string, string][] => {
    const [, branch, key, value = 'true'] = /^branch\.(.+)\.([^.\n]+)(?:\n([^\0]*))?$/.exec(entry) ?? [];
    return branch === name ? [[key, value]] : [];
  });
  return { name, tip, isDeleted, hasOwnCommits: await hasOwnCommits(git, directory, name), settings };
}

async function moveFiles(removal: Removal): Promise<void> {
  try {
    await move(removal.path, keptFilesOf(removal));
  } catch (error) {
    if (errorCode(error) !== 'EXDEV' || removal.files === 'beside') throw error;
    removal.files = 'beside';
    await saveRemoval(removal, 'removing');
    await writeStateFile(join(besideFolderOf(removal), '.gitignore'), '*\n');
    await moveFiles(removal);
  }
}

/** A branch that has moved since it was recorded has commits that are not pinned, so it stays. */
async function deleteBranch(git: Git, { commonFolder, branch }: Removal): Promise<void> {
  if (!branch?.isDeleted) return;
  const run = inRepository(git, commonFolder);
  const ref = `refs/heads/${branch.name}`;
  const tip = await run(['rev-parse', '--verify', '--quiet', ref]).catch(() => undefined);
  if (tip !== undefined && tip !== branch.tip) return;
  if (tip !== undefined) await run(['update-ref', '-d', ref, tip]);
  if (branch.settings.length > 0)
    await run(['config', '--local', '--remove-section', `branch.${branch.name}`]).catch(() => {});
}

/** Does what is left of a removal. One whose files have not moved is called off. */
export async function finishRemoval(tools: LandingTools, removal: Removal): Promise<void> {
  const { commonFolder, path, gitName } = removal;
  if (removal.files !== 'gone' && !(await entryAt(keptFilesOf(removal)))) return deleteRemoval(tools, removal);
  // A shell that is still in there must not reach a later worktree that gets the same git folder.
  await removeFile(join(keptFilesOf(removal), '.git'));
  const gitFolder = join(commonFolder, 'worktrees', gitName);
  if (!(await entryAt(keptGitFolderOf(removal)))) await move(gitFolder, keptGitFolderOf(removal));
  // After a crash, a new worktree may have taken the place and the branch.
  if (!(await entryAt(join(path, '.git')))) {
    await deleteBranch(tools.git, removal);
    await takeOutRecord(path);
  }
  await saveRemoval(removal, 'kept');
}

export async function putAside(
  tools: LandingTools,
  target: Target,
  { deletesBranch }: { deletesBranch: boolean },
): Promise<Removal> {
  checkRemovable(target);
  const { git } = tools;
  const { commonFolder, worktree } = target;
  const removal: Removal = {
    version: REMOVAL_VERSION,
    id: newKeptId(),
    commonFolder,
    stage: 'removing',
    pid: process.pid,
    removedAt: Date.now(),
    path: worktree.path,
    files: worktree.isMissing ? 'gone' : 'in-repository',
    gitName: basename(worktree.gitFolder),
    head: worktree.head,
    branch: await describeBranch(git, target, deletesBranch),
    record: await recordOf(worktree.path),
  };
  await pin(git, commonFolder, removal.id, await commitOfEverything(git, worktree.gitFolder, removal));
  await saveRemoval(removal, 'removing');
  try {
    if (removal.files !== 'gone') await moveFiles(removal);
  } catch (error) {
    // A call that has not answered may still move the folder. The record then stays, and is settled later.
    if (errorCode(error) !== 'ETIMEDOUT') await finishRemoval(tools, removal);
    throw new UserError(`cannot move ${withTilde(worktree.path)}: ${describeError(error)}`);
  }
  await finishRemoval(tools, removal);
  return removal;
}
