/**
 * The one owner of a pty's master descriptor. The system hands a closed descriptor's number to the next pane, so
 * nothing touches `fd` once `closed` is set, and the descriptor closes only then.
 */

import { readSync, writeSync } from 'node:fs';
import type { SocketConstructorOpts } from 'node:net';
import { ReadStream } from 'node:tty';
import { errorCode } from '../../os/errors.ts';
import { isRunning, signalIfAlive } from '../../os/processes.ts';
import type { CellPixels } from '../../vt/images/cell-pixels.ts';
import type { PaneExit } from '../model/state.ts';
import type { Program } from './executable.ts';
import { InputQueue } from './input-queue.ts';
import { MAX_QUEUED_INPUT_BYTES } from './limits.ts';
import type { LiveFiles } from './live-files.ts';
import { keepNonBlocking, unblockMasters } from './non-blocking.ts';
import { nativePty, SPAWN_HELPER_PATH } from './pty-native.ts';

const MAX_RETRY_MS = 50;
/** Far more than the kernel holds for a pty; a bound only because a surviving child could write for ever. */
const MAX_FINAL_READ_BYTES = 4 * 1024 * 1024;
/** Whether an inherited process still runs is checked soon after output, and then with backoff. */
const ORPHAN_CHECK_MS = 100;
const MAX_ORPHAN_CHECK_MS = 10_000;
/** A write of more may be taken in part, so it is queued first, where the next server would find the rest. */
const KEY_BYTES = 256;

/** Shared by all ptys: a read is parsed before the next begins. */
const readBuffer = Buffer.allocUnsafeSlow(64 * 1024);

/** A pty keeps each of its sizes in 16 bits. */
const UINT16_LIMIT = 0xffff;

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
    keepNonBlocking(this);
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

export function hangUpProcess(pid: number): void {
  for (const signal of ['SIGHUP', 'SIGCONT'] as const) signalIfAlive(pid, signal);
}

export class Pty {
  readonly pid: number;
  readonly tty: string;
  readonly fd: number;
  queueWatcher: QueueWatcher | undefined;
  private readonly stream: MasterStream;
  private readonly unwritten: InputQueue;
  private retryTimer: NodeJS.Timeout | undefined;
  private orphanTimer: NodeJS.Timeout | undefined;
  private orphanDelayMs = 0;
  private closed = false;
  /** Another server may be about to take it. */
  private isPaused = false;
  /** Its listener has not finished with the last read. */
  private isHeld = false;
  /** An end that is still to be reported, and how much has been read since. */
  private ending: { exit: PaneExit; byteCount: number } | undefined;

  static spawn(program: Program, cols: number, rows: number, listener: PtyListener, files?: LiveFiles): Pty {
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
    const pty = new Pty({ fd: forked.fd, pid: forked.pid, tty: forked.pty }, listener, { isChild: true, files });
    return pty;
  }

  /** For a master that was inherited. Its process is not our child, so how it ends stays unknown. */
  static adopt(handle: PtyHandle, listener: PtyListener, files: LiveFiles): Pty {
    return new Pty(handle, listener, { isChild: false, files });
  }

  private constructor(
    handle: PtyHandle,
    private readonly listener: PtyListener,
    { isChild, files }: { isChild: boolean; files: LiveFiles | undefined },
  ) {
    this.unwritten = new InputQueue(files);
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
    const isFirst = this.unwritten.length === 0;
    // Once it is paused, the next server may have read the queue already.
    const isDirect = bytes.length <= KEY_BYTES || this.isPaused;
    const written = isFirst && isDirect ? this.writeSome(bytes) : 0;
    if (written < bytes.length) this.unwritten.push(bytes.subarray(written));
    if (isFirst && !isDirect) this.unwritten.offer((queued) => this.writeSome(queued));
    if (this.unwritten.length > 0 && !this.isPaused) this.retryTimer ??= setTimeout(() => this.retry(1), 1);
    return true;
  }

  /** Queues what the last server had not written. It is written from the next turn, when this server has the pane for good. */
  inheritInput(bytes: Uint8Array): void {
    this.unwritten.push(bytes);
    this.retryTimer ??= setTimeout(() => this.retry(1), 1);
  }

  get unreadInputBytes(): number {
    return this.unwritten.length;
  }

  resize(cols: number, rows: number, cell: CellPixels = { width: 0, height: 0 }): void {
    const [width, height] = [cols * cell.width, rows * cell.height].map((pixels) => Math.min(pixels, UINT16_LIMIT));
    if (!this.closed) nativePty.resize(this.fd, cols, rows, width, height);
  }

  /** Stops reading and writing. */
  pause(): void {
    this.isPaused = true;
    clearTimeout(this.retryTimer);
    this.retryTimer = undefined;
    this.updateReading();
  }

  resume(): void {
    if (!this.isPaused) return;
    this.isPaused = false;
    // A successor that was killed may have left them blocking.
    unblockMasters();
    if (this.unwritten.length > 0) this.retry(1);
    this.updateReading();
  }

  /** While it is held, nothing is read and no end is reported. */
  setHeld(isHeld: boolean): void {
    if (isHeld === this.isHeld) return;
    this.isHeld = isHeld;
    this.updateReading();
  }

  /** Writes the queue's file anew. Returns false if the next server would lack some of the input. */
  saveInput(): boolean {
    return this.closed || this.unwritten.rewrite();
  }

  foregroundName(): string | undefined {
    if (this.closed) return undefined;
    return process.platform === 'darwin' ? nativePty.process(this.fd) : nativePty.process(this.fd, this.tty);
  }

  /** Closing the master is not enough when another process holds a copy of it, so the signal is sent as well. */
  hangUp(): void {
    if (this.closed) return;
    this.close();
    hangUpProcess(this.pid);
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
    if (this.queueWatcher?.wantsQueueDropped()) this.unwritten.clear();
    const written = this.unwritten.length > 0 ? this.unwritten.offer((queued) => this.writeSome(queued)) : 0;
    const delayMs = written > 0 ? 1 : Math.min(lastDelayMs * 2, MAX_RETRY_MS);
    this.retryTimer = this.unwritten.length > 0 ? setTimeout(() => this.retry(delayMs), delayMs) : undefined;
    if (!this.retryTimer) this.queueWatcher?.queueDrained();
  }

  private checkOrphanIn(delayMs: number): void {
    if (this.closed) return;
    clearTimeout(this.orphanTimer);
    this.orphanDelayMs = delayMs;
    this.orphanTimer = setTimeout(() => {
      if (isRunning(this.pid)) this.checkOrphanIn(Math.min(2 * delayMs, MAX_ORPHAN_CHECK_MS));
      else this.finish({ kind: 'unknown' });
    }, delayMs);
  }

  private get mayRead(): boolean {
    return !this.closed && !this.isPaused && !this.isHeld;
  }

  private updateReading(): void {
    if (this.closed) return;
    if (!this.mayRead) this.stream.pause();
    else if (this.ending) this.finish(this.ending.exit);
    else this.stream.resume();
  }

  /** A process is reported dead while the kernel still holds the end of its output. */
  private finish(exit: PaneExit): void {
    this.ending ??= { exit, byteCount: 0 };
    while (this.mayRead) {
      const length = this.ending.byteCount < MAX_FINAL_READ_BYTES ? this.readNow() : 0;
      this.ending.byteCount += length;
      if (length > 0) this.listener.output(readBuffer, length);
      else {
        this.close();
        this.listener.exit(exit);
      }
    }
  }

  private readNow(): number {
    try {
      return readSync(this.fd, readBuffer);
    } catch {
      // EIO or EAGAIN: that was all.
      return 0;
    }
  }

  private close(): void {
    this.closed = true;
    clearTimeout(this.retryTimer);
    clearTimeout(this.orphanTimer);
    this.unwritten.clear();
    this.stream.release();
  }
}
