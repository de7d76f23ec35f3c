/** The files of one of the shim's numbered places: its FIFO, the `.call` file that claims it, and a long reply. */
import {
  closeSync,
  constants,
  existsSync,
  openSync,
  readFileSync,
  readSync,
  rmSync,
  writeFileSync,
  writeSync,
} from 'node:fs';
import { errorCode } from '../../../os/errors.ts';
import { attempt } from '../../../os/processes.ts';

/** A shell reads a FIFO a byte at a time, so longer code goes in a file. Every pipe has room for this much. */
const INLINE_CODE_BYTES = 400;

export class Slot {
  /** Its claim has been answered, or its command is running. */
  isInUse = false;
  /** Tells a running command that its caller has gone. */
  abandon: (() => void) | undefined;
  private readonly fd: number;

  constructor(private readonly path: string) {
    const reader = this.open(constants.O_RDONLY);
    try {
      this.fd = this.open(constants.O_WRONLY);
    } finally {
      closeSync(reader);
    }
  }

  readRequest(): string {
    return attempt(() => readFileSync(`${this.path}.call`, 'utf8')) ?? '';
  }

  /** Returns false if the shim has gone. */
  say(line: string): boolean {
    return attempt(() => writeSync(this.fd, `${line}\n`)) !== undefined;
  }

  reply(code: string): void {
    if (code.length > INLINE_CODE_BYTES) writeFileSync(`${this.path}.reply`, `${code}\n`, { mode: 0o600 });
    this.say(code.length > INLINE_CODE_BYTES ? '. "$qtm_slot.reply"' : code);
  }

  /** A shim has the FIFO open from before its claim until it ends, so a claim that nobody reads for is over. */
  freeIfLeft(): void {
    if (!existsSync(`${this.path}.call`) || this.hasReader()) return;
    this.abandon?.();
    const reader = this.open(constants.O_RDONLY);
    attempt(() => readSync(reader, Buffer.alloc(2 * INLINE_CODE_BYTES)));
    closeSync(reader);
    for (const ending of ['reply', 'call']) rmSync(`${this.path}.${ending}`, { force: true });
    this.isInUse = false;
  }

  close(): void {
    this.abandon?.();
    closeSync(this.fd);
  }

  private hasReader(): boolean {
    try {
      closeSync(this.open(constants.O_WRONLY));
      return true;
    } catch (error) {
      if (errorCode(error) === 'ENXIO') return false;
      throw error;
    }
  }

  private open(access: number): number {
    return openSync(this.path, access | constants.O_NONBLOCK);
  }
}
