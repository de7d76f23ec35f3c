/** A git worktree for each branch, beside its repository. */
import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { getOption } from '../mux/model/options/store.ts';
import type { Server } from '../mux/server/server.ts';
import { UserError } from '../os/errors.ts';
import { withTilde } from '../os/folders.ts';
import { git, succeeds } from './git.ts';

interface Worktree {
  path: string;
  branch: string | null;
  head: string;
}

/** The main one first. */
export async function worktreesOf(server: Server, directory: string): Promise<Worktree[]> {
  const records = (await git(server, directory, 'worktree', 'list', '--porcelain')).trim().split('\n\n');
  return records.map((record) => ({
    path: /^worktree (.*)/.exec(record)?.[1] ?? '',
    branch: /^branch refs\/heads\/(.*)/m.exec(record)?.[1] ?? null,
    head: /^HEAD (\w+)/m.exec(record)?.[1] ?? 'HEAD',
  }));
}

async function add(server: Server, directory: string, branch: string): Promise<string> {
  const worktrees = await worktreesOf(server, directory);
  if (
    /^-|^(HEAD|@)$/.test(branch) ||
    !(await succeeds(git(server, directory, 'check-ref-format', `refs/heads/${branch}`)))
  )
    throw new UserError(`not a valid branch name: ${JSON.stringify(branch)}`);
  const existing = worktrees.find((each) => each.branch === branch);
  if (existing) return existing.path;
  const { path: main } = worktrees[0];
  const chosen = getOption(server.state, 'worktree-directory').replace(
    /^~(?=\/|$)/,
    () => server.state.environment.get('HOME') ?? '~',
  );
  const folder = chosen ? resolve(main, chosen, basename(main)) : join(dirname(main), `${basename(main)}.worktrees`);
  const wanted = join(folder, branch.replace(/[^\p{L}\p{N}._-]/gu, '-'));
  let path = wanted;
  for (let count = 2; existsSync(path); count++) path = `${wanted}-${count}`;
  const isKnown = await git(
    server,
    directory,
    'for-each-ref',
    '--count=1',
    '--format=%(refname)',
    `refs/heads/${branch}`,
    `refs/remotes/*/${branch}`,
  );
  // With only a remote's branch of that name, git makes a local one that follows it.
  await git(
    server,
    directory,
    'worktree',
    'add',
    ...(isKnown.endsWith(`/${branch}`) ? ['--', path, branch] : ['-b', branch, '--', path]),
  );
  return path;
}

let lastAddition: Promise<unknown> = Promise.resolve();

/** Its path. A new branch starts from what `directory` has checked out. They are made in turn, since git's locks do not wait. */
export function worktreeFor(server: Server, directory: string, branch: string): Promise<string> {
  const added = lastAddition.then(() => add(server, directory, branch));
  lastAddition = succeeds(added);
  return added;
}

/** Merged means contained in what the main worktree has checked out. The branch stays. */
export async function removeWorktree(server: Server, directory: string, branch: string): Promise<Worktree> {
  const [main, ...others] = await worktreesOf(server, directory);
  const worktree = others.find((each) => each.branch === branch || each.path === resolve(directory, branch));
  if (!worktree)
    throw new UserError(
      main.branch === branch ? `${branch} is in the main worktree` : `no worktree has the branch ${branch}`,
    );
  const { path, head } = worktree;
  const refuse = (cause: string): UserError => new UserError(`${withTilde(path)} ${cause}`);
  if (existsSync(path) && (await git(server, path, 'status', '--porcelain', '--untracked-files=normal')))
    throw refuse('has uncommitted work');
  const unmerged = Number(await git(server, main.path, 'rev-list', '--count', `${main.head}..${head}`));
  if (unmerged > 0)
    throw refuse(`has ${unmerged} commit${unmerged > 1 ? 's' : ''} not merged into ${main.branch ?? 'HEAD'}`);
  const user = [...server.hosts.values()].find((host) => `${host.liveDirectory()}/`.startsWith(`${path}/`));
  if (user) throw refuse(`is in use by pane %${user.pane.id}`);
  await git(server, main.path, 'worktree', 'remove', '--', path);
  return worktree;
}
