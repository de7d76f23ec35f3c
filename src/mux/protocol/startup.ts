/** How a client starts a server: `node server.mjs <ServerArguments as JSON>`, with a pipe for the outcome. */

export interface ServerArguments {
  socketPath: string;
  /** From `-f`; when empty, the default file is read if it exists. */
  configFiles: string[];
}

/** The server writes `SERVER_READY` here once its socket answers, or else the reason, and closes it. */
export const STARTUP_FD = 3;
export const SERVER_READY = 'ready';
