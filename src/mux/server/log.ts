import { appendFileSync, mkdirSync, renameSync, statSync } from 'node:fs';
import { dirname } from 'node:path';

/** At this size the log becomes `NAME.old`, so twice this is the most that it ever takes. */
export const MAX_LOG_BYTES = 512 * 1024;
const MAX_ENTRY_LENGTH = 4096;

/** Appends lines to a file. A disk that is full or read-only loses the line and nothing else. */
export class RotatingFile {
  constructor(
    readonly path: string,
    private readonly maxBytes: number,
  ) {}

  append(line: string): boolean {
    try {
      const size = statSync(this.path, { throwIfNoEntry: false })?.size;
      if (size === undefined) mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 });
      else if (size + Buffer.byteLength(line) >= this.maxBytes) renameSync(this.path, `${this.path}.old`);
      appendFileSync(this.path, `${line}\n`, { mode: 0o600 });
      return true;
    } catch {
      return false;
    }
  }
}

/** What the server did and what went wrong in it. Never what was typed or shown. */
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
