/** Files and standard input, as the caller of a command means them. */

import { resolve } from 'node:path';
import { UserError } from '../../os/errors.ts';
import { PathError } from '../../os/path-calls.ts';
import type { Context } from './definition.ts';
import { expand } from './formats.ts';

export function callerDirectory({ startDirectory, caller }: Context): string {
  return caller.client?.session.directory ?? caller.connection?.request.cwd ?? startDirectory;
}

/** `-` stays as it is. */
export function callerPath(context: Context, written: string, { isFormat = true } = {}): string {
  const path = isFormat ? expand(context, written) : written;
  const home = context.state.environment.get('HOME');
  return path === '-' ? path : resolve(callerDirectory(context), home ? path.replace(/^~(?=\/)/, () => home) : path);
}

export function readStandardInput({ caller }: Context): Promise<Buffer> {
  if (!caller.connection || caller.client) throw new UserError('there is no standard input here');
  return caller.connection.readInput();
}

/** tmux names the reason before the path, and scripts match its words. */
export function rethrowInTmuxOrder(error: unknown): never {
  throw error instanceof PathError ? new UserError(`${error.reason}: ${error.path}`) : error;
}
