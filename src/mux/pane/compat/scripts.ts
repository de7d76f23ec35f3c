import { join } from 'node:path';
import { describeError, UserError } from '../../../os/errors.ts';
import { SilentPathError } from '../../../os/path-calls.ts';
import { hasPathFacts, pathFact } from '../../../os/path-facts.ts';
import { pathExists } from '../../../os/path-lookups.ts';
import { writeStateFile } from '../../../os/state-files.ts';

/** The scripts that this server has written. One from an earlier server may name another Node or qtm. */
const written = new Set<string>();
const beingChecked = new Map<string, Promise<void>>();

async function writeIfMissing(path: string, text: string): Promise<void> {
  try {
    if (written.has(path) && (await pathExists(path))) return;
    await writeStateFile(path, text, { mode: 0o700 });
    written.add(path);
  } catch (error) {
    throw error instanceof SilentPathError ? error : new UserError(`cannot write ${path}: ${describeError(error)}`);
  } finally {
    beingChecked.delete(path);
  }
}

/** Makes sure that `folder` holds these scripts, by name. */
export async function writeScripts(folder: string, scripts: Record<string, string>): Promise<void> {
  const checks = Object.entries(scripts).map(([name, text]) => {
    const path = join(folder, name);
    const check = beingChecked.get(path) ?? writeIfMissing(path, text);
    beingChecked.set(path, check);
    return check;
  });
  await Promise.all(checks);
}

/** As `writeScripts`, for `programFor`. Returns the folder. */
export function folderWith(folder: string, scripts: Record<string, string>): string {
  if (hasPathFacts()) pathFact(`scripts ${folder} ${Object.keys(scripts)}`, () => writeScripts(folder, scripts));
  return folder;
}
