/** `restart-server`: gives every pty and a full checkpoint to a new server, and carries on if that fails. */
import { withTimeout } from '../../os/debounced-task.ts';
import { describeError, UserError } from '../../os/errors.ts';
import { SERVER_READY, type ServerArguments, startupOutcome } from '../protocol/startup.ts';
import type { Connection } from '../server/connection.ts';
import type { Server } from '../server/server.ts';
import { spawnWithPtys } from './kept-ptys.ts';
import { writeRecord } from './record.ts';

/** For commands that are under way, and for keys that clients have already sent. */
const DRAIN_MS = 1000;
const MAX_HAND_OVER_MS = 8000;

async function startSuccessor(server: Server, program: string[]): Promise<void> {
  const { socketPath, configFiles, survival } = server;
  const next: ServerArguments = { socketPath, configFiles, after: 'restart' };
  const child = spawnWithPtys([...program, JSON.stringify(next)], survival.keptPtys(), [
    'ignore',
    'ignore',
    'ignore',
    'pipe',
  ]);
  // Should this server die meanwhile, its standby waits for the successor rather than racing it.
  writeRecord(socketPath, { server: child.pid, standby: survival.standby.pid });
  const outcome = await withTimeout(MAX_HAND_OVER_MS, startupOutcome(child));
  if (outcome === SERVER_READY) return;
  if (child.pid && child.kill('SIGKILL')) await new Promise((resolve) => child.on('exit', resolve));
  throw new UserError(outcome === undefined ? 'it did not answer' : String(outcome || `${program[1]} exited at once`));
}

/** `program` is Node and the server's script. `asker` stays connected, to hear how it went. */
export async function handOver(server: Server, program: string[], asker: Connection | undefined): Promise<void> {
  const { survival, hooks } = server;
  if (server.heldSockets) throw new UserError('the server is already restarting');
  server.heldSockets = [];
  server.lifecycle.phase = 'handing-over';
  server.awaitClients();
  try {
    hooks.isMuted = true;
    const leaving = [...server.connections].filter((connection) => connection !== asker);
    for (const connection of leaving) connection.askToReconnect();
    await withTimeout(
      DRAIN_MS,
      Promise.allSettled([...leaving.map(({ closed }) => closed), ...server.lifecycle.finishing]),
    );
    // What a slow client pastes from here on would miss the checkpoint, and must not count as delivered.
    for (const { client } of leaving) if (client?.input.isPasting) client.input.suspend();
    for (const live of server.panes.all()) live.pause();
    server.reporter.faults.clear('checkpoints');
    await survival.flush();
    const fault = server.reporter.faults.get('checkpoints');
    if (fault) throw new UserError(fault);
    survival.isActive = false;
    await startSuccessor(server, program);
  } catch (error) {
    const held = server.heldSockets;
    server.reporter.arrivalNote = `the new server could not start, so this one stays: ${describeError(error)}`;
    server.heldSockets = undefined;
    if (server.lifecycle.isHandingOver) server.lifecycle.phase = 'running';
    hooks.isMuted = false;
    survival.isActive = true;
    for (const live of server.panes.all()) live.pty?.resume();
    survival.rewrite();
    await server.setup.reclaimSocket();
    server.awaitClients();
    for (const socket of held) server.accept(socket);
    server.changes.agentChanged();
    throw new UserError(server.reporter.arrivalNote);
  }
  survival.standby.dismiss();
  server.reporter.log.note('handed over');
  server.leave(asker?.closed);
}
