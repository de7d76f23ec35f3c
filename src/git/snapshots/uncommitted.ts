/**
 * A checkout's files as git would commit them, for comparing with the repository's own commits. A snapshot has the exact
 * bytes, which under `autocrlf` or LFS differ from every commit's. This starts from a copy of the user's index instead.
 */
import { UserError } from '../../os/errors.ts';
import { withTilde } from '../../os/folders.ts';
import { changesIn, visitAll } from '../diff/changes.ts';
import { SUBMODULE_MODE } from '../diff/comparison.ts';
import { textOf } from '../git.ts';
import type { Checkout, Unsaved } from './checkout.ts';
import { MAX_NEW_FILES } from './take.ts';
import { type WorkArea, withWorkArea } from './work-area.ts';
import { exactStatsAt, lookAtEach, obstacleTo, statsAt } from './work-files.ts';

const WITH_A_FILTER = ':(exclude,attr:!filter)';
/** In `ls-files --debug -z`: a path, and five lines of what the index knows of its file. */
const DEBUG_ENTRY = /([^\0]*)\0.*\n {2}mtime: (\d+):(\d+)\n.*\n.*\n {2}size: (\d+).*\n/gy;
const NANOSECONDS = 1_000_000_000n;

export interface Uncommitted {
  tree: string;
  unsaved: Unsaved;
  /** Changed files that git would pass through a filter, and that the tree has as they are on disk. */
  unfiltered: string[];
}

/**
 * Sorts the files that have a filter by whether they are as git last saw them. git doubts a file that was written in the
 * same second as the index, and without the filter it would then find that file changed.
 */
export async function filteredFiles(area: WorkArea): Promise<{ untouched: string[]; touched: string[] }> {
  const { root } = area.layout;
  const { stdout } = await area.run(['ls-files', '--debug', '-z', '--', WITH_A_FILTER]);
  const entries: string[][] = [];
  await visitAll(stdout.toString('latin1').matchAll(DEBUG_ENTRY), (entry) => entries.push(entry.slice(1)));
  const sorted = { untouched: [] as string[], touched: [] as string[] };
  await lookAtEach(root, entries, async ([path, seconds, nanoseconds, size]) => {
    const stats = await exactStatsAt(root, path);
    const isSame =
      stats?.mtimeNs === BigInt(seconds) * NANOSECONDS + BigInt(nanoseconds) && stats.size === BigInt(size);
    sorted[isSame ? 'untouched' : 'touched'].push(path);
  });
  return sorted;
}

/** A repository inside the checkout is listed as a folder. In the home folder, nothing is listed. */
export async function untrackedFiles(area: WorkArea): Promise<string[]> {
  const { root, holdsHome } = area.layout;
  const paths = holdsHome ? [] : await area.list(['ls-files', '--others', '--exclude-standard', '-z']);
  if (paths.length > MAX_NEW_FILES)
    throw new UserError(`${withTilde(root)} has more than ${MAX_NEW_FILES} untracked files`);
  return paths;
}

/** To be called inside `checkout.use`. Only the uncommitted files are in the store; the rest are in the repository. */
export function uncommittedTree({ store, layout, limits, root }: Checkout): Promise<Uncommitted> {
  return withWorkArea(store, layout, 'as-committed', async (area) => {
    await area.copyUsersIndex();
    const [listed, untracked, filtered] = await Promise.all([
      area.run(['diff-files', '--raw', '-z', '--ignore-submodules=dirty'], { isBackground: true }),
      untrackedFiles(area),
      filteredFiles(area),
    ]);
    const untouched = new Set(filtered.untouched);
    const dirty = (await changesIn(listed.stdout)).filter(({ path }) => !untouched.has(path));
    const submodules = new Set(dirty.filter((each) => each.new?.mode === SUBMODULE_MODE).map(({ path }) => path));
    const present = new Set([...dirty.filter((each) => each.new).map(({ path }) => path), ...untracked]);
    const removed = dirty.map(({ path }) => path).filter((path) => !present.has(path));

    const unsaved: Unsaved = new Map();
    const updated: string[] = [];
    let bytes = 0;
    await lookAtEach(root, [...present], async (path) => {
      const stats = await statsAt(root, path);
      if (!stats) return;
      const obstacle = path.endsWith('/') ? 'repository' : await obstacleTo(root, path, stats, limits.fileBytes);
      if (obstacle && !submodules.has(path)) return void unsaved.set(path, obstacle);
      updated.push(path);
      bytes += stats.size;
    });
    if (bytes > limits.totalBytes)
      throw new UserError(`${withTilde(root)} has more uncommitted work than snapshot-size-limit allows`);

    // git keeps CRLF in a file that was committed with it, and reads the old version to find out.
    await store.borrow(
      dirty.flatMap((each) => (each.old && each.new ? each.old.id : [])),
      limits.fileBytes,
    );
    await area.applyChanges({ removed, updated });
    const tree = textOf(await area.run(['write-tree', '--missing-ok']));
    store.pin(tree);
    return { tree, unsaved, unfiltered: filtered.touched.filter((path) => present.has(path) && !unsaved.has(path)) };
  });
}
