/**
 * What qtm remembers about each worktree that `--worktree` has made or used. Each has one file in the user's state folder,
 * named after its path, so that all the user's servers share the records and none overwrites another's.
 */
import { createHash } from 'node:crypto';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as v from 'valibot';
import { userStateFolder } from '../os/folders.ts';
import { onPath } from '../os/path-calls.ts';
import { removeStateFile, writeStateFile } from '../os/state-files.ts';

const FORMAT_VERSION = 1;

export const WORKTREE_RECORD = v.object({
  /** The top of the worktree, as git gives it. */
  path: v.string(),
  /** The path of the first of `worktreesOf`. */
  repository: v.string(),
  /** The branch that it was made for. */
  branch: v.string(),
  /** The local branch that its work goes back to. Null if none was known. */
  base: v.nullable(v.string()),
  /** The commit that its branch started from, if qtm made that branch. */
  start: v.optional(v.string()),
  /** The first of its ports. */
  port: v.pipe(v.number(), v.integer()),
  /** For one of several attempts at a task: what they share, which is the branch of the first. */
  group: v.optional(v.string()),
  /** In milliseconds since the epoch. */
  createdAt: v.number(),
});

export type WorktreeRecord = v.InferOutput<typeof WORKTREE_RECORD>;

const STORED_RECORD = v.object({ version: v.literal(FORMAT_VERSION), worktree: WORKTREE_RECORD });

function recordsFolder(): string {
  return join(userStateFolder(), 'worktrees');
}

function fileFor(root: string, extension: string): string {
  return join(recordsFolder(), `${createHash('sha256').update(root).digest('hex').slice(0, 32)}.${extension}`);
}

/** An empty file that exists from before a worktree is made until its set-up has succeeded or has been skipped. */
export function setupMarkOf(root: string): string {
  return fileFor(root, 'setup');
}

/** A damaged record counts as none: its worktree is then treated like one that was made by hand. */
async function readRecord(file: string): Promise<WorktreeRecord | undefined> {
  try {
    return v.parse(STORED_RECORD, JSON.parse(await readFile(file, 'utf8'))).worktree;
  } catch {
    return undefined;
  }
}

export function recordOf(root: string): Promise<WorktreeRecord | undefined> {
  const file = fileFor(root, 'json');
  return onPath(file, () => readRecord(file));
}

/** Of all repositories, oldest first. A worktree that was removed without qtm is still among them. */
export function listRecords(): Promise<WorktreeRecord[]> {
  const folder = recordsFolder();
  return onPath(folder, async () => {
    const records: WorktreeRecord[] = [];
    for (const name of await readdir(folder).catch(() => [])) {
      const record = name.endsWith('.json') ? await readRecord(join(folder, name)) : undefined;
      if (record) records.push(record);
    }
    return records.sort((a, b) => a.createdAt - b.createdAt);
  });
}

export function saveRecord(record: WorktreeRecord): Promise<void> {
  const text = `${JSON.stringify({ version: FORMAT_VERSION, worktree: record })}\n`;
  return writeStateFile(fileFor(record.path, 'json'), text);
}

/** Returns what `putRecord` takes to put it back. */
export async function takeOutRecord(root: string): Promise<WorktreeRecord | undefined> {
  const record = await recordOf(root);
  await Promise.all([fileFor(root, 'json'), setupMarkOf(root)].map(removeStateFile));
  return record;
}
