/**
 * A queue of packed lines. A line is a row as it left the screen, at the width that the screen had then, and it is
 * never rewritten. Its bytes live in chunks that are filled in order and freed in order; its fields live in one
 * ring of integers. Line 0 is the oldest.
 */

import { BACKGROUND, CELL_WORDS, type Color, DEFAULT_COLOR } from '../grid/cell.ts';
import type { Row } from '../grid/row.ts';
import { type Block, decodeBlock, encodeBlock, freshChunkName } from './blocks.ts';
import {
  type Chunk,
  firstObjectIndex,
  isAsciiLine,
  isWideTail,
  laneOf,
  maxPackedSize,
  packLine,
  unpackLine,
  writeLineText,
} from './line-codec.ts';

export const enum Field {
  /** The serial number of the line's chunk. */
  Chunk,
  Start,
  CellCount,
  /** `LineFlag` bits. */
  Flags,
  /** This and `Lead` are the row index, which belongs to history.ts. */
  FirstRow,
  Lead,
  Count,
}

export const enum LineFlag {
  /** The Color to which the rest of the row was erased. It is no part of the text, so it never wraps. */
  FillMask = (1 << 26) - 1,
  Wrapped = 1 << 26,
  MarksShift = 27,
}

const CHUNK_BYTES = 64 * 1024;
const MIN_CAPACITY = 64;

const SAVED_FIELDS = [Field.Start, Field.CellCount, Field.Flags];

export class LineStore {
  count = 0;
  private fields = new Int32Array(0);
  private capacity = 0;
  private oldestSlot = 0;
  private chunks: Chunk[] = [];
  private oldestChunkSerial = 0;
  /** The bytes in use in the newest chunk. */
  filled = 0;
  /** The chunk last freed, so that a full history allocates nothing. */
  private spare: Chunk | undefined = undefined;

  get(line: number, field: Field): number {
    return this.fields[this.slot(line) + field];
  }

  set(line: number, field: Field, value: number): void {
    this.fields[this.slot(line) + field] = value;
  }

  /** As `set`, for a field that checkpoints hold. */
  amend(line: number, field: Field, value: number): void {
    this.set(line, field, value);
    this.chunkOf(line).name = undefined;
  }

  push(row: Row, firstRow: number): void {
    let cellCount = row.lineLength();
    const fill = row.wrapped ? DEFAULT_COLOR : trailingFill(row, cellCount);
    if (fill === undefined) cellCount = row.used;
    const end = packLine(row, cellCount, this.open(cellCount), this.filled);
    const flags = (fill ?? DEFAULT_COLOR) | (row.wrapped ? LineFlag.Wrapped : 0) | (row.marks << LineFlag.MarksShift);
    this.close(cellCount, flags, firstRow, end);
  }

  /** The chunk in which a line of up to that many cells can be packed, at `filled`. */
  open(cellCount: number): Chunk {
    return this.chunkWithRoom(maxPackedSize(cellCount));
  }

  /** Adds the line that has been packed there. */
  close(cellCount: number, flags: number, firstRow: number, end: number): void {
    if (this.count === this.capacity) this.grow();

    const { fields } = this;
    const at = this.slot(this.count++);
    fields[at + Field.Chunk] = this.oldestChunkSerial + this.chunks.length - 1;
    fields[at + Field.Start] = this.filled;
    fields[at + Field.CellCount] = cellCount;
    fields[at + Field.Flags] = flags;
    fields[at + Field.FirstRow] = firstRow;
    fields[at + Field.Lead] = 0;
    this.filled = end;
  }

  dropOldest(): void {
    this.oldestSlot = this.oldestSlot + 1 === this.capacity ? 0 : this.oldestSlot + 1;
    this.count--;
    if (this.count > 0 && this.chunkIndex(0) > 0) {
      const freed = this.chunks.shift();
      if (!freed?.isShared) this.spare = freed;
      this.oldestChunkSerial = (this.oldestChunkSerial + 1) | 0;
    } else if (this.count === 0) {
      this.chunks = [];
    }
  }

  /** Keeps the oldest `count` lines. */
  truncate(count: number): void {
    if (count >= this.count) return;
    if (this.chunkOf(count).isShared) this.chunks[this.chunkIndex(count)] = copyOf(this.chunkOf(count));
    const chunk = this.chunkOf(count);
    this.filled = this.get(count, Field.Start);
    chunk.name = undefined;
    chunk.objects.length = firstObjectIndex(chunk, this.filled);
    this.chunks.length = this.chunkIndex(count) + 1;
    this.count = count;
  }

  unpack(line: number, from: number, to: number, row: Row, targetX: number): void {
    unpackLine(this.chunkOf(line), this.get(line, Field.Start), from, to, row, targetX);
  }

  writeText(line: number, cellCount: number, units: Uint16Array, at: number): number {
    return writeLineText(this.chunkOf(line), this.get(line, Field.Start), cellCount, units, at);
  }

  /** Then its lane alone holds its text. */
  isAscii(line: number): boolean {
    return isAsciiLine(this.chunkOf(line), this.get(line, Field.Start));
  }

  copyLane(line: number, cellCount: number, target: Uint8Array, at: number): number {
    target.set(laneOf(this.chunkOf(line), this.get(line, Field.Start), cellCount), at);
    return at + cellCount;
  }

  clone(): LineStore {
    const chunks = this.chunks.map((chunk, at) =>
      at === this.chunks.length - 1 ? copyOf(chunk) : Object.assign(chunk, { isShared: true }),
    );
    return Object.assign(new LineStore(), this, { chunks, fields: this.fields.slice(), spare: undefined });
  }

  /** The lines as they are now, a block for each chunk. A name stands for the same lines for as long as any is kept. */
  blocks(): Block[] {
    for (const chunk of this.chunks) chunk.name ??= freshChunkName();
    const frozen = this.clone();
    const blocks: Block[] = [];
    for (let line = 0; line < this.count; ) {
      const first = line;
      const chunk = frozen.chunkOf(first);
      while (line < this.count && frozen.chunkOf(line) === chunk) line++;
      const end = line;
      const filled = chunk === frozen.chunks.at(-1) ? frozen.filled : chunk.bytes.length;
      const lines = (): number[][] =>
        Array.from({ length: end - first }, (_, at) => SAVED_FIELDS.map((field) => frozen.get(first + at, field)));
      const name = `${chunk.name}-${this.get(end - 1, Field.Start)}`;
      blocks.push({ name, encode: () => encodeBlock(chunk, lines(), filled) });
    }
    return blocks;
  }

  /** The row index must be built afterwards. */
  appendBlock(name: string, encoded: Uint8Array): void {
    const { chunk, lines, filled } = decodeBlock(encoded, CHUNK_BYTES);
    this.chunks.push({ ...chunk, isShared: false, name: name.split('-')[0] });
    this.filled = filled;
    for (const values of lines) {
      if (this.count === this.capacity) this.grow();
      const line = this.count++;
      this.set(line, Field.Chunk, this.oldestChunkSerial + this.chunks.length - 1);
      for (const [at, field] of SAVED_FIELDS.entries()) this.set(line, field, values[at]);
    }
  }

  isWideTail(line: number, cell: number): boolean {
    return isWideTail(this.chunkOf(line), this.get(line, Field.Start), cell);
  }

  /** The memory that the lines take up, without the objects that they share. */
  byteSize(): number {
    return this.chunks.reduce((sum, chunk) => sum + chunk.bytes.length, this.fields.byteLength);
  }

  private slot(line: number): number {
    const slot = this.oldestSlot + line;
    return (slot >= this.capacity ? slot - this.capacity : slot) * Field.Count;
  }

  private chunkIndex(line: number): number {
    return (this.get(line, Field.Chunk) - this.oldestChunkSerial) | 0;
  }

  private chunkOf(line: number): Chunk {
    return this.chunks[this.chunkIndex(line)];
  }

  private chunkWithRoom(size: number): Chunk {
    if (this.chunks.length > 0) {
      const newest = this.chunks[this.chunks.length - 1];
      if (this.filled + size <= CHUNK_BYTES) return newest;
      // A chunk emptied by `truncate` gives way, so that every chunk but the newest holds a line.
      if (this.filled === 0) this.chunks.pop();
    }
    const chunk =
      this.spare && size <= CHUNK_BYTES
        ? this.spare
        : { bytes: new Uint8Array(Math.max(size, CHUNK_BYTES)), objects: [], isShared: false, name: undefined };
    chunk.objects.length = 0;
    chunk.name = undefined;
    this.spare = undefined;
    this.chunks.push(chunk);
    this.filled = 0;
    return chunk;
  }

  private grow(): void {
    const capacity = Math.max(MIN_CAPACITY, Math.ceil(this.capacity * 1.5));
    const fields = new Int32Array(capacity * Field.Count);
    const split = this.oldestSlot * Field.Count;
    fields.set(this.fields.subarray(split));
    fields.set(this.fields.subarray(0, split), this.fields.length - split);
    this.fields = fields;
    this.capacity = capacity;
    this.oldestSlot = 0;
  }
}

function copyOf({ bytes, objects, name }: Chunk): Chunk {
  return { bytes: bytes.slice(), objects: [...objects], isShared: false, name };
}

/** The one background of all the blanks from `from` to the end of the row, or undefined if they differ. */
function trailingFill(row: Row, from: number): Color | undefined {
  if (from >= row.used) return DEFAULT_COLOR;
  const fill = row.cells[(row.cols - 1) * CELL_WORDS + BACKGROUND];
  for (let x = from; x < row.used; x++) {
    if (row.cells[x * CELL_WORDS + BACKGROUND] !== fill) return undefined;
  }
  return fill;
}
