/** Finds the user's detach keys in a terminal's input, for when no server is there to act on them. */
import type { DetachKeys } from '../mux/protocol/messages.ts';
import { monotonicMs } from '../os/clock.ts';
import { InputDecoder } from '../vt/input/decoder.ts';
import type { InputEvent } from '../vt/input/events.ts';
import { isModifierKey } from '../vt/input/key.ts';
import { bindingNames } from '../vt/input/key-names.ts';

export class DetachMatcher {
  private readonly decoder = new InputDecoder((event) => this.follow(event));
  private isPastPrefix = false;
  private hasMatched = false;
  private lastReadAt = 0;

  constructor(private readonly keys: () => DetachKeys) {}

  /** Returns whether this read finishes a detach key. `isInPaste` is whether a paste was open before it. */
  write(bytes: Uint8Array, { isInPaste }: { isInPaste: boolean }): boolean {
    const { decoder } = this;
    const time = monotonicMs();
    if (time - this.lastReadAt >= (decoder.pendingTimeoutMs() ?? Number.POSITIVE_INFINITY)) decoder.expire();
    if (isInPaste !== decoder.isPasting) decoder.restore({ ...decoder.save(), isPasting: isInPaste });
    this.lastReadAt = time;
    this.hasMatched = false;
    decoder.write(bytes);
    return this.hasMatched;
  }

  private follow(event: InputEvent): void {
    if (event.type === 'paste-start') this.isPastPrefix = false;
    if (event.type !== 'key' || event.key.action === 'release' || isModifierKey(event.key)) return;
    const { prefixes, afterPrefix, alone } = this.keys();
    const names = bindingNames(event.key);
    const isAmong = (keys: string[]): boolean => keys.some((key) => names.includes(key));
    if (isAmong(this.isPastPrefix ? afterPrefix : alone)) this.hasMatched = true;
    this.isPastPrefix = !this.isPastPrefix && isAmong(prefixes);
  }
}
