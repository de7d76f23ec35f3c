/**
 * Messages between the server and the codec process: two lengths, some JSON, and a body of bytes. A body is written as it is
 * and read piece by piece, so that no turn of the event loop handles more than a pipe holds.
 */
import type { Readable, Writable } from 'node:stream';

const LENGTHS_BYTES = 8;

export function writeMessage(stream: Writable, head: unknown, body: Uint8Array = new Uint8Array()): void {
  const json = Buffer.from(JSON.stringify(head));
  const lengths = Buffer.alloc(LENGTHS_BYTES);
  lengths.writeUInt32LE(json.length, 0);
  lengths.writeUInt32LE(body.length, 4);
  stream.write(Buffer.concat([lengths, json]));
  if (body.length > 0) stream.write(body);
}

export function readMessages<Head>(stream: Readable, receive: (head: Head, body: Uint8Array) => void): void {
  let headBytes: number | undefined;
  let part = Buffer.alloc(LENGTHS_BYTES);
  let filled = 0;
  stream.on('data', (chunk: Buffer) => {
    for (let at = 0; at < chunk.length; ) {
      const copied = chunk.copy(part, filled, at);
      at += copied;
      filled += copied;
      if (filled < part.length) return;
      const whole = part;
      filled = 0;
      if (headBytes === undefined) {
        headBytes = whole.readUInt32LE(0);
        part = Buffer.allocUnsafeSlow(headBytes + whole.readUInt32LE(4));
      } else {
        const bodyStart = headBytes;
        headBytes = undefined;
        part = Buffer.alloc(LENGTHS_BYTES);
        receive(JSON.parse(whole.toString('utf8', 0, bodyStart)), whole.subarray(bodyStart));
      }
    }
  });
}
