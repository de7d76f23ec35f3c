/**
 * A master that blocks would stop the whole server at the first program that is slow to read. Blocking is a flag that
 * every copy of a descriptor shares, and libuv's `posix_spawn` path (src/unix/process.c) sets it on each descriptor
 * that it passes to a child. libuv never clears it on a master, not even when it opens a stream on one.
 */
import type { Socket } from 'node:net';
import { handleOf } from './socket-handle.ts';

const masters = new Set<Socket>();

function unblock(master: Socket): void {
  handleOf(master)?.setBlocking(false);
}

/** For a master, or a socket that is passed on with one. An earlier server may have left it blocking. */
export function keepNonBlocking(master: Socket): void {
  unblock(master);
  masters.add(master);
  master.once('close', () => masters.delete(master));
}

/** To be called whenever this process or another may have passed the masters to a child. */
export function unblockMasters(): void {
  for (const master of masters) unblock(master);
}
