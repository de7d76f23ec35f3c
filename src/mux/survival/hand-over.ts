/** `restart-server`: gives every pty and a full checkpoint to a new server, and carries on if that fails. */
import { withTimeout } from '../../os/debounced-task.ts';
import { describeError, UserError } from '../../os/errors.ts';
import type { Core } from '../pane/core.ts';
import { SERVER_READY, type ServerArguments, startupOutcome } from '../protocol/startup.ts';
import { type KeptPty, spawnWithPtys } from './kept-ptys.ts';
import { writeRecord } from './record.ts';
import type { Standby } from './standby.ts';

/** For commands that are under way, and for keys that clients have already sent. */
const DRAIN_MS = 1000;
/** For a prompt that has been pasted, and whose Enter is still to come, and for an image on its way from a clipboard. */
const TYPING_MS = 8000;
const MAX_HAND_OVER_MS = 8000;

/** A process on the socket. */
export interface Peer {
  /** Resolves when it has gone. */
  readonly closed: Promise<void>;
}

/** What a restart needs of the server's connections. */
export interface HandOverConnections {
  /** New connections wait, no hook runs, and every peer but `asker` is told to reconnect. Returns those peers. */
  suspend(asker: Peer | undefined): Peer[];
  /** Reads no more from clients that are in the middle of a paste. */
  stopPastes(): void;
  /** The new server could not start: takes the socket back, and serves those that waited. */
  resume(): Promise<void>;
  /** Ends this process, and nothing else, once `after` has resolved. */
  leave(after?: Promise<unknown>): void;
}

/** What a restart needs of `Survival`. */
interface Checkpointing {
  isActive: boolean;
  readonly standby: Pick<Standby, 'pid' | 'dismiss'>;
  keptPtys(): KeptPty[];
  flush(): Promise<void>;
  rewrite(): void;
}

async function startSuccessor(survival: Checkpointing, program: string[], next: ServerArguments): Promise<void> {
  const command = [...program, JSON.stringify(next)];
  const child = spawnWithPtys(command, survival.keptPtys(), ['ignore', 'ignore', 'ignore', 'pipe']);
  // Should this server die meanwhile, its standby waits for the successor rather than racing it.
  const recorded = writeRecord(next.socketPath, { server: child.pid, standby: survival.standby.pid });
  const [outcome] = await Promise.all([withTimeout(MAX_HAND_OVER_MS, startupOutcome(child)), recorded]);
  if (outcome === SERVER_READY) return;
  if (child.pid && child.kill('SIGKILL')) await new Promise((resolve) => child.on('exit', resolve));
  throw new UserError(
    outcome === undefined ? 'it did not answer' : String(outcome || `${program.at(-1)} exited at once`),
  );
}

/** `program` is Node and the server's script. `asker` stays connected, to hear how it went. */
export async function handOver(
  core: Pick<Core, 'socketPath' | 'lifecycle' | 'panes' | 'reporter' | 'changes'>,
  survival: Checkpointing,
  connections: HandOverConnections,
  { program, configFiles, asker }: { program: string[]; configFiles: string[]; asker: Peer | undefined },
): Promise<void> {
  const { socketPath, lifecycle, panes, reporter, changes } = core;
  if (lifecycle.phase !== 'running') throw new UserError('the server is already restarting');
  lifecycle.phase = 'handing-over';
  try {
    // While their callers are still there to hear how far they got.
    await withTimeout(TYPING_MS, Promise.allSettled(lifecycle.finishing));
    const leaving = connections.suspend(asker);
    await withTimeout(DRAIN_MS, Promise.allSettled([...leaving.map(({ closed }) => closed), ...lifecycle.finishing]));
    // What a slow client pastes from here on would miss the checkpoint, and must not count as delivered.
    connections.stopPastes();
    for (const live of panes.all()) live.pause();
    reporter.faults.clear('checkpoints');
    await Promise.all([
      survival.flush(),
      withTimeout(DRAIN_MS, Promise.all([...panes.all()].map(({ pipe }) => pipe?.drained()))),
    ]);
    if (![...panes.all()].every(({ pty }) => !pty || pty.saveInput()))
      throw new UserError('input that a program has not read yet cannot be saved');
    const fault = reporter.faults.get('checkpoints');
    if (fault) throw new UserError(fault);
    survival.isActive = false;
    await startSuccessor(survival, program, { socketPath, configFiles, after: 'restart' });
  } catch (error) {
    reporter.arrivalNote = `the new server could not start, so this one stays: ${describeError(error)}`;
    if (lifecycle.isHandingOver) lifecycle.phase = 'running';
    survival.isActive = true;
    for (const live of panes.all()) live.resume();
    survival.rewrite();
    await connections.resume();
    changes.agentChanged();
    throw new UserError(reporter.arrivalNote);
  }
  survival.standby.dismiss();
  reporter.log.note('handed over');
  connections.leave(asker?.closed);
}
