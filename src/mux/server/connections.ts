/** Accepts processes on the socket, and passes what each says to its command line, control channel or client. */
import type { Duplex } from 'node:stream';
import { UserError } from '../../os/errors.ts';
import type { Client } from '../client/client.ts';
import { ControlChannel } from '../client/control/channel.ts';
import type { PreparedCommand } from '../commands/lookup.ts';
import type { Core } from '../pane/core.ts';
import { Connection, type ConnectionListener } from '../protocol/connection.ts';

/** A connection, and what it has become. */
export interface Peer {
  readonly connection: Connection;
  /** For a call of the `tmux` shim: the commands of its line, which were checked before the call was taken. */
  readonly prepared?: PreparedCommand[];
  /** Set if it asked for control mode. */
  control?: ControlChannel;
  /** Set once it has attached. */
  client?: Client;
  /** Keys that came right behind the request of a client that is coming back. */
  readonly earlyInput: Buffer[];
}

export type ControlPeer = Peer & { control: ControlChannel };

export function isInControlMode(peer: Peer): peer is ControlPeer {
  return peer.control !== undefined;
}

interface PeerListener {
  runCommandLine(peer: Peer): Promise<void>;
  runControlLine(peer: ControlPeer, text: string): unknown;
  closed(peer: Peer): void;
}

export class Connections {
  private readonly peers = new Map<Connection, Peer>();
  /** During a restart: those that have connected, for whichever server is left. */
  private heldSockets: Duplex[] | undefined;

  constructor(
    private readonly core: Pick<Core, 'lifecycle' | 'reporter'>,
    private readonly listener: PeerListener,
  ) {}

  get isHolding(): boolean {
    return this.heldSockets !== undefined;
  }

  all(): Connection[] {
    return [...this.peers.keys()];
  }

  hasAnyInControlMode(): boolean {
    return [...this.peers.values()].some(isInControlMode);
  }

  accept(socket: Duplex): void {
    if (this.heldSockets) this.heldSockets.push(socket.on('error', () => {}));
    else if (this.core.lifecycle.isStopped) socket.destroy();
    else this.serve(socket);
  }

  /** New connections wait, unanswered, until `release`. */
  hold(): void {
    this.heldSockets = [];
  }

  /** Returns the sockets that waited, for `accept`. */
  release(): Duplex[] {
    const held = this.heldSockets ?? [];
    this.heldSockets = undefined;
    return held;
  }

  /** From here on, the connection's input goes to the client that `create` returns. */
  attach(connection: Connection, create: (control: ControlChannel | undefined) => Client): Client {
    const peer = this.peers.get(connection);
    if (!peer) throw new UserError('the client has gone');
    const client = create(peer.control);
    peer.client = client;
    // Once the caller has finished setting the client up.
    if (peer.earlyInput.length > 0) {
      queueMicrotask(() => {
        for (const bytes of peer.earlyInput.splice(0))
          this.core.reporter.guard('input', () => client.input.receive(bytes));
      });
    }
    return client;
  }

  /** As `accept`, for a caller who knows that the server neither holds connections nor has stopped. */
  serve(socket: Duplex, prepared?: PreparedCommand[]): void {
    const { reporter } = this.core;
    const listener: ConnectionListener = {
      requested: () => this.start(peer),
      bytes(bytes) {
        const receiver = peer.control ?? peer.client?.input;
        if (receiver) reporter.guard('input', () => receiver.receive(bytes));
        else if (peer.connection.request.resumes) peer.earlyInput.push(bytes);
        return receiver !== undefined;
      },
      inputCount: () => peer.client?.input.byteCount ?? 0,
      inputEnded: () => peer.control?.inputEnded(),
      message(message) {
        if (message.type === 'leaving') peer.control?.closeForRestart();
        reporter.guard('a client', () => peer.client?.receive(message));
      },
    };
    const peer: Peer = { connection: new Connection(socket, listener, reporter.log), prepared, earlyInput: [] };
    this.peers.set(peer.connection, peer);
    peer.connection.closed.then(() => {
      this.peers.delete(peer.connection);
      reporter.guard('a closed connection', () => this.listener.closed(peer));
    });
  }

  private start(peer: Peer): void {
    const { connection } = peer;
    const { log } = this.core.reporter;
    if (connection.request.isControl) {
      const control: ControlChannel = new ControlChannel(connection, log, (text) =>
        this.listener.runControlLine({ ...peer, control }, text),
      );
      peer.control = control;
    }
    this.listener.runCommandLine(peer).catch((error) => {
      log.fault('a command line', error);
      connection.exit(1, `internal error (see ${log.path})`);
    });
  }
}
