/** Counts a checkout's changes since its base, committed or not. It saves no file's content, and runs no filter. */
import { tmpdir } from 'node:os';
import { baseOf } from '../bases.ts';
import { type Git, textOf } from '../git.ts';
import { objectsOf, readLayout } from '../snapshots/layout.ts';
import { ObjectStore, withScratch } from '../snapshots/object-store.ts';
import { filteredFiles, untrackedFiles } from '../snapshots/uncommitted.ts';
import { type WorkArea, withWorkArea } from '../snapshots/work-area.ts';
import { PLAIN_MODE } from '../snapshots/work-files.ts';
import { nulTerminated, recordsIn, visitAll } from './changes.ts';

/** A larger file counts as binary, and is not read. */
const MAX_COUNTED_FILE_BYTES = 16 * 1024 * 1024;

export interface ChangeCount {
  files: number;
  insertions: number;
  deletions: number;
}

/** An entry with no size or time makes git read its file, so new files are counted as if they had been added. */
async function addPlaceholders(area: WorkArea, paths: string[]): Promise<void> {
  if (paths.length === 0) return;
  const empty = textOf(await area.run(['hash-object', '-w', '--stdin'], { settings: { 'core.fsync': 'none' } }));
  const input = nulTerminated(paths.map((path) => `${PLAIN_MODE} ${empty}\t${path}`));
  await area.run(['update-index', '-z', '--index-info'], { input });
}

async function countIn(area: WorkArea, base: string): Promise<ChangeCount> {
  await area.copyUsersIndex();
  const [untracked, { untouched }] = await Promise.all([untrackedFiles(area), filteredFiles(area)]);
  await area.update(['--assume-unchanged'], untouched);
  await addPlaceholders(
    area,
    untracked.filter((path) => !path.endsWith('/')),
  );
  // This leaves out files that were only touched. The index that it refreshes is a copy.
  const diff = ['-c', 'diff.autoRefreshIndex=true', 'diff', '--numstat', '--ignore-submodules=dirty', base, '--'];
  const { stdout } = await area.run(diff, {
    withSource: true,
    isBackground: true,
    settings: { 'core.bigFileThreshold': String(MAX_COUNTED_FILE_BYTES) },
  });
  const count = { files: 0, insertions: 0, deletions: 0 };
  await visitAll(recordsIn(stdout, '\n'), (record) => {
    const [added, removed] = record.split('\t');
    count.files++;
    count.insertions += Number(added) || 0;
    count.deletions += Number(removed) || 0;
  });
  return count;
}

export async function countChanges(git: Git, root: string): Promise<ChangeCount> {
  const [layout, { mergeBase }] = await Promise.all([readLayout(git, root), baseOf(git, root)]);
  return withScratch(tmpdir(), async (folder) => {
    const store = new ObjectStore(git, folder);
    store.source = objectsOf(layout);
    await store.create(layout.hash);
    return withWorkArea(store, layout, 'as-committed', (area) => countIn(area, mergeBase));
  });
}
