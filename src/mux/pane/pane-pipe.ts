/** The sockets between a pane and the command of `pipe-pane`. They pass from server to server with the pane's pty. */
import { Socket } from 'node:net';
import type { PipeDirections } from '../model/state.ts';
import { type Job, MAX_JOB_OUTPUT_BYTES } from './jobs.ts';
import { keepNonBlocking } from './non-blocking.ts';
import { handleOf } from './socket-handle.ts';

export interface PipeListener {
  typed(bytes: Buffer): void;
  ended(): void;
}

export class PanePipe {
  static ofJob({ child, done }: Job, directions: PipeDirections, listener: PipeListener): PanePipe | undefined {
    if (!(child.stdin instanceof Socket && child.stdout instanceof Socket)) return undefined;
    done.then(listener.ended);
    return new PanePipe(child.stdin, child.stdout, directions, listener);
  }

  /** The command is not this server's child, so it has ended when it has let go of its standard input. */
  static adopt([input, output]: number[], directions: PipeDirections, listener: PipeListener): PanePipe {
    const toCommand = new Socket({ fd: input }).on('close', listener.ended).resume();
    return new PanePipe(toCommand, output === undefined ? undefined : new Socket({ fd: output }), directions, listener);
  }

  private constructor(
    private readonly toCommand: Socket,
    private readonly fromCommand: Socket | undefined,
    private readonly directions: PipeDirections,
    listener: PipeListener,
  ) {
    for (const socket of [toCommand, fromCommand]) if (socket) keepNonBlocking(socket.on('error', () => {}));
    fromCommand?.on('data', (bytes: Buffer) => directions.types && listener.typed(bytes));
  }

  /** In the order that `adopt` takes. A command that has closed its output has one alone. */
  descriptors(): number[] {
    const [input, output] = [this.toCommand, this.fromCommand].map((socket) => handleOf(socket)?.fd);
    return input === undefined ? [] : output === undefined ? [input] : [input, output];
  }

  /** A command that falls too far behind misses some. */
  write(bytes: Uint8Array): void {
    const { toCommand } = this;
    if (this.directions.getsOutput && toCommand.writable && toCommand.writableLength <= MAX_JOB_OUTPUT_BYTES)
      toCommand.write(Buffer.from(bytes));
  }

  /** What the command prints stays in its socket, for the next server or for `resume`. */
  pause(): void {
    this.fromCommand?.pause();
  }

  resume(): void {
    this.fromCommand?.resume();
  }

  /** Resolves when the command has been given all that was written. */
  drained(): Promise<unknown> {
    return new Promise((resolve) => this.toCommand.write('', resolve));
  }

  /** The command reads the end of its input, even though the standby holds a copy of the socket. */
  end(): void {
    this.toCommand.end();
  }
}
