/** An image to paste, and the clipboard of a terminal that has OSC 5522. */
import { randomBytes } from 'node:crypto';
import { crc32, deflateSync } from 'node:zlib';
import type { OuterTerminal } from './outer-terminal.ts';

function chunk(name: string, data: Buffer): Buffer {
  const bytes = Buffer.concat([Buffer.alloc(4), Buffer.from(name), data, Buffer.alloc(4)]);
  bytes.writeUInt32BE(data.length);
  bytes.writeUInt32BE(crc32(bytes.subarray(4, -4)), bytes.length - 4);
  return bytes;
}

/** A PNG of noise, which takes three bytes for each pixel. */
export function noisePng(width = 64, height = 64): Buffer {
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, 8, 2, 0, 0, 0]);
  header.writeUInt32BE(width);
  header.writeUInt32BE(height, 4);
  const rows = Array.from({ length: height }, () => randomBytes(1 + 3 * width).fill(0, 0, 1));
  return Buffer.concat([
    Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'),
    chunk('IHDR', header),
    chunk('IDAT', deflateSync(Buffer.concat(rows), { level: 0 })),
    chunk('IEND', Buffer.alloc(0)),
  ]);
}

export function packet(id: string, status: string, payload?: Buffer): string {
  return `\x1b]5522;type=read:status=${status}:id=${id}${payload ? `;${payload.toString('base64')}` : ''}\x1b\\`;
}

/** In packets as long as kitty's. */
export function answer(id: string, content: Buffer): string {
  const packets = [packet(id, 'OK')];
  for (let at = 0; at < content.length; at += 4096) packets.push(packet(id, 'DATA', content.subarray(at, at + 4096)));
  return packets.join('') + packet(id, 'DONE');
}

export function requestsIn(output: string): { id: string; type: string }[] {
  return [...output.matchAll(/\x1b\]5522;type=read:id=([^;]*);([^\x1b]*)\x1b\\/g)].map(([, id, type]) => ({
    id,
    type: atob(type),
  }));
}

/** The terminal lists a PNG at once. `nextRequest` gives the id of a request for it, which the test then answers. */
export function offerImage(terminal: OuterTerminal): { nextRequest(): Promise<string> } {
  let seenCount = 0;
  const ids: string[] = [];
  let arrived = () => {};
  terminal.pty.onData(() => {
    for (const { id, type } of requestsIn(terminal.received).slice(seenCount)) {
      seenCount++;
      if (type === '.') terminal.type(answer(id, Buffer.from('text/plain image/png\n')));
      else if (ids.push(id)) arrived();
    }
  });
  return {
    async nextRequest() {
      if (ids.length === 0)
        await new Promise<void>((resolve) => {
          arrived = resolve;
        });
      return ids.shift();
    },
  };
}
