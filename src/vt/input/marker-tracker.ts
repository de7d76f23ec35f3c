/** Follows the paste markers in a stream of input, and decodes nothing else. The client runs it on every key. */
import { joinBytes, matchLength, NO_BYTES } from './bytes.ts';
import { PASTE_END, PASTE_START } from './paste-markers.ts';

const ESC = PASTE_START[0];

export interface SeenMarker {
  kind: 'start' | 'end';
  /** How many bytes of the stream there are up to its end. */
  byteCount: number;
}

export class MarkerTracker {
  byteCount = 0;
  lastMarker: SeenMarker | undefined;
  /** The end of the stream so far, if a marker could begin with it. */
  unfinishedMarker = NO_BYTES;

  write(read: Uint8Array): void {
    const bytes = this.unfinishedMarker.length === 0 ? read : joinBytes(this.unfinishedMarker, read);
    this.byteCount += read.length;
    this.unfinishedMarker = NO_BYTES;
    for (let index = bytes.indexOf(ESC); index >= 0; index = bytes.indexOf(ESC, index + 1)) {
      const startLength = matchLength(bytes, index, PASTE_START);
      const length = Math.max(startLength, matchLength(bytes, index, PASTE_END));
      const restLength = bytes.length - index - length;
      if (length === PASTE_START.length) {
        this.lastMarker = { kind: startLength === length ? 'start' : 'end', byteCount: this.byteCount - restLength };
      } else if (restLength === 0) this.unfinishedMarker = joinBytes(bytes.subarray(index));
    }
  }
}
