/** One image on its way to a terminal. Text may go between its chunks, but no other graphics command may. */
import type { Image } from '../../../vt/images/image.ts';
import { wholeView } from '../../codec/recipe.ts';
import type { ByteWriter } from '../encoder/byte-writer.ts';
import type { Converter } from './pictures.ts';

/** These make 4,096 characters of base64, the most that one chunk may have. */
const CHUNK_BYTES = 3072;
/** Bare pixels beyond this are worth compressing first. */
const SMALL_PIXELS_BYTES = 64 * 1024;

/** The terminal is never asked to answer, since an answer could arrive after the client has left. */
export function graphicsCommand(keys: string, payload?: string): string {
  return `\x1b_G${keys},q=2${payload === undefined ? '' : `;${payload}`}\x1b\\`;
}

/** Ends a transfer early, which makes the terminal drop it. It does nothing where none is open. */
export const END_TRANSFER = graphicsCommand('m=0', '');

export interface Payload {
  /** The keys that say how to read the bytes. */
  readonly keys: string;
  readonly bytes: Uint8Array;
}

/** The image's own bytes, if the terminal can read them. */
export function directPayload({ format, width, height, bytes, isDeflated }: Image): Payload | undefined {
  if (format === 'png') return isDeflated ? undefined : { keys: 'f=100', bytes };
  if (format !== 'rgb' && format !== 'rgba') return undefined;
  if (!isDeflated && bytes.length > SMALL_PIXELS_BYTES) return undefined;
  return { keys: `f=${format === 'rgb' ? 24 : 32},s=${width},v=${height}${isDeflated ? ',o=z' : ''}`, bytes };
}

/** Undefined for a damaged image. */
export async function convertedPayload(converter: Converter, image: Image): Promise<Payload | undefined> {
  const bytes = await converter.convert(image, { ...wholeView(image), output: 'deflated' });
  return bytes && { keys: `f=32,s=${image.width},v=${image.height},o=z`, bytes };
}

export class Transfer {
  private sentBytes = 0;

  constructor(
    readonly id: number,
    private readonly payload: Payload,
  ) {}

  get bytesLeft(): number {
    return this.payload.bytes.length - this.sentBytes;
  }

  /** The terminal has had the first chunk, and awaits more. */
  get isOpen(): boolean {
    return this.sentBytes > 0 && this.bytesLeft > 0;
  }

  sendChunk(out: ByteWriter): void {
    const { keys, bytes } = this.payload;
    const length = Math.min(CHUNK_BYTES, this.bytesLeft);
    const head = this.sentBytes === 0 ? `a=t,i=${this.id},${keys},` : '';
    const chunk = Buffer.from(bytes.buffer, bytes.byteOffset + this.sentBytes, length);
    this.sentBytes += length;
    out.text(graphicsCommand(`${head}m=${this.bytesLeft > 0 ? 1 : 0}`, chunk.toString('base64')));
  }

  /** Makes way for other commands. The transfer can then start again. */
  interrupt(out: ByteWriter): void {
    if (this.isOpen) out.text(END_TRANSFER);
    this.sentBytes = 0;
  }
}
