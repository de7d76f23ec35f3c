/** The three comparisons: an agent's last turn, what the user has not reviewed, and everything since the base. */
import { counted } from '../../os/counted.ts';
import { UserError } from '../../os/errors.ts';
import { baseOf } from '../bases.ts';
import { type Change, readablePath, visitAll } from '../diff/changes.ts';
import type { Comparison, LeftOut } from '../diff/comparison.ts';
import { diffChanges, diffTrees } from '../diff/tree-diff.ts';
import type { Git } from '../git.ts';
import { commitOf } from '../worktrees.ts';
import type { Checkout, Unsaved } from './checkout.ts';
import { type AgentRecord, agentOf, type Owner, turnsOf } from './history.ts';
import { pendingAfter, unreviewedChanges } from './review-marks.ts';
import { takeSnapshot } from './take.ts';
import { takenIn } from './taken-in.ts';
import { changesBetween, overlapsWith } from './turns.ts';
import { uncommittedTree } from './uncommitted.ts';
import { lookAtEach, statsAt, versionOnDisk } from './work-files.ts';

/** Says whether an agent whose last turn has no end is really at work. */
type IsWorking = (agent: AgentRecord) => boolean;

export function leftOutIn(unsaved: Unsaved): LeftOut[] {
  return [...unsaved]
    .map(([path, reason]) => ({ path: readablePath(path), reason }))
    .sort((a, b) => (a.path < b.path ? -1 : 1));
}

export function overlapNotes(names: string[]): string[] {
  if (names.length === 0) return [];
  return [`${names.join(', ')} worked in this checkout at the same time, so some of these changes may be theirs.`];
}

async function mergeNotes(checkout: Checkout, changes: Change[], since: number, until?: number): Promise<string[]> {
  if (changes.length === 0) return [];
  const { size } = await takenIn(checkout, new Map(changes.map(({ path, old }) => [path, old])), since, until);
  return size > 0
    ? [
        `A merge or a rebase changed ${counted(size, 'file')} of these. The branch scope has only this branch's own work.`,
      ]
    : [];
}

async function wasRewound({ history, store }: Checkout, changes: Change[], since: number): Promise<boolean> {
  const paths = new Set(changes.map(({ path }) => path));
  for (const { at, isUndo, isUndone, before, after } of history.rewinds)
    if (at > since && !isUndo && !isUndone && (await store.changes(before, after)).some(({ path }) => paths.has(path)))
      return true;
  return false;
}

export function compareTurn(checkout: Checkout, owner: Owner, isWorking: IsWorking = () => true): Promise<Comparison> {
  const { store, history, root } = checkout;
  return checkout.use(async () => {
    const turn = turnsOf(history, owner).at(-1);
    if (!turn) throw new UserError(`no turn of ${owner.name} has been saved`);
    const end = turn.end ?? (await takeSnapshot(checkout));
    const { changes, unsaved, isWhole } = await changesBetween(checkout, turn.start, end);
    const overlaps = overlapsWith(history, [turn], isWorking);
    const [diff, merges] = await Promise.all([
      isWhole ? diffTrees(store, turn.start.tree, end.tree) : diffChanges(store, changes),
      mergeNotes(checkout, changes, turn.beganAt, turn.endedAt),
    ]);
    const notes = [...overlapNotes(overlaps), ...merges];
    const isRewound = await wasRewound(checkout, changes, turn.beganAt);
    if (isRewound) notes.push('A rewind has taken these changes back, so the files no longer have them.');
    if (turn.wasClosedLate) notes.push('qtm did not see this turn end, so later edits may be among its changes.');
    return {
      ...diff,
      root,
      scope: 'turn',
      title: turn.end ? `turn ${turn.number}${isRewound ? ', rewound' : ''}` : `turn ${turn.number} so far`,
      turn: { number: turn.number, isRunning: !turn.end },
      leftOut: leftOutIn(unsaved),
      overlaps,
      notes,
    };
  });
}

export function compareNew(checkout: Checkout, owner: Owner, isWorking: IsWorking = () => true): Promise<Comparison> {
  const { store, history, root } = checkout;
  return checkout.use(async () => {
    const agent = agentOf(history, owner);
    if (!agent) throw new UserError(`no turn of ${owner.name} has been saved`);
    const turns = turnsOf(history, owner);
    const last = turns.at(-1);
    const known = last && (await changesBetween(checkout, last.start, last.end ?? (await takeSnapshot(checkout))));
    const pending =
      last && known && !last.end
        ? pendingAfter(history, agent.pending, known.changes, { since: last.beganAt, changedAt: Date.now() })
        : agent.pending;
    const changes = await unreviewedChanges(checkout, pending);
    const paths = new Set(changes.map(({ path }) => path));
    let since = Number.POSITIVE_INFINITY;
    await visitAll(pending, (file) => {
      if (paths.has(file.path)) since = Math.min(since, file.since);
    });
    const unreviewedTurns = turns.filter(({ beganAt }) => beganAt >= since);
    const overlaps = overlapsWith(history, unreviewedTurns, isWorking);
    const notes = overlapNotes(overlaps);
    notes.push(...(await mergeNotes(checkout, changes, since)));
    if (agent.isPartial)
      notes.push('Some unreviewed files are past the limits on snapshots. The branch scope has them.');
    return {
      ...(await diffChanges(store, changes)),
      root,
      scope: 'new',
      title: 'new since your last review',
      leftOut: leftOutIn(known?.unsaved ?? new Map()),
      overlaps,
      notes,
    };
  });
}

/** `git` is the user's, which knows the repository's branches. */
export async function compareBranch(git: Git, checkout: Checkout): Promise<Comparison> {
  const { store, root } = checkout;
  // Before the first commit, every file is new.
  const base = (await commitOf(git, root, 'HEAD')) ? await baseOf(git, root) : undefined;
  return checkout.use(async () => {
    const { tree, unsaved, unfiltered } = await uncommittedTree(checkout);
    const diff = await diffTrees(store, base?.mergeBase ?? (await store.writeTree([])), tree);
    // A file whose line endings git converts has another id on disk, and a reviewed mark is for that one.
    await lookAtEach(root, diff.files, async (file) => {
      const size = (await statsAt(root, file.rawPath))?.size;
      if (file.new?.size === undefined || size === undefined || size === file.new.size) return;
      if (size <= checkout.limits.fileBytes)
        file.version = (await versionOnDisk(checkout.layout, file.rawPath)) ?? file.version;
    });
    const note = `Shown as on disk, since qtm does not run their filter: ${unfiltered.map(readablePath).join(', ')}`;
    return {
      ...diff,
      root,
      scope: 'branch',
      title: `since ${base?.branch ?? base?.mergeBase.slice(0, 7) ?? 'the start'}`,
      leftOut: leftOutIn(unsaved),
      overlaps: [],
      notes: unfiltered.length > 0 ? [note] : [],
    };
  });
}
