/** A `tmux` on PATH that talks to this server, for the tools and plugins that call one. */

import { join } from 'node:path';
import { cliScript, stateFolder } from '../../../os/folders.ts';
import { folderWith, writeScripts } from './scripts.ts';
import { shimScript } from './shim-script.ts';

/** The folder that holds it, once it has been written. */
export function shimFolder(socketPath: string): string {
  return join(stateFolder(socketPath), 'tmux-shim');
}

function shimScripts(socketPath: string): Record<string, string> {
  return { tmux: shimScript(socketPath, [process.execPath, cliScript()]) };
}

export async function writeShim(socketPath: string): Promise<void> {
  await writeScripts(shimFolder(socketPath), shimScripts(socketPath));
}

/** As `writeShim`, for `programFor`. Returns the folder. */
export function folderWithShim(socketPath: string): string {
  return folderWith(shimFolder(socketPath), shimScripts(socketPath));
}

export function withShim(environment: Record<string, string>, ...folders: string[]): Record<string, string> {
  return { ...environment, PATH: [...folders, environment.PATH ?? '/usr/bin:/bin'].join(':'), TMUX: environment.QTM };
}
