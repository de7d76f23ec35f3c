/**
 * What the user has yet to review. Each agent has a list of the files that its turns changed, so an edit that the user made
 * between turns is not on it. A mark says that one version of a file has been reviewed, and belongs to the checkout.
 */
import { type Change, isSameSide, sideOf, versionOf } from '../diff/changes.ts';
import type { ChangedFile } from '../diff/comparison.ts';
import type { Checkout } from './checkout.ts';
import type { AgentRecord, History, Mark, PendingFile } from './history.ts';
import { lookAtEach, versionOnDisk } from './work-files.ts';

const MAX_UNREVIEWED_FILES = 10_000;
const MAX_REVIEWED_MARKS = 10_000;

const indexes = new WeakMap<Mark[], Map<string, Mark>>();

/** The list of marks is replaced and never changed, so its index can be kept. */
function markFor({ marks }: History, path: string): Mark | undefined {
  const index = indexes.get(marks) ?? new Map(marks.map((mark) => [mark.path, mark]));
  indexes.set(marks, index);
  return index.get(path);
}

function isCovered(history: History, file: PendingFile): boolean {
  const mark = markFor(history, file.path);
  return mark !== undefined && (mark.version === versionOf(file.new) || (mark.wasCurrent && mark.at > file.changedAt));
}

export function isReviewed(history: History, file: ChangedFile): boolean {
  return markFor(history, file.rawPath)?.version === file.version;
}

export function hasUnreviewed(history: History, agent: AgentRecord): boolean {
  return agent.pending.some((file) => !isCovered(history, file));
}

/** The files that are still unreviewed once `changes` have been made, between the two times. */
export function pendingAfter(
  history: History,
  pending: PendingFile[],
  changes: Change[],
  { since, changedAt }: Pick<PendingFile, 'since' | 'changedAt'>,
): PendingFile[] {
  const files = new Map(pending.filter((file) => !isCovered(history, file)).map((file) => [file.path, file]));
  for (const change of changes) {
    const earlier = files.get(change.path) ?? { old: change.old, since };
    files.set(change.path, { path: change.path, old: earlier.old, since: earlier.since, new: change.new, changedAt });
  }
  return [...files.values()].filter((file) => !isSameSide(file.old, file.new));
}

export function setPending(agent: AgentRecord, pending: PendingFile[]): void {
  agent.isPartial = pending.length > MAX_UNREVIEWED_FILES || (agent.isPartial && pending.length > 0) || undefined;
  agent.pending = pending.slice(0, MAX_UNREVIEWED_FILES);
}

/** Each unreviewed file, from the version that the user last marked, if that is still in the store. */
export async function unreviewedChanges({ history, store }: Checkout, pending: PendingFile[]): Promise<Change[]> {
  const files = pending.filter((file) => !isCovered(history, file));
  const marked = new Map(
    files.flatMap(({ path, since }) => {
      const mark = markFor(history, path);
      return mark && mark.at > since ? [[path, sideOf(mark.version)] as const] : [];
    }),
  );
  const stored = await store.sizes([...marked.values()].flatMap((side) => side?.id ?? []));
  return files.map((file) => {
    const side = marked.get(file.path);
    return marked.has(file.path) && (!side || stored.has(side.id)) ? { ...file, old: side } : file;
  });
}

/** A rename is marked under both of its names. */
export function setReviewed(checkout: Checkout, files: ChangedFile[], reviewed: boolean): Promise<void> {
  const { history, root } = checkout;
  const at = Date.now();
  const marks = files.flatMap(({ rawPath, rawOldPath, version }): Mark[] => [
    { path: rawPath, version, at, wasCurrent: false },
    ...(rawOldPath ? [{ path: rawOldPath, version: versionOf(undefined), at, wasCurrent: false }] : []),
  ]);
  const paths = new Set(marks.map(({ path }) => path));
  const others = history.marks.filter(({ path }) => !paths.has(path));
  // This takes effect at once, even while a slow snapshot has the checkout.
  history.marks = reviewed ? others.concat(marks).slice(-MAX_REVIEWED_MARKS) : others;
  return checkout.use(async () => {
    await lookAtEach(root, reviewed ? marks : [], async (mark) => {
      mark.wasCurrent = (await versionOnDisk(checkout.layout, mark.path)) === mark.version;
    });
    await checkout.save();
  });
}
