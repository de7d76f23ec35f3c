/** Which git repository and branch a directory is in, from git's files: starting git for every pane would be felt. */
import { basename, dirname, join, resolve } from 'node:path';
import { readEnd, statOf } from '../os/path-lookups.ts';

export interface Repository {
  name: string;
  /** The top of the worktree. */
  root: string;
  /** The top of the main worktree, when this is another. A bare repository has none. */
  mainRoot?: string;
  /** The start of the commit's id when no branch is checked out. */
  branch: string;
}

const MAX_POINTER_BYTES = 4096;

/** Only a small regular file: a directory that an agent works in may hold anything. */
async function readPointer(path: string): Promise<string | undefined> {
  const bytes = await readEnd(path, 'head', MAX_POINTER_BYTES + 1);
  return bytes && bytes.length <= MAX_POINTER_BYTES ? bytes.toString().trim() : undefined;
}

async function repositoryAt(directory: string): Promise<Repository | undefined> {
  const dotGit = join(directory, '.git');
  const stats = await statOf(dotGit);
  if (!stats) return undefined;
  const linked = stats.isFile() ? /^gitdir: (.+)/.exec((await readPointer(dotGit)) ?? '')?.[1] : undefined;
  const gitFolder = resolve(directory, linked ?? '.git');
  const head = await readPointer(join(gitFolder, 'HEAD'));
  if (head === undefined) return undefined;

  const shared = await readPointer(join(gitFolder, 'commondir'));
  const common = shared === undefined ? undefined : resolve(gitFolder, shared);
  const home = common?.replace(/\/?\.git$/, '') ?? directory;
  return {
    name: basename(home),
    root: directory,
    mainRoot: common?.endsWith('/.git') ? home : undefined,
    branch: /^ref: (?:refs\/heads\/)?(.+)/.exec(head)?.[1] ?? head.slice(0, 7),
  };
}

/** Rejects only if a path does not answer. */
export async function findRepository(directory: string): Promise<Repository | undefined> {
  const parent = dirname(directory);
  return (await repositoryAt(directory)) ?? (parent === directory ? undefined : findRepository(parent));
}
