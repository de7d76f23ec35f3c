/** The part of a comparison that follows from two trees alone. */
import type { ObjectStore } from '../snapshots/object-store.ts';
import { type Change, readablePath, recordsIn, sidesIn, versionOf, visitAll } from './changes.ts';
import { type ChangedFile, type Comparison, type FileSide, SUBMODULE_MODE } from './comparison.ts';
import { hunksIn, replacementPatch } from './hunks.ts';

export type TreeDiff = Pick<Comparison, 'files' | 'hunks' | 'text' | 'patch'>;

const STATUSES: Record<string, ChangedFile['status']> = {
  A: 'added',
  D: 'deleted',
  M: 'modified',
  R: 'renamed',
  T: 'type-changed',
};

/** `--raw --numstat -z` lists every file's sides, and then every file's counts in the same order. */
async function filesIn(output: Buffer): Promise<ChangedFile[]> {
  const files: ChangedFile[] = [];
  const records = recordsIn(output);
  const nextPath = (): string => records.next().value ?? '';
  let counted = 0;
  await visitAll(records, (record) => {
    if (record.startsWith(':')) {
      const { letter, ...sides } = sidesIn(record);
      const rawOldPath = letter === 'R' ? nextPath() : undefined;
      const rawPath = nextPath();
      files.push({
        ...sides,
        ...(rawOldPath && { rawOldPath, oldPath: readablePath(rawOldPath) }),
        path: readablePath(rawPath),
        rawPath,
        status: STATUSES[letter],
        insertions: 0,
        deletions: 0,
        isBinary: false,
        version: versionOf(sides.new),
      });
      return;
    }
    const file = files[counted++];
    const [added, removed] = record.split('\t');
    file.isBinary = added === '-';
    file.insertions = Number(added) || 0;
    file.deletions = Number(removed) || 0;
    if (file.status !== 'renamed') return;
    nextPath();
    nextPath();
  });
  return files;
}

function isBlob(side: FileSide | undefined): side is FileSide {
  return side !== undefined && side.mode !== SUBMODULE_MODE;
}

/** To be called while the store is in use. The trees may have parts that only the user's repository holds. */
export async function diffTrees(store: ObjectStore, oldTree: string, newTree: string): Promise<TreeDiff> {
  store.pin(oldTree, newTree);
  const read = async (...args: string[]): Promise<Buffer> => (await store.read(args)).stdout;
  const readLater = (...args: string[]): Promise<Buffer> => store.gate.shared(() => read(...args));
  const diffTree = ['diff-tree', '-r', '--find-renames', oldTree, newTree];

  const files = await filesIn(await read(...diffTree, '--raw', '--numstat', '-z'));
  const blobs = files.flatMap((file) => [file.old, file.new]).filter(isBlob);
  const sizes = await store.sizes(
    blobs.map(({ id }) => id),
    { withSource: true },
  );
  for (const blob of blobs) blob.size = sizes.get(blob.id);

  const text: TreeDiff['text'] = async (file, which) => {
    const side = file[which];
    if (!side) return '';
    if (side.mode === SUBMODULE_MODE) return `Subproject commit ${side.id}\n`;
    return (await readLater('cat-file', 'blob', side.id)).toString();
  };
  const hunks: TreeDiff['hunks'] = async (file, contextLines = 3) => {
    if (file.isBinary) return [];
    if (isBlob(file.old) && isBlob(file.new))
      return hunksIn((await readLater('diff', '--text', `-U${contextLines}`, file.old.id, file.new.id)).toString());
    return hunksIn(replacementPatch(...(await Promise.all([text(file, 'old'), text(file, 'new')]))));
  };
  return { files, text, hunks, patch: ({ withBinary }) => readLater(...diffTree, withBinary ? '--binary' : '-p') };
}

/** Two trees that hold only the files of these changes. */
export function treesOf(store: ObjectStore, changes: Change[]): Promise<[string, string]> {
  const treeOf = (which: 'old' | 'new'): Promise<string> =>
    store.writeTree(changes.flatMap(({ path, [which]: side }) => (side ? [{ path, ...side }] : [])));
  return Promise.all([treeOf('old'), treeOf('new')]);
}

export async function diffChanges(store: ObjectStore, changes: Change[]): Promise<TreeDiff> {
  return diffTrees(store, ...(await treesOf(store, changes)));
}
