/** What can be run, and where. */
import { accessSync, constants, statSync } from 'node:fs';
import { describeError } from './errors.ts';

export function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** Why a program could not be started in `path`, if it could not. */
export function directoryFault(path: string): string | undefined {
  try {
    if (!statSync(path).isDirectory()) return 'Not a directory';
    accessSync(path, constants.X_OK);
    return undefined;
  } catch (error) {
    return describeError(error);
  }
}
