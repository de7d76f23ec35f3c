/** Reads lines backwards, from files that are laid end to end. An offset counts bytes from the start of the first. */
import { constants, open } from 'node:fs/promises';
import { errorAbout, onPath } from '../../os/path-calls.ts';

/** Room for a prompt with several pictures in it. */
export const MAX_TRANSCRIPT_RECORD_BYTES = 32 * 1024 * 1024;
const BLOCK_BYTES = 1024 * 1024;
const NEWLINE = 0x0a;

export interface Segment {
  path: string;
  /** How much of the file belongs to the conversation, if not all of it. */
  length?: number;
}

export interface Line {
  offset: number;
  bytes: Buffer;
}

async function readBlock(path: string, start: number, end: number): Promise<Buffer> {
  const read = async (): Promise<Buffer> => {
    // It may have become a named pipe since it was checked, and opening one would wait for a writer.
    const file = await open(path, constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOCTTY);
    try {
      const block = Buffer.allocUnsafe(end - start);
      const { bytesRead } = await file.read(block, 0, block.length, start);
      return block.subarray(0, bytesRead);
    } finally {
      await file.close();
    }
  };
  try {
    return await onPath(path, read);
  } catch (error) {
    throw errorAbout(path, error);
  }
}

async function* linesOfFile(path: string, length: number, firstOffset: number): AsyncGenerator<Line> {
  /** What has been read of a line whose start is in an earlier block, and how long that is. */
  let pieces: Buffer[] = [];
  let size = 0;
  const add = (piece: Buffer): void => {
    size += piece.length;
    pieces = size > MAX_TRANSCRIPT_RECORD_BYTES ? [] : [piece, ...pieces];
  };
  const finish = (offset: number): Line => {
    const bytes = pieces.length === 1 ? pieces[0] : Buffer.concat(pieces);
    [pieces, size] = [[], 0];
    return { offset: firstOffset + offset, bytes };
  };
  for (let end = length; end > 0; end -= BLOCK_BYTES) {
    const start = Math.max(0, end - BLOCK_BYTES);
    let rest = await readBlock(path, start, end);
    for (let at = rest.lastIndexOf(NEWLINE); at >= 0; at = rest.lastIndexOf(NEWLINE)) {
      add(rest.subarray(at + 1));
      yield finish(start + at + 1);
      rest = rest.subarray(0, at);
    }
    add(rest);
  }
  yield finish(0);
}

/** The lines before the offset `end`, last first. One that is too long comes with no bytes. */
export async function* linesBefore(segments: Required<Segment>[], end: number): AsyncGenerator<Line> {
  let start = segments.reduce((total, { length }) => total + length, 0);
  for (const { path, length } of segments.toReversed()) {
    start -= length;
    if (start < end) yield* linesOfFile(path, Math.min(length, end - start), start);
  }
}
