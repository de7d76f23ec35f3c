/** Whether a branch's commits have reached its base. This only reads commits, and runs no program that a repository names. */
import { type Git, succeeds } from '../git.ts';

/** How many of the base's commits are searched for one that is the branch, squashed. Only those that touch its first file count. */
const MAX_SQUASH_CANDIDATES = 200;

const PLAIN_DIFF = ['--no-renames', '--no-ext-diff', '--no-textconv', '--no-color', '--ignore-submodules=none'];
/** What git writes in a branch's reflog when a commit is made on that branch. */
const OWN_COMMIT = /^(commit|cherry-pick|revert|am)\b/;

/** `empty` is a branch on which nothing has been committed. Uncommitted work is not looked at. */
export type MergeState = 'empty' | 'merged' | 'unmerged';

export interface BranchAndBase {
  /** Null for a detached HEAD. */
  branch: string | null;
  /** The id of the branch's last commit. */
  head: string;
  /** Any name of the base's last commit. */
  base: string;
}

export function isAncestor(git: Git, directory: string, older: string, newer: string): Promise<boolean> {
  return succeeds(git(directory, 'merge-base', '--is-ancestor', older, newer));
}

/** After a fast-forward, only the reflog tells a merged branch from a new one. */
export async function hasOwnCommits(git: Git, directory: string, branch: string): Promise<boolean> {
  const ref = `refs/heads/${branch}`;
  const log = await git(directory, 'log', '--walk-reflogs', '--no-show-signature', '--format=%H %gs', ref, '--');
  let wasReset = false;
  for (const line of log.split('\n')) {
    const [, commit, action = ''] = /^(\w+) (.*)/.exec(line) ?? [];
    if (OWN_COMMIT.test(action) && (!wasReset || (await isAncestor(git, directory, commit, ref)))) return true;
    wasReset ||= /^(reset|branch):/.test(action);
  }
  return false;
}

async function changedPaths(git: Git, directory: string, from: string, to: string): Promise<string[]> {
  const names = await git(directory, 'diff-tree', '-r', '-z', '--name-only', ...PLAIN_DIFF, from, to);
  return names.split('\0').filter(Boolean);
}

/** The lines that are added and removed, without their places, which differ once the base has moved. */
async function editsBetween(git: Git, directory: string, from: string, to: string): Promise<string> {
  const patch = await git(directory, 'diff-tree', '-p', '-U0', '--full-index', ...PLAIN_DIFF, from, to);
  return patch.replace(/^(@@ .*|index .*(?=\n--- ))\n/gm, '');
}

async function wasSquashed(git: Git, directory: string, { head, base }: BranchAndBase, fork: string): Promise<boolean> {
  const paths = await changedPaths(git, directory, fork, head);
  if (paths.length === 0) return false;
  const differing = new Set(await changedPaths(git, directory, base, head));
  if (!paths.some((path) => differing.has(path))) return true;

  const listing = [
    '--no-merges',
    '--no-show-signature',
    '--no-follow',
    '--full-diff',
    '--name-only',
    '-z',
    '--format=%x01%H',
  ];
  const range = [`--max-count=${MAX_SQUASH_CANDIDATES}`, `${fork}..${base}`, '--', `:(top,literal)${paths[0]}`];
  const log = await git(directory, 'log', ...listing, '--no-relative', ...PLAIN_DIFF, ...range);
  let edits: string | undefined;
  for (const entry of log.split('\x01').slice(1)) {
    const [commit, ...names] = entry.split('\0').filter(Boolean);
    if (names.length !== paths.length) continue;
    edits ??= await editsBetween(git, directory, fork, head);
    if ((await editsBetween(git, directory, `${commit}^`, commit)) === edits) return true;
  }
  return false;
}

/** A branch counts as merged if the base contains it, or has the same changes from a rebase or a squash. */
export async function mergeStateOf(git: Git, directory: string, tips: BranchAndBase): Promise<MergeState> {
  const { branch, head, base } = tips;
  const count = async (...args: string[]): Promise<number> =>
    Number(await git(directory, 'rev-list', '--count', ...args, '--'));
  if ((await count(`${base}..${head}`)) === 0)
    return branch !== null && (await hasOwnCommits(git, directory, branch)) ? 'merged' : 'empty';
  const fork = await git(directory, 'merge-base', base, head).catch(() => undefined);
  if (fork === undefined) return 'unmerged';
  if ((await count('--cherry-pick', '--right-only', `${base}...${head}`)) === 0) return 'merged';
  const hasTakenBase = (await count('--merges', `${base}..${head}`)) > 0;
  if (hasTakenBase && (await changedPaths(git, directory, fork, head)).length === 0) return 'merged';
  return (await wasSquashed(git, directory, tips, fork)) ? 'merged' : 'unmerged';
}
