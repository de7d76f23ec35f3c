import { Buffer } from 'node:buffer';

/** Less than this waits for more, so that a file in small parts is not decoded into as many buffers. */
const PIECE_BYTES = 65_536;

/** Decodes base64 as it arrives, so that a large image is not one long pause at its end. Line breaks are skipped. */
export class Base64Reader {
  private readonly pieces: Uint8Array[] = [];
  /** Up to three characters, which do not make a group yet. */
  private leftOver = '';

  constructor(private readUpTo = 0) {}

  /** `text` is the whole text so far. */
  readAhead(text: Uint8Array): void {
    if (text.length - this.readUpTo >= PIECE_BYTES) this.read(text);
  }

  finish(text: Uint8Array): Buffer {
    this.read(text);
    return Buffer.concat([...this.pieces, Buffer.from(this.leftOver, 'base64')]);
  }

  private read(text: Uint8Array): void {
    const added = Buffer.from(text.buffer, text.byteOffset, text.length).toString('latin1', this.readUpTo);
    const characters = this.leftOver + added.replaceAll('\n', '').replaceAll('\r', '');
    const wholeGroups = characters.length - (characters.length % 4);
    this.pieces.push(Buffer.from(characters.slice(0, wholeGroups), 'base64'));
    this.leftOver = characters.slice(wholeGroups);
    this.readUpTo = text.length;
  }
}
