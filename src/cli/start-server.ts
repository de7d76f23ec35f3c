import { spawn } from 'node:child_process';
import { SERVER_READY, type ServerArguments, serverCommand, startupOutcome } from '../mux/protocol/startup.ts';
import { UserError } from '../os/errors.ts';

/** Resolves once some server answers on the socket: this one, or one that started at the same moment. */
export async function startServer(serverArguments: ServerArguments): Promise<void> {
  const [node, ...words] = serverCommand();
  const child = spawn(node, [...words, JSON.stringify(serverArguments)], {
    detached: true,
    stdio: ['ignore', 'ignore', 'ignore', 'pipe'],
  });
  child.unref();
  const outcome = await startupOutcome(child);
  if (outcome !== SERVER_READY) throw new UserError(`cannot start the server: ${outcome || 'it exited at once'}`);
}
