/**
 * The one owner of a pty's master descriptor. The system hands a closed descriptor's number to the next pane, so
 * nothing touches `fd` once `closed` is set, and the descriptor closes only then.
 */

import { readSync, writeSync } from 'node:fs';
import type { SocketConstructorOpts } from 'node:net';
import { ReadStream } from 'node:tty';
import { errorCode } from '../../os/errors.ts';
import { isAlive, signalIfAlive, startTimeOf } from '../../os/processes.ts';
import type { PaneExit } from '../model/state.ts';
import { ByteQueue } from './byte-queue.ts';
import type { Program } from './executable.ts';
import { MAX_QUEUED_INPUT_BYTES } from './limits.ts';
import { nativePty, SPAWN_HELPER_PATH } from './pty-native.ts';

const MAX_RETRY_MS = 50;
/** Far more than the kernel holds for a pty; a bound only because a surviving child could write for ever. */
const MAX_FINAL_READ_BYTES = 4 * 1024 * 1024;
/** Whether an inherited process still runs is checked soon after output, and then with backoff. */
const ORPHAN_CHECK_MS = 100;
const MAX_ORPHAN_CHECK_MS = 10_000;
const MAX_SEQUENCE_REST_BYTES = 64 * 1024;

/** Shared by all ptys: a read is parsed before the next begins. */
const readBuffer = Buffer.allocUnsafeSlow(64 * 1024);

export interface PtyListener {
  /** `buffer` is reused after the call. */
  output(buffer: Uint8Array, length: number): void;
  /** Follows the last output. Never called after `hangUp`. */
  exit(exit: PaneExit): void;
}

/** Follows the input that is queued for a program which is slow to read. */
export interface QueueWatcher {
  /** Asked before each attempt to write from the queue. */
  wantsQueueDropped(): boolean;
  queueDrained(): void;
}

export interface PtyHandle {
  fd: number;
  pid: number;
  tty: string;
}

/** Node closes a stream's descriptor at end of file or on an error. This one only reports it, and waits for `release`. */
class MasterStream extends ReadStream {
  constructor(fd: number, onOutput: PtyListener['output'], onEnd: () => void) {
    const onread = { buffer: readBuffer, callback: (length: number): void => onOutput(readBuffer, length) };
    super(fd, { onread, allowHalfOpen: true } as SocketConstructorOpts);
    this.once('end', onEnd).resume();
  }

  override destroy(): this {
    this.emit('end');
    return this;
  }

  release(): void {
    super.destroy();
  }
}

export class Pty {
  readonly pid: number;
  readonly tty: string;
  readonly fd: number;
  queueWatcher: QueueWatcher | undefined;
  private readonly stream: MasterStream;
  private readonly unwritten = new ByteQueue();
  private retryTimer: NodeJS.Timeout | undefined;
  private orphanTimer: NodeJS.Timeout | undefined;
  private orphanDelayMs = 0;
  private closed = false;
  /** Another server may be about to take it. `exit` is an end that was reported meanwhile. */
  private paused: { exit?: PaneExit } | undefined;

  static spawn(program: Program, cols: number, rows: number, listener: PtyListener): Pty {
    const environment = Object.entries(program.environment).map(([name, value]) => `${name}=${value}`);
    const onExit = (status: number, signal: number): void =>
      pty.finish(signal ? { kind: 'signal', signal } : { kind: 'status', status });
    const { file, args, directory } = program;
    const forked = nativePty.fork(
      file,
      args,
      environment,
      directory,
      cols,
      rows,
      -1,
      -1,
      true,
      SPAWN_HELPER_PATH,
      onExit,
    );
    const pty = new Pty({ fd: forked.fd, pid: forked.pid, tty: forked.pty }, listener, { isChild: true });
    return pty;
  }

  /** For a master that was inherited. Its process is not our child, so how it ends stays unknown. */
  static adopt(handle: PtyHandle, listener: PtyListener): Pty {
    return new Pty(handle, listener, { isChild: false });
  }

  private constructor(
    handle: PtyHandle,
    private readonly listener: PtyListener,
    { isChild }: { isChild: boolean },
  ) {
    this.fd = handle.fd;
    this.pid = handle.pid;
    this.tty = handle.tty;
    if (isChild) {
      this.stream = new MasterStream(this.fd, listener.output, () => {});
      return;
    }
    // End of file alone would not do: a job left in the background keeps the terminal open.
    const output: PtyListener['output'] = (buffer, length) => {
      if (this.orphanDelayMs > ORPHAN_CHECK_MS) this.checkOrphanIn(ORPHAN_CHECK_MS);
      listener.output(buffer, length);
    };
    this.stream = new MasterStream(this.fd, output, () => this.checkOrphanIn(1));
    this.checkOrphanIn(ORPHAN_CHECK_MS);
  }

  /** Returns false, and takes none of it, if the program is gone or has too much unread input. */
  write(bytes: Uint8Array, pastLimit = false): boolean {
    if (this.closed || (!pastLimit && this.unwritten.length + bytes.length > MAX_QUEUED_INPUT_BYTES)) return false;
    const written = this.retryTimer ? 0 : this.writeSome(bytes);
    if (written < bytes.length) {
      this.unwritten.push(bytes.subarray(written));
      this.retryTimer ??= setTimeout(() => this.retry(1), 1);
    }
    return true;
  }

  get unreadInputBytes(): number {
    return this.unwritten.length;
  }

  resize(cols: number, rows: number): void {
    if (!this.closed) nativePty.resize(this.fd, cols, rows, 0, 0);
  }

  /** Stops reading and writing, after finishing any sequence of which only part has been read. */
  pause(isInSequence: () => boolean): void {
    if (this.closed || this.paused) return;
    this.stream.pause();
    this.readWhile(isInSequence, 1, MAX_SEQUENCE_REST_BYTES);
    clearTimeout(this.retryTimer);
    this.paused = {};
  }

  resume(): void {
    const { paused } = this;
    this.paused = undefined;
    if (!paused || this.closed) return;
    this.stream.resume();
    if (this.retryTimer) this.retry(1);
    if (paused.exit) this.finish(paused.exit);
  }

  /** What the program has not yet taken, once it is certain that this process will not write it. */
  heldInput(): Buffer | undefined {
    return this.paused && Buffer.from(this.unwritten.peek());
  }

  foregroundName(): string | undefined {
    if (this.closed) return undefined;
    return process.platform === 'darwin' ? nativePty.process(this.fd) : nativePty.process(this.fd, this.tty);
  }

  /** Closing the master is not enough when another process holds a copy of it, so the signal is sent as well. */
  hangUp(): void {
    if (this.closed) return;
    this.close();
    for (const signal of ['SIGHUP', 'SIGCONT'] as const) signalIfAlive(this.pid, signal);
  }

  continueJob(): void {
    if (!this.closed) signalIfAlive(-this.pid, 'SIGCONT');
  }

  private writeSome(bytes: Uint8Array): number {
    try {
      return writeSync(this.fd, bytes);
    } catch (error) {
      // Any other error means that nothing is left to read it.
      return errorCode(error) === 'EAGAIN' ? 0 : bytes.length;
    }
  }

  /** Node cannot wait for a master to become writable, so this polls, ever more slowly while nothing is read. */
  private retry(lastDelayMs: number): void {
    const isUnwanted = this.queueWatcher?.wantsQueueDropped();
    const written = isUnwanted ? this.unwritten.length : this.writeSome(this.unwritten.peek());
    this.unwritten.drop(written);
    const delayMs = written > 0 ? 1 : Math.min(lastDelayMs * 2, MAX_RETRY_MS);
    this.retryTimer = this.unwritten.length > 0 ? setTimeout(() => this.retry(delayMs), delayMs) : undefined;
    if (!this.retryTimer) this.queueWatcher?.queueDrained();
  }

  private checkOrphanIn(delayMs: number): void {
    if (this.closed) return;
    clearTimeout(this.orphanTimer);
    this.orphanDelayMs = delayMs;
    this.orphanTimer = setTimeout(() => {
      // Only on Linux, in a container, does nothing collect an orphan; and elsewhere that check would start `ps`.
      const lives = process.platform === 'linux' ? startTimeOf(this.pid) : isAlive(this.pid);
      if (lives) this.checkOrphanIn(Math.min(2 * delayMs, MAX_ORPHAN_CHECK_MS));
      else this.finish({ kind: 'unknown' });
    }, delayMs);
  }

  private finish(exit: PaneExit): void {
    if (this.paused) this.paused.exit = exit;
    if (this.closed || this.paused) return;
    this.readRemainder();
    this.close();
    this.listener.exit(exit);
  }

  /** A process is reported dead while the kernel still holds the end of its output. */
  private readRemainder(): void {
    this.readWhile(() => true, readBuffer.length, MAX_FINAL_READ_BYTES);
  }

  private readWhile(isWanted: () => boolean, step: number, maxBytes: number): void {
    for (let total = 0; total < maxBytes && isWanted(); ) {
      let length = 0;
      try {
        length = readSync(this.fd, readBuffer, 0, step, null);
      } catch {
        // EIO or EAGAIN: that was all.
      }
      if (length === 0) return;
      this.listener.output(readBuffer, length);
      total += length;
    }
  }

  private close(): void {
    this.closed = true;
    clearTimeout(this.retryTimer);
    clearTimeout(this.orphanTimer);
    this.unwritten.drop(this.unwritten.length);
    this.stream.release();
  }
}
