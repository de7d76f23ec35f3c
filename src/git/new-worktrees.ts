/** Makes a git worktree for a branch, and records it. */
import { rmdir } from 'node:fs/promises';
import { UserError } from '../os/errors.ts';
import { withTilde } from '../os/folders.ts';
import { onPath } from '../os/path-calls.ts';
import { pathExists } from '../os/path-lookups.ts';
import { writeStateFile } from '../os/state-files.ts';
import { currentBranch } from './bases.ts';
import { type Git, succeeds } from './git.ts';
import { putRecord } from './ports.ts';
import { freePathFor } from './worktree-folders.ts';
import { recordOf, setupMarkOf, takeOutRecord } from './worktree-records.ts';
import { commitOf, type Worktree, worktreesOf } from './worktrees.ts';

/** Where new branches start, and where their work goes back to. */
export interface StartingPoint {
  /** Undefined in a repository that has no commit yet. */
  commit: string | undefined;
  base: string | null;
  /** The remote's branch that `base` is to be made from, if it is no local branch yet. */
  upstream?: string;
  /** The user named it, so it also becomes the base of a worktree that exists. */
  isChosen: boolean;
}

export interface WorktreeRequest {
  branch: string;
  from: StartingPoint;
  /** Empty for the default place. */
  parentFolder: string;
  group?: string;
}

/** By repository, while it has any under way. */
const lastAdditions = new Map<string, Promise<unknown>>();

export async function checkBranchName(git: Git, directory: string, branch: string): Promise<void> {
  if (/^-|^(HEAD|@)$/.test(branch) || !(await succeeds(git(directory, 'check-ref-format', `refs/heads/${branch}`))))
    throw new UserError(`not a valid branch name: ${JSON.stringify(branch)}`);
}

/**
 * By default it is what `directory` has checked out. Work that starts from a remote's branch goes back to the local one of
 * that name, and work that starts from a tag or a commit goes back to what `directory` has checked out.
 */
export async function startingPoint(git: Git, directory: string, ref: string | undefined): Promise<StartingPoint> {
  const [commit, current = null] = await Promise.all([
    commitOf(git, directory, ref ?? 'HEAD'),
    currentBranch(git, directory),
  ]);
  if (ref === undefined) return { commit, base: current, isChosen: false };
  const local = await commitOf(git, directory, `refs/heads/${ref}`);
  if (local) return { commit: local, base: ref, isChosen: true };
  const fullName = commit
    ? await git(directory, 'rev-parse', '--verify', '--symbolic-full-name', '--end-of-options', ref)
    : (await remoteBranchesNamed(git, directory, ref))[0];
  if (fullName === undefined) throw new UserError(`no branch, tag or commit is named ${ref}`);
  const [, remote, name = current] = /^refs\/(?:heads|(remotes)\/[^/]+)\/(.+)/.exec(fullName) ?? [];
  const lacksLocal = remote !== undefined && !(await commitOf(git, directory, `refs/heads/${name}`));
  const upstream = lacksLocal ? fullName : undefined;
  return { commit: commit ?? (await commitOf(git, directory, fullName)), base: name, upstream, isChosen: true };
}

async function remoteBranchesNamed(git: Git, directory: string, branch: string): Promise<string[]> {
  const names = await git(directory, 'for-each-ref', '--format=%(refname)', `refs/remotes/*/${branch}`);
  return names.split('\n').filter((name) => name.endsWith(`/${branch}`));
}

/** `count` names of the form `STEM-N`, numbered on from the highest that any branch has, local or remote. */
export async function numberedBranches(git: Git, directory: string, stem: string, count: number): Promise<string[]> {
  const patterns = [`refs/heads/${stem}-*`, `refs/remotes/*/${stem}-*`];
  const names = (await git(directory, 'for-each-ref', '--format=%(refname)', ...patterns)).split('\n');
  const numbers = names.map((name) => Number(/^\d{1,6}$/.exec(name.split(`/${stem}-`).at(-1) ?? '')?.[0] ?? 0));
  const highest = Math.max(...numbers);
  return Array.from({ length: count }, (_, index) => `${stem}-${highest + index + 1}`);
}

/** Whether a worktree for the branch would still have to be made, or set up. */
export async function needsSetup(worktrees: Worktree[], branch: string): Promise<boolean> {
  const existing = worktrees.find((each) => each.branch === branch);
  return !existing || existing.isMissing || pathExists(setupMarkOf(existing.path));
}

/** Only this one is taken off git's list: the folder of another may be on a disk that is not plugged in. */
async function forgetMissing(git: Git, main: Worktree, { path, isLocked }: Worktree): Promise<void> {
  if (isLocked) throw new UserError(`${withTilde(path)} has gone, but is locked; git worktree unlock releases it`);
  await onPath(path, () => rmdir(path).catch(() => {}));
  if (await pathExists(path))
    throw new UserError(`${withTilde(path)} has files, but no .git; run git worktree repair, or move it away`);
  await git(main.path, 'worktree', 'remove', '--', path);
}

/** For a worktree that is there already, and may have been made by hand. */
async function adopt(main: Worktree, { path }: Worktree, { branch, from }: WorktreeRequest): Promise<void> {
  const record = await recordOf(path);
  if (record && !from.isChosen) return;
  const base = from.isChosen ? from.base : null;
  await putRecord({ path, repository: main.path, branch, createdAt: Date.now(), ...record, base });
}

async function add(git: Git, directory: string, request: WorktreeRequest): Promise<string> {
  const { branch, from, parentFolder, group } = request;
  const worktrees = await worktreesOf(git, directory);
  const [main] = worktrees;
  const existing = worktrees.find((each) => each.branch === branch);
  if (existing === main && !main.isBare) return main.path;
  if (from.upstream && from.base && !(await commitOf(git, directory, `refs/heads/${from.base}`)))
    await git(directory, 'branch', '--track', '--', from.base, from.upstream);
  if (existing && existing !== main && !existing.isMissing) {
    await adopt(main, existing, request);
    return existing.path;
  }
  if (existing?.isMissing) await forgetMissing(git, main, existing);
  const path = existing?.isMissing ? existing.path : await freePathFor(git, worktrees, branch, parentFolder);
  // With only a remote's branch of that name, git makes a local one that follows it.
  const isKnown =
    (await commitOf(git, directory, `refs/heads/${branch}`)) !== undefined ||
    (await remoteBranchesNamed(git, directory, branch)).length > 0;
  const recorded = isKnown ? await recordOf(path) : undefined;
  const earlier = recorded?.branch === branch ? recorded : undefined;
  const fresh = { path, repository: main.path, branch, start: isKnown ? undefined : from.commit, group };
  // These come first, so that a worktree whose making a crash has cut short is still set up when it is next asked for.
  await putRecord({
    ...fresh,
    createdAt: Date.now(),
    ...earlier,
    base: earlier && !from.isChosen ? earlier.base : from.base,
  });
  await writeStateFile(setupMarkOf(path), '');
  const words = isKnown ? ['--', path, branch] : ['-b', branch, '--', path, ...(from.commit ? [from.commit] : [])];
  try {
    await git(directory, 'worktree', 'add', ...words);
  } catch (error) {
    if (!earlier && !(await pathExists(path))) await takeOutRecord(path);
    throw error;
  }
  return path;
}

/** Resolves to its path. A repository's worktrees are made in turn, since git's locks do not wait. */
export async function worktreeFor(git: Git, directory: string, request: WorktreeRequest): Promise<string> {
  const [{ path: main }] = await worktreesOf(git, directory);
  await checkBranchName(git, directory, request.branch);
  const added = Promise.resolve(lastAdditions.get(main)).then(() => add(git, directory, request));
  const ended: Promise<unknown> = succeeds(added).then(
    () => lastAdditions.get(main) === ended && lastAdditions.delete(main),
  );
  lastAdditions.set(main, ended);
  return added;
}
