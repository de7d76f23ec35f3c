import { type FileHandle, mkdir, open, rename, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { describeError } from './errors.ts';
import { onPath } from './path-calls.ts';

/** At this size the log becomes `NAME.old`, so twice this is the most that it ever takes. */
const MAX_LOG_BYTES = 512 * 1024;
const MAX_ENTRY_LENGTH = 4096;
/** Lines wait in memory while the disk is slow. Past this, new ones are lost. */
const MAX_UNWRITTEN_LOG_BYTES = 4 * 1024 * 1024;
/** Lines that wait are written together, up to this share of a file's size. */
const BATCH_SHARE = 1 / 32;

/** A write may have been cut short, and the next line must not join what it left. */
async function endsMidLine(file: FileHandle, size: number): Promise<boolean> {
  if (size === 0) return false;
  const { bytesRead, buffer } = await file.read(Buffer.alloc(1), 0, 1, size - 1);
  return bytesRead === 1 && buffer[0] !== 0x0a;
}

/** Lines that are written in one call. `written` gives why that failed, if it did. */
interface Batch {
  text: string;
  written: Promise<string | undefined>;
}

/** The batches of every file that have not been written yet. */
const unwritten = new Set<Batch>();

/** Appends lines to a file, in order. A disk that is full, read-only or silent loses the lines and nothing else. */
export class RotatingFile {
  private last: Promise<unknown> = Promise.resolve();
  /** The batch that still takes lines. */
  private gathering: Batch | undefined;
  private unwrittenLength = 0;

  constructor(
    readonly path: string,
    private readonly maxBytes: number,
  ) {}

  /** Resolves when every line so far, of this file and of every other, has been written or has failed to be. */
  flushed(): Promise<unknown> {
    return Promise.all([...unwritten].map(({ written }) => written));
  }

  /** Resolves to why the line could not be written, if it could not. */
  append(line: string): Promise<string | undefined> {
    if (this.unwrittenLength > MAX_UNWRITTEN_LOG_BYTES) return Promise.resolve('the disk is too slow');
    if (!this.gathering || this.gathering.text.length > this.maxBytes * BATCH_SHARE) this.gathering = this.nextBatch();
    this.gathering.text += `${line}\n`;
    this.unwrittenLength += line.length + 1;
    return this.gathering.written;
  }

  private nextBatch(): Batch {
    const written = this.last.then(async () => {
      if (this.gathering === batch) this.gathering = undefined;
      const fault = await onPath(this.path, () => this.write(batch.text)).then(() => undefined, describeError);
      this.unwrittenLength -= batch.text.length;
      unwritten.delete(batch);
      return fault;
    });
    const batch: Batch = { text: '', written };
    unwritten.add(batch);
    this.last = written;
    return batch;
  }

  private async write(text: string): Promise<void> {
    const size = (await stat(this.path).catch(() => undefined))?.size;
    const isFull = size !== undefined && size + Buffer.byteLength(text) > this.maxBytes;
    if (size === undefined) await mkdir(dirname(this.path), { recursive: true, mode: 0o700 });
    if (isFull) await rename(this.path, `${this.path}.old`);
    const file = await open(this.path, 'a+', 0o600);
    try {
      await file.appendFile(!isFull && (await endsMidLine(file, size ?? 0)) ? `\n${text}` : text);
    } finally {
      await file.close();
    }
  }
}

/** Records what the server did and what went wrong in it, and never a pane's input or output. */
export class Log extends RotatingFile {
  constructor(path: string) {
    super(path, MAX_LOG_BYTES);
  }

  note(text: string): void {
    this.append(`${new Date().toISOString()} ${text.slice(0, MAX_ENTRY_LENGTH).replace(/[^\P{Cc}\n]/gu, '?')}`);
  }

  fault(where: string, error: unknown): void {
    this.note(`fault in ${where}: ${error instanceof Error ? error.stack : error}`);
  }
}
