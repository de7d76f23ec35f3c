/**
 * Keeps a program's answers back while the outer terminal is being asked for its colours. Every answer behind the first
 * waits too: programs send a query that all terminals answer last, and take its answer to mean that no more will come.
 */
import type { OuterTerminal } from '../../vt/colors.ts';

/** A program that asks more than this during one wait is answered from what is known. */
const MAX_HELD_REPLIES = 4096;

type Reply = string | ((outer: OuterTerminal) => string);

export class HeldReplies {
  private replies: Reply[] = [];
  private timer: NodeJS.Timeout | undefined;

  /** `giveUp` is called when the replies may wait no longer, and must take them. */
  constructor(private readonly giveUp: () => void) {}

  get isHolding(): boolean {
    return this.timer !== undefined;
  }

  holdFor(waitMs: number): void {
    // Timers run before reads, so after a busy spell the terminal's answer may be waiting unread.
    const timer = setTimeout(() => setImmediate(() => this.timer === timer && this.giveUp()), waitMs);
    this.timer = timer;
  }

  add(reply: Reply): void {
    if (this.replies.push(reply) >= MAX_HELD_REPLIES) this.giveUp();
  }

  /** Ends the wait, and gives the answers in the order asked. */
  take(outer: OuterTerminal): string {
    const { replies } = this;
    this.clear();
    return replies.map((reply) => (typeof reply === 'string' ? reply : reply(outer))).join('');
  }

  clear(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    this.replies = [];
  }
}
