/** How the checkouts of one repository stand to their bases and to each other: which are merged, and which would conflict. */
import { type Base, baseOf } from './bases.ts';
import { type Git, looking } from './git.ts';
import { type MergeState, mergeStateOf } from './landing/merged.ts';
import type { Version } from './snapshots/conflicts.ts';
import type { Worktree } from './worktrees.ts';

export interface Standing {
  root: string;
  branch: string | null;
  base: Base;
  /** Uncommitted work counts as `unmerged`. */
  state: MergeState;
  /** Its files, if they were read to find the state. */
  version?: Version;
}

/** `other` is absent for a conflict with the base. */
export interface Conflict {
  checkout: Standing;
  other?: Standing;
  files: string[];
}

/** What trial merges need. It all happens outside the user's repository. */
export interface Trials {
  latest(root: string): Promise<Version>;
  conflicts(ours: Version, theirs: Version | { commit: string }): Promise<string[]>;
  /** The paths that the checkout has changed since it left its base. */
  changedPaths(root: string): Promise<string[]>;
}

export function isOnBase({ branch, base }: Pick<Standing, 'branch' | 'base'>): boolean {
  return base.branch === null || base.branch === branch;
}

/** `version` is absent when no file may be copied. `git status` then serves, though it touches the time of a split index. */
async function hasUncommitted(git: Git, { path, head }: Worktree, version?: Version): Promise<boolean> {
  if (version) return version.tree !== (await git(path, 'rev-parse', `${head}^{tree}`));
  const flags = ['--porcelain', '--untracked-files=normal', '--ignore-submodules=dirty'];
  return (await looking(git)(path, 'status', ...flags)) !== '';
}

export async function standingOf(git: Git, worktree: Worktree, trials?: Pick<Trials, 'latest'>): Promise<Standing> {
  const { path: root, branch, head } = worktree;
  const [base, version] = await Promise.all([baseOf(git, root), trials?.latest(root)]);
  const known = { root, branch, base, version };
  if (await hasUncommitted(git, worktree, version)) return { ...known, state: 'unmerged' };
  if (isOnBase(known)) return { ...known, state: 'empty' };
  return { ...known, state: await mergeStateOf(git, root, { branch, head, base: base.tip }) };
}

/** Remembers the trials of the last search, so that the next one repeats only those of which a side has changed. */
export class ConflictSearch {
  private known = new Map<string, string[]>();

  constructor(private readonly trials: Trials) {}

  async among(standings: Standing[]): Promise<Conflict[]> {
    const candidates = standings.filter(({ state }) => state === 'unmerged');
    if (candidates.length === 1 && isOnBase(candidates[0])) return [];
    const tried = new Map<string, string[]>();
    const tryMerge = async (ours: Version, theirs: Version | { commit: string }): Promise<string[]> => {
      const key = JSON.stringify([ours, theirs]);
      const files = this.known.get(key) ?? (await this.trials.conflicts(ours, theirs));
      tried.set(key, files);
      return files;
    };
    const found: Conflict[] = [];
    const earlier: Side[] = [];
    for (const checkout of candidates) {
      const version = checkout.version ?? (await this.trials.latest(checkout.root));
      const withBase = isOnBase(checkout) ? [] : await tryMerge(version, { commit: checkout.base.tip });
      const side = { checkout, version, withBase };
      found.push({ checkout, files: withBase });
      for (const other of earlier) {
        const files = await this.ownConflicts(await tryMerge(other.version, version), [other, side]);
        found.push({ checkout: other.checkout, other: checkout, files });
      }
      earlier.push(side);
    }
    this.known = tried;
    return found.filter(({ files }) => files.length > 0);
  }

  /** A side that started from a later base carries that base's changes, and is not to blame for a conflict with those. */
  private async ownConflicts(files: string[], [first, second]: [Side, Side]): Promise<string[]> {
    let own = files;
    for (const [behind, ahead] of [
      [first, second],
      [second, first],
    ]) {
      if (!own.some((file) => behind.withBase.includes(file))) continue;
      const changed = new Set(await this.trials.changedPaths(ahead.checkout.root));
      own = own.filter((file) => !behind.withBase.includes(file) || changed.has(file));
    }
    return own;
  }
}

interface Side {
  checkout: Standing;
  version: Version;
  /** The files in which it conflicts with its base. */
  withBase: string[];
}
