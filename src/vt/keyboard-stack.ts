import { MAX_KEYBOARD_STACK } from './limits.ts';

const KNOWN_FLAGS = 0b11111;

/** The kitty keyboard flags of one screen, and those that were pushed aside. */
export class KeyboardStack {
  flags = 0;
  /** Oldest first. */
  readonly pushed: number[] = [];

  /** A full stack forgets its oldest entry, as the protocol asks. */
  push(flags: number): void {
    if (this.pushed.push(this.flags) > MAX_KEYBOARD_STACK) this.pushed.shift();
    this.set(flags);
  }

  /** Popping more than was pushed turns every flag off. */
  pop(count: number): void {
    const remaining = this.pushed.length - count;
    this.flags = remaining >= 0 ? this.pushed[remaining] : 0;
    this.pushed.length = Math.max(remaining, 0);
  }

  set(flags: number): void {
    this.flags = flags & KNOWN_FLAGS;
  }

  clear(): void {
    this.flags = 0;
    this.pushed.length = 0;
  }
}
