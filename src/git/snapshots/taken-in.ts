/**
 * The files that a checkout took from other branches, by a merge, a pull or a rebase. They changed during a turn and are not
 * its work. Putting them back and committing that would take other people's work out of the base.
 */
import { join } from 'node:path';
import { statOf } from '../../os/path-lookups.ts';
import { type Change, changesIn, isSameSide } from '../diff/changes.ts';
import { type Git, looking } from '../git.ts';
import type { Checkout } from './checkout.ts';

/** Some file systems keep whole seconds. */
const FILE_TIME_STEP_MS = 1000;
const TAKES_IN = /^(merge|pull|rebase|commit \(merge\))/;

/** From HEAD's reflog, newest first. The many steps of a rebase count as one. Times are in milliseconds since the epoch. */
async function movesBetween(
  git: Git,
  root: string,
  since: number,
  until: number,
): Promise<[from: string, to: string][]> {
  const format = ['--date=unix', '--format=%H %gd %gs', '--no-show-signature'];
  const log = await git(root, 'log', '--walk-reflogs', ...format, 'HEAD', '--').catch(() => '');
  const entries = [...log.matchAll(/^(\w+) \S*\{(\d+)\} (.*)/gm)].map(([, commit, seconds, action]) => ({
    commit,
    takesIn: TAKES_IN.test(action) && Number(seconds) >= Math.floor(since / 1000) && Number(seconds) * 1000 <= until,
  }));
  return entries.flatMap(({ commit, takesIn }, index): [string, string][] => {
    const before = takesIn && !entries[index - 1]?.takesIn && entries.find((each, at) => at > index && !each.takesIn);
    return before ? [[before.commit, commit]] : [];
  });
}

/** `atStart` has each file's version from `since`. A reflog counts whole seconds, so that tells a merge from just before. */
export async function takenIn(
  { store, root, layout }: Checkout,
  atStart: Map<string, Change['old']>,
  since: number,
  until = Date.now(),
): Promise<Set<string>> {
  const { git } = store;
  // Most turns move no ref, which two files show without starting git. A reftable has no such log.
  const [log, mergeHead] = await Promise.all(
    ['logs/HEAD', 'MERGE_HEAD'].map((name) => statOf(join(layout.gitFolder, name))),
  );
  const moves = log && log.mtimeMs < since - FILE_TIME_STEP_MS ? [] : await movesBetween(git, root, since, until);
  const unfinished = mergeHead && (await git(root, 'merge-base', 'HEAD', 'MERGE_HEAD').catch(() => undefined));
  if (unfinished) moves.push([unfinished, 'MERGE_HEAD']);
  const paths = new Set<string>();
  for (const move of moves) {
    const { stdout } = await looking(git).run(root, ['diff-tree', '-r', '-z', '--raw', '--no-renames', ...move]);
    for (const change of await changesIn(stdout))
      if (atStart.has(change.path) && !isSameSide(atStart.get(change.path), change.new)) paths.add(change.path);
  }
  return paths;
}
