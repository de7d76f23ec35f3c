/**
 * What a client has read from its terminal and may still have to send. Bytes are numbered from the client's start, and
 * are kept until a server confirms that it is done with them. Each read stays a piece of its own, so that the next
 * server decodes it as the last one did.
 */
import type { SentInput } from '../mux/protocol/messages.ts';
import { monotonicMs } from '../os/clock.ts';
import { joinBytes, textOf } from '../vt/input/bytes.ts';
import { MarkerTracker } from '../vt/input/marker-tracker.ts';

/** Past this, what no server has confirmed is dropped. */
const MAX_HELD_KEY_BYTES = 16 * 1024 * 1024;

export class KeptInput {
  /** How many bytes have been added. */
  byteCount = 0;
  confirmedCount = 0;
  /** Follows every byte that has left this client or was dropped, whether or not a server has read it. */
  private readonly tracker = new MarkerTracker();
  private sent: Uint8Array[] = [];
  private unsent: Uint8Array[] = [];
  private unsentTimes: SentInput['unsent'] = [];
  private keptFrom = 0;

  add(bytes: Uint8Array): void {
    if (this.byteCount - this.keptFrom > MAX_HELD_KEY_BYTES) {
      // They count as sent, so the next server sees that some are missing, says so, and cuts a paste there.
      this.takeUnsent();
      this.dropBefore(this.byteCount);
    }
    this.unsent.push(joinBytes(bytes));
    this.byteCount += bytes.length;
    this.unsentTimes.push([this.byteCount, Math.floor(monotonicMs())]);
  }

  takeUnsent(): Uint8Array[] {
    const pieces = this.unsent;
    this.unsent = [];
    this.unsentTimes = [];
    for (const bytes of pieces) {
      this.tracker.write(bytes);
      this.sent.push(bytes);
    }
    return pieces;
  }

  /** All from that byte on, or undefined if some of it is gone. */
  takeFrom(byteCount: number): Uint8Array[] | undefined {
    this.confirm(byteCount);
    if (this.keptFrom !== byteCount) return undefined;
    this.takeUnsent();
    return this.sent;
  }

  confirm(byteCount: number): void {
    this.confirmedCount = Math.max(this.confirmedCount, byteCount);
    this.dropBefore(byteCount);
  }

  describe(): SentInput {
    const { byteCount, lastMarker, unfinishedMarker } = this.tracker;
    const { keptFrom, confirmedCount } = this;
    return {
      byteCount,
      unsent: this.unsentTimes,
      keptFrom,
      confirmedCount,
      lastMarker,
      unfinishedMarker: textOf(unfinishedMarker),
    };
  }

  private dropBefore(byteCount: number): void {
    let count = 0;
    while (count < this.sent.length && this.keptFrom < byteCount) this.keptFrom += this.sent[count++].length;
    this.sent = this.sent.slice(count);
  }
}
