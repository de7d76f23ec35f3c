/** Where a repository's new worktrees go. */
import { realpath } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { onPath } from '../os/path-calls.ts';
import { pathExists } from '../os/path-lookups.ts';
import type { Git } from './git.ts';
import type { Worktree } from './worktrees.ts';

/** As `project/.bare` is. The folder around it is then the project, and holds its worktrees. */
function isHiddenBareFolder(path: string): boolean {
  return /^\.(bare|git|repo)$/.test(basename(path));
}

/** `path` is that of the main worktree, or of a bare repository. */
export function nameOfRepository(path: string): string {
  return basename(isHiddenBareFolder(path) ? dirname(path) : path).replace(/(?<=.)\.git$/, '');
}

/** A folder beside a submodule would be untracked files in the project around it. */
async function outermostProject(git: Git, root: string): Promise<string> {
  const outer = await git(root, 'rev-parse', '--show-superproject-working-tree');
  return outer ? outermostProject(git, outer) : root;
}

async function defaultFolder(git: Git, { path, isBare }: Worktree): Promise<string> {
  if (isBare && isHiddenBareFolder(path)) return dirname(path);
  const outer = isBare ? path : await outermostProject(git, path);
  const names = new Set([outer, path]);
  return join(dirname(outer), `${[...names].map(nameOfRepository).join('-')}.worktrees`);
}

/** A path that nothing has, not even a worktree whose folder has gone. With an empty `parentFolder`, it is beside the repository. */
export async function freePathFor(
  git: Git,
  worktrees: Worktree[],
  branch: string,
  parentFolder: string,
): Promise<string> {
  const [main] = worktrees;
  const project = isHiddenBareFolder(main.path) ? dirname(main.path) : main.path;
  const folder = parentFolder
    ? resolve(project, parentFolder, nameOfRepository(main.path))
    : await defaultFolder(git, main);
  const wanted = join(await withoutLinks(folder), branch.replace(/[^\p{L}\p{N}._-]/gu, '-'));
  const isTaken = async (path: string): Promise<boolean> =>
    worktrees.some((each) => each.path === path) || pathExists(path);
  let path = wanted;
  for (let count = 2; await isTaken(path); count++) path = `${wanted}-${count}`;
  return path;
}

/** As git will spell the path once it exists. */
export async function withoutLinks(path: string): Promise<string> {
  const real = await onPath(path, () => realpath(path).catch(() => undefined));
  return real ?? join(await withoutLinks(dirname(path)), basename(path));
}
