/**
 * Writes the answer to a key straight to the client's terminal, which saves waking the client. Everything else goes through
 * the client, since it owns the terminal's modes.
 */
import { closeSync, constants, fstatSync, openSync, writeSync } from 'node:fs';
import { deviceName } from '../protocol/messages.ts';

/** A client may be told to give its terminal back at any moment, so the line is open only this long after a key. */
const OPEN_MS = 30;
const MAX_ECHO_BYTES = 512;

/** The path was looked up by process id, which names something else when the client is in a container. */
function openIfSame(path: string, device: string): number | undefined {
  try {
    const fd = openSync(path, constants.O_WRONLY | constants.O_NOCTTY | constants.O_NONBLOCK);
    if (deviceName(fstatSync(fd)) === device) return fd;
    closeSync(fd);
  } catch {
    // After su, the terminal belongs to another user.
  }
  return undefined;
}

export class EchoLine {
  private fd: number | undefined;
  private keyAt = Number.NEGATIVE_INFINITY;

  constructor(path: string | undefined, device: string | undefined) {
    this.fd = path && device ? openIfSame(path, device) : undefined;
  }

  keyWasPressed(): void {
    this.keyAt = performance.now();
  }

  /** Returns how many bytes the terminal took. Nothing else may be on its way there. */
  write(bytes: Uint8Array): number {
    if (this.fd === undefined || bytes.length > MAX_ECHO_BYTES || performance.now() - this.keyAt > OPEN_MS) return 0;
    try {
      return writeSync(this.fd, bytes);
    } catch {
      return 0;
    }
  }

  close(): void {
    if (this.fd !== undefined) closeSync(this.fd);
    this.fd = undefined;
  }
}
