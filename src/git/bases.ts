/** A worktree's base is the local branch that its work goes back to. */
import { UserError } from '../os/errors.ts';
import { withTilde } from '../os/folders.ts';
import type { Git } from './git.ts';
import { recordOf } from './worktree-records.ts';
import { commitOf, type Worktree, worktreesOf } from './worktrees.ts';

/** These count as default branches beside the one that `origin/HEAD` names. */
export const USUAL_DEFAULTS = ['main', 'master', 'trunk'];

export interface Base {
  /** Null if the repository has no branch to go back to. For the default branch's own checkout, it is that branch. */
  branch: string | null;
  /** The commit that `branch` is at, or else the main worktree. */
  tip: string;
  /**
   * Where the worktree's own work begins. Commits that it took from the base's upstream, or from `--base`, are not its own.
   * So if the local base is behind those, this is not an ancestor of `tip`.
   */
  mergeBase: string;
}

interface Branch {
  name: string;
  tip: string;
  /** In full, as `refs/remotes/origin/main`. Empty if it follows none. */
  upstream: string;
}

/** Undefined if it is no symbolic ref, or leads outside `prefix`. */
async function targetOf(git: Git, directory: string, ref: string, prefix: string): Promise<string | undefined> {
  const target = await git(directory, 'symbolic-ref', '--quiet', ref).catch(() => '');
  return target.startsWith(prefix) ? target.slice(prefix.length) : undefined;
}

/** Undefined if no branch is checked out. */
export function currentBranch(git: Git, directory: string): Promise<string | undefined> {
  return targetOf(git, directory, 'HEAD', 'refs/heads/');
}

/** The names that count as default branches, likeliest first, whether or not they exist. `main` is the first of `worktreesOf`. */
export async function defaultBranchNames(git: Git, main: Worktree): Promise<string[]> {
  const named = await Promise.all([
    targetOf(git, main.path, 'refs/remotes/origin/HEAD', 'refs/remotes/origin/'),
    main.isBare ? currentBranch(git, main.path) : undefined,
  ]);
  return [...named.filter((name) => name !== undefined), ...USUAL_DEFAULTS];
}

async function firstExisting(
  git: Git,
  directory: string,
  names: (string | null | undefined)[],
): Promise<Branch | undefined> {
  const wanted = names.flatMap((name) => name || []);
  if (wanted.length === 0) return undefined;
  const format = '--format=%(refname:lstrip=2) %(objectname) %(upstream)';
  const lines = await git(directory, 'for-each-ref', format, ...wanted.map((name) => `refs/heads/${name}`));
  const branches = lines.split('\n').map((line): Branch => {
    const [name, tip, upstream] = line.split(' ');
    return { name, tip, upstream };
  });
  return wanted.flatMap((name) => branches.filter((branch) => branch.name === name))[0];
}

async function baseBranch(
  git: Git,
  main: Worktree,
  own: string | null | undefined,
  recorded: string | null | undefined,
): Promise<Branch | undefined> {
  const usual = own && USUAL_DEFAULTS.includes(own) ? own : undefined;
  const unlessOwn = (name: string | null | undefined): string | undefined => (name && name !== own ? name : undefined);
  return (
    (await firstExisting(git, main.path, [unlessOwn(recorded), usual, unlessOwn(main.branch)])) ??
    firstExisting(git, main.path, [...(await defaultBranchNames(git, main)), own])
  );
}

/**
 * The base is the recorded one while that exists, then the main worktree's branch, then the default branch. `root` is the
 * top of any checkout. If its folder has gone, `repository` is another directory of the same repository.
 */
export async function baseOf(git: Git, root: string, repository = root): Promise<Base> {
  const [worktrees, record] = await Promise.all([worktreesOf(git, repository), recordOf(root)]);
  const [main] = worktrees;
  const own = worktrees.find(({ path }) => path === root);
  const head = own?.head ?? (await commitOf(git, root, 'HEAD'));
  if (!head || /^0+$/.test(head)) throw new UserError(`${withTilde(root)} has no commit yet`);
  const base = await baseBranch(git, main, own?.branch, record?.base);
  const tip = base?.tip ?? main.head;
  const others = await Promise.all([base?.upstream, record?.start].map((ref) => ref && commitOf(git, main.path, ref)));
  const starts = others.flatMap((commit) => commit || []);
  const mergeBase = await git(main.path, 'merge-base', head, tip, ...starts).catch(() => undefined);
  if (!mergeBase)
    throw new UserError(`${withTilde(root)} has no commit in common with ${base?.name ?? tip.slice(0, 7)}`);
  return { branch: base?.name ?? null, tip, mergeBase };
}
