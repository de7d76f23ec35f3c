/** Compresses the history of panes that are not flooding, a chunk in each turn of the event loop. */
import { setImmediate as nextTurn } from 'node:timers/promises';
import { constants, deflateRawSync, inflateRawSync } from 'node:zlib';
import { DebouncedTask } from '../../os/debounced-task.ts';
import { collectYoungGarbage } from '../../os/young-garbage.ts';
import type { Codec } from '../../vt/history/closed-chunk.ts';
import type { History } from '../../vt/history/history.ts';

const TICK_MS = 1000;
/** A pane that fills more chunks than this in a tick would drop most of them soon after they were compressed. */
const FLOOD_CHUNKS = 8;
/** Each leaves garbage outside V8's heap. If that piled up, the C library would keep its memory for good. */
const CHUNKS_PER_COLLECTION = 32;

/** Under a millisecond for a chunk. The default level takes three times as long, and saves a tenth. */
const LEVEL = 4;

export const DEFLATE: Codec = {
  // Copied, since zlib's result is a view of a larger buffer.
  compress: (bytes) => new Uint8Array(deflateRawSync(bytes, { level: LEVEL })),
  // With a byte to spare, zlib needs no second buffer to find the end.
  expand: (compressed, length) =>
    inflateRawSync(compressed, { chunkSize: Math.max(length + 1, constants.Z_MIN_CHUNK) }),
};

export class HistoryCompressor {
  /** The histories that have plain chunks, each with its `chunksClosed` at the start of the tick. */
  private readonly waiting = new Map<History, number>();
  private readonly task: DebouncedTask;
  private compressedCount = 0;

  constructor(failed: (error: unknown) => void) {
    this.task = new DebouncedTask(TICK_MS, () => this.compressWaiting(), failed);
  }

  /** The history may have grown. With nothing to compress, no timer is set. */
  note(history: History): void {
    if (this.waiting.has(history) || !history.canCompress) return;
    this.waiting.set(history, history.chunksClosed);
    this.task.soon();
  }

  private async compressWaiting(): Promise<void> {
    for (const [history, closedBefore] of [...this.waiting]) {
      while (history.canCompress && history.chunksClosed - closedBefore <= FLOOD_CHUNKS) {
        history.compressChunk(DEFLATE);
        if (++this.compressedCount % CHUNKS_PER_COLLECTION === 0) collectYoungGarbage();
        await nextTurn();
      }
      this.waiting.delete(history);
      this.note(history);
    }
  }
}
