/**
 * The files of pasted images, in a private folder of one server. A file goes when it is a day old or when the server is
 * stopped. Its age is read from the disk, so a later server also removes what an earlier one has left.
 */
import { randomBytes } from 'node:crypto';
import { lstat, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { IMAGE_TOO_LARGE, MAX_PASTED_IMAGE_BYTES } from '../../os/clipboard-images.ts';
import { errorCode, UserError } from '../../os/errors.ts';
import { errorAbout, onPath } from '../../os/path-calls.ts';
import { removeStateFile, writeStateFile } from '../../os/state-files.ts';
import { readHeader } from '../../vt/images/headers.ts';

export const MAX_PASTED_IMAGE_AGE_MS = 24 * 60 * 60 * 1000;
export const MAX_PASTED_FOLDER_BYTES = 1024 * 1024 * 1024;
/** A timer stands still while the machine sleeps, so none is set for a whole lifetime. */
const SWEEP_INTERVAL_MS = 10 * 60 * 1000;
/** Out of the way of the server's start. */
const FIRST_SWEEP_MS = 2000;

/** Throws unless the bytes are an image that can be pasted. */
export function checkPastedImage(image: Uint8Array): { format: string } {
  if (image.length > MAX_PASTED_IMAGE_BYTES) throw new UserError(IMAGE_TOO_LARGE);
  const header = readHeader(image);
  if (!header) throw new UserError('the data is not a PNG, JPEG or GIF image');
  return header;
}

export class PastedImages {
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly folder: string) {
    this.sweepAfter(FIRST_SWEEP_MS);
  }

  /** Resolves to the path of the new file. Agents go by its extension. */
  async save(image: Uint8Array): Promise<string> {
    const path = join(this.folder, `${randomBytes(6).toString('hex')}.${checkPastedImage(image).format}`);
    await writeStateFile(path, image, { isDurable: true }).catch((error) => {
      throw errorAbout(this.folder, error);
    });
    await this.sweep();
    return path;
  }

  /** Never rejects. */
  async removeAll(): Promise<void> {
    // With no sweep to come, the folder is known to be empty.
    if (!this.timer) return;
    clearTimeout(this.timer);
    await onPath(this.folder, () => rm(this.folder, { recursive: true, force: true })).catch(() => {});
  }

  /** Removes the files that are too old, and the oldest of too many. Never rejects. */
  async sweep(): Promise<void> {
    this.sweepAfter(SWEEP_INTERVAL_MS);
    const { timer } = this;
    const files = await onPath(this.folder, () => this.newestFirst()).catch((error) =>
      errorCode(error) === 'ENOENT' && error.path === this.folder ? [] : undefined,
    );
    let totalBytes = 0;
    for (const { path, size, mtimeMs } of files ?? []) {
      totalBytes += size;
      if (totalBytes > MAX_PASTED_FOLDER_BYTES || Date.now() - mtimeMs > MAX_PASTED_IMAGE_AGE_MS)
        await removeStateFile(path);
    }
    if (files?.length !== 0 || this.timer !== timer) return;
    clearTimeout(timer);
    this.timer = undefined;
  }

  private sweepAfter(delayMs: number): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.sweep(), delayMs).unref();
  }

  private async newestFirst(): Promise<{ path: string; size: number; mtimeMs: number }[]> {
    const files = [];
    for (const name of await readdir(this.folder)) {
      const path = join(this.folder, name);
      const { size, mtimeMs } = await lstat(path);
      files.push({ path, size, mtimeMs });
    }
    return files.sort((a, b) => b.mtimeMs - a.mtimeMs);
  }
}
