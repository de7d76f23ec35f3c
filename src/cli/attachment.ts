/** An attached client: pumps bytes between the terminal and the server, and understands none of them. */
import type { Socket } from 'node:net';
import { constants } from 'node:os';
import { bytesFrame, messageFrame } from '../mux/protocol/framing.ts';
import { type ClientMessage, DRAWN_STEP_BYTES, type TerminalSize } from '../mux/protocol/messages.ts';
import { OuterTty } from './outer-tty.ts';

/** Left to their defaults, these end the process without running `exit` handlers. */
const FATAL_SIGNALS = ['SIGHUP', 'SIGINT', 'SIGQUIT', 'SIGTERM', 'SIGUSR2', 'SIGALRM', 'SIGXCPU'] as const;

export class Attachment {
  private readonly tty: OuterTty;
  private unreportedBytes = 0;

  constructor(
    private readonly socket: Socket,
    reportedSize: TerminalSize | undefined,
    finish: (status: number, reason?: string) => void,
  ) {
    this.tty = new OuterTty({
      input: (bytes) => socket.write(bytesFrame(bytes)),
      written: (byteCount) => this.reportDrawn(byteCount),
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

  end(): void {
    this.tty.close();
  }

  private reportSize(): void {
    this.send({ type: 'resize', ...this.tty.size() });
  }

  private reportDrawn(byteCount: number): void {
    this.unreportedBytes += byteCount;
    if (this.unreportedBytes < DRAWN_STEP_BYTES) return;
    this.send({ type: 'drawn', bytes: this.unreportedBytes });
    this.unreportedBytes = 0;
  }

  private send(message: ClientMessage): void {
    if (this.socket.writable) this.socket.write(messageFrame(message));
  }
}
