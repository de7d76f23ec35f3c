import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { matches } from '../language/formats/patterns.ts';

function entriesOf(folder: string): string[] {
  try {
    return readdirSync(folder).sort();
  } catch {
    return [];
  }
}

function matchingPaths(pattern: string): string[] {
  if (existsSync(pattern)) return [pattern];
  if (!/[*?[]/.test(pattern)) return [];
  const name = basename(pattern);
  const isWanted = (entry: string): boolean =>
    (name.startsWith('.') || !entry.startsWith('.')) && matches(name, entry, '');
  return matchingPaths(dirname(pattern)).flatMap((folder) =>
    entriesOf(folder)
      .filter(isWanted)
      .map((entry) => join(folder, entry)),
  );
}

/** As a shell does it: the paths that an absolute pattern matches, or the pattern itself if none does. */
export function expandPattern(pattern: string): string[] {
  const paths = matchingPaths(pattern);
  return paths.length > 0 ? paths : [pattern];
}
