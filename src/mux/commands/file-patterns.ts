import { readdir } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { onPath } from '../../os/path-calls.ts';
import { pathFact } from '../../os/path-facts.ts';
import { pathExists } from '../../os/path-lookups.ts';
import { matches } from '../language/formats/patterns.ts';

async function matchingPaths(pattern: string): Promise<string[]> {
  if (await pathExists(pattern)) return [pattern];
  if (!/[*?[]/.test(pattern)) return [];
  const name = basename(pattern);
  const isWanted = (entry: string): boolean =>
    (name.startsWith('.') || !entry.startsWith('.')) && matches(name, entry, '');
  const paths: string[] = [];
  for (const folder of await matchingPaths(dirname(pattern))) {
    const entries = await onPath(folder, () => readdir(folder).catch(() => []));
    for (const entry of entries.filter(isWanted).sort()) paths.push(join(folder, entry));
  }
  return paths;
}

/**
 * As a shell does it: the paths that an absolute pattern matches, or the pattern itself if none does.
 * For code under `withPathFacts`.
 */
export function expandPattern(pattern: string): string[] {
  const paths = /[*?[]/.test(pattern) ? pathFact(`pattern ${pattern}`, () => matchingPaths(pattern)) : [];
  return paths.length > 0 ? paths : [pattern];
}
