/**
 * Takes a snapshot: a tree of the exact bytes of every file that git tracks or does not ignore, and a list of what else was
 * there. It starts from the last snapshot's index, so it costs one `git status` and the reading of what has changed.
 */
import { mkdir, rename, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { describeError, UserError } from '../../os/errors.ts';
import { withTilde } from '../../os/folders.ts';
import { onPath } from '../../os/path-calls.ts';
import { recordsIn, visitAll } from '../diff/changes.ts';
import { textOf } from '../git.ts';
import { type Checkout, type Unsaved, unsavedEntryFor } from './checkout.ts';
import type { Snapshot } from './history.ts';
import { type WorkArea, withWorkArea } from './work-area.ts';
import { changedAt, lookAtEach, obstacleTo, statsAt } from './work-files.ts';

export const MAX_NEW_FILES = 250_000;
/** From this many new files on, their content is copied in one pack from the repository, where it is compressed already. */
const BORROWING_FROM = 200;
/** A first snapshot looks at every file, and mostly waits for a thread to answer. */
const LANES = 4;
const IGNORED_IN_INDEX = ['ls-files', '--cached', '--ignored', '--exclude-standard', '-z'];
const STATUS = ['status', '--porcelain', '-z', '--untracked-files=all', '--ignored=matching', '--no-renames'];

/** The checkout is past a limit, so trying again soon would be no use. */
export class OverLimitError extends UserError {}

interface TakeOptions {
  /** A file that has changed since this time keeps the version that it had in the last snapshot. */
  asOf?: number;
}

/** What differs from the index. */
interface Survey {
  modified: string[];
  added: string[];
  removed: string[];
  unsaved: Unsaved;
}

export function isIgnoreFile(path: string): boolean {
  return path === '.gitignore' || path.endsWith('/.gitignore');
}

async function survey(area: WorkArea): Promise<Survey> {
  const found: Survey = { modified: [], added: [], removed: [], unsaved: new Map() };
  // With the lock, git notes the files that were only touched, and need not read them next time.
  const { stdout } = await area.run(STATUS, { variables: { GIT_OPTIONAL_LOCKS: '1' }, isBackground: true });
  await visitAll(recordsIn(stdout), (record) => {
    const [letter, path] = [record[1], record.slice(3)];
    if (letter === '!') found.unsaved.set(path, 'ignored');
    else if (letter === '?' && path.endsWith('/')) found.unsaved.set(path, 'repository');
    else if (letter === '?') found.added.push(path);
    else if (letter === 'D') found.removed.push(path);
    else found.modified.push(path);
  });
  return found;
}

function stampOf(path: string): Promise<string> {
  return onPath(path, async () => {
    const stats = await stat(path).catch(() => undefined);
    return stats ? `${stats.ino} ${stats.size} ${stats.ctimeMs}` : '';
  });
}

function withUsersIndex<Result>(
  { store, layout }: Checkout,
  work: (area: WorkArea) => Promise<Result>,
): Promise<Result> {
  return withWorkArea(store, layout, 'exact', async (area) => {
    await area.copyUsersIndex();
    return work(area);
  });
}

function listIgnoredTracked(checkout: Checkout): Promise<Set<string>> {
  return withUsersIndex(checkout, async (area) => new Set(await area.list(IGNORED_IN_INDEX)));
}

/** As `survey`, with the ignored files that the user's git tracks all the same, and without saved files that are now ignored. */
async function surveyByIgnoreRules(checkout: Checkout, area: WorkArea): Promise<Survey> {
  const { gitFolder, commonFolder, settings } = checkout.layout;
  const usualFile = join(process.env.XDG_CONFIG_HOME ?? join(homedir(), '.config'), 'git/ignore');
  const usersFile = settings['core.excludesfile']?.replace(/^~(?=\/)/, homedir()) ?? usualFile;
  const [indexStamp, ...ruleStamps] = await Promise.all(
    [join(gitFolder, 'index'), join(commonFolder, 'info/exclude'), usersFile].map(stampOf),
  );
  const known = checkout.ignoredTracked;
  const [found, listed] = await Promise.all([
    survey(area),
    known?.indexStamp === indexStamp ? undefined : listIgnoredTracked(checkout),
  ]);
  const rulesStamp = [...ruleStamps, ...[...found.unsaved.keys()].filter(isIgnoreFile)].join('\0');
  const haveRulesChanged =
    known?.rulesStamp !== rulesStamp ||
    [found.modified, found.added, found.removed].some((paths) => paths.some(isIgnoreFile));
  const tracked = listed ?? (known && !haveRulesChanged ? known.paths : await listIgnoredTracked(checkout));
  for (const path of tracked) if (unsavedEntryFor(found.unsaved, path)) found.added.push(path);
  for (const path of tracked) found.unsaved.delete(path);

  if (haveRulesChanged || [...(known?.paths ?? [])].some((path) => !tracked.has(path))) {
    const gone = new Set(found.removed);
    const dropped = (await area.list(IGNORED_IN_INDEX)).filter((path) => !tracked.has(path) && !gone.has(path));
    for (const path of dropped) found.unsaved.set(path, 'ignored');
    found.removed = found.removed.concat(dropped);
    found.modified = found.modified.filter((path) => !found.unsaved.has(path));
  }
  checkout.ignoredTracked = { paths: tracked, indexStamp, rulesStamp };
  return found;
}

/** Leaves in `found` only what is to be saved, and lists the rest as unsaved. */
async function applyLimits(checkout: Checkout, found: Survey, { asOf }: TakeOptions): Promise<void> {
  const { root, limits, history } = checkout;
  const { added, modified, removed, unsaved } = found;
  const tooMuch = (what: string): Error => new OverLimitError(`${withTilde(root)} has ${what}`);
  if (added.length > MAX_NEW_FILES) throw tooMuch(`more than ${MAX_NEW_FILES} files that git does not ignore`);
  const before = asOf !== undefined && history.latest ? await checkout.unsavedIn(history.latest.snapshot) : undefined;
  const isLate = (time: number): boolean => asOf !== undefined && time > asOf;
  [found.added, found.modified, found.removed] = [[], [], []];
  let bytes = 0;

  await lookAtEach(root, removed, async (path) => {
    if (asOf === undefined || unsaved.has(path) || !isLate(await changedAt(root, path))) found.removed.push(path);
  });
  const admit = async (path: string, kind: 'added' | 'modified'): Promise<void> => {
    const stats = await statsAt(root, path);
    const obstacle = stats && (await obstacleTo(root, path, stats, limits.fileBytes));
    if (stats && isLate(stats.ctimeMs)) {
      // A new file counts as the turn's, unless it may have been there before without being saved.
      if (kind === 'added' && (!before || unsavedEntryFor(before, path))) unsaved.set(path, obstacle ?? 'late');
    } else if (stats && !obstacle) {
      found[kind].push(path);
      bytes += stats.size;
    } else {
      if (obstacle) unsaved.set(path, obstacle);
      if (kind === 'modified') found.removed.push(path);
    }
  };
  await lookAtEach(root, modified, (path) => admit(path, 'modified'));
  await lookAtEach(root, added, (path) => admit(path, 'added'), { lanes: LANES });
  if (bytes > limits.totalBytes) throw tooMuch('more to save than snapshot-size-limit allows');
}

async function takeOnce(checkout: Checkout, area: WorkArea, options: TakeOptions): Promise<Snapshot> {
  const { store, history, folder, limits } = checkout;
  if (history.latest && !(await area.copyIndex(checkout.indexFor(history.latest.commit)))) history.latest = undefined;
  const { latest } = history;
  if (latest) await area.setHead(latest.commit);

  const found = await surveyByIgnoreRules(checkout, area);
  await applyLimits(checkout, found, options);
  const { added, modified, removed } = found;
  if (added.length >= BORROWING_FROM)
    await store.borrow(await withUsersIndex(checkout, (its) => its.idsOf(added)), limits.fileBytes);
  await area.applyChanges({ removed, updated: added.concat(modified) });

  const isSame = latest && added.length + modified.length + removed.length === 0;
  const tree = isSame ? latest.snapshot.tree : textOf(await area.run(['write-tree']));
  const commit = isSame ? latest.commit : await store.writeCommit(tree);
  const snapshot = { tree, unsaved: await checkout.writeUnsaved(found.unsaved) };
  await onPath(folder, async () => {
    await mkdir(folder, { recursive: true, mode: 0o700 });
    await rename(area.index, checkout.indexFor(commit));
  });
  history.latest = { snapshot, commit };
  if (isSame && snapshot.unsaved === latest.snapshot.unsaved) return snapshot;
  await checkout.save();
  await checkout.removeUnused();
  return snapshot;
}

/** To be called inside `checkout.use`. */
export async function takeSnapshot(checkout: Checkout, options: TakeOptions = {}): Promise<Snapshot> {
  const { store, layout, root, history } = checkout;
  if (layout.holdsHome) throw new OverLimitError(`${withTilde(root)} holds the whole home folder`);
  const attempt = async (): Promise<Snapshot> => {
    try {
      return await withWorkArea(store, layout, 'exact', (area) => takeOnce(checkout, area, options));
    } catch (error) {
      // What it did about the ignore rules has gone with its index.
      checkout.ignoredTracked = undefined;
      throw error;
    }
  };
  try {
    return await attempt();
  } catch (error) {
    if (error instanceof OverLimitError) throw error;
    // A file may have changed while git read it, or a power cut may have damaged the index.
    if (/index file|bad signature|bad object/.test(describeError(error))) history.latest = undefined;
    return attempt();
  }
}
