/** The user's terminal as a device: raw mode, size, reading, writing, and putting it back as it was. */

import { fstatSync, writeSync } from 'node:fs';
import type { SocketConstructorOpts } from 'node:net';
import { isatty, ReadStream, WriteStream } from 'node:tty';
import { deviceName, type TerminalSize } from '../mux/protocol/messages.ts';
import { monotonicMs } from '../os/clock.ts';
import { errorCode } from '../os/errors.ts';
import { ENTER_SCREEN, LEAVE_SCREEN } from '../ui/render/outer/screen-modes.ts';

/** Output may have been cut short inside a string. Some terminals end one at CAN, and others only at ST. */
const END_SEQUENCE = '\x18\x1b\\';
const READ_BUFFER_BYTES = 64 * 1024;
const FALLBACK_SIZE: TerminalSize = { cols: 80, rows: 24 };
/** How long a terminal that has stopped reading may hold up the exit. */
const RESTORE_TIMEOUT_MS = 2000;
/** While the terminal takes nothing, the pause before the next write doubles from the one to the other. */
const RETRY_MS = 2;
const LONGEST_RETRY_MS = 100;

/** As in tmux, the screen is drawn on the terminal even when standard output is redirected. */
export function outputFd(): number {
  return isatty(1) ? 1 : 0;
}

export function terminalDevice(): string {
  return deviceName(fstatSync(outputFd()));
}

export function terminalSize(): TerminalSize {
  // A stream reads the size only when it is made. Making one also leaves the descriptor blocking.
  const stream = new WriteStream(outputFd());
  const { columns, rows } = stream;
  stream.destroy();
  return { cols: columns || FALLBACK_SIZE.cols, rows: rows || FALLBACK_SIZE.rows };
}

function sleepBlocking(milliseconds: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);
}

interface TtyListener {
  input(bytes: Uint8Array): void;
  written(byteCount: number): void;
  lost(): void;
}

/**
 * Writes never block: while the terminal is behind, keys must still be read and signals handled. Node's own tty
 * writer blocks, so the descriptor is made non-blocking (by opening a read stream on it) and written directly.
 */
export class OuterTty {
  /** Written after the terminal has been put back. */
  farewell = '';
  /** Deletes the images that the server has sent. They belong to the alternate screen, so it comes before leaving that. */
  imageCleanup = '';
  private readonly reader: ReadStream;
  private readonly fd = outputFd();
  private backlog: Uint8Array[] = [];
  private retry: NodeJS.Timeout | undefined;
  private taken = false;

  constructor(private readonly listener: TtyListener) {
    const onread = {
      buffer: Buffer.allocUnsafe(READ_BUFFER_BYTES),
      // A callback that returned false would stop the reading.
      callback: (length: number, buffer: Uint8Array): true => {
        listener.input(buffer.subarray(0, length));
        return true;
      },
    };
    this.reader = new ReadStream(0, { onread } as SocketConstructorOpts);
    this.reader.on('error', () => listener.lost()).on('end', () => listener.lost());
  }

  size(): TerminalSize {
    const size = terminalSize();
    this.stopBlocking();
    return size;
  }

  get isTaken(): boolean {
    return this.taken;
  }

  /** After another program has had the terminal. */
  leaveAlternateScreen(): void {
    this.writeBlocking(Buffer.from('\x1b[?1049l'));
  }

  take(): void {
    if (this.taken) return;
    this.taken = true;
    this.stopBlocking();
    this.reader.setRawMode(true).resume();
    this.writeBlocking(Buffer.from(ENTER_SCREEN));
  }

  /** Synchronous and idempotent, so that every way out can call it. */
  restore(): void {
    if (!this.taken) return;
    this.taken = false;
    this.discardBacklog();
    this.writeBlocking(
      Buffer.from((this.imageCleanup && END_SEQUENCE + this.imageCleanup) + LEAVE_SCREEN + this.farewell),
    );
    if (!this.reader.destroyed) this.reader.pause().setRawMode(false);
  }

  /** The next server knows nothing of the last one's images. */
  deleteImages(): void {
    if (this.imageCleanup) this.write(Buffer.from(END_SEQUENCE + this.imageCleanup));
    this.imageCleanup = '';
  }

  close(): void {
    this.restore();
    this.reader.destroy();
  }

  write(bytes: Uint8Array): void {
    this.backlog.push(bytes);
    if (!this.taken) this.discardBacklog();
    else if (!this.retry) this.flush(RETRY_MS);
  }

  get unwrittenBytes(): number {
    return this.backlog.reduce((sum, bytes) => sum + bytes.length, 0);
  }

  private stopBlocking(): void {
    new ReadStream(this.fd).destroy();
  }

  private discardBacklog(): void {
    clearTimeout(this.retry);
    this.retry = undefined;
    for (const bytes of this.backlog.splice(0)) this.listener.written(bytes.length);
  }

  private flush(delayMs: number): void {
    this.retry = undefined;
    let nextDelayMs = Math.min(delayMs * 2, LONGEST_RETRY_MS);
    while (this.backlog.length > 0) {
      const count = this.writeSome(this.backlog[0]);
      if (count === undefined) {
        this.listener.lost();
        return;
      }
      if (count === 0) {
        this.retry = setTimeout(() => this.flush(nextDelayMs), nextDelayMs);
        return;
      }
      nextDelayMs = RETRY_MS;
      if (count === this.backlog[0].length) this.backlog.shift();
      else this.backlog[0] = this.backlog[0].subarray(count);
      this.listener.written(count);
    }
  }

  private writeBlocking(bytes: Uint8Array): void {
    const deadline = monotonicMs() + RESTORE_TIMEOUT_MS;
    for (let done = 0; done < bytes.length && monotonicMs() < deadline; ) {
      const count = this.writeSome(bytes.subarray(done));
      if (count === undefined) return;
      if (count === 0) sleepBlocking(RETRY_MS);
      done += count;
    }
  }

  /** How many bytes the terminal took, or undefined if it is gone. */
  private writeSome(bytes: Uint8Array): number | undefined {
    try {
      return writeSync(this.fd, bytes);
    } catch (error) {
      return errorCode(error) === 'EAGAIN' ? 0 : undefined;
    }
  }
}
