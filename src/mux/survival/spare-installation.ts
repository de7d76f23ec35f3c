/**
 * Where the standby finds Node and qtm once its own have gone, as when nvm replaces Node's folder. The file has Node's
 * path on its first line and the server's script on its second, and the latest `qtm` that the user ran has named them.
 */
import { join } from 'node:path';
import { writeInBackground } from '../../os/files.ts';
import { checkpointFolder, privateSocketFolder } from '../protocol/socket-path.ts';

export function spareInstallationFile(socketPath: string): string {
  return join(checkpointFolder(socketPath), 'program');
}

let written: Promise<unknown> = Promise.resolve();

/** Resolves to whether the file could be written. */
export function writeSpareInstallation(socketPath: string, installation: string[]): Promise<boolean> {
  const write = async (): Promise<boolean> => {
    privateSocketFolder(process.env);
    await writeInBackground(spareInstallationFile(socketPath), `${installation.join('\n')}\n`);
    return true;
  };
  const outcome = written.then(write).catch(() => false);
  written = outcome;
  return outcome;
}
