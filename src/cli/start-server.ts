import { spawn } from 'node:child_process';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { prepareCommand } from '../mux/commands/lookup.ts';
import { COMMANDS } from '../mux/commands/table.ts';
import { UserError } from '../mux/errors.ts';
import { serverScript } from '../mux/folders.ts';
import { parseArgv } from '../mux/language/argv-parser.ts';
import { SERVER_READY, type ServerArguments, STARTUP_FD } from '../mux/protocol/startup.ts';

/** Also checks the commands, so that a typing mistake is named even when no server runs. */
export function needsServerStarted(argv: string[]): boolean {
  const prepared = parseArgv(argv).map((parsed) => prepareCommand(COMMANDS, parsed));
  return prepared.length === 0 || prepared.some(({ command, args }) => command.startsServer || args.has('host'));
}

/** Resolves once some server answers on the socket: this one, or one that started at the same moment. */
export async function startServer(serverArguments: ServerArguments): Promise<void> {
  const child = spawn(process.execPath, [serverScript(), JSON.stringify(serverArguments)], {
    detached: true,
    stdio: ['ignore', 'ignore', 'ignore', 'pipe'],
  });
  child.unref();
  const failed = new Promise<string>((resolve) => child.on('error', (error) => resolve(error.message)));
  const outcome = await Promise.race([failed, text(child.stdio[STARTUP_FD] as Readable)]);
  if (outcome !== SERVER_READY) throw new UserError(`cannot start the server: ${outcome || 'it exited at once'}`);
}
