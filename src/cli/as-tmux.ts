/** qtm under the name `tmux`: through a link that the user made, or through a server's shim. */
import { spawnSync } from 'node:child_process';
import { accessSync, constants, realpathSync } from 'node:fs';
import { basename, delimiter, join, resolve } from 'node:path';
import { type CommandLine, socketAskedOfTmux } from '../mux/protocol/global-flags.ts';
import { SHIM_SOCKET_VARIABLE } from '../mux/protocol/socket-path.ts';
import { UserError } from '../os/errors.ts';

/** Taken out of the environment, so that nothing started from here inherits it. */
const shimSocket = process.env[SHIM_SOCKET_VARIABLE];
delete process.env[SHIM_SOCKET_VARIABLE];

export const IS_SHIM: boolean = shimSocket !== undefined;
export const IS_TMUX: boolean = IS_SHIM || basename(process.argv[1]) === 'tmux';

function realTmux(): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter).filter((folder) => basename(folder) !== 'tmux-shim');
  return folders
    .map((folder) => join(folder, 'tmux'))
    .find((path) => {
      try {
        accessSync(path, constants.X_OK);
        return basename(realpathSync(path)) !== 'qtm';
      } catch {
        return false;
      }
    });
}

/** A shim serves its own socket. For any other it runs the real tmux, and returns that one's exit status. */
export function runRealTmuxIfForeign(line: CommandLine): number | undefined {
  if (shimSocket === undefined) return undefined;
  const asked = socketAskedOfTmux(line, process.env, shimSocket);
  if (asked !== undefined && resolve(asked) === shimSocket) {
    line.socket = { path: shimSocket };
    return undefined;
  }
  const tmux = realTmux();
  if (!tmux)
    throw new UserError(`${asked ?? line.socket.name} is not this qtm's socket, and there is no real tmux on PATH`);
  // An interrupt is the real tmux's to handle.
  process.on('SIGINT', () => {});
  return spawnSync(tmux, process.argv.slice(2), { stdio: 'inherit' }).status ?? 1;
}
