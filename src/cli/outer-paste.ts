/** Whether the terminal is in the middle of a paste. If the client left then, the user's shell would run the rest. */
import { monotonicMs } from '../os/clock.ts';
import { MarkerTracker, type SeenMarker } from '../vt/input/marker-tracker.ts';
import { PASTE_STALL_MS } from '../vt/input/paste-markers.ts';

/** Ctrl+C, in each keyboard encoding. The server's decoder is too large to load here. */
const INTERRUPT = /\x03|\x1b\[((99[\d:]*|\d+:\d*:99);(5|69|133|197)(:[12])?u|27;5;(99|67)~)/;
/** Nothing but Ctrl+C, encoded keys, and focus and mouse reports. */
const NO_TEXT = /^(\x03|\x1b\[([\d:;]+u|27;\d+;\d+~|[IO]|<[\d;]+[Mm]))+$/;

export class OuterPaste {
  private readonly markers = new MarkerTracker();
  /** The start marker of a paste that Ctrl+C has ended. */
  private interrupted: SeenMarker | undefined;
  private lastTextAt = 0;

  get isOpen(): boolean {
    const { lastMarker } = this.markers;
    return lastMarker?.kind === 'start' && lastMarker !== this.interrupted;
  }

  get hasStalled(): boolean {
    return monotonicMs() - this.lastTextAt >= PASTE_STALL_MS;
  }

  /** Whether the next read holds a Ctrl+C that was pressed, and not pasted. */
  isInterrupt(bytes: Uint8Array): boolean {
    const text = Buffer.from(bytes).toString('latin1');
    if (this.isOpen) return this.hasStalled && NO_TEXT.test(text) && INTERRUPT.test(text);
    return INTERRUPT.test(text.split('[200~', 1)[0]);
  }

  write(bytes: Uint8Array): void {
    const { markers } = this;
    if (this.isOpen && this.isInterrupt(bytes)) this.interrupted = markers.lastMarker;
    markers.write(bytes);
    if (this.isOpen && !NO_TEXT.test(Buffer.from(bytes).toString('latin1'))) this.lastTextAt = monotonicMs();
  }
}
