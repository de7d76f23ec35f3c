/**
 * A chunk of history that takes no more lines. Its bytes are kept as they are until `compress` is called, which the server
 * does only outside a flood. Either way they are read through a small cache, so no reader can tell which.
 *
 * Plain bytes are held in a resizable ArrayBuffer, because shrinking one gives its pages back to the system at once. An
 * ordinary buffer would wait for a garbage collection, and then stay in the C library's heap.
 */

import { type Chunk, isWideTailCode, laneOffsetsOfWideTails, placementKeysOf } from './line-codec.ts';
import { CHUNK_BYTES } from './sizes.ts';

/** The terminal imports no library, so its owner supplies the compression. */
export interface Codec {
  compress(bytes: Uint8Array): Uint8Array;
  expand(compressed: Uint8Array, length: number): Uint8Array;
}

type Plain = { form: 'plain'; bytes: Uint8Array<ArrayBuffer> };
type Compressed = { form: 'compressed'; bytes: Uint8Array; codec: Codec; wideTails: WideTails };

/** A bit for each byte from `from` on, or no bits if none is set. With it, a change of width expands no chunk. */
interface WideTails {
  from: number;
  bits: Uint8Array | undefined;
}

/** Enough for the views of a few panes in copy mode, each of which may span two chunks. */
const CACHED_CHUNKS = 6;
/** The most recently read is first. */
const cache: { owner: ClosedChunk; chunk: Chunk }[] = [];

/** Freed buffers that are kept, so that a flood into a full history allocates none. */
const SPARE_BUFFERS = 4;
const spares: Plain['bytes'][] = [];

export class ClosedChunk {
  readonly length: number;
  private stored: Plain | Compressed;
  /** The stores and the checkpoints that can read it. One that never says it is done leaves it to the garbage collector. */
  private holders = 1;
  private knownPlacementKeys: number[] | undefined = undefined;

  /** It copies the bytes, and keeps `objects` itself. */
  constructor(
    bytes: Uint8Array,
    readonly objects: Chunk['objects'],
    /** Names it in a checkpoint. It gets another once its lines may differ from those that were saved. */
    public name: string | undefined,
  ) {
    this.length = bytes.length;
    this.stored = { form: 'plain', bytes: takeBuffer(bytes.length) };
    this.stored.bytes.set(bytes);
  }

  get isCompressed(): boolean {
    return this.stored.form === 'compressed';
  }

  get byteSize(): number {
    const { stored } = this;
    return stored.bytes.length + (stored.form === 'compressed' ? (stored.wideTails.bits?.length ?? 0) : 0);
  }

  get placementKeys(): readonly number[] {
    this.knownPlacementKeys ??= placementKeysOf(this.objects);
    return this.knownPlacementKeys;
  }

  hold(): this {
    this.holders++;
    return this;
  }

  release(): void {
    if (--this.holders === 0 && this.stored.form === 'plain') freeBuffer(this.stored.bytes);
  }

  /** Good until another chunk is read. */
  read(): Chunk {
    if (cache.length > 0 && cache[0].owner === this) return cache[0].chunk;
    const at = cache.findIndex(({ owner }) => owner === this);
    const entry = at >= 0 ? cache.splice(at, 1)[0] : { owner: this, chunk: this.copyForCache() };
    cache.unshift(entry);
    return entry.chunk;
  }

  copyTo(target: Uint8Array, at: number): void {
    const { stored, length } = this;
    target.set(
      stored.form === 'plain' ? stored.bytes.subarray(0, length) : stored.codec.expand(stored.bytes, length),
      at,
    );
  }

  /** `lineStarts` are those of its newest lines, in order. Earlier ones may have been dropped. */
  compress(codec: Codec, lineStarts: number[]): void {
    const { stored } = this;
    if (stored.form !== 'plain') return;
    const chunk = this.read();
    const wideTails: WideTails = { from: lineStarts[0], bits: undefined };
    for (const offset of lineStarts.flatMap((start) => laneOffsetsOfWideTails(chunk, start))) {
      wideTails.bits ??= new Uint8Array((this.length + 7) >> 3);
      wideTails.bits[offset >> 3] |= 1 << (offset & 7);
    }
    this.stored = { form: 'compressed', bytes: codec.compress(chunk.bytes.subarray(0, this.length)), codec, wideTails };
    freeBuffer(stored.bytes);
  }

  /** Whether the lane byte at `offset` is the second half of a wide character. */
  isWideTailAt(offset: number): boolean {
    const { stored } = this;
    if (stored.form === 'plain') return isWideTailCode(stored.bytes[offset]);
    const { from, bits } = stored.wideTails;
    if (offset < from) return isWideTailCode(this.read().bytes[offset]);
    return bits !== undefined && (bits[offset >> 3] & (1 << (offset & 7))) !== 0;
  }

  private copyForCache(): Chunk {
    const evicted = cache.length === CACHED_CHUNKS ? cache.pop()?.chunk.bytes : undefined;
    const bytes =
      evicted && evicted.length >= this.length ? evicted : new Uint8Array(Math.max(this.length, CHUNK_BYTES));
    this.copyTo(bytes, 0);
    return { bytes, objects: this.objects };
  }
}

function takeBuffer(length: number): Plain['bytes'] {
  const size = Math.max(length, CHUNK_BYTES);
  const spare = size === CHUNK_BYTES ? spares.pop() : undefined;
  return spare ?? new Uint8Array(new ArrayBuffer(size, { maxByteLength: size }));
}

function freeBuffer(bytes: Plain['bytes']): void {
  if (spares.length < SPARE_BUFFERS && bytes.length === CHUNK_BYTES) spares.push(bytes);
  else bytes.buffer.resize(0);
}
