/** The file calls that the parts of landing share. None holds up the server on a path that does not answer. */
import type { Stats } from 'node:fs';
import { constants, copyFile, lstat, mkdir, readdir, readFile, rename, rm, stat, utimes } from 'node:fs/promises';
import { dirname } from 'node:path';
import { errorCode, UserError } from '../../os/errors.ts';
import { withTilde } from '../../os/folders.ts';
import { onPath } from '../../os/path-calls.ts';
import type { LandingTools } from './tools.ts';

function unlessAbsent(error: unknown): undefined {
  if (['ENOENT', 'ENOTDIR'].includes(errorCode(error) ?? '')) return undefined;
  throw error;
}

/** Follows no link. Undefined only if nothing is there: a path that may not be seen is an error. */
export function entryAt(path: string): Promise<Stats | undefined> {
  return onPath(path, () => lstat(path).catch(unlessAbsent));
}

export function namesIn(folder: string): Promise<string[]> {
  return onPath(folder, async () => (await readdir(folder).catch(unlessAbsent)) ?? []);
}

/** Without its last newline. */
export function textIn(file: string): Promise<string | undefined> {
  return onPath(file, async () => (await readFile(file, 'utf8').catch(unlessAbsent))?.replace(/\n$/, ''));
}

export async function haveSameBytes(first: string, second: string): Promise<boolean> {
  const read = (file: string): Promise<Buffer | undefined> =>
    onPath(file, () => readFile(file).catch(unlessAbsent), { isTransfer: true });
  const bytes = await read(second);
  return bytes !== undefined && (await read(first))?.equals(bytes) === true;
}

export function makeFolder(path: string): Promise<unknown> {
  return onPath(path, () => mkdir(path, { recursive: true }));
}

/** In one step, so both paths must be on one file system. */
export async function move(from: string, to: string): Promise<void> {
  await makeFolder(dirname(to));
  await onPath(from, () => rename(from, to));
}

export function removeFile(path: string): Promise<void> {
  return onPath(path, () => rm(path, { force: true }));
}

/**
 * Fails if `to` exists. git trusts an entry of an index only if its file is older than the index, so the copy must not look
 * newer.
 */
export function copyIndex(from: string, to: string): Promise<void> {
  const copy = async (): Promise<void> => {
    const seconds = Math.floor((await stat(from)).mtimeMs / 1000);
    await copyFile(from, to, constants.COPYFILE_EXCL);
    await utimes(to, seconds, seconds);
  };
  return onPath(from, copy, { isTransfer: true });
}

/** Some tools, such as Go, make their folders read-only. */
const DELETE_FOLDER = `rm -rf "$0" 2>/dev/null || { find "$0" -type d -exec chmod u+rwx {} \\; ; rm -rf "$0"; }`;

/** In a child, since the folder may hold a million files. It follows no link. */
export function deleteFolder({ spawn }: Pick<LandingTools, 'spawn'>, path: string): Promise<void> {
  const child = spawn('/bin/sh', ['-c', DELETE_FOLDER, path], { stdio: ['ignore', 'ignore', 'ignore'] });
  return new Promise((resolve, reject) => {
    child.on('error', reject).on('close', (status) => {
      if (status === 0) resolve();
      else reject(new UserError(`cannot delete all of ${withTilde(path)}`));
    });
  });
}
