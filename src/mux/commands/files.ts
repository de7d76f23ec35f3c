/** Files and standard input, as the caller of a command means them. */

import { resolve } from 'node:path';
import { UserError } from '../../os/errors.ts';
import { PathError } from '../../os/path-calls.ts';
import type { Connection } from '../protocol/connection.ts';
import type { Context, PathBase } from './definition.ts';
import { expand } from './formats.ts';

export function callerDirectory({ startDirectory, caller }: Context): string {
  return caller.client?.session.directory ?? caller.connection?.request.cwd ?? startDirectory;
}

/** `-` stays as it is. */
export function pathFrom({ directory, home }: PathBase, path: string): string {
  return path === '-' ? path : resolve(directory, home ? path.replace(/^~(?=\/)/, () => home) : path);
}

export function callerPath(context: Context, written: string, { isFormat = true } = {}): string {
  const path = isFormat ? expand(context, written) : written;
  return pathFrom({ directory: callerDirectory(context), home: context.state.environment.get('HOME') }, path);
}

const STANDARD_STREAMS = ['/dev/stdin', '/dev/stdout', '/dev/stderr'];

/** Paths such as a shell's `<(...)` name a descriptor of the caller's. Opened here, they would be the server's own. */
export function descriptorNamedBy(path: string, standard: 0 | 1): number | undefined {
  if (path === '-') return standard;
  if (STANDARD_STREAMS.includes(path)) return STANDARD_STREAMS.indexOf(path);
  const digits = /^\/(?:dev|proc\/self)\/fd\/(\d{1,9})$/.exec(path)?.[1];
  return digits === undefined ? undefined : Number(digits);
}

function callerProcess({ caller }: Context, fd: number): Connection {
  if (caller.connection && !caller.client) return caller.connection;
  throw new UserError(`there is no ${fd === 0 ? 'standard input' : `descriptor ${fd}`} here`);
}

export function readDescriptor(context: Context, fd: number): Promise<Buffer> {
  return callerProcess(context, fd).readInput(fd);
}

export function writeDescriptor(context: Context, fd: number, data: Uint8Array): void {
  callerProcess(context, fd).writeTo(fd, data);
}

/** tmux names the reason before the path, and scripts match its words. */
export function rethrowInTmuxOrder(error: unknown): never {
  throw error instanceof PathError ? new UserError(`${error.reason}: ${error.path}`) : error;
}
