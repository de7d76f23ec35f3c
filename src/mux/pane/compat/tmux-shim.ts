/** A `tmux` on PATH that talks to this server, for the tools and plugins that call one. */

import { join } from 'node:path';
import { cliScript, stateFolder } from '../../../os/folders.ts';
import { shellQuoted } from '../../../os/shell-text.ts';
import { SHIM_SOCKET_VARIABLE } from '../../protocol/socket-path.ts';
import { writeScripts } from './scripts.ts';

/** The folder that holds it. */
export function shimFolder(socketPath: string): string {
  const cli = [process.execPath, cliScript()].map(shellQuoted).join(' ');
  return writeScripts(join(stateFolder(socketPath), 'tmux-shim'), {
    tmux: `#!/bin/sh\n${SHIM_SOCKET_VARIABLE}=${shellQuoted(socketPath)} exec ${cli} "$@"\n`,
  });
}

export function withShim(environment: Record<string, string>, ...folders: string[]): Record<string, string> {
  return { ...environment, PATH: [...folders, environment.PATH ?? '/usr/bin:/bin'].join(':'), TMUX: environment.QTM };
}
