/** Node has no public way to a socket's descriptor, and no `fcntl`. The handle under a socket gives both. */
import type { Socket } from 'node:net';

interface SocketHandle {
  fd: number;
  setBlocking(isBlocking: boolean): number;
}

/** Undefined once the socket has closed. */
export function handleOf(socket: Socket | undefined): SocketHandle | undefined {
  return (socket as { _handle?: SocketHandle | null } | undefined)?._handle ?? undefined;
}
