/**
 * The record of a worktree that qtm has taken away. Each has a folder `qtm/removed/ID` in the repository's own folder, with:
 *
 * - `removal.json`, which is written before anything moves.
 * - `files`, the worktree's folder, renamed. If that is on another file system, it stays beside where it was, under a hidden name.
 * - `git`, the folder in which git kept its index, its HEAD and its submodules, renamed too.
 *
 * A pin of the same id keeps the objects that those refer to. Every step can be repeated, so after a crash `stage` says which
 * way to go on.
 */
import { dirname, isAbsolute, join } from 'node:path';
import * as v from 'valibot';
import { writeStateFile } from '../../os/state-files.ts';
import { WORKTREE_RECORD } from '../worktree-records.ts';
import { deleteFolder, namesIn, textIn } from './files.ts';
import { KEPT_ID, unpin } from './pins.ts';
import type { LandingTools } from './tools.ts';

export const REMOVAL_VERSION = 1;

const STORED_REMOVAL = v.object({
  version: v.literal(REMOVAL_VERSION),
  stage: v.picklist(['removing', 'kept', 'restoring', 'deleting']),
  /** The server that set the stage. */
  pid: v.number(),
  /** In milliseconds since the epoch. */
  removedAt: v.number(),
  path: v.pipe(v.string(), v.check(isAbsolute)),
  /** `gone` if its folder had been removed by hand. */
  files: v.picklist(['in-repository', 'beside', 'gone']),
  /** Its name in the repository's `worktrees` folder, and the name that it gets on its return. */
  gitName: v.string(),
  restoredGitName: v.optional(v.string()),
  head: v.string(),
  branch: v.optional(
    v.object({
      name: v.string(),
      tip: v.string(),
      isDeleted: v.boolean(),
      hasOwnCommits: v.boolean(),
      /** Its section of the repository's config. */
      settings: v.array(v.tuple([v.string(), v.string()])),
    }),
  ),
  /** Its base and its port. */
  record: v.optional(WORKTREE_RECORD),
});

export type Removal = v.InferOutput<typeof STORED_REMOVAL> & { id: string; commonFolder: string };

function removalsFolder(commonFolder: string): string {
  return join(commonFolder, 'qtm', 'removed');
}

function folderOf({ commonFolder, id }: Pick<Removal, 'commonFolder' | 'id'>): string {
  return join(removalsFolder(commonFolder), id);
}

/** A folder of its own, so that a `.gitignore` can hide it from any checkout around it. */
export function besideFolderOf({ path, id }: Removal): string {
  return join(dirname(path), `.qtm-removed-${id}`);
}

export function keptFilesOf(removal: Removal): string {
  return join(removal.files === 'beside' ? besideFolderOf(removal) : folderOf(removal), 'files');
}

export function keptGitFolderOf(removal: Removal): string {
  return join(folderOf(removal), 'git');
}

export async function saveRemoval(removal: Removal, stage: Removal['stage']): Promise<void> {
  removal.stage = stage;
  removal.pid = process.pid;
  const text = `${JSON.stringify(v.parse(STORED_REMOVAL, removal))}\n`;
  await writeStateFile(join(folderOf(removal), 'removal.json'), text, { isDurable: true });
}

/** Newest first. A folder whose record cannot be read is not listed, and so is never deleted. */
export async function removalsIn(commonFolder: string): Promise<Removal[]> {
  const schema = v.pipe(v.string(), v.parseJson(), STORED_REMOVAL);
  const removals: Removal[] = [];
  for (const id of await namesIn(removalsFolder(commonFolder))) {
    if (!KEPT_ID.test(id)) continue;
    const stored = v.safeParse(schema, await textIn(join(folderOf({ commonFolder, id }), 'removal.json')));
    if (stored.success) removals.push({ ...stored.output, id, commonFolder });
  }
  return removals.sort((a, b) => b.removedAt - a.removedAt);
}

/** The ids of all the folders, whether or not their records can be read. */
export function removalIdsIn(commonFolder: string): Promise<string[]> {
  return namesIn(removalsFolder(commonFolder));
}

/** Deletes all that is kept of it, for good. The record goes last. */
export async function deleteRemoval(tools: LandingTools, removal: Removal): Promise<void> {
  await saveRemoval(removal, 'deleting');
  await deleteFolder(tools, removal.files === 'beside' ? besideFolderOf(removal) : keptFilesOf(removal));
  await deleteFolder(tools, keptGitFolderOf(removal));
  await unpin(tools.git, removal.commonFolder, removal.id);
  await deleteFolder(tools, folderOf(removal));
}
