/**
 * A chunk of history as bytes for a checkpoint, in little-endian order:
 *
 *   two 32-bit numbers: how many lines, and how many packed bytes
 *   three 32-bit numbers for each line: its start, its cell count and its flags
 *   the packed bytes, as line-codec.ts lays them out
 *   the chunk's objects, as JSON
 */
import { Buffer } from 'node:buffer';
import type { ClosedChunk } from './closed-chunk.ts';
import type { Chunk } from './line-codec.ts';

export const LINE_WORDS = 3;
const HEADER_BYTES = 8;

export interface Block {
  name: string;
  /** The bytes are good until another block of the same `SavedLines` is encoded. */
  encode(): Uint8Array;
}

/** A history's lines at one moment. */
export interface SavedLines {
  /** Of all its blocks, oldest first. A name stands for the same lines for as long as any of them is kept. */
  names: string[];
  /** Those that were asked for. */
  blocks: Block[];
  /** Says that no more will be encoded. */
  release(): void;
}

/** Names outlive the process. */
const NAME_PREFIX = Math.random().toString(36).slice(2, 10);
let namesGiven = 0;

export function freshChunkName(): string {
  return NAME_PREFIX + (namesGiven++).toString(36);
}

/** It uses one buffer again and again, since a checkpoint of many panes would otherwise leave as much garbage as they hold. */
export class BlockEncoder {
  private buffer = Buffer.alloc(0);

  encode(chunk: ClosedChunk, lineWords: Int32Array): Uint8Array {
    const objects = JSON.stringify(chunk.objects);
    const start = HEADER_BYTES + lineWords.byteLength;
    const size = start + chunk.length + Buffer.byteLength(objects);
    if (this.buffer.length < size) this.buffer = Buffer.allocUnsafeSlow(size + (size >> 3));
    const { buffer } = this;
    buffer.writeInt32LE(lineWords.length / LINE_WORDS, 0);
    buffer.writeInt32LE(chunk.length, 4);
    buffer.set(new Uint8Array(lineWords.buffer), HEADER_BYTES);
    chunk.copyTo(buffer, start);
    buffer.write(objects, start + chunk.length);
    return buffer.subarray(0, size);
  }
}

/** The chunk's bytes are a view of `encoded`. */
export function decodeBlock(encoded: Uint8Array): { chunk: Chunk; lineWords: Int32Array } {
  const block = Buffer.from(encoded.buffer, encoded.byteOffset, encoded.length);
  const lineWords = new Int32Array(LINE_WORDS * block.readInt32LE(0));
  const start = HEADER_BYTES + lineWords.byteLength;
  const end = start + block.readInt32LE(4);
  block.copy(new Uint8Array(lineWords.buffer), 0, HEADER_BYTES, start);
  const objects: Chunk['objects'] = JSON.parse(block.toString('utf8', end));
  return { chunk: { bytes: block.subarray(start, end), objects }, lineWords };
}
