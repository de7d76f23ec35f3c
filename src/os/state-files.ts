/** qtm's own files under HOME, which may be on a mount that does not answer. */
import { rm } from 'node:fs/promises';
import { type WriteOptions, writeInBackground } from './files.ts';
import { onPath } from './path-calls.ts';

/** Writes all of the content or none of it, and makes the folder if that is missing. Writes to one path must not overlap. */
export function writeStateFile(path: string, content: string | Uint8Array, options: WriteOptions = {}): Promise<void> {
  return onPath(path, () => writeInBackground(path, content, options), { isTransfer: options.isDurable });
}

/** Never rejects. */
export function removeStateFile(path: string): Promise<void> {
  return onPath(path, () => rm(path, { force: true })).catch(() => {});
}
