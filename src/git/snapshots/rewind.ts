/**
 * Puts a checkout's files back as they were before a turn, and undoes that.
 *
 * - A file is removed only if the older snapshot would have had it. One that was ignored or too large then is left alone.
 * - A file is removed or overwritten only if a snapshot from just now has its present version.
 * - A file that has since been taken from another branch is left alone, since the commit that brought it stays.
 * - The record of those versions reaches the disk before the first file is touched, so a crash half way can be undone.
 *
 * The repository itself is never changed: not its commits, its branches or its index.
 */

import { posix } from 'node:path';
import { UserError } from '../../os/errors.ts';
import { type Change, isSameSide, readablePath } from '../diff/changes.ts';
import type { LeftOut } from '../diff/comparison.ts';
import { treesOf } from '../diff/tree-diff.ts';
import { type Checkout, digestOf } from './checkout.ts';
import { agentOf, type History, type Owner, type RewindRecord, type Snapshot, turnsOf } from './history.ts';
import { blockedFiles, permissionsOfRemoved, putFiles, type Skipped, TEMPORARY_NAME } from './put-files.ts';
import { pendingAfter, setPending } from './review-marks.ts';
import { leftOutIn, overlapNotes } from './scopes.ts';
import { takeSnapshot } from './take.ts';
import { takenIn } from './taken-in.ts';
import { changesBetween, overlapsWith } from './turns.ts';
import { unignoredBy } from './unignored.ts';

/** Without a number, the agent's last turn, or the checkout's last rewind that has not been undone. */
export interface RewindTarget {
  kind: 'turn' | 'undo';
  number?: number;
}

export interface PlannedFile {
  path: string;
  action: 'restore' | 'recreate' | 'remove';
  /** Its present version is not the work of the turns, or the rewind, that this takes back. */
  hasOtherEdits: boolean;
}

export interface SkippedFile {
  path: string;
  cause: string;
}

export interface RewindPlan {
  owner: Owner;
  target: Required<RewindTarget>;
  /** Such as `to before turn 3 of api`. */
  title: string;
  files: PlannedFile[];
  leftOut: LeftOut[];
  /** Whose work may be taken back with this agent's, and which files will no longer be ignored. */
  notes: string[];
  skipped: SkippedFile[];
  changes: Change[];
  /** Differs between two plans that would not do the same. */
  fingerprint: string;
}

export interface RewindResult {
  /** By which it can be undone. Absent if there was nothing to change. */
  number?: number;
  /** The planned files that it could not change. */
  failed: SkippedFile[];
}

type Course = Pick<RewindPlan, 'target' | 'title' | 'changes' | 'leftOut' | 'notes'> & {
  now: Snapshot;
  otherEdits: Set<string>;
  foreign?: Set<string>;
};

function listed(skipped: Skipped): SkippedFile[] {
  return [...skipped].map(([path, cause]) => ({ path: readablePath(path), cause }));
}

async function backToTurn(checkout: Checkout, owner: Owner, number: number | undefined): Promise<Course> {
  const { history, store } = checkout;
  const turns = turnsOf(history, owner);
  if (turns.length === 0) throw new UserError(`no turn of ${owner.name} has been saved`);
  const turn = number === undefined ? turns[turns.length - 1] : turns.find((each) => each.number === number);
  if (!turn) {
    const [first, last] = [turns[0].number, turns[turns.length - 1].number];
    const saved = first === last ? `only turn ${last} is` : `turns ${first} to ${last} are`;
    throw new UserError(`turn ${number} of ${owner.name} is not saved; ${saved}`);
  }
  const now = await takeSnapshot(checkout);
  const { changes, unsaved } = await changesBetween(checkout, now, turn.start);
  const otherEdits = new Set<string>();
  const undone = turns.slice(turns.indexOf(turn));
  for (const [index, { end = now }] of undone.entries())
    for (const { path } of await store.changes(end.tree, (undone[index + 1]?.start ?? now).tree)) otherEdits.add(path);
  const foreign = await takenIn(checkout, new Map(changes.map((each) => [each.path, each.new])), turn.beganAt);
  const title = `to before turn ${turn.number} of ${owner.name}`;
  // A rewind is refused while anyone works, so an open turn here is one that was never seen to end.
  const notes = overlapNotes(overlapsWith(history, undone, () => false));
  return {
    target: { kind: 'turn', number: turn.number },
    title,
    changes,
    leftOut: leftOutIn(unsaved),
    notes,
    now,
    otherEdits,
    foreign,
  };
}

function rewindToUndo({ rewinds }: History, number: number | undefined): RewindRecord {
  const record = rewinds.findLast((each) =>
    number === undefined ? !each.isUndo && !each.isUndone : each.number === number,
  );
  if (!record)
    throw new UserError(number === undefined ? 'there is no rewind to undo' : `rewind ${number} is not saved`);
  return record;
}

/** An undo touches only the files that its rewind did, so later work on the others stays. */
async function backBeforeRewind(checkout: Checkout, number: number | undefined): Promise<Course> {
  const { history, store } = checkout;
  const record = rewindToUndo(history, number);
  const now = await takeSnapshot(checkout);
  const rewound = new Map((await store.changes(record.before, record.after)).map((each) => [each.path, each]));
  const changes = (await store.changes(now.tree, record.before)).filter(
    ({ path }) => rewound.has(path) || posix.basename(path) === TEMPORARY_NAME,
  );
  const edited = changes.filter(({ path, old }) => rewound.has(path) && !isSameSide(old, rewound.get(path)?.new));
  return {
    target: { kind: 'undo', number: record.number },
    title: `to before rewind ${record.number}`,
    changes,
    leftOut: [],
    notes: [],
    now,
    otherEdits: new Set(edited.map(({ path }) => path)),
  };
}

function actionFor(change: Change): PlannedFile['action'] {
  if (!change.new) return 'remove';
  return change.old ? 'restore' : 'recreate';
}

async function plan(checkout: Checkout, owner: Owner, { kind, number }: RewindTarget): Promise<RewindPlan> {
  const {
    now,
    otherEdits,
    foreign = [],
    ...course
  } = await (kind === 'turn' ? backToTurn(checkout, owner, number) : backBeforeRewind(checkout, number));
  const merged: Skipped = new Map(
    [...foreign].map((path) => [path, 'a merge or a rebase has changed it; use git for that']),
  );
  const own = course.changes.filter(({ path }) => !merged.has(path));
  const blocked = new Map([...merged, ...(await blockedFiles(checkout.root, own))]);
  const changes = course.changes.filter(({ path }) => !blocked.has(path));
  const files = changes.map((change) => ({
    path: readablePath(change.path),
    action: actionFor(change),
    hasOtherEdits: otherEdits.has(change.path),
  }));
  const unignored = await unignoredBy(checkout, now, changes);
  const notes = [
    ...course.notes,
    ...unignored.map((path) => `No longer ignored, so git may commit it: ${readablePath(path)}`),
  ];
  return {
    ...course,
    notes,
    owner,
    changes,
    files,
    skipped: listed(blocked),
    fingerprint: digestOf(JSON.stringify(changes)),
  };
}

/** Changes no file. */
export function planRewind(checkout: Checkout, owner: Owner, target: RewindTarget): Promise<RewindPlan> {
  return checkout.use(() => plan(checkout, owner, target));
}

/** The sizes of the versions on both sides, all of which must be in the store, with room to stay there. */
async function checkSaved({ store, limits }: Checkout, changes: Change[]): Promise<Map<string, number>> {
  const idsOf = (change: Change): string[] => [change.old, change.new].flatMap((side) => side?.id ?? []);
  const sizes = await store.sizes(changes.flatMap(idsOf));
  const damaged = changes.find((change) => idsOf(change).some((id) => !sizes.has(id)));
  if (damaged) throw new UserError(`the snapshot of ${readablePath(damaged.path)} is damaged, so nothing was changed`);
  if ([...sizes.values()].reduce((sum, size) => sum + size, 0) > limits.totalBytes)
    throw new UserError('snapshot-size-limit leaves no room to undo this, so nothing was changed');
  return sizes;
}

/** What a rewind takes back needs no review, and what an undo brings back does. */
function updatePending(history: History, { owner, target }: RewindPlan, changes: Change[]): void {
  const [own, now] = [agentOf(history, owner), Date.now()];
  for (const agent of history.agents) {
    const paths = new Set(agent.pending.map(({ path }) => path));
    const its = changes.filter(({ path }) => paths.has(path) || (agent === own && target.kind === 'undo'));
    const pending = new Map(agent.pending.map((file) => [file.path, file]));
    const after = pendingAfter(history, agent.pending, its, { since: now, changedAt: now });
    // A file that had been reviewed, and has gone back to an earlier version, is no news either.
    setPending(
      agent,
      after.filter(({ path, since }) => target.kind === 'undo' || since === pending.get(path)?.since),
    );
  }
}

/** Refuses if the files have changed since the plan was made. `lastCheck` may refuse too, before anything is recorded. */
export function applyRewind(checkout: Checkout, agreed: RewindPlan, lastCheck = (): void => {}): Promise<RewindResult> {
  const { store, history } = checkout;
  return checkout.use(async () => {
    const { changes, fingerprint, title, target } = await plan(checkout, agreed.owner, agreed.target);
    if (fingerprint !== agreed.fingerprint)
      throw new UserError('the files have changed meanwhile, so nothing was done');
    const undone = target.kind === 'undo' ? rewindToUndo(history, target.number) : undefined;
    const result: RewindResult = { failed: [] };
    if (changes.length > 0) {
      const sizes = await checkSaved(checkout, changes);
      const [before, after] = await treesOf(store, changes);
      const permissions = await permissionsOfRemoved(checkout.root, changes);
      lastCheck();
      result.number = (history.rewinds.at(-1)?.number ?? 0) + 1;
      history.rewinds.push({
        number: result.number,
        at: Date.now(),
        title,
        before,
        after,
        permissions,
        isUndo: undone !== undefined,
      });
      await checkout.save();
      const failed = await putFiles(store, checkout.layout, changes, {
        sizes,
        permissions: new Map(undone?.permissions),
      });
      const made = changes.filter(({ path }) => !failed.has(path));
      updatePending(history, agreed, made);
      result.failed = listed(failed);
    }
    if (undone && result.failed.length === 0) undone.isUndone = true;
    await checkout.save();
    return result;
  });
}
