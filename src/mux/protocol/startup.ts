/** How a client starts a server: `node server.cjs <ServerArguments as JSON>`, with a pipe for the outcome. */
import type { ChildProcess } from 'node:child_process';
import { serverScript } from '../../os/folders.ts';

/** It has none of the words by which people and agents kill their own processes, such as node, server and npm. */
export const SERVER_TITLE = 'qtm: mux';
/** With this flag Node takes the title before it starts V8, which is most of its start-up. */
export const TITLE_FLAG = `--title=${SERVER_TITLE}`;

/** The Node that runs this process, and the server's script beside it. */
export function ownInstallation(): [node: string, script: string] {
  return [process.execPath, serverScript()];
}

/** All but the server's arguments. */
export function serverCommand(): string[] {
  const [node, script] = ownInstallation();
  return [node, TITLE_FLAG, script];
}

export interface ServerArguments {
  socketPath: string;
  /** From `-f`; when empty, the default file is read if it exists. */
  configFiles: string[];
  /** It takes over the ptys of the server before it. Each release must understand this from every earlier one. */
  after?: 'crash' | 'restart';
}

/** The server writes `SERVER_READY` here once its socket answers, or else the reason, and closes it. */
export const STARTUP_FD = 3;
export const SERVER_READY = 'ready';

/** `qtm` with only this prints the path of its server's script, for a standby whose own has gone. */
export const SERVER_SCRIPT_FLAG = '--server-script';
/** Asks a server to make its socket again. A process that is not yet listening for it ignores it. */
export const CHECK_SOCKET_SIGNAL = 'SIGURG';

/** What another machine's qtm runs through ssh. With the flag it starts a server if there is none. */
export const RELAY_COMMAND = 'relay';
export const RELAY_START_FLAG = '--start';

/** What a server that has been started says on `STARTUP_FD`, or why it could not be. */
export function startupOutcome(child: ChildProcess): Promise<string> {
  return new Promise((resolve) => {
    let said = '';
    child.on('error', (error) => resolve(error.message));
    child.stdio[STARTUP_FD]
      ?.on('data', (chunk) => {
        said += chunk;
      })
      .on('close', () => resolve(said));
  });
}
