/** Reading an agent's settings file, and naming it in errors. */
import { readFileSync, statSync } from 'node:fs';
import { describeError, UserError } from '../../os/errors.ts';
import { withTilde } from '../../os/folders.ts';

const MAX_SETTINGS_BYTES = 16 * 1024 * 1024;

/** Null if there is no such file. */
export function readSettings(path: string): string | null {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return null;
  if (!stats.isFile()) throw new UserError('not a regular file');
  if (stats.size > MAX_SETTINGS_BYTES) throw new UserError(`larger than ${MAX_SETTINGS_BYTES} bytes`);
  const bytes = readFileSync(path);
  if (!Buffer.from(bytes.toString()).equals(bytes)) throw new UserError('not UTF-8');
  return bytes.toString();
}

/** Runs `work`, and puts the file's name in front of any error. */
export function namingFile<Result>(path: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw new UserError(`${withTilde(path)}: ${describeError(error)}`);
  }
}
