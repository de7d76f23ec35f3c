/**
 * Reads an image from the clipboard through the outer terminal, with kitty's OSC 5522.
 *
 * The first request is for the list of MIME types, which needs no permission. A status query follows it, so a terminal
 * that answers that one first has no OSC 5522. The second request is for the image, and the terminal may ask the user.
 * Each request has a new id. A packet with any other id, such as the rest of an answer that was given up, is dropped.
 */
import { randomUUID } from 'node:crypto';
import { bestImageType, IMAGE_TOO_LARGE, MAX_PASTED_IMAGE_BYTES, NO_IMAGE } from '../../os/clipboard-images.ts';
import { UserError } from '../../os/errors.ts';
import type { TerminalReply } from '../../vt/input/events.ts';

/** For a terminal that does not answer even the status query. */
export const MAX_CLIPBOARD_QUERY_MS = 3000;
/** The user may be reading the terminal's question. */
export const MAX_CLIPBOARD_SILENCE_MS = 60_000;

const LIST_OF_TYPES = '.';
const CLIPBOARD_MODE = 5522;
/** DECRQM, for a terminal that has the protocol and answers it out of turn, and then DSR. */
const SUPPORT_QUERIES = `\x1b[?${CLIPBOARD_MODE}$p\x1b[5n`;

const REFUSALS: Record<string, string | undefined> = {
  EPERM: 'the terminal did not allow reading the clipboard',
  EBUSY: 'the terminal is busy with another request for the clipboard',
};

interface Request {
  readonly id: string;
  /** `unconfirmed` until the terminal has shown that it has the protocol. */
  phase: 'unconfirmed' | 'waiting' | 'receiving' | 'ended';
  readonly pieces: Buffer[];
  byteCount: number;
  /** With nothing if the terminal cannot read the clipboard. */
  resolve(content: Buffer | undefined): void;
  reject(error: UserError): void;
}

export class TerminalClipboard {
  private request: Request | undefined;
  private timer: NodeJS.Timeout | undefined;
  private silenceLimitMs = MAX_CLIPBOARD_SILENCE_MS;

  constructor(private readonly send: (sequence: string) => void) {}

  /** The terminal is in the middle of an answer. */
  get isReceiving(): boolean {
    return this.request?.phase === 'receiving';
  }

  /** Resolves to nothing if the terminal cannot read the clipboard. One read runs at a time. */
  async readImage(): Promise<Buffer | undefined> {
    const types = await this.ask(LIST_OF_TYPES, 'unconfirmed');
    if (!types) return undefined;
    const type = bestImageType(String(types));
    const image = type === undefined ? undefined : await this.ask(type, 'waiting');
    if (!image?.length) throw new UserError(NO_IMAGE);
    return image;
  }

  /** Gives up sooner from now on. */
  limitSilence(limitMs: number): void {
    this.silenceLimitMs = limitMs;
    if (this.request) this.restartTimer(this.request);
  }

  take(reply: TerminalReply): void {
    const { request } = this;
    if (!request) return;
    if (reply.kind === 'clipboard' && reply.id === request.id) this.takePacket(request, reply);
    if (request.phase !== 'unconfirmed') return;
    if (reply.kind === 'ready') request.resolve(undefined);
    else if (reply.kind === 'mode' && reply.mode === CLIPBOARD_MODE && [1, 2].includes(reply.value)) {
      request.phase = 'waiting';
      this.restartTimer(request);
    }
  }

  private takePacket(request: Request, { status, base64 }: { status: string; base64: string }): void {
    if (status === 'OK' || status === 'DATA') {
      const piece = Buffer.from(base64, 'base64');
      request.phase = 'receiving';
      request.byteCount += piece.length;
      // An answer that is too long is still followed to its end, so that no pause in it is taken for a key.
      if (request.byteCount <= MAX_PASTED_IMAGE_BYTES) request.pieces.push(piece);
      this.restartTimer(request);
      return;
    }
    request.phase = 'ended';
    if (status === 'ENOSYS') request.resolve(undefined);
    else if (status !== 'DONE') request.reject(new UserError(REFUSALS[status] ?? `the terminal answered ${status}`));
    else if (request.byteCount > MAX_PASTED_IMAGE_BYTES) request.reject(new UserError(IMAGE_TOO_LARGE));
    else request.resolve(Buffer.concat(request.pieces));
  }

  private ask(type: string, phase: Request['phase']): Promise<Buffer | undefined> {
    const id = randomUUID();
    return new Promise<Buffer | undefined>((resolve, reject) => {
      this.request = { id, phase, pieces: [], byteCount: 0, resolve, reject };
      this.restartTimer(this.request);
      const read = `\x1b]5522;type=read:id=${id};${Buffer.from(type).toString('base64')}\x1b\\`;
      this.send(phase === 'unconfirmed' ? read + SUPPORT_QUERIES : read);
    }).finally(() => {
      clearTimeout(this.timer);
      this.request = undefined;
    });
  }

  private restartTimer({ phase, resolve, reject }: Request): void {
    clearTimeout(this.timer);
    this.timer =
      phase === 'unconfirmed'
        ? setTimeout(() => resolve(undefined), Math.min(MAX_CLIPBOARD_QUERY_MS, this.silenceLimitMs))
        : setTimeout(() => reject(new UserError('the terminal stopped answering')), this.silenceLimitMs);
  }
}
