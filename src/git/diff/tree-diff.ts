/** The part of a comparison that follows from two trees alone. */
import type { ObjectStore } from '../snapshots/object-store.ts';
import { BlobReader, isBlob, type ReadGit, USUAL_CONTEXT_LINES } from './blob-reader.ts';
import { type Change, readablePath, recordsIn, sidesIn, versionOf, visitAll } from './changes.ts';
import { type ChangedFile, type Comparison, SUBMODULE_MODE } from './comparison.ts';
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

/** To be called while the store is in use. The trees may have parts that only the user's repository holds. */
export async function diffTrees(store: ObjectStore, oldTree: string, newTree: string): Promise<TreeDiff> {
  store.pin(oldTree, newTree);
  const read: ReadGit = async (args, input) => (await store.read(args, { input })).stdout;
  const readLater: ReadGit = (args, input) => store.gate.shared(() => read(args, input));
  const diffTree = ['diff-tree', '-r', '--find-renames', oldTree, newTree];

  const files = await filesIn(await read([...diffTree, '--raw', '--numstat', '-z']));
  const blobs = files.flatMap((file) => [file.old, file.new]).filter(isBlob);
  const sizes = await store.sizes(
    blobs.map(({ id }) => id),
    { withSource: true },
  );
  for (const blob of blobs) blob.size = sizes.get(blob.id);

  const reader = new BlobReader(readLater, [oldTree, newTree], files);
  const text: TreeDiff['text'] = async (file, which) => {
    const side = file[which];
    if (!side) return '';
    if (side.mode === SUBMODULE_MODE) return `Subproject commit ${side.id}\n`;
    return (await reader.content(file, side)).toString();
  };
  const hunks: TreeDiff['hunks'] = async (file, contextLines = USUAL_CONTEXT_LINES) => {
    if (file.isBinary) return [];
    if (isBlob(file.old) && isBlob(file.new))
      return hunksIn(await reader.patch(file, file.old.id, file.new.id, contextLines));
    return hunksIn(replacementPatch(...(await Promise.all([text(file, 'old'), text(file, 'new')]))));
  };
  return { files, text, hunks, patch: ({ withBinary }) => readLater([...diffTree, withBinary ? '--binary' : '-p']) };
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
