/** Opens a connection and exchanges hellos. */

import { connect, type Socket } from 'node:net';
import { type FrameListener, FrameReader, helloLine, ProtocolError } from '../mux/protocol/framing.ts';
import { type Hello, PROTOCOL_VERSION } from '../mux/protocol/messages.ts';
import { monotonicMs } from '../os/clock.ts';
import { describeError, errorCode, UserError } from '../os/errors.ts';
import { QTM_VERSION } from '../os/version.ts';

/** Longer than a restart keeps a connection waiting. */
export const MAX_SILENCE_MS = 10_000;
/** Longer than a restart may take. */
const FOREIGN_ANSWER_TIMEOUT_MS = 15_000;
const BUSY_RETRY_MS = 20;
const READ_BUFFER_BYTES = 64 * 1024;

/** No socket, a stale one, or a server that was on its way out. */
const NO_SERVER_CODES = ['ENOENT', 'ECONNREFUSED', 'ECONNRESET', 'EPIPE'];

export interface ConnectOptions {
  /** For the server's hello. */
  deadline?: number;
  /** The request is one that every version understands. */
  anyVersion?: boolean;
  isAbandoned?(): boolean;
}

export interface ServerLink {
  path: string;
  socket: Socket;
  hello: Hello;
  /** The server says nothing after its hello until it is asked, so this can be set later. */
  listener?: Omit<FrameListener, 'hello'>;
}

export const STUCK_CURE = 'qtm restart-server --force replaces it and keeps your programs';

export class SilentServerError extends UserError {
  constructor(socketPath: string) {
    super(`the server on ${socketPath} does not answer; ${STUCK_CURE}`);
  }
}

function versionMismatch(socketPath: string, hello: Hello): UserError {
  return new UserError(
    `the server on ${socketPath} (pid ${hello.pid}) is qtm ${hello.version}, which qtm ${QTM_VERSION} cannot talk to; qtm restart-server hands its panes to this version`,
  );
}

/** Resolves to undefined when no server is there. */
export function connectToServer(socketPath: string, options: ConnectOptions = {}): Promise<ServerLink | undefined> {
  const deadline = Math.min(options.deadline ?? Number.POSITIVE_INFINITY, monotonicMs() + MAX_SILENCE_MS);
  return new Promise((resolve, reject) => {
    let link: ServerLink | undefined;
    const reader = new FrameReader({
      hello: (hello) => {
        clearTimeout(timer);
        link = { path: socketPath, socket, hello };
        const isForeign = hello.protocol !== PROTOCOL_VERSION;
        if (isForeign && !options.anyVersion) socket.destroy(versionMismatch(socketPath, hello));
        else resolve(link);
        if (isForeign) socket.setTimeout(FOREIGN_ANSWER_TIMEOUT_MS, () => socket.destroy());
      },
      message: (message) => link?.listener?.message(message),
      bytes: (payload) => link?.listener?.bytes(payload),
    });
    const callback = (length: number, buffer: Uint8Array): boolean => {
      try {
        reader.write(Buffer.from(buffer.subarray(0, length)));
      } catch (error) {
        if (!(error instanceof ProtocolError)) throw error;
        socket.destroy(error);
      }
      return true;
    };
    const socket = connect({ path: socketPath, onread: { buffer: Buffer.allocUnsafe(READ_BUFFER_BYTES), callback } });
    const timer = setTimeout(
      () => socket.destroy(new SilentServerError(socketPath)),
      Math.max(0, deadline - monotonicMs()),
    );

    socket.on('error', (error) => {
      const code = errorCode(error) ?? '';
      if (code === 'EAGAIN' && monotonicMs() < deadline) {
        const pause = new Promise((wake) => setTimeout(wake, BUSY_RETRY_MS));
        resolve(pause.then(() => connectToServer(socketPath, { ...options, deadline })));
      } else if (code === 'EAGAIN') reject(new SilentServerError(socketPath));
      else if (error instanceof UserError) reject(error);
      else if (!NO_SERVER_CODES.includes(code)) {
        reject(new UserError(`error connecting to ${socketPath} (${describeError(error)})`));
      }
    });
    socket.on('close', () => {
      clearTimeout(timer);
      resolve(undefined);
    });
    socket.write(helloLine());
  });
}
