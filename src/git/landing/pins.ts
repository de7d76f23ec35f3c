/**
 * A pin is a ref under `refs/qtm/kept/` that keeps objects from `git gc` while they can be restored. Its name begins with
 * the time at which it was made. The user's state folder lists the repositories that have any, so that they can expire.
 */
import { createHash, randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { userStateFolder } from '../../os/folders.ts';
import { writeStateFile } from '../../os/state-files.ts';
import { type Git, textOf } from '../git.ts';
import { namesIn, removeFile, textIn } from './files.ts';

/** How long a removed worktree, or a version that a merge has replaced, is kept. */
export const MAX_KEPT_DAYS = 14;
export const DAY_MS = 24 * 60 * 60 * 1000;

const PIN_FOLDER = 'refs/qtm/kept';
export const KEPT_ID = /^(\d{4})(\d\d)(\d\d)-(\d\d)(\d\d)(\d\d)-[0-9a-f]{4}$/;

/** These commits are qtm's own, and must not depend on the user having an identity. */
const IDENTITY = {
  GIT_AUTHOR_NAME: 'qtm',
  GIT_AUTHOR_EMAIL: 'qtm@localhost',
  GIT_COMMITTER_NAME: 'qtm',
  GIT_COMMITTER_EMAIL: 'qtm@localhost',
};
/** A `reference-transaction` hook may refuse refs that it does not know. */
const NO_HOOKS = { settings: { 'core.hooksPath': '/dev/null' } };

/** Such as `20270104-153012-9f3c`, in UTC. */
export function newKeptId(): string {
  const [day, time] = new Date().toISOString().replace(/[-:]/g, '').split(/[T.]/);
  return `${day}-${time}-${randomBytes(2).toString('hex')}`;
}

/** In milliseconds since the epoch. */
export function expiryOf(id: string): number {
  return Date.parse(id.replace(KEPT_ID, '$1-$2-$3T$4:$5:$6Z')) + MAX_KEPT_DAYS * DAY_MS;
}

export function pinRef(id: string): string {
  return `${PIN_FOLDER}/${id}`;
}

/** A commit that is on no branch. */
export async function looseCommit(git: Git, gitFolder: string, tree: string, parents: string[]): Promise<string> {
  const args = ['commit-tree', '--no-gpg-sign', '-m', 'Kept by qtm', ...parents.flatMap((id) => ['-p', id]), tree];
  return textOf(await git.run(gitFolder, ['--git-dir=.', ...args], { variables: IDENTITY }));
}

export async function pin(git: Git, commonFolder: string, id: string, commit: string): Promise<void> {
  await listRepository(commonFolder);
  await inRepository(git, commonFolder)(['update-ref', pinRef(id), commit]);
}

export async function unpin(git: Git, commonFolder: string, id: string): Promise<void> {
  await inRepository(git, commonFolder)(['update-ref', '-d', pinRef(id)]);
}

/** Runs git with no checkout and no hooks. The folder is named outright, which `safe.bareRepository` may require. */
export function inRepository(git: Git, commonFolder: string): (args: string[]) => Promise<string> {
  return async (args) => textOf(await git.run(commonFolder, ['--git-dir=.', ...args], NO_HOOKS));
}

export async function pinsIn(git: Git, commonFolder: string): Promise<string[]> {
  const names = await inRepository(git, commonFolder)(['for-each-ref', '--format=%(refname:lstrip=3)', PIN_FOLDER]);
  return names.split('\n').filter((name) => KEPT_ID.test(name));
}

function listFolder(): string {
  return join(userStateFolder(), 'kept-in');
}

function listingOf(commonFolder: string): string {
  return join(listFolder(), createHash('sha256').update(commonFolder).digest('hex').slice(0, 32));
}

async function listRepository(commonFolder: string): Promise<void> {
  const file = listingOf(commonFolder);
  if ((await textIn(file)) !== commonFolder) await writeStateFile(file, `${commonFolder}\n`);
}

export function unlistRepository(commonFolder: string): Promise<void> {
  return removeFile(listingOf(commonFolder));
}

export async function listedRepositories(): Promise<string[]> {
  const names = (await namesIn(listFolder())).filter((name) => !name.includes('.'));
  const folders = await Promise.all(names.map((name) => textIn(join(listFolder(), name))));
  return folders.flatMap((folder) => folder || []);
}
