/** One process on the socket. It sends one command line, and then either leaves or becomes a client. */
import type { Socket } from 'node:net';
import type { Client } from '../client/client.ts';
import { terminalOf } from '../pane/processes.ts';
import { bytesFrame, FrameReader, helloLine, messageFrame, ProtocolError } from '../protocol/framing.ts';
import { type CommandRequest, isClientMessage, PROTOCOL_VERSION, type ServerMessage } from '../protocol/messages.ts';
import { runCommandLine } from './command-line.ts';
import type { Server } from './server.ts';

/** Long output goes in pieces, each well under the largest frame even when every character needs escaping. */
const OUTPUT_PIECE_LENGTH = 1024 * 1024;
/** A peer that has stopped reading is not waited for longer than this once it has nothing left to print. */
const FAREWELL_MS = 2000;

export class Connection {
  request: CommandRequest = { type: 'command', argv: [], cwd: '/', environment: {} };
  pid = 0;
  client: Client | undefined;
  /** Resolves when the peer has gone. */
  readonly closed: Promise<void>;
  private asked = false;
  private device: string | undefined;

  constructor(
    private readonly server: Server,
    private readonly socket: Socket,
  ) {
    const reader = new FrameReader({
      hello: ({ protocol, pid }) => {
        this.pid = pid;
        if (protocol !== PROTOCOL_VERSION) throw new ProtocolError(`it speaks protocol ${protocol}`);
      },
      message: (message) => this.receive(message),
      bytes: (bytes) => server.guard('input', () => this.client?.input.receive(bytes)),
    });
    socket.on('data', (chunk) => {
      try {
        if (socket.writable) reader.write(chunk);
      } catch (error) {
        server.log.fault(`the connection of process ${this.pid}`, error);
        socket.destroySoon();
      }
    });
    // `close` follows every error.
    socket.on('error', () => {});
    this.closed = new Promise((resolve) => socket.on('close', () => resolve()));
    socket.write(helloLine());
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

  draw(bytes: Uint8Array): void {
    if (this.isOpen) this.socket.write(bytesFrame(bytes));
  }

  print(type: 'stdout' | 'stderr', text: string): void {
    for (let start = 0; start < text.length; ) {
      let end = start + OUTPUT_PIECE_LENGTH;
      if ((text.codePointAt(end - 1) ?? 0) > 0xffff) end++;
      this.send({ type, text: text.slice(start, end) });
      start = end;
    }
  }

  exit(status: number, reason?: string): void {
    this.send({ type: 'exit', status, reason });
    this.socket.end();
    if (this.client) setTimeout(() => this.socket.destroy(), FAREWELL_MS).unref();
  }

  private receive(message: unknown): void {
    if (!isClientMessage(message)) throw new ProtocolError('a message is malformed');
    if (message.type !== 'command') {
      this.server.guard('a client', () => this.client?.receive(message));
      return;
    }
    if (this.asked) throw new ProtocolError('a second command line');
    this.asked = true;
    this.request = message;
    runCommandLine(this.server, this).catch((error) => {
      this.server.log.fault('a command line', error);
      this.exit(1, `internal error (see ${this.server.log.path})`);
    });
  }
}
