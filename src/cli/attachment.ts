/** An attached client: pumps bytes between the terminal and the server, and understands none of them. */

import { constants } from 'node:os';
import { type ClientMessage, DRAWN_STEP_BYTES, type TerminalSize } from '../mux/protocol/messages.ts';
import { OuterTty } from './outer-tty.ts';
import type { ServerChannel } from './server-channel.ts';

/** Left to their defaults, these end the process without running `exit` handlers. */
const FATAL_SIGNALS = ['SIGHUP', 'SIGINT', 'SIGQUIT', 'SIGTERM', 'SIGUSR2', 'SIGALRM', 'SIGXCPU'] as const;

const WAIT_NOTICE_MS = 1500;
const WAIT_NOTICE =
  '\x18\x1b[?2026l\x1b[999H\x1b[0;7m\x1b[2K Waiting for a new server. Your programs are running. Ctrl+C detaches. \x1b[m';
/** Ctrl+C, in each keyboard encoding. */
const INTERRUPT = /\x03|\x1b\[(99[\d:]*;(5|69|133|197)[:\d]*u|27;5;99~)/;

export class Attachment {
  private readonly tty: OuterTty;
  private unreportedBytes = 0;
  private waitTimer: NodeJS.Timeout | undefined;
  private showsWait = false;

  constructor(
    private readonly channel: ServerChannel,
    reportedSize: TerminalSize | undefined,
    finish: (status: number, reason?: string) => void,
  ) {
    this.tty = new OuterTty({
      input: (bytes) =>
        this.showsWait && INTERRUPT.test(Buffer.from(bytes).toString('latin1'))
          ? finish(1, 'detached while no server answers')
          : this.sendKeys(bytes),
      written: (byteCount) => this.noteDrawn(byteCount),
      lost: () => finish(1),
    });
    process.on('exit', () => this.tty.restore());
    for (const signal of FATAL_SIGNALS) {
      process.on(signal, () => finish(128 + constants.signals[signal], `detached by ${signal}`));
    }
    process.on('SIGWINCH', () => this.reportSize());
    process.on('SIGTSTP', this.suspend);
    this.tty.take();
    // The terminal may have changed while the server was starting.
    if (JSON.stringify(this.tty.size()) !== JSON.stringify(reportedSize)) this.reportSize();
  }

  draw(bytes: Uint8Array): void {
    this.tty.write(bytes);
  }

  setFarewell(text: string): void {
    this.tty.farewell = text;
  }

  readonly suspend = (): void => {
    this.tty.restore();
    // With no handler the signal stops the process, and `kill` returns once it is continued.
    process.off('SIGTSTP', this.suspend);
    process.kill(process.pid, 'SIGTSTP');
    process.on('SIGTSTP', this.suspend);
    this.tty.take();
    this.reportSize();
    this.send({ type: 'resumed' });
  };

  size(): TerminalSize {
    return this.tty.size();
  }

  /** The server has gone, and another is expected. */
  interrupt(): void {
    this.waitTimer ??= setTimeout(() => {
      this.showsWait = true;
      this.tty.write(Buffer.from(WAIT_NOTICE));
    }, WAIT_NOTICE_MS);
  }

  carryOn(): void {
    clearTimeout(this.waitTimer);
    this.waitTimer = undefined;
    this.showsWait = false;
    // The new server counts only what it has sent.
    this.unreportedBytes = -this.tty.unwrittenBytes;
    this.reportSize();
  }

  end(): void {
    clearTimeout(this.waitTimer);
    this.tty.close();
  }

  private reportSize(): void {
    this.send({ type: 'resize', ...this.tty.size() });
  }

  private noteDrawn(byteCount: number): void {
    this.unreportedBytes += byteCount;
    if (this.unreportedBytes >= DRAWN_STEP_BYTES) this.reportDrawn();
  }

  private reportDrawn(): void {
    if (this.unreportedBytes <= 0) return;
    this.send({ type: 'drawn', bytes: this.unreportedBytes });
    this.unreportedBytes = 0;
  }

  /** A server that knows nothing is on its way can write the echo to the terminal itself. */
  private sendKeys(bytes: Uint8Array): void {
    this.reportDrawn();
    this.channel.sendBytes(bytes);
  }

  private send(message: ClientMessage): void {
    this.channel.send(message);
  }
}
