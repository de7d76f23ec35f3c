/** Sixel and OSC 1337 sequences, and what a terminal shows of them. The files have real headers and no pixels. */
import { tileAt } from '../../src/vt/images/tiles.ts';
import type { Terminal } from '../../src/vt/terminal.ts';

export const sixel = (data: string, parameters = ''): string => `\x1bP${parameters}q${data}\x1b\\`;
export const inTmuxWrapper = (text: string): string => `\x1bPtmux;${text.replaceAll('\x1b', '\x1b\x1b')}\x1b\\`;

/** `filler` follows the header, up to `length` bytes. */
export function pngOfSize(width: number, height: number, length = 33, filler = 'pixels'): Buffer {
  const file = Buffer.alloc(length, filler);
  file.write('\x89PNG\r\n\x1a\n\0\0\0\rIHDR', 'latin1');
  file.writeUInt32BE(width, 16);
  file.writeUInt32BE(height, 20);
  return file;
}

export function inlineFile(file: Buffer, args = ''): string {
  return `\x1b]1337;File=inline=1;${args}:${file.toString('base64')}\x07`;
}

export function multipartFile(file: Buffer, partLength: number, args = 'inline=1'): string {
  const base64 = file.toString('base64');
  let parts = '';
  for (let at = 0; at < base64.length; at += partLength)
    parts += `\x1b]1337;FilePart=${base64.slice(at, at + partLength)}\x07`;
  return `\x1b]1337;MultipartFile=${args}\x07${parts}\x1b]1337;FileEnd\x07`;
}

/** As chafa lays it out: the pixels, and then the fields. */
export function bareTiff(width: number, height: number, pixels: Buffer, compression = 1): Buffer {
  const fields = { 256: width, 257: height, 259: compression, 262: 2, 273: 8, 277: 4, 279: pixels.length };
  const header = Buffer.from('II*\0....', 'latin1');
  header.writeUInt32LE(8 + pixels.length, 4);
  const entries = Object.entries(fields).map(([tag, value]) => {
    return Buffer.from(Uint32Array.of(Number(tag) | (4 << 16), 1, value).buffer);
  });
  return Buffer.concat([header, pixels, Buffer.of(entries.length, 0), ...entries]);
}

/** The rows from `top` on, with each tile as the digit of its row in the image. */
export function picture(terminal: Terminal, top = 0): string[] {
  return Array.from({ length: terminal.rows - top }, (_, at) => {
    const row = terminal.shownRowAt(top + at);
    const cells = Array.from({ length: row.cols }, (_, x) => tileAt(row, x)?.row ?? row.textAt(x));
    return cells.join('').trimEnd();
  });
}

export function placementAt(terminal: Terminal, x = 0, y = 0) {
  return tileAt(terminal.shownRowAt(y), x)?.placement;
}
