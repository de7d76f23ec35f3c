/** A `tmux` on PATH that talks to this server, for the tools and plugins that call one. */

import { existsSync, mkdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describeError, UserError } from '../errors.ts';
import { replaceFile } from '../files.ts';
import { cliScript, stateFolder } from '../folders.ts';
import type { Program } from '../pane/program.ts';
import { SHIM_SOCKET_VARIABLE } from '../protocol/socket-path.ts';
import { shellQuoted } from '../shell-text.ts';

/** The shims that this server has written. One from an earlier server may name another Node or qtm. */
const written = new Set<string>();

const writeWhole = (path: string, text: string): void => replaceFile(path, text, 0o700, false);

/** The folder that holds it. */
export function shimFolder(socketPath: string): string {
  const folder = join(stateFolder(socketPath), 'tmux-shim');
  if (written.has(folder) && existsSync(join(folder, 'tmux'))) return folder;
  const cli = [process.execPath, cliScript()].map(shellQuoted).join(' ');
  const restorePath = `case $PATH in ${shellQuoted(folder)}:*) ;; *) PATH=${shellQuoted(folder)}:$PATH ;; esac\n`;
  const bashLogin =
    '[ -r /etc/profile ] && . /etc/profile\nfor qtm_file in ~/.bash_profile ~/.bash_login ~/.profile; do [ -r "$qtm_file" ] && { . "$qtm_file"; break; }; done\nunset qtm_file\n';
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    writeWhole(
      join(folder, 'tmux'),
      `#!/bin/sh\n${SHIM_SOCKET_VARIABLE}=${shellQuoted(socketPath)} exec ${cli} "$@"\n`,
    );
    writeWhole(join(folder, '.shrc'), restorePath);
    writeWhole(join(folder, '.bashrc'), bashLogin + restorePath);
  } catch (error) {
    throw new UserError(`cannot write ${folder}/tmux: ${describeError(error)}`);
  }
  written.add(folder);
  return folder;
}

export function withShim(environment: Record<string, string>, folder: string): Record<string, string> {
  return { ...environment, PATH: `${folder}:${environment.PATH ?? '/usr/bin:/bin'}`, TMUX: environment.QTM };
}

/** A login shell's /etc/profile may set PATH afresh, so the shim is put back in front once that has run. */
export function asTmuxPane(program: Program, socketPath: string): Program {
  const folder = shimFolder(socketPath);
  const environment: Record<string, string> = {
    ...withShim(program.environment, folder),
    TMUX_PANE: program.environment.QTM_PANE,
  };
  const shell = program.args.join() === '-l' ? basename(program.file) : undefined;
  if (shell === 'bash') return { ...program, environment, args: ['--init-file', join(folder, '.bashrc')] };
  if (shell && /^(da|a|k|mk)?sh$/.test(shell)) environment.ENV ??= join(folder, '.shrc');
  return { ...program, environment };
}
