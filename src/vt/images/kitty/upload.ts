/** An image that is being sent, in one chunk or several. The first chunk's command describes it. */
import { Buffer } from 'node:buffer';
import { MAX_IMAGE_BYTES } from '../../limits.ts';
import { readHeader } from '../headers.ts';
import type { Image } from '../image.ts';
import { sizeProblem } from '../store.ts';
import { type Command, keyRefusal, NO_ANIMATION, type Refusal } from './command.ts';

/** Inflates the start of a zlib stream, or gives undefined if it is damaged. The terminal's owner supplies it. */
export type InflateStart = (start: Uint8Array) => Uint8Array | undefined;

const enum Format {
  Rgb = 24,
  Rgba = 32,
  Png = 100,
}

/** Enough of a compressed PNG to hold its header, and too little to inflate to more than a megabyte. */
const HEADER_INPUT_BYTES = 1000;
/** The keys that a chunk after the first may have without describing an image. */
const CHUNK_KEYS: readonly string[] = ['action', 'more', 'quiet', 'id', 'number'];

/** It survives JSON. */
export interface UploadOutline {
  command: Command;
  refusal?: Refusal;
  hasBareChunks: boolean;
}

export class Upload implements UploadOutline {
  readonly command: Command;
  /** Once there is one, the remaining chunks are thrown away, and the last is answered with it. */
  refusal: Refusal | undefined;
  hasBareChunks = false;
  private buffer = Buffer.alloc(0);
  private length = 0;

  constructor(command: Command) {
    this.command = command;
    this.refusal = refusalOf(command);
  }

  static load({ command, refusal, hasBareChunks }: UploadOutline, bytes: Uint8Array | undefined): Upload {
    const upload = new Upload(command);
    upload.refusal = bytes ? refusal : { code: 'ENODATA', reason: 'the first chunks were lost in a restart' };
    upload.hasBareChunks = hasBareChunks;
    upload.buffer = Buffer.from(bytes ?? []);
    upload.length = upload.buffer.length;
    return upload;
  }

  /** Later chunks do not change these bytes. */
  get received(): Uint8Array {
    return this.buffer.subarray(0, this.length);
  }

  /**
   * Whether `next` is another chunk of this image. Some programs repeat their keys in every chunk, so keys alone do not
   * start a new one; but an upload that Ctrl-C cut short must not swallow the next.
   */
  isContinuedBy(next: Command, { isEmpty }: { isEmpty: boolean }): boolean {
    const first: Record<string, unknown> = { action: 't', ...this.command };
    const differs = Object.entries(next).some(
      ([name, value]) => name !== 'more' && name !== 'quiet' && value !== first[name],
    );
    return !differs && (isBare(next) || !(this.hasBareChunks || isEmpty));
  }

  addChunk(command: Command, base64: string): void {
    if (command !== this.command) this.hasBareChunks ||= isBare(command);
    if (command.quiet) this.command.quiet = command.quiet;
    if (this.refusal) return;
    const needed = this.length + Buffer.byteLength(base64, 'base64');
    if (needed > MAX_IMAGE_BYTES) {
      this.refusal = { code: 'EFBIG', reason: `the image has over ${MAX_IMAGE_BYTES} bytes` };
      this.buffer = Buffer.alloc(0);
      this.length = 0;
      return;
    }
    if (needed > this.buffer.length) this.grow(needed, { isLast: !command.more });
    this.length += this.buffer.write(base64, this.length, 'base64');
  }

  finish(inflateStart: InflateStart): Image | Refusal {
    if (this.refusal) return this.refusal;
    const { command, received } = this;
    const isDeflated = command.compression === 'z';
    if (received.length === 0) return { code: 'ENODATA', reason: 'no image data was sent' };
    const start = isDeflated ? inflateStart(received.subarray(0, HEADER_INPUT_BYTES)) : received;
    if (!start) return { code: 'EINVAL', reason: 'the data is not compressed with zlib' };
    if (command.format === Format.Png) {
      const header = readHeader(start);
      if (header?.format !== 'png') return { code: 'EBADPNG', reason: 'the data is not a PNG' };
      const problem = sizeProblem(header.width, header.height, received.length);
      return problem ? { code: 'EFBIG', reason: problem } : { ...header, isDeflated, bytes: this.take(this.length) };
    }
    const size = isDeflated ? this.length : pixelBytes(command);
    if (this.length < size)
      return { code: 'ENODATA', reason: `${size} bytes are needed, and ${this.length} were sent` };
    const { width = 0, height = 0 } = command;
    return {
      format: command.format === Format.Rgb ? 'rgb' : 'rgba',
      width,
      height,
      isDeflated,
      bytes: this.take(size),
    };
  }

  /** Bare pixels have a known size, so they are written once, into the buffer that the image keeps. */
  private grow(needed: number, { isLast }: { isLast: boolean }): void {
    const { command } = this;
    const expected = command.format === Format.Png || command.compression ? 0 : pixelBytes(command);
    const guess = expected >= needed ? expected : Math.min(2 * needed, MAX_IMAGE_BYTES);
    const buffer = Buffer.allocUnsafeSlow(isLast ? needed : guess);
    this.buffer.copy(buffer, 0, 0, this.length);
    this.buffer = buffer;
  }

  /** The store counts an image's bytes, so they must not keep a larger buffer alive. */
  private take(size: number): Uint8Array {
    const { buffer } = this.buffer;
    return buffer.byteLength === size ? new Uint8Array(buffer) : new Uint8Array(this.buffer.subarray(0, size));
  }
}

function isBare(command: Command): boolean {
  return Object.keys(command).every((name) => CHUNK_KEYS.includes(name));
}

function pixelBytes({ format, width = 0, height = 0 }: Command): number {
  return width * height * (format === Format.Rgb ? 3 : 4);
}

/** What can be told from the keys alone. */
function refusalOf(command: Command): Refusal | undefined {
  const { action, medium = 'd', compression = 'z', format = 0, width = 0, height = 0, size = 0 } = command;
  const invalid = keyRefusal(command);
  if (invalid) return invalid;
  if (action === 'f') return NO_ANIMATION;
  // These name a file or a piece of shared memory, which the terminal would have to read and then delete.
  if (medium !== 'd') return { code: 'ENOTSUP', reason: 'only direct transmission (t=d) is supported' };
  if (compression !== 'z') return { code: 'EINVAL', reason: 'the compression is unknown' };
  if (format === Format.Png) return tooLarge(sizeProblem(1, 1, size));
  if (format !== 0 && format !== Format.Rgb && format !== Format.Rgba)
    return { code: 'EINVAL', reason: 'the format is unknown' };
  if (width === 0 || height === 0) return { code: 'EINVAL', reason: 'bare pixels need a width and a height' };
  return tooLarge(sizeProblem(width, height, command.compression ? 0 : pixelBytes(command)));
}

function tooLarge(problem: string | undefined): Refusal | undefined {
  return problem === undefined ? undefined : { code: 'EFBIG', reason: problem };
}
