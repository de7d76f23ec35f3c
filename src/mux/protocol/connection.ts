/** One process on the socket. It sends one command line, and then either leaves or becomes a client. */

import type { Duplex } from 'node:stream';
import { UserError } from '../../os/errors.ts';
import type { Log } from '../../os/log.ts';
import { terminalOf } from '../../os/processes.ts';
import { bytesFrame, FrameReader, helloLine, messageFrame, ProtocolError } from './framing.ts';
import {
  type ClientMessage,
  type CommandRequest,
  crossesVersions,
  type DetachKeys,
  isClientMessage,
  type Parting,
  PROTOCOL_VERSION,
  type Question,
  type ServerMessage,
} from './messages.ts';

/** Long output goes in pieces, each well under the largest frame even when every character needs escaping. */
const OUTPUT_PIECE_LENGTH = 1024 * 1024;
const MAX_INPUT_BYTES = 256 * 1024 * 1024;
/** A peer that has stopped reading is not waited for longer than this once it has nothing left to print. */
const FAREWELL_MS = 2000;

/** What an attached terminal says besides its input. */
export type TerminalMessage = Exclude<ClientMessage, { type: 'command' | 'answer' | 'input-ended' | 'ping' }>;

export interface ConnectionListener {
  /** The command line has come, and is in `request`. */
  requested(): void;
  /** Returns false if nothing takes the bytes, which makes them standard input for `readInput`. */
  bytes(bytes: Buffer): boolean;
  inputEnded(): void;
  /** How many bytes of a terminal's input have been dealt with. */
  inputCount?(): number;
  message(message: TerminalMessage): void;
}

export class Connection {
  request: CommandRequest = { type: 'command', argv: [], cwd: '/', environment: {} };
  pid = 0;
  /** The peer has been told to come back on a new connection. */
  isReconnecting = false;
  /** Resolves when the peer has gone. */
  readonly closed: Promise<void>;
  private protocol = PROTOCOL_VERSION;
  private hasRequest = false;
  private isAttached = false;
  private offered = '';
  private toldDetachKeys = '';
  private input: { chunks: Buffer[]; size: number; ended(): void } | undefined;
  private answered: ((isYes: boolean) => void) | undefined;
  private device: string | undefined;

  constructor(
    private readonly socket: Duplex,
    private readonly listener: ConnectionListener,
    log: Pick<Log, 'note' | 'fault'>,
  ) {
    const reader = new FrameReader({
      hello: ({ protocol, pid }) => {
        this.protocol = protocol;
        this.pid = pid;
      },
      message: (message) => this.receive(message),
      bytes: (bytes) => this.receiveBytes(bytes),
    });
    socket.on('data', (chunk) => {
      try {
        if (socket.writable) reader.write(chunk);
      } catch (error) {
        // A real tmux, run by its full path, follows `TMUX` here.
        if (this.pid === 0 && error instanceof ProtocolError) log.note(`refused a client: ${error.message}`);
        else log.fault(`the connection of process ${this.pid}`, error);
        socket.end(() => socket.destroy());
      }
    });
    // `close` follows every error.
    socket.on('error', () => {});
    this.closed = new Promise((resolve) => socket.on('close', () => resolve()));
    socket.write(helloLine(process.pid, { answersPings: true }));
  }

  get isOpen(): boolean {
    return this.socket.writable;
  }

  /** The peer's terminal device. */
  tty(): string | undefined {
    this.device ??= terminalOf(this.pid);
    return this.device;
  }

  send(message: ServerMessage): void {
    if (this.isOpen) this.socket.write(messageFrame(message));
  }

  /** Has the peer give its terminal over to this connection. */
  attach(inputFrom: number | undefined): void {
    this.isAttached = true;
    this.send({ type: 'attach', inputFrom });
  }

  askToReconnect(): void {
    this.isReconnecting = true;
    this.send({ type: 'reconnect', answersFirst: this.request.isControl });
  }

  /** With no `exit`, so a peer that can resume looks for the next server. */
  close(): void {
    this.socket.end();
  }

  /** Tells the peer how to carry on with the next server, should this one go. */
  offerResumption(request: Partial<CommandRequest>): void {
    const text = JSON.stringify(request);
    if (text !== this.offered) this.send({ type: 'resume', request });
    this.offered = text;
  }

  tellDetachKeys(keys: DetachKeys): void {
    const text = JSON.stringify(keys);
    if (text !== this.toldDetachKeys) this.send({ type: 'detach-keys', keys });
    this.toldDetachKeys = text;
  }

  get unsentBytes(): number {
    return this.socket.writableLength;
  }

  /** The peer is not reading as fast as it is written to. */
  get isBackedUp(): boolean {
    return this.socket.writableNeedDrain;
  }

  /** `listener` is called each time that the connection stops being backed up. */
  onDrain(listener: () => void): void {
    this.socket.on('drain', listener);
  }

  /** What is written from here until `exit` goes out together. */
  cork(): void {
    this.socket.cork();
  }

  /** To the peer's screen if it is attached, and otherwise to its standard output. */
  write(bytes: Uint8Array): void {
    for (let start = 0; start < bytes.length && this.isOpen; start += OUTPUT_PIECE_LENGTH) {
      this.socket.write(
        bytesFrame(bytes.length > OUTPUT_PIECE_LENGTH ? bytes.subarray(start, start + OUTPUT_PIECE_LENGTH) : bytes),
      );
    }
  }

  writeTo(fd: number, bytes: Uint8Array): void {
    this.send({ type: 'redirect', fd });
    this.write(bytes);
    this.send({ type: 'redirect' });
  }

  /** All that the peer can read from one of its descriptors. */
  async readInput(fd: number): Promise<Buffer> {
    const input = { chunks: [], size: 0, ended: () => {} };
    this.input = input;
    this.send({ type: 'read-input', fd });
    const ended = new Promise<void>((resolve) => {
      input.ended = resolve;
    });
    await Promise.race([ended, this.closed]);
    if (!this.isOpen) throw new UserError('standard input was cut short');
    if (input.size > MAX_INPUT_BYTES) throw new UserError(`standard input is over ${MAX_INPUT_BYTES} bytes`);
    return Buffer.concat(input.chunks);
  }

  /** Only for a peer whose request has `canAsk`. One that leaves has said no. */
  ask({ title, lines }: Question): Promise<boolean> {
    this.send({ type: 'ask', title, lines });
    return new Promise((resolve) => {
      this.answered = resolve;
      this.closed.then(() => resolve(false));
    });
  }

  print(type: 'stdout' | 'stderr', text: string): void {
    for (let start = 0; start < text.length; ) {
      let end = start + OUTPUT_PIECE_LENGTH;
      if ((text.codePointAt(end - 1) ?? 0) > 0xffff) end++;
      this.send({ type, text: text.slice(start, end) });
      start = end;
    }
  }

  exit(status: number, reason?: string, parting?: Parting): void {
    this.send({ type: 'exit', status, reason, ...parting });
    this.socket.end();
    if (this.isAttached) setTimeout(() => this.socket.destroy(), FAREWELL_MS).unref();
  }

  private receiveBytes(bytes: Buffer): void {
    const { input } = this;
    if (this.listener.bytes(bytes) || !input) return;
    input.size += bytes.length;
    if (input.size > MAX_INPUT_BYTES) input.ended();
    else input.chunks.push(bytes);
  }

  private receive(message: unknown): void {
    if (!isClientMessage(message)) throw new ProtocolError('a message is malformed');
    if (message.type === 'input-ended') {
      this.input?.ended();
      this.listener.inputEnded();
      return;
    }
    if (message.type === 'answer') {
      this.answered?.(message.isYes);
      return;
    }
    if (message.type === 'ping') {
      this.send({ type: 'pong', inputCount: this.listener.inputCount?.() ?? 0 });
      return;
    }
    if (message.type !== 'command') {
      this.listener.message(message);
      return;
    }
    if (this.hasRequest) throw new ProtocolError('a second command line');
    if (this.protocol !== PROTOCOL_VERSION && !crossesVersions(message.argv))
      throw new ProtocolError(`it speaks protocol ${this.protocol}`);
    this.hasRequest = true;
    this.request = message;
    this.listener.requested();
  }
}
