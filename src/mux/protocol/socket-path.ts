/** Where a server's socket is, and how a pane names its own server. */

import { lstatSync, mkdirSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { describeError, errorCode, UserError } from '../../os/errors.ts';
import { stateFolder } from '../../os/folders.ts';

/** The system cuts longer paths silently, so that two names could reach one server. */
const MAX_SOCKET_PATH_BYTES = process.platform === 'linux' ? 107 : 103;

/** Set by a server's `tmux` shim, to that server's socket. */
export const SHIM_SOCKET_VARIABLE = 'QTM_SHIM_SOCKET';

type Variables = Record<string, string | undefined>;

/** The value of `$QTM` in a pane, laid out as `$TMUX` is. */
export function serverVariable(socketPath: string, serverPid: number, sessionId: number): string {
  return `${socketPath},${serverPid},${sessionId}`;
}

export function parseServerVariable(
  variables: Variables,
): { socketPath: string; serverPid: number; sessionId: number } | undefined {
  const match = /^(.+),(\d+),(-?\d+)$/s.exec(variables.QTM ?? '');
  return match ? { socketPath: match[1], serverPid: Number(match[2]), sessionId: Number(match[3]) } : undefined;
}

export function socketFolder(variables: Variables): string {
  return resolve(variables.QTM_TMPDIR || '/tmp', `qtm-${process.getuid?.()}`);
}

/** In qtm's own folder even for a socket elsewhere, since a folder that `-S` names may be anyone's. */
export function checkpointFolder(socketPath: string): string {
  return join(socketFolder(process.env), `${basename(stateFolder(socketPath))}.live`);
}

/** Holds the FIFOs through which the `tmux` shim asks its server. */
export function shimCallsFolder(socketPath: string): string {
  return join(socketFolder(process.env), `${basename(stateFolder(socketPath))}.calls`);
}

/** Whoever can write to this folder can pose as the server, so it must be the user's alone. */
export function privateSocketFolder(variables: Variables): string {
  const uid = process.getuid?.();
  const folder = socketFolder(variables);
  try {
    mkdirSync(folder, { mode: 0o700 });
  } catch (error) {
    if (errorCode(error) !== 'EEXIST') throw new UserError(`cannot create ${folder}: ${describeError(error)}`);
  }
  const stats = lstatSync(folder);
  const refuse = (cause: string): UserError => new UserError(`socket folder ${folder} is not private: ${cause}`);
  if (!stats.isDirectory()) throw refuse(`it is ${stats.isSymbolicLink() ? 'a symbolic link' : 'not a directory'}`);
  if (stats.uid !== uid) throw refuse(`it belongs to user ${stats.uid}`);
  if (stats.mode & 0o077) {
    throw refuse(`its permissions are ${(stats.mode & 0o777).toString(8)} and must be 700 (use chmod)`);
  }
  return folder;
}

export function chooseSocketPath(choice: { path?: string; name?: string }, variables: Variables): string {
  if (choice.path === '') throw new UserError('-S needs a path');
  if (choice.name !== undefined && /^\.{0,2}$|\//.test(choice.name)) {
    throw new UserError(`bad socket name '${choice.name}': -L takes a file name, -S a path`);
  }
  const given = choice.path ?? (choice.name ? undefined : parseServerVariable(variables)?.socketPath);
  const path = given ? resolve(given) : join(privateSocketFolder(variables), choice.name ?? 'default');
  if (Buffer.byteLength(path) > MAX_SOCKET_PATH_BYTES) {
    throw new UserError(`socket path is too long (over ${MAX_SOCKET_PATH_BYTES} bytes): ${path}`);
  }
  return path;
}
