/**
 * Input that a pane's program has not taken yet. While there is any, a file mirrors it, so that the next server can write
 * the rest. docs/formats.md has the layout.
 */
import { closeSync, renameSync, writeSync } from 'node:fs';
import { attempt } from '../../os/processes.ts';
import { ByteQueue } from './byte-queue.ts';
import { MAX_QUEUED_INPUT_BYTES } from './limits.ts';
import type { LiveFiles } from './live-files.ts';

const FILE = 'input';
const NEW_FILE = 'input.new';
const HEADER_BYTES = 12;

export interface LeftInput {
  bytes: Buffer;
  /** The server could not write the file, or died inside a write to the program, which may have taken some of these. */
  isInDoubt: boolean;
}

/** What an earlier server had queued. The file stays until a queue replaces it, or `removeLeftInput` is called. */
export function readLeftInput(files: LiveFiles): LeftInput | undefined {
  const file = files.read(FILE);
  if (!file) return undefined;
  if (file.length < HEADER_BYTES) return { bytes: Buffer.alloc(0), isInDoubt: true };
  const [start, end, isWriting] = [0, 4, 8].map((at) => file.readUInt32LE(at));
  return { bytes: file.subarray(HEADER_BYTES + start, HEADER_BYTES + end), isInDoubt: isWriting !== 0 };
}

export function removeLeftInput(files: LiveFiles): void {
  files.remove(FILE);
}

function writeWhole(fd: number, bytes: Uint8Array, position: number): void {
  if (writeSync(fd, bytes, 0, bytes.length, position) < bytes.length) throw new Error('the disk is full');
}

export class InputQueue {
  private readonly queue = new ByteQueue();
  /** `start` is how much of the file's content the program has taken. */
  private mirror: { fd: number; start: number } | undefined;

  private hasFile = false;

  /** Without `files` there is no mirror. */
  constructor(private readonly files?: LiveFiles) {}

  get length(): number {
    return this.queue.length;
  }

  push(bytes: Uint8Array): void {
    const { mirror, length } = this;
    this.queue.push(bytes);
    if (length === 0 || (mirror && mirror.start > MAX_QUEUED_INPUT_BYTES)) this.rewrite();
    else this.update({ isWriting: false, added: bytes });
  }

  /** `write` returns how much of the bytes it took, which is returned in turn. */
  offer(write: (bytes: Uint8Array) => number): number {
    this.update({ isWriting: true });
    const count = write(this.queue.peek());
    this.queue.drop(count);
    if (this.mirror) this.mirror.start += count;
    if (this.length === 0) this.clear();
    else this.update({ isWriting: false });
    return count;
  }

  clear(): void {
    this.queue.drop(this.length);
    this.closeMirror();
    if (this.hasFile) this.files?.remove(FILE);
    this.hasFile = false;
  }

  /** Writes the file anew. Returns false if the next server would lack some of the input. */
  rewrite(): boolean {
    const { files } = this;
    this.closeMirror();
    if (!files || this.length === 0) return this.length === 0;
    this.hasFile = true;
    try {
      this.mirror = { fd: files.create(NEW_FILE), start: 0 };
      writeWhole(this.mirror.fd, this.header({ isWriting: false }), 0);
      writeWhole(this.mirror.fd, this.queue.peek(), HEADER_BYTES);
      renameSync(files.pathOf(NEW_FILE), files.pathOf(FILE));
    } catch {
      this.giveUpMirror();
    }
    return this.mirror !== undefined;
  }

  private header({ isWriting }: { isWriting: boolean }): Buffer {
    const start = this.mirror?.start ?? 0;
    const header = Buffer.alloc(HEADER_BYTES);
    for (const [at, value] of [start, start + this.length, Number(isWriting)].entries())
      header.writeUInt32LE(value, 4 * at);
    return header;
  }

  /** `added` is the end of the queue. The header is written after it, so it never counts bytes that are not there. */
  private update({ isWriting, added }: { isWriting: boolean; added?: Uint8Array }): void {
    if (!this.mirror) return;
    const { fd, start } = this.mirror;
    try {
      if (added) writeWhole(fd, added, HEADER_BYTES + start + this.length - added.length);
      writeWhole(fd, this.header({ isWriting }), 0);
    } catch {
      this.giveUpMirror();
    }
  }

  /** The input is still delivered if this server lives. An empty file tells the next one that there was some. */
  private giveUpMirror(): void {
    const { files } = this;
    this.closeMirror();
    files?.remove(NEW_FILE);
    attempt(() => files && closeSync(files.create(FILE)));
  }

  private closeMirror(): void {
    if (this.mirror) closeSync(this.mirror.fd);
    this.mirror = undefined;
  }
}
