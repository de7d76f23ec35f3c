/**
 * Which files `.worktreeinclude` names for a new worktree. The file is at the top of a checkout, and git reads it as it
 * does a `.gitignore`. Paths here have one character for each byte, so that a name need not be UTF-8.
 */
import { join } from 'node:path';
import { UserError } from '../os/errors.ts';
import { withTilde } from '../os/folders.ts';
import { readEnd } from '../os/path-lookups.ts';
import { type Git, type GitResult, MAX_CHECKOUT_MS } from './git.ts';

export const INCLUDE_FILE = '.worktreeinclude';
/** Enough to tell text from what is not. */
const SAMPLE_BYTES = 4096;

function pathsIn({ stdout }: GitResult): string[] {
  return stdout.toString('latin1').split('\0').slice(0, -1);
}

/** The untracked files of `source` that match, and that git ignores. A repository inside it is one path, ending in a slash. */
export async function includedPaths(git: Git, source: string): Promise<string[]> {
  const file = join(source, INCLUDE_FILE);
  const sample = await readEnd(file, 'head', SAMPLE_BYTES);
  if (!sample) return [];
  // git would find no pattern in UTF-16, or between carriage returns, and would say nothing.
  if (/\0|\r[^\r\n]/.test(sample.toString()))
    throw new UserError(`git cannot read ${withTilde(file)}; save it as UTF-8, with LF or CRLF line endings`);
  const words = ['ls-files', '-z', '--others', '--ignored', `--exclude-from=${file}`];
  const matching = pathsIn(await git.run(source, words, { limitMs: MAX_CHECKOUT_MS }));
  return matching.length > 0 ? ignoredAmong(git, source, matching) : [];
}

/** Those of the paths that git would ignore in `root`. None may lead through a link there. */
export async function ignoredAmong(git: Git, root: string, paths: string[]): Promise<string[]> {
  // A path that starts with a colon would be taken for a pathspec's magic.
  const input = Buffer.from(paths.map((path) => `./${path}\0`).join(''), 'latin1');
  const options = { input, allowedStatuses: [1], limitMs: MAX_CHECKOUT_MS };
  const ignored = await git.run(root, ['check-ignore', '--no-index', '-z', '--stdin'], options);
  return pathsIn(ignored).map((path) => path.slice('./'.length));
}
