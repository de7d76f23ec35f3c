/** Tries a merge of two versions of a repository, with `git merge-tree`, in a store that lasts only for that. */
import { UserError } from '../../os/errors.ts';
import { readablePath, recordsIn } from '../diff/changes.ts';
import { type Git, looking, textOf } from '../git.ts';
import { commitOf } from '../worktrees.ts';
import type { Checkout } from './checkout.ts';
import { ObjectStore, withScratch } from './object-store.ts';
import { uncommittedTree } from './uncommitted.ts';
import { withWorkArea } from './work-area.ts';

const CONFLICT_STATUS = 1;
/** An older `merge-tree` does not know `--write-tree`, and answers with its usage. */
const USAGE_STATUS = 129;

/** A checkout's files as git would commit them, on top of the commit `head`. */
export interface Version {
  root: string;
  /** Absent before the first commit. */
  head: string | undefined;
  tree: string;
}

class OldGitError extends UserError {}

export async function presentVersion(git: Git, checkout: Checkout): Promise<Version> {
  const { root } = checkout;
  const head = await commitOf(git, root, 'HEAD');
  const { tree } = await checkout.use(() => uncommittedTree(checkout));
  return { root, head, tree };
}

/** The paths that would conflict. `checkout` is that of `ours`. Versions with no history in common have none. */
export async function conflictsBetween(
  git: Git,
  checkout: Checkout,
  ours: Version,
  theirs: Version | { commit: string },
): Promise<string[]> {
  const { root, layout, store: lasting } = checkout;
  const [theirHead, theirFiles] = 'commit' in theirs ? [theirs.commit, theirs.commit] : [theirs.head, theirs.tree];
  if (!ours.head || !theirHead) return [];
  const base = textOf(await looking(git).run(root, ['merge-base', ours.head, theirHead], { allowedStatuses: [1] }));
  if (!base) return [];

  const tryMerge = async (folder: string): Promise<string[]> => {
    const store = new ObjectStore(git, folder, lasting);
    store.source = lasting.source;
    await store.create(layout.hash);
    const names = [base, ours.tree, theirFiles].map((id) => `${id}^{tree}`);
    const [baseTree, ...sides] = textOf(await store.read(['rev-parse', ...names])).split('\n');
    const [ourChanges, theirChanges] = await Promise.all(sides.map((tree) => store.changes(baseTree, tree, '-t')));
    if (ourChanges.length === 0 || theirChanges.length === 0) return [];
    // A merge reads only the folders and files that differ from the base.
    const differing = ourChanges
      .concat(theirChanges)
      .flatMap((each) => [each.old?.id ?? [], each.new?.id ?? []].flat());
    await store.borrow([baseTree, ...sides].concat(differing));
    const parent = await store.writeCommit(baseTree);
    const commits = await Promise.all(sides.map((tree) => store.writeCommit(tree, parent)));
    // The checkout's attributes may say how a file is merged, as `merge=union` does.
    const { status, stdout } = await withWorkArea(store, layout, 'as-committed', (area) =>
      area.run(['merge-tree', '--write-tree', '--name-only', '--no-messages', '-z', ...commits], {
        allowedStatuses: [CONFLICT_STATUS, USAGE_STATUS],
      }),
    );
    if (status === USAGE_STATUS) throw new OldGitError('finding conflicts needs git 2.38 or later');
    return [...recordsIn(stdout)].slice(1).filter(Boolean).map(readablePath);
  };
  return lasting.gate.shared(() => withScratch(lasting.scratch, tryMerge));
}
