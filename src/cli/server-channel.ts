/**
 * One request's connection. Once the server has said how to resume the request, the channel outlives that server:
 * it finds the next one, asks again, and passes on what was sent meanwhile.
 */

import { bytesFrame, messageFrame } from '../mux/protocol/framing.ts';
import type { ClientMessage, CommandRequest, SentInput, ServerMessage } from '../mux/protocol/messages.ts';
import { describeError } from '../os/errors.ts';
import { joinBytes, textOf } from '../vt/input/bytes.ts';
import { MarkerTracker } from '../vt/input/marker-tracker.ts';
import { awaitServer } from './await-server.ts';
import type { ServerLink } from './connect.ts';

/** Past this, what has been typed while there is no server is dropped. */
const MAX_HELD_KEY_BYTES = 16 * 1024 * 1024;

export interface ChannelListener {
  message(message: Exclude<ServerMessage, { type: 'resume' | 'reconnect' }>): void;
  bytes(bytes: Buffer): void;
  interrupted?(): void;
  lost(reason: string): void;
}

export class ServerChannel {
  private link: ServerLink | undefined;
  private resumption: Partial<CommandRequest> | undefined;
  /** Follows every byte that has left this client, whether or not a server has read it. */
  private readonly sent = new MarkerTracker();
  private held: Uint8Array[] = [];
  private heldBytes = 0;
  private isClosed = false;

  constructor(
    link: ServerLink,
    private readonly request: () => CommandRequest,
    private readonly listener: ChannelListener,
  ) {
    this.sendRequestOn(link);
  }

  /** A message is about this server, so it is not kept for the next. */
  send(message: ClientMessage): void {
    if (this.link?.socket.writable) this.link.socket.write(messageFrame(message));
  }

  sendBytes(bytes: Uint8Array): void {
    if (this.link?.socket.writable) {
      this.link.socket.write(bytesFrame(bytes));
      this.sent.write(bytes);
      return;
    }
    if (this.isClosed) return;
    this.held.push(joinBytes(bytes));
    this.heldBytes += bytes.length;
    // They count as sent, so the next server sees that some are missing and cuts a paste there.
    if (this.heldBytes > MAX_HELD_KEY_BYTES) this.releaseHeld();
  }

  close(): void {
    this.isClosed = true;
    this.link?.socket.destroy();
  }

  private sendRequestOn(link: ServerLink): void {
    const { socket } = link;
    this.link = link;
    link.listener = {
      message: (received) => {
        const message = received as ServerMessage;
        if (message.type === 'resume') this.resumption = message.request;
        else if (message.type !== 'reconnect') this.listener.message(message);
        else if (this.resumption) socket.end();
      },
      bytes: this.listener.bytes,
    };
    socket.on('close', () => this.reconnect(link.path));
    const sentInput = this.resumption?.resumes && this.sentInput();
    const request = messageFrame({ ...this.request(), ...this.resumption, sentInput });
    socket.write(Buffer.concat([request, ...this.releaseHeld().map(bytesFrame)]));
  }

  private sentInput(): SentInput {
    const { byteCount, lastMarker, unfinishedMarker } = this.sent;
    return { byteCount, lastMarker, unfinishedMarker: textOf(unfinishedMarker) };
  }

  private releaseHeld(): Uint8Array[] {
    for (const bytes of this.held) this.sent.write(bytes);
    this.heldBytes = 0;
    return this.held.splice(0);
  }

  private async reconnect(socketPath: string): Promise<void> {
    if (this.isClosed) return;
    this.link = undefined;
    let reason = 'server exited unexpectedly';
    if (this.resumption) {
      this.listener.interrupted?.();
      const options = { deadline: Number.POSITIVE_INFINITY, isAbandoned: () => this.isClosed };
      const link = await awaitServer(socketPath, options).catch((error) => {
        reason = describeError(error);
      });
      if (link && !this.isClosed) return this.sendRequestOn(link);
      link?.socket.destroy();
    }
    if (!this.isClosed) this.listener.lost(reason);
  }
}
