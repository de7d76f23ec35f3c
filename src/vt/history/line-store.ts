/**
 * A queue of packed lines. A line is a row as it left the screen, at the width that the screen had then, and it is
 * never rewritten. Its bytes live in chunks that are filled in order and freed in order; its fields live in one
 * ring of integers. Line 0 is the oldest.
 *
 * Lines are packed into the open chunk. When that is full, its content moves to a `ClosedChunk`, which never changes and so
 * can be shared with a clone or a checkpoint. Every closed chunk holds a line.
 */

import { BACKGROUND, CELL_WORDS, type Color, DEFAULT_COLOR } from '../grid/cell.ts';
import type { Row } from '../grid/row.ts';
import { hasTilesFrom, withWholeImage } from '../images/tiles.ts';
import { type Block, BlockEncoder, decodeBlock, freshChunkName, LINE_WORDS, type SavedLines } from './blocks.ts';
import { ClosedChunk, type Codec } from './closed-chunk.ts';
import {
  type Chunk,
  firstObjectIndex,
  isAsciiLine,
  isWideTailCode,
  laneLength,
  laneOf,
  maxPackedSize,
  type OpenChunk,
  packLine,
  placementKeysOf,
  Size,
  unpackLine,
  writeLineText,
} from './line-codec.ts';
import { CHUNK_BYTES } from './sizes.ts';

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
  MarksMask = 3 << 27,
  /** Tiles are packed after the line's cells. A picture cannot wrap, so they are shown only as far as the width allows. */
  HasOverhang = 1 << 29,
}

const MIN_CAPACITY = 64;

export class LineStore {
  count = 0;
  private fields = new Int32Array(0);
  private capacity = 0;
  private oldestSlot = 0;
  private closed: ClosedChunk[] = [];
  private oldestChunkSerial = 0;
  /** It has no room until the first line comes, since many histories stay empty. */
  private newest = openChunk(new Uint8Array(0));
  /** As `ClosedChunk.name`, for the open chunk. */
  private newestName: string | undefined = undefined;
  /** The bytes in use in the open chunk. */
  filled = 0;

  /** Goes up by one with each chunk that is filled. */
  get chunksClosed(): number {
    return this.oldestChunkSerial + this.closed.length;
  }

  get canCompress(): boolean {
    // The oldest are compressed first.
    return this.closed.at(-1)?.isCompressed === false;
  }

  get(line: number, field: Field): number {
    return this.fields[this.slot(line) + field];
  }

  set(line: number, field: Field, value: number): void {
    this.fields[this.slot(line) + field] = value;
  }

  /** As `set`, for a field that checkpoints hold. */
  amend(line: number, field: Field, value: number): void {
    this.set(line, field, value);
    const index = this.chunkIndex(line);
    if (index < this.closed.length) this.closed[index].name = undefined;
    else this.newestName = undefined;
  }

  push(row: Row, firstRow: number): void {
    let cellCount = row.lineLength();
    const fill = row.wrapped ? DEFAULT_COLOR : trailingFill(row, cellCount);
    if (row.extras && !row.wrapped && hasTilesFrom(row, cellCount)) {
      this.pushWithOverhang(withWholeImage(row), cellCount, firstRow);
      return;
    }
    if (fill === undefined) cellCount = row.used;
    const end = packLine(row, cellCount, this.open(cellCount), this.filled);
    const flags = (fill ?? DEFAULT_COLOR) | (row.wrapped ? LineFlag.Wrapped : 0) | (row.marks << LineFlag.MarksShift);
    this.close(cellCount, flags, firstRow, end);
  }

  private pushWithOverhang(row: Row, cellCount: number, firstRow: number): void {
    const end = packLine(row, row.used, this.open(row.used), this.filled);
    this.close(cellCount, LineFlag.HasOverhang | (row.marks << LineFlag.MarksShift), firstRow, end);
  }

  /** The chunk in which a line of up to that many cells can be packed, at `filled`. */
  open(cellCount: number): OpenChunk {
    const size = maxPackedSize(cellCount);
    if (this.filled + size > CHUNK_BYTES) this.closeChunk();
    this.reserve(size);
    return this.newest;
  }

  /** Adds the line that has been packed there. */
  close(cellCount: number, flags: number, firstRow: number, end: number): void {
    if (this.count === this.capacity) this.grow();

    const { fields } = this;
    const at = this.slot(this.count++);
    fields[at + Field.Chunk] = this.chunksClosed;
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
    if (this.count === 0) this.clear();
    else if (this.chunkIndex(0) > 0) {
      this.closed.shift()?.release();
      this.oldestChunkSerial = (this.oldestChunkSerial + 1) | 0;
    }
  }

  /** Keeps the oldest `count` lines. */
  truncate(count: number): void {
    if (count >= this.count) return;
    if (count === 0) {
      this.clear();
      return;
    }
    const removed = this.closed.splice(this.chunkIndex(count));
    if (removed.length > 0) this.reopen(removed[0]);
    for (const chunk of removed) chunk.release();
    this.filled = this.get(count, Field.Start);
    this.newestName = undefined;
    this.newest.objectCount = firstObjectIndex(this.newest, this.filled);
    this.count = count;
  }

  /** Drops every line. */
  clear(): void {
    for (const chunk of this.closed.splice(0)) chunk.release();
    this.newest.objectCount = 0;
    this.newestName = undefined;
    this.filled = 0;
    this.count = 0;
  }

  /** Compresses the oldest chunk that is still plain, if there is one. */
  compressChunk(codec: Codec): void {
    const index = this.closed.findLastIndex((chunk) => chunk.isCompressed) + 1;
    if (index === this.closed.length) return;
    const starts: number[] = [];
    const end = this.firstLineOf(index + 1);
    for (let line = this.firstLineOf(index); line < end; line++) starts.push(this.get(line, Field.Start));
    this.closed[index].compress(codec, starts);
  }

  unpack(line: number, from: number, to: number, row: Row, targetX: number): void {
    unpackLine(this.chunkOf(line), this.get(line, Field.Start), from, to, row, targetX);
  }

  unpackOverhang(line: number, row: Row, targetX: number): void {
    const from = this.get(line, Field.CellCount);
    const to = Math.min(laneLength(this.chunkOf(line), this.get(line, Field.Start)), from + row.cols - targetX);
    if (to > from) this.unpack(line, from, to, row, targetX);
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

  placementKeys(): number[] {
    const { objects, objectCount } = this.newest;
    return this.closed.flatMap((chunk) => chunk.placementKeys).concat(placementKeysOf(objects.slice(0, objectCount)));
  }

  clone(): LineStore {
    return Object.assign(new LineStore(), this, {
      closed: this.closed.map((chunk) => chunk.hold()),
      newest: openChunk(this.newest.bytes.slice(), this.newest.objects.slice(0, this.newest.objectCount)),
      fields: this.fields.slice(),
    });
  }

  /** The lines as they are now, a block for each chunk. Only the blocks that `isWanted` accepts cost anything. */
  save(isWanted: (name: string) => boolean): SavedLines {
    const encoder = new BlockEncoder();
    const names: string[] = [];
    const blocks: Block[] = [];
    const held: ClosedChunk[] = [];
    for (let index = 0, first = 0; first < this.count; index++) {
      const end = this.firstLineOf(index + 1);
      const name = `${this.nameChunk(index)}-${this.get(end - 1, Field.Start)}`;
      names.push(name);
      if (isWanted(name)) {
        const chunk = this.closed.at(index)?.hold() ?? this.copyOfNewest();
        const lineWords = this.savedFields(first, end);
        held.push(chunk);
        blocks.push({ name, encode: () => encoder.encode(chunk, lineWords) });
      }
      first = end;
    }
    const release = (): void => {
      for (const chunk of held.splice(0)) chunk.release();
    };
    return { names, blocks, release };
  }

  /** The row index must be built afterwards. */
  appendBlock(name: string, encoded: Uint8Array): void {
    const { chunk, lineWords } = decodeBlock(encoded);
    this.closeChunk();
    this.reserve(chunk.bytes.length);
    this.newest.bytes.set(chunk.bytes);
    this.newest = openChunk(this.newest.bytes, chunk.objects);
    this.newestName = name.split('-')[0];
    for (let at = 0; at < lineWords.length; at += LINE_WORDS) {
      this.filled = lineWords[at];
      this.close(lineWords[at + 1], lineWords[at + 2], 0, chunk.bytes.length);
    }
  }

  isWideTail(line: number, cell: number): boolean {
    const index = this.chunkIndex(line);
    const offset = this.get(line, Field.Start) + Size.Header + cell;
    return index < this.closed.length
      ? this.closed[index].isWideTailAt(offset)
      : isWideTailCode(this.newest.bytes[offset]);
  }

  /** The memory that the lines take up, without the objects that they share. */
  byteSize(): number {
    return this.closed.reduce((sum, chunk) => sum + chunk.byteSize, this.newest.bytes.length + this.fields.byteLength);
  }

  private slot(line: number): number {
    const slot = this.oldestSlot + line;
    return (slot >= this.capacity ? slot - this.capacity : slot) * Field.Count;
  }

  private chunkIndex(line: number): number {
    return (this.get(line, Field.Chunk) - this.oldestChunkSerial) | 0;
  }

  /** Good until another line's is asked for. */
  private chunkOf(line: number): Chunk {
    const index = this.chunkIndex(line);
    return index < this.closed.length ? this.closed[index].read() : this.newest;
  }

  /** The first line in the chunk at `index` or a later one, or `count` if there is none. */
  private firstLineOf(index: number): number {
    let line = 0;
    for (let end = this.count; line < end; ) {
      const middle = (line + end) >> 1;
      if (this.chunkIndex(middle) < index) line = middle + 1;
      else end = middle;
    }
    return line;
  }

  private nameChunk(index: number): string {
    const chunk = this.closed.at(index);
    const name = (chunk ? chunk.name : this.newestName) ?? freshChunkName();
    if (chunk) chunk.name = name;
    else this.newestName = name;
    return name;
  }

  private savedFields(first: number, end: number): Int32Array {
    const words = new Int32Array((end - first) * LINE_WORDS);
    for (let line = first, at = 0; line < end; line++, at += LINE_WORDS) {
      words[at] = this.get(line, Field.Start);
      words[at + 1] = this.get(line, Field.CellCount);
      words[at + 2] = this.get(line, Field.Flags);
    }
    return words;
  }

  private copyOfNewest(): ClosedChunk {
    const { bytes, objects, objectCount } = this.newest;
    return new ClosedChunk(bytes.subarray(0, this.filled), objects.slice(0, objectCount), this.newestName);
  }

  /** Empties the open chunk. */
  private closeChunk(): void {
    if (this.filled === 0) return;
    this.closed.push(this.copyOfNewest());
    this.newest.objectCount = 0;
    this.newestName = undefined;
    this.filled = 0;
  }

  private reopen(chunk: ClosedChunk): void {
    this.reserve(chunk.length);
    chunk.copyTo(this.newest.bytes, 0);
    this.newest = openChunk(this.newest.bytes, [...chunk.objects]);
  }

  /** Growing loses the open chunk's content, so it is only for one that is empty or about to be replaced. */
  private reserve(size: number): void {
    if (this.newest.bytes.length < size) this.newest = openChunk(new Uint8Array(Math.max(size, CHUNK_BYTES)));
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

function openChunk(bytes: Uint8Array, objects: Chunk['objects'] = []): OpenChunk {
  return { bytes, objects, objectCount: objects.length };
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
