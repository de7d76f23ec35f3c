import { appendFileSync, closeSync, fstatSync, mkdirSync, openSync, readSync, renameSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { describeError } from './errors.ts';

/** At this size the log becomes `NAME.old`, so twice this is the most that it ever takes. */
const MAX_LOG_BYTES = 512 * 1024;
const MAX_ENTRY_LENGTH = 4096;

/** A write may have been cut short, and the next line must not join what it left. */
function endsMidLine(fd: number): boolean {
  const { size } = fstatSync(fd);
  const last = Buffer.alloc(1);
  return size > 0 && readSync(fd, last, 0, 1, size - 1) === 1 && last[0] !== 0x0a;
}

/** Appends lines to a file. A disk that is full or read-only loses the line and nothing else. */
export class RotatingFile {
  constructor(
    readonly path: string,
    private readonly maxBytes: number,
  ) {}

  /** Resolves when every line so far has been written, or has failed to be. */
  flushed(): Promise<unknown> {
    return Promise.resolve();
  }

  /** Returns why the line could not be written, if it could not. */
  append(line: string): string | undefined {
    let fd: number | undefined;
    try {
      const size = statSync(this.path, { throwIfNoEntry: false })?.size;
      if (size === undefined) mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 });
      else if (size + Buffer.byteLength(line) >= this.maxBytes) renameSync(this.path, `${this.path}.old`);
      fd = openSync(this.path, 'a+', 0o600);
      appendFileSync(fd, `${endsMidLine(fd) ? '\n' : ''}${line}\n`);
      return undefined;
    } catch (error) {
      return describeError(error);
    } finally {
      if (fd !== undefined) closeSync(fd);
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
