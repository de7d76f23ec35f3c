/**
 * The byte layout of a connection: one line of JSON (the hello), then frames of a kind byte, a 32-bit big-endian
 * length and a payload.
 */
import { QTM_VERSION } from '../../os/version.ts';
import { type Hello, PROTOCOL_VERSION } from './messages.ts';

const MESSAGE_FRAME = 1;
const BYTES_FRAME = 2;
const HEADER_BYTES = 5;
const MAX_HELLO_BYTES = 1024;
export const MAX_FRAME_BYTES = 16 * 1024 * 1024;

export function helloLine(pid = process.pid, abilities: Pick<Hello, 'answersPings'> = {}): string {
  const hello: Hello = { protocol: PROTOCOL_VERSION, version: QTM_VERSION, pid, ...abilities };
  return `${JSON.stringify(hello)}\n`;
}

function frame(kind: number, payload: string | Uint8Array): Buffer {
  const length = Buffer.byteLength(payload);
  const bytes = Buffer.allocUnsafe(HEADER_BYTES + length);
  bytes[0] = kind;
  bytes.writeUInt32BE(length, 1);
  if (typeof payload === 'string') bytes.write(payload, HEADER_BYTES);
  else bytes.set(payload, HEADER_BYTES);
  return bytes;
}

export function messageFrame(message: object): Buffer {
  return frame(MESSAGE_FRAME, JSON.stringify(message));
}

export function bytesFrame(payload: string | Uint8Array): Buffer {
  return frame(BYTES_FRAME, payload);
}

export interface FrameListener {
  hello(hello: Hello): void;
  message(message: unknown): void;
  bytes(payload: Buffer): void;
}

/** The peer sent something that is not this protocol. */
export class ProtocolError extends Error {}

function parseJson(bytes: Buffer): unknown {
  try {
    return JSON.parse(bytes.toString());
  } catch {
    throw new ProtocolError('a message is not JSON');
  }
}

export class FrameReader {
  private greeted = false;
  private held: Buffer[] = [];
  private heldBytes = 0;
  /** Pieces are joined only once this much is here, so a large frame is copied once. */
  private neededBytes = 0;

  constructor(private readonly listener: FrameListener) {}

  /** Keeps `chunk`, and hands out views of it. */
  write(chunk: Buffer): void {
    this.held.push(chunk);
    this.heldBytes += chunk.length;
    if (this.heldBytes < this.neededBytes) return;
    let rest = this.held.length === 1 ? chunk : Buffer.concat(this.held);
    this.neededBytes = 0;
    while (rest.length > 0) {
      const taken = this.greeted ? this.readFrame(rest) : this.readHello(rest);
      if (taken === 0) break;
      rest = rest.subarray(taken);
    }
    this.held = rest.length > 0 ? [rest] : [];
    this.heldBytes = rest.length;
  }

  private readHello(bytes: Buffer): number {
    const end = bytes.indexOf(0x0a);
    if (end < 0 && bytes.length <= MAX_HELLO_BYTES) return 0;
    const hello = end < 0 ? null : (parseJson(bytes.subarray(0, end)) as Partial<Hello> | null);
    if (typeof hello?.protocol !== 'number' || typeof hello.version !== 'string' || typeof hello.pid !== 'number') {
      throw new ProtocolError('the greeting is not from qtm');
    }
    this.greeted = true;
    this.listener.hello(hello as Hello);
    return end + 1;
  }

  private readFrame(bytes: Buffer): number {
    if (bytes.length < HEADER_BYTES) return 0;
    const kind = bytes[0];
    const length = bytes.readUInt32BE(1);
    if (kind !== MESSAGE_FRAME && kind !== BYTES_FRAME) throw new ProtocolError(`unknown frame kind ${kind}`);
    if (length > MAX_FRAME_BYTES) throw new ProtocolError(`a frame of ${length} bytes is over ${MAX_FRAME_BYTES}`);
    const end = HEADER_BYTES + length;
    if (bytes.length < end) {
      this.neededBytes = end;
      return 0;
    }
    const payload = bytes.subarray(HEADER_BYTES, end);
    if (kind === BYTES_FRAME) this.listener.bytes(payload);
    else this.listener.message(parseJson(payload));
    return end;
  }
}
