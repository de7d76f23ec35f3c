/**
 * A chunk of history as bytes for a checkpoint, in little-endian order:
 *
 *   two 32-bit numbers: how many lines, and how many packed bytes
 *   three 32-bit numbers for each line: its start, its cell count and its flags
 *   the packed bytes, as line-codec.ts lays them out
 *   the chunk's objects, as JSON
 */
import { Buffer } from 'node:buffer';
import type { Chunk } from './line-codec.ts';

const LINE_WORDS = 3;

export interface Block {
  name: string;
  encode(): Uint8Array;
}

/** Names outlive the process. */
const NAME_PREFIX = Math.random().toString(36).slice(2, 10);
let namesGiven = 0;

export function freshChunkName(): string {
  return NAME_PREFIX + (namesGiven++).toString(36);
}

export function encodeBlock({ bytes, objects }: Chunk, lines: number[][], filled: number): Uint8Array {
  const words = Int32Array.from([lines.length, filled, ...lines.flat()]);
  return Buffer.concat([new Uint8Array(words.buffer), bytes.subarray(0, filled), Buffer.from(JSON.stringify(objects))]);
}

export function decodeBlock(
  encoded: Uint8Array,
  minBytes: number,
): { chunk: Chunk; lines: number[][]; filled: number } {
  const block = Buffer.from(encoded.buffer, encoded.byteOffset, encoded.length);
  const word = (at: number): number => block.readInt32LE(4 * at);
  const [count, filled] = [word(0), word(1)];
  const start = 4 * (2 + LINE_WORDS * count);
  const bytes = new Uint8Array(Math.max(filled, minBytes));
  bytes.set(block.subarray(start, start + filled));
  const objects: Chunk['objects'] = JSON.parse(block.toString('utf8', start + filled));
  const lines = Array.from({ length: count }, (_, line) => [2, 3, 4].map((at) => word(at + LINE_WORDS * line)));
  return { chunk: { bytes, objects }, lines, filled };
}
