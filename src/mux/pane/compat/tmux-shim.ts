/** A `tmux` on PATH that talks to this server, for the tools and plugins that call one. */

import { join } from 'node:path';
import { cliScript, stateFolder } from '../../../os/folders.ts';
import { shellQuoted } from '../../../os/shell-text.ts';
import { SHIM_SOCKET_VARIABLE } from '../../protocol/socket-path.ts';
import { folderWith, writeScripts } from './scripts.ts';

/** The folder that holds it, once it has been written. */
export function shimFolder(socketPath: string): string {
  return join(stateFolder(socketPath), 'tmux-shim');
}

function shimScripts(socketPath: string): Record<string, string> {
  const cli = [process.execPath, cliScript()].map(shellQuoted).join(' ');
  return { tmux: `#!/bin/sh\n${SHIM_SOCKET_VARIABLE}=${shellQuoted(socketPath)} exec ${cli} "$@"\n` };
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
