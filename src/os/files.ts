/** Writing and removing files so that no reader ever sees half of one. */
import {
  closeSync,
  existsSync,
  fchmodSync,
  fchownSync,
  fsyncSync,
  lstatSync,
  openSync,
  readlinkSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { errorCode } from './errors.ts';

/** Where writing to `path` would land, even through a link to a file that does not exist yet. */
export function resolvedPath(path: string): string {
  if (existsSync(path)) return realpathSync(path);
  return lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()
    ? resolve(dirname(path), readlinkSync(path))
    : path;
}

/**
 * Writes all of the content or none of it. A symbolic link stays a link, and an existing file keeps its mode and owner.
 * `newMode` is for a file that does not exist yet. `isDurable` waits until the content would survive a power cut.
 */
export function replaceFile(
  path: string,
  content: string | Uint8Array,
  { newMode = 0o600, isDurable = true } = {},
): void {
  const target = resolvedPath(path);
  const existing = statSync(target, { throwIfNoEntry: false });
  const temporary = `${target}.${process.pid}.new`;
  const fd = openSync(temporary, 'w', existing ? 0o600 : newMode);
  try {
    writeFileSync(fd, content);
    if (existing) fchmodSync(fd, existing.mode & 0o7777);
    if (existing && process.getuid?.() === 0) fchownSync(fd, existing.uid, existing.gid);
    if (isDurable) fsyncSync(fd);
    renameSync(temporary, target);
  } catch (error) {
    rmSync(temporary, { force: true });
    throw error;
  } finally {
    closeSync(fd);
  }
}

export interface WriteOptions {
  isDurable?: boolean;
  mode?: number;
}

/** As `replaceFile`, for one of qtm's own files, without blocking. It makes the folder if that is missing. */
export async function writeInBackground(
  path: string,
  content: string | Uint8Array | Uint8Array[],
  { isDurable = false, mode = 0o600 }: WriteOptions = {},
): Promise<void> {
  const temporary = `${path}.${process.pid}.new`;
  const write = (): Promise<void> => writeFile(temporary, content, { mode, flush: isDurable });
  try {
    await write().catch(async (error) => {
      if (errorCode(error) !== 'ENOENT') throw error;
      await mkdir(dirname(path), { recursive: true, mode: 0o700 });
      await write();
    });
    await rename(temporary, path);
  } catch (error) {
    await rm(temporary, { force: true }).catch(() => {});
    throw error;
  }
}

/** For tidying up, which a read-only disk must not stop. */
export function removeIfPossible(path: string): void {
  try {
    rmSync(path, { recursive: true, force: true });
  } catch {}
}
