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
  branchKind: 'default' | 'other' | 'detached';
}

const MAX_POINTER_BYTES = 4096;
/** These count as default branches beside the one that `origin/HEAD` names. */
const USUAL_DEFAULTS = ['main', 'master', 'trunk'];

/** Only a small regular file: a directory that an agent works in may hold anything. */
async function readPointer(path: string): Promise<string | undefined> {
  const bytes = await readEnd(path, 'head', MAX_POINTER_BYTES + 1);
  return bytes && bytes.length <= MAX_POINTER_BYTES ? bytes.toString().trim() : undefined;
}

async function kindOf(branch: string | undefined, common: string): Promise<Repository['branchKind']> {
  if (branch === undefined) return 'detached';
  if (USUAL_DEFAULTS.includes(branch)) return 'default';
  const remoteHead = await readPointer(join(common, 'refs/remotes/origin/HEAD'));
  return remoteHead === `ref: refs/remotes/origin/${branch}` ? 'default' : 'other';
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
  const branch = /^ref: (?:refs\/heads\/)?(.+)/.exec(head)?.[1];
  return {
    name: basename(home),
    root: directory,
    mainRoot: common?.endsWith('/.git') ? home : undefined,
    branch: branch ?? head.slice(0, 7),
    branchKind: await kindOf(branch, common ?? gitFolder),
  };
}

/** Rejects only if a path does not answer. */
export async function findRepository(directory: string): Promise<Repository | undefined> {
  const parent = dirname(directory);
  return (await repositoryAt(directory)) ?? (parent === directory ? undefined : findRepository(parent));
}
