import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { describeError, UserError } from '../../../os/errors.ts';
import { replaceFile } from '../../../os/files.ts';

/** The scripts that this server has written. One from an earlier server may name another Node or qtm. */
const written = new Set<string>();

/** Makes sure that `folder` holds these scripts, by name, and returns it. */
export function writeScripts(folder: string, scripts: Record<string, string>): string {
  for (const [name, text] of Object.entries(scripts)) {
    const path = join(folder, name);
    if (written.has(path) && existsSync(path)) continue;
    try {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      replaceFile(path, text, { newMode: 0o700, isDurable: false });
    } catch (error) {
      throw new UserError(`cannot write ${path}: ${describeError(error)}`);
    }
    written.add(path);
  }
  return folder;
}
