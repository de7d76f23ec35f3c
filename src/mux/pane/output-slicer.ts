/** Parses a pane's output a bounded slice at a time, so that no pane keeps the others, or a key, waiting. */
import { NO_BYTES } from '../../vt/input/bytes.ts';

/** How long one pane may parse before the event loop turns. */
const MAX_SLICE_MS = 4;

interface SlicerListener {
  /** Parses some of the bytes, and returns where it stopped. */
  parse(bytes: Uint8Array, start: number, end: number): number;
  parsed(byteCount: number): void;
  /** While it is behind, it must be given nothing more. */
  setBehind(isBehind: boolean): void;
}

export class OutputSlicer {
  /** What waits for a later turn. */
  backlog = NO_BYTES;
  private nextTurn: NodeJS.Immediate | undefined;

  constructor(private readonly listener: SlicerListener) {}

  /** Keeps no reference to the bytes. */
  take(bytes: Uint8Array, length: number): void {
    const { listener } = this;
    const deadline = performance.now() + MAX_SLICE_MS;
    let at = listener.parse(bytes, 0, length);
    while (at < length && performance.now() < deadline) at = listener.parse(bytes, at, length);
    this.backlog = at < length ? new Uint8Array(bytes.subarray(at, length)) : NO_BYTES;
    this.resume();
    listener.parsed(at);
    listener.setBehind(this.backlog.length > 0);
  }

  pause(): void {
    clearImmediate(this.nextTurn);
    this.nextTurn = undefined;
  }

  resume(): void {
    if (this.backlog.length === 0) return;
    this.nextTurn ??= setImmediate(() => {
      this.nextTurn = undefined;
      this.take(this.backlog, this.backlog.length);
    });
  }

  clear(): void {
    this.pause();
    this.backlog = NO_BYTES;
  }
}
