/**
 * Resizing a terminal resizes every window of its session, and reflowing hundreds of panes at once would hold up keys. So
 * they take turns, and one that is drawn or asked about goes first. Until then, its pty and its screen keep the old size.
 */
import type { LivePane } from './live-pane.ts';

const TURN_MS = 3;

export class ResizeQueue {
  private readonly waiting = new Set<LivePane>();
  private nextTurn: NodeJS.Immediate | undefined;

  constructor(private readonly guard: (work: () => void) => void) {}

  /** Replaces those that wait. */
  begin(panes: Iterable<LivePane>): void {
    this.waiting.clear();
    for (const live of panes) if (!live.fitsPane) this.waiting.add(live);
    this.takeTurn();
  }

  hurry(live: LivePane): void {
    if (this.waiting.delete(live)) live.fit();
  }

  private takeTurn(): void {
    clearImmediate(this.nextTurn);
    const endsAt = performance.now() + TURN_MS;
    for (const live of this.waiting) {
      if (performance.now() < endsAt) this.guard(() => this.hurry(live));
      else {
        this.nextTurn = setImmediate(() => this.takeTurn());
        return;
      }
    }
  }
}
