/**
 * The record of a merge that is under way, which has all that is needed to take it back. Each merge has a folder in
 * `mergesFolder`, with `merge.json`, a copy of the worktree's index, and a checkout of the base if that has no other.
 */
import { join } from 'node:path';
import * as v from 'valibot';
import { writeStateFile } from '../../os/state-files.ts';
import { namesIn, textIn } from './files.ts';
import { KEPT_ID } from './pins.ts';
import type { LandingTools } from './tools.ts';

export const JOURNAL_VERSION = 1;

const PLACE = v.object({ path: v.string(), gitFolder: v.string() });

const JOURNAL = v.object({
  version: v.literal(JOURNAL_VERSION),
  /** Also that of the pin which holds the worktree's state from before the merge. */
  id: v.pipe(v.string(), v.regex(KEPT_ID)),
  /** The server, and the git that it started last. Either may outlive a restart for a moment. */
  pids: v.array(v.number()),
  bootId: v.optional(v.string()),
  commonFolder: v.string(),
  worktree: PLACE,
  branch: v.string(),
  head: v.string(),
  base: v.string(),
  baseTip: v.string(),
  /** Present if uncommitted work is being committed. */
  work: v.optional(
    v.object({
      staged: v.string(),
      working: v.string(),
      /** Some file has a staged version that is in no commit and not on disk. */
      hasStagedVersions: v.boolean(),
      /** The files of `working`, once the hooks have run. */
      afterHooks: v.optional(v.string()),
      commit: v.optional(v.string()),
    }),
  ),
  /** Present once the base's checkout may have been touched. */
  merging: v.optional(v.object({ checkout: PLACE, commit: v.string(), tree: v.string() })),
});

export type MergeJournal = v.InferOutput<typeof JOURNAL>;

type Folders = Pick<LandingTools, 'mergesFolder'>;

export function journalPath({ mergesFolder }: Folders, id: string, name: '' | 'merge.json' | 'index' | 'base'): string {
  return join(mergesFolder, id, name);
}

export function saveJournal(folders: Folders, journal: MergeJournal): Promise<void> {
  return writeStateFile(journalPath(folders, journal.id, 'merge.json'), `${JSON.stringify(journal)}\n`);
}

export async function readJournals(folders: Folders): Promise<MergeJournal[]> {
  const schema = v.pipe(v.string(), v.parseJson(), JOURNAL);
  const ids = await namesIn(folders.mergesFolder);
  const texts = await Promise.all(ids.map((id) => textIn(journalPath(folders, id, 'merge.json'))));
  return texts.map((text) => v.safeParse(schema, text)).flatMap(({ success, output }) => (success ? output : []));
}
