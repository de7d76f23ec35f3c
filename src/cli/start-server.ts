import { spawn } from 'node:child_process';
import { SERVER_READY, type ServerArguments, startupOutcome } from '../mux/protocol/startup.ts';
import { UserError } from '../os/errors.ts';
import { serverScript } from '../os/folders.ts';

/** Resolves once some server answers on the socket: this one, or one that started at the same moment. */
export async function startServer(serverArguments: ServerArguments): Promise<void> {
  const child = spawn(process.execPath, [serverScript(), JSON.stringify(serverArguments)], {
    detached: true,
    stdio: ['ignore', 'ignore', 'ignore', 'pipe'],
  });
  child.unref();
  const outcome = await startupOutcome(child);
  if (outcome !== SERVER_READY) throw new UserError(`cannot start the server: ${outcome || 'it exited at once'}`);
}
