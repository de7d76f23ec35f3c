/**
 * One request's connection. Once the server has said how to resume the request, the channel outlives that server:
 * it finds the next one, asks again, and passes on the input that the last one had not dealt with.
 */

import type { Writable } from 'node:stream';
import { RESTARTED_UNDER_COMMAND, SERVER_LOST } from '../mux/protocol/exit-statuses.ts';
import { bytesFrame, messageFrame } from '../mux/protocol/framing.ts';
import type { ClientMessage, CommandRequest, ServerMessage } from '../mux/protocol/messages.ts';
import { describeError } from '../os/errors.ts';
import { isResting } from '../os/resting.ts';
import { awaitServer } from './await-server.ts';
import { MAX_SILENCE_MS, type ServerLink, SilentServerError } from './connect.ts';
import { KeptInput } from './kept-input.ts';
import { ServerWatch } from './server-watch.ts';

/** An attached client tells of a stuck server within the sum of these two. */
const TERMINAL_PING_MS = 1000;
const TERMINAL_TIMEOUT_MS = 1500;
const COMMAND_PING_MS = 2000;
/** A command that would carry on with the next server leaves the user time to replace this one. */
const MAX_RESUMABLE_SILENCE_MS = 60_000;
/** In a large paste, the server is asked to confirm its progress this often. */
const CONFIRM_STEP_BYTES = 256 * 1024;

export interface ChannelListener {
  message(message: Exclude<ServerMessage, { type: 'resume' | 'reconnect' | 'pong' }>): void;
  bytes(bytes: Buffer): void;
  /** The server has gone, and another is expected. */
  interrupted?(): void;
  /** For an attached client: the server has stopped answering, or answers again. */
  stuck?(): void;
  recovered?(): void;
  lost(reason: string, cause: 'gone' | 'silent'): void;
}

export class ServerChannel {
  private readonly id = `${process.pid}-${Math.random().toString(36).slice(2)}`;
  private readonly input = new KeptInput();
  private link: ServerLink | undefined;
  private watch: ServerWatch | undefined;
  private resumption: Partial<CommandRequest> | undefined;
  /**
   * `held` until a server says where to go on. `unconfirmed` is for what cannot be sent twice: a command's standard
   * input, and keys for a server that does not count them.
   */
  private flow: 'held' | 'confirmed' | 'unconfirmed' = 'unconfirmed';
  private bytesSincePing = 0;
  private isAttached = false;
  private isControl = false;
  private hasInputEnded = false;
  private isClosed = false;
  private lossReason = SERVER_LOST;

  constructor(
    link: ServerLink,
    private readonly request: () => CommandRequest,
    private readonly listener: ChannelListener,
  ) {
    this.sendRequestOn(link);
  }

  /** How many bytes have been given to `sendBytes`, and how many of those a server has dealt with. */
  get inputCounts(): Pick<KeptInput, 'byteCount' | 'confirmedCount'> {
    return this.input;
  }

  /** A message is about this server, so it is not kept for the next. */
  send(message: ClientMessage): void {
    if (message.type === 'resize') this.watch?.noteTraffic();
    if (this.link?.socket.writable) this.link.socket.write(messageFrame(message));
  }

  sendBytes(bytes: Uint8Array): void {
    if (this.isClosed) return;
    this.input.add(bytes);
    if (this.flow !== 'held' && this.link?.socket.writable) this.write(this.input.takeUnsent());
  }

  /** There will be no more bytes. The next server is told too, behind those that are kept for it. */
  endInput(): void {
    this.hasInputEnded = true;
    if (this.flow !== 'held') this.send({ type: 'input-ended' });
  }

  /** Reads nothing from the server until `stream` has caught up, so that the server knows how far behind its reader is. */
  keepPaceWith(stream: Writable): void {
    const socket = this.link?.socket;
    if (!socket || socket.isPaused() || !stream.writableNeedDrain) return;
    socket.pause();
    stream.once('drain', () => socket.resume());
  }

  close(): void {
    // A stuck server may come round, and must not write to the terminal then.
    if (this.isAttached && this.link?.hello.answersPings) this.send({ type: 'leaving' });
    this.isClosed = true;
    this.watch?.stop();
    this.link?.socket.destroy();
  }

  private write(pieces: Uint8Array[]): void {
    for (const bytes of pieces) {
      this.link?.socket.write(bytesFrame(bytes));
      this.bytesSincePing += bytes.length;
    }
    this.watch?.noteTraffic();
    if (this.flow === 'unconfirmed') this.input.confirm(this.input.byteCount);
    else if (this.bytesSincePing >= CONFIRM_STEP_BYTES) this.ping();
  }

  private ping(): void {
    this.bytesSincePing = 0;
    this.send({ type: 'ping' });
  }

  private sendRequestOn(link: ServerLink): void {
    const { socket } = link;
    this.link = link;
    link.listener = {
      message: (message) => this.receive(link, message as ServerMessage),
      bytes: (bytes) => {
        this.watch?.heard();
        this.watch?.noteTraffic();
        this.listener.bytes(bytes);
      },
    };
    socket.on('close', () => this.reconnect(link.path));
    const sentInput = this.resumption?.resumes && this.input.describe();
    const request: CommandRequest = { ...this.request(), ...this.resumption, clientId: this.id, sentInput };
    this.isControl = request.isControl === true;
    socket.write(messageFrame(request));
    this.flow = this.isAttached ? 'held' : 'unconfirmed';
    if (!this.isAttached) this.write(this.input.takeUnsent());
    if (this.isControl && this.hasInputEnded) this.endInput();
    this.startWatch(link);
  }

  private receive(link: ServerLink, message: ServerMessage): void {
    this.watch?.heard();
    if (message.type === 'pong') {
      if (this.flow === 'confirmed') this.input.confirm(message.inputCount);
    } else if (message.type === 'resume') {
      const isFirst = !this.resumption;
      this.resumption = message.request;
      if (isFirst && !this.isAttached) this.startWatch(link);
    } else if (message.type === 'reconnect') {
      this.lossReason = RESTARTED_UNDER_COMMAND;
      if (this.resumption && message.answersFirst) {
        this.flow = 'held';
        this.send({ type: 'leaving' });
      } else if (this.resumption) link.socket.end();
    } else {
      if (message.type === 'attach') this.attach(link, message.inputFrom);
      this.listener.message(message);
    }
  }

  private attach(link: ServerLink, inputFrom: number | undefined): void {
    const pieces = inputFrom === undefined ? this.input.takeUnsent() : this.input.takeFrom(inputFrom);
    this.isAttached = true;
    this.startWatch(link);
    // Input has overflowed since the request. A new one tells the server of the gap.
    if (!pieces) return void link.socket.destroy();
    this.flow = inputFrom === undefined ? 'unconfirmed' : 'confirmed';
    this.write(pieces);
  }

  /** A control client is a program that waits as long as its user likes. */
  private startWatch({ hello, path }: ServerLink): void {
    const { listener } = this;
    const ask = (): void => this.ping();
    this.watch?.stop();
    if (!hello.answersPings || this.isControl) this.watch = undefined;
    else if (this.isAttached) {
      this.watch = new ServerWatch({
        intervalMs: TERMINAL_PING_MS,
        timeoutMs: TERMINAL_TIMEOUT_MS,
        asksWhenQuiet: () => isResting(hello.pid) === false,
        ask,
        silent: () => listener.stuck?.(),
        recovered: listener.recovered,
      });
    } else {
      this.watch = new ServerWatch({
        intervalMs: COMMAND_PING_MS,
        timeoutMs: this.resumption ? MAX_RESUMABLE_SILENCE_MS : MAX_SILENCE_MS,
        asksWhenQuiet: () => true,
        ask,
        silent: () => {
          this.close();
          listener.lost(`${new SilentServerError(path).message}. This command may still run if it recovers`, 'silent');
        },
      });
    }
  }

  private async reconnect(socketPath: string): Promise<void> {
    if (this.isClosed) return;
    this.link = undefined;
    this.watch?.stop();
    let reason = this.resumption ? SERVER_LOST : this.lossReason;
    if (this.resumption) {
      this.listener.interrupted?.();
      const link = await this.nextServer(socketPath).catch((error) => {
        reason = describeError(error);
      });
      if (link && !this.isClosed) return this.sendRequestOn(link);
      link?.socket.destroy();
    }
    if (!this.isClosed) this.listener.lost(reason, 'gone');
  }

  /** An attached client outwaits a next server that is stuck too, since its user can detach. */
  private async nextServer(socketPath: string): Promise<ServerLink | undefined> {
    const options = { deadline: Number.POSITIVE_INFINITY, isAbandoned: () => this.isClosed, followsServer: true };
    for (;;) {
      try {
        return await awaitServer(socketPath, options);
      } catch (error) {
        if (!(error instanceof SilentServerError && this.isAttached) || this.isClosed) throw error;
        this.listener.stuck?.();
      }
    }
  }
}
