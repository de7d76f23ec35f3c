/** Takes possession of the socket's path, or finds that another server has it. */
import { lstatSync, readlinkSync, rmSync, symlinkSync } from 'node:fs';
import { connect, createServer, type Server as NetServer, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { describeError, errorCode, UserError } from '../../os/errors.ts';
import { isAlive } from '../../os/processes.ts';

const LOCK_RETRY_MS = 10;
/** The lock is held for milliseconds. One this old was left by a process whose id has been given out again. */
const LOCK_EXPIRY_MS = 5000;
const BUSY_RETRIES = 3;
const NO_ROOM_CODES = ['ENOSPC', 'EDQUOT'];

function isAbandoned(lockPath: string): boolean {
  try {
    return (
      !isAlive(Number(readlinkSync(lockPath))) || Math.abs(Date.now() - lstatSync(lockPath).mtimeMs) > LOCK_EXPIRY_MS
    );
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return false;
    throw new UserError(`${lockPath} is in the way: ${describeError(error)}`);
  }
}

/** The lock is a symbolic link to the holder's process id, since that is created and filled in one step. */
async function withLock<Result>(lockPath: string, work: () => Promise<Result>): Promise<Result> {
  for (;;) {
    try {
      symlinkSync(String(process.pid), lockPath);
      break;
    } catch (error) {
      // Taking a stale socket's place needs no room, and the panes must not wait for any.
      if (NO_ROOM_CODES.includes(errorCode(error) ?? '')) return work();
      if (errorCode(error) !== 'EEXIST') throw error;
      if (isAbandoned(lockPath)) rmSync(lockPath, { force: true });
      else await sleep(LOCK_RETRY_MS);
    }
  }
  try {
    return await work();
  } finally {
    rmSync(lockPath, { force: true });
  }
}

function accepts(socketPath: string): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = connect(socketPath, () => {
      socket.destroy();
      resolve(true);
    });
    socket.on('error', (error) => resolve(!['ECONNREFUSED', 'ENOENT'].includes(errorCode(error) ?? '')));
  });
}

async function isServed(socketPath: string): Promise<boolean> {
  // On macOS a live server with a full backlog refuses too.
  for (let left = process.platform === 'linux' ? 1 : BUSY_RETRIES; ; await sleep(LOCK_RETRY_MS)) {
    if (await accepts(socketPath)) return true;
    if (--left === 0) return false;
  }
}

function bind(socketPath: string, accept: (socket: Socket) => void): Promise<NetServer> {
  return new Promise((resolve, reject) => {
    const listener = createServer(accept).on('error', reject);
    const mask = process.umask(0o177);
    listener.listen(socketPath, () => resolve(listener));
    process.umask(mask);
  });
}

export interface Listener {
  /** Removes the socket, unless its path has passed to another server. */
  release(): void;
  isInPlace(): boolean;
}

/** Resolves to undefined if another server already answers there. */
export async function listenOn(
  socketPath: string,
  accept: (socket: Socket) => void,
  { displaces }: { displaces: boolean },
): Promise<Listener | undefined> {
  try {
    return await withLock(`${socketPath}.lock`, async () => {
      const existing = lstatSync(socketPath, { throwIfNoEntry: false });
      if (existing && !existing.isSocket()) throw new UserError(`${socketPath} exists and is not a socket`);
      if (existing && !displaces && (await isServed(socketPath))) return undefined;
      rmSync(socketPath, { force: true });
      await bind(socketPath, accept);
      const { ino } = lstatSync(socketPath);
      const isInPlace = (): boolean => lstatSync(socketPath, { throwIfNoEntry: false })?.ino === ino;
      return { isInPlace, release: () => isInPlace() && rmSync(socketPath, { force: true }) };
    });
  } catch (error) {
    throw error instanceof UserError ? error : new UserError(`cannot listen on ${socketPath}: ${describeError(error)}`);
  }
}
