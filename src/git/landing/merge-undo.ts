/**
 * Ends a merge, however far it got: one that has not reached the base is taken back. It goes by what it finds, so it serves
 * after a failure and after a crash alike. Whatever it overwrites is in a commit, or is pinned first.
 */

import { join } from 'node:path';
import { describeError } from '../../os/errors.ts';
import { withTilde } from '../../os/folders.ts';
import { nulTerminated } from '../diff/changes.ts';
import { type Git, MAX_CHECKOUT_MS, succeeds } from '../git.ts';
import { commitOf } from '../worktrees.ts';
import { copyIndex, deleteFolder, entryAt, haveSameBytes, move, removeFile } from './files.ts';
import { journalPath, type MergeJournal } from './merge-journal.ts';
import { changesBetween } from './overwrites.ts';
import { inRepository, looseCommit, MAX_KEPT_DAYS, newKeptId, pin, pinRef, unpin } from './pins.ts';
import type { LandingTools } from './tools.ts';
import { changesIn, isStaged, namesOf, type Place, stagedTreeOf, withFilesOf, withIndexCopy } from './uncommitted.ts';

export interface Ending {
  hasMerged: boolean;
  /** All is as it was before the merge, or the merge is complete. */
  isClean: boolean;
  notes: string[];
}

type Merging = NonNullable<MergeJournal['merging']>;

/** The base has moved on from where it was, by this merge. */
async function hasMerged(git: Git, { commonFolder, base, baseTip, merging }: MergeJournal): Promise<boolean> {
  if (!merging) return false;
  const run = inRepository(git, commonFolder);
  const ref = `refs/heads/${base}`;
  if (await succeeds(run(['merge-base', '--is-ancestor', merging.commit, ref]))) return true;
  const trees = await run(['rev-list', '--format=%T', `${baseTip}..${ref}`, '--']).catch(() => '');
  return trees.split('\n').includes(merging.tree);
}

/** Pins the files as a hook, or anyone, has left them. Gives a note that says where. */
async function keep(
  git: Git,
  { commonFolder }: MergeJournal,
  place: Place,
  tree: string,
  parent: string,
): Promise<string> {
  const id = newKeptId();
  await pin(git, commonFolder, id, await looseCommit(git, commonFolder, tree, [parent]));
  return `what changed in ${withTilde(place.path)} while a hook ran is in ${pinRef(id)} for ${MAX_KEPT_DAYS} days`;
}

/** Touches only the paths that the merge changes, which had no uncommitted work when it began. */
async function undoInBase(
  git: Git,
  journal: MergeJournal,
  merging: Merging,
  ending: Ending,
  isFresh: boolean,
): Promise<void> {
  const { checkout, tree, commit } = merging;
  const { path, gitFolder } = checkout;
  const { baseTip } = journal;
  if ((await commitOf(git, path, 'HEAD')) !== baseTip) throw new Error('it is at another commit now');
  const mergeHead = await commitOf(git, path, 'MERGE_HEAD');
  if (mergeHead !== undefined && mergeHead !== commit) throw new Error('another merge is under way there');
  const incoming = new Set((await changesBetween(git, path, baseTip, tree)).map((change) => change.path));
  // git stages what it merges. What is only on disk may be someone else's, so it stays.
  const changes = (await changesIn(git, path)).filter((change) => incoming.has(change.path));
  const input = nulTerminated(changes.filter(isStaged).map((change) => change.path));
  if (input.length > 0) {
    const found = await withIndexCopy(git, checkout, async (indexed) => {
      await indexed(['read-tree', baseTip]);
      await indexed(['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], { input });
      return indexed(['write-tree']);
    });
    if (found !== tree) {
      // Long after a crash, these may be the user's own edits.
      if (!isFresh) throw new Error('its files have changed since');
      ending.notes.push(await keep(git, journal, checkout, found, baseTip));
    }
    const fromInput = ['--pathspec-from-file=-', '--pathspec-file-nul'];
    await git.run(path, ['--literal-pathspecs', 'reset', '--quiet', ...fromInput, found], { input });
    await git.run(path, ['update-index', '-q', '--refresh'], { allowedStatuses: [1] });
    await git.run(path, ['read-tree', '-m', '-u', found, baseTip], { limitMs: MAX_CHECKOUT_MS });
  }
  if (mergeHead !== undefined) await git(path, 'merge', '--quit');
  if (input.length > 0 || isFresh)
    for (const name of ['SQUASH_MSG', 'MERGE_MSG']) await removeFile(join(gitFolder, name));
  const unstaged = changes.filter((change) => !isStaged(change)).map((change) => change.path);
  if (unstaged.length > 0) throw new Error(`it has changes in ${namesOf(unstaged)}`);
}

/** Under git's own lock. The copy has what a tree lacks, such as the marks of `git add --intent-to-add`. */
async function restoreIndex(copy: string, { gitFolder }: Place): Promise<void> {
  const lock = join(gitFolder, 'index.lock');
  // The lock may be this very copy, from a server that crashed before the next step.
  if (!(await haveSameBytes(copy, lock))) await copyIndex(copy, lock);
  await move(lock, join(gitFolder, 'index'));
}

async function undoCommit(tools: LandingTools, journal: MergeJournal, ending: Ending): Promise<void> {
  const { git } = tools;
  const { worktree, branch, head, work } = journal;
  if (!work) return;
  const { path } = worktree;
  const ref = `refs/heads/${branch}`;
  if ((await git(path, 'symbolic-ref', 'HEAD')) !== ref) throw new Error('another branch is checked out there');
  const [tip, tipTree, ...parents] = (await git(path, 'rev-parse', ref, `${ref}^{tree}`, `${ref}^@`)).split('\n');
  // A crash may have come before the commit was recorded.
  const isOwn = work.commit ? tip === work.commit : tipTree === work.working && parents.join() === head;
  if (tip !== head && !isOwn) throw new Error('the branch has other commits now');
  const staged = await stagedTreeOf(git, worktree);
  const { working, afterHooks = working } = work;
  if (![work.staged, working, afterHooks, tipTree].includes(staged))
    ending.notes.push(await keep(git, journal, worktree, staged, head));
  if (afterHooks !== working) {
    ending.notes.push(await keep(git, journal, worktree, afterHooks, head));
    // This fails, and changes nothing, if one of those files has been edited again.
    await withFilesOf(git, worktree, working, (indexed) => indexed(['read-tree', '-m', '-u', afterHooks, working]));
  }
  if (tip !== head)
    await inRepository(
      git,
      journal.commonFolder,
    )(['update-ref', '-m', 'reset: the merge was taken back', ref, head, tip]);
  await restoreIndex(journalPath(tools, journal.id, 'index'), worktree);
}

async function removeOwnCheckout(tools: LandingTools, { id, commonFolder }: MergeJournal): Promise<void> {
  const path = journalPath(tools, id, 'base');
  if (!(await entryAt(join(path, '.git')))) return;
  // Twice, since one that git was still making is locked.
  await inRepository(tools.git, commonFolder)(['worktree', 'remove', '--force', '--force', path]);
}

/** `isFresh` is false after a crash, when any time may have passed. */
export async function endMerge(
  tools: LandingTools,
  journal: MergeJournal,
  { isFresh, isDone = false }: { isFresh: boolean; isDone?: boolean },
): Promise<Ending> {
  const { git } = tools;
  const { id, commonFolder, worktree, merging, work } = journal;
  const ending: Ending = { hasMerged: isDone || (await hasMerged(git, journal)), isClean: true, notes: [] };
  const attempt = (place: Place, step: Promise<void>): Promise<void> =>
    step.catch((error) => {
      ending.isClean = false;
      ending.notes.push(`qtm could not put ${withTilde(place.path)} back as it was: ${describeError(error)}`);
    });
  if (!ending.hasMerged) {
    if (merging && merging.checkout.path !== journalPath(tools, id, 'base'))
      await attempt(merging.checkout, undoInBase(git, journal, merging, ending, isFresh));
    await attempt(worktree, undoCommit(tools, journal, ending));
  }
  await removeOwnCheckout(tools, journal).catch((error) => ending.notes.push(describeError(error)));
  if (work) {
    const hasReplacedVersions = work.hasStagedVersions || work.afterHooks !== work.working;
    if (!ending.isClean || (ending.hasMerged && hasReplacedVersions))
      ending.notes.push(`the uncommitted work as it was is the stash ${pinRef(id)} for ${MAX_KEPT_DAYS} days`);
    else if (isFresh) await unpin(git, commonFolder, id);
  }
  await removeFile(journalPath(tools, id, 'merge.json'));
  await deleteFolder(tools, journalPath(tools, id, '')).catch((error) => ending.notes.push(describeError(error)));
  return ending;
}
