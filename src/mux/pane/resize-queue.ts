/**
 * Resizing a terminal resizes every window of its session, and reflowing hundreds of panes at once would hold up keys. So
 * they take turns, and one that is drawn or asked about goes first. Until then, its pty and its screen keep the old size.
 */
import type { PaneHost } from './host.ts';

const TURN_MS = 3;

export class ResizeQueue {
  private readonly waiting = new Set<PaneHost>();
  private nextTurn: NodeJS.Immediate | undefined;

  constructor(private readonly guard: (work: () => void) => void) {}

  /** Replaces those that wait. */
  begin(hosts: Iterable<PaneHost>): void {
    this.waiting.clear();
    for (const host of hosts) if (!host.fitsPane) this.waiting.add(host);
    this.takeTurn();
  }

  hurry(host: PaneHost): void {
    if (this.waiting.delete(host)) host.fit();
  }

  private takeTurn(): void {
    clearImmediate(this.nextTurn);
    const endsAt = performance.now() + TURN_MS;
    for (const host of this.waiting) {
      if (performance.now() < endsAt) this.guard(() => this.hurry(host));
      else {
        this.nextTurn = setImmediate(() => this.takeTurn());
        return;
      }
    }
  }
}
