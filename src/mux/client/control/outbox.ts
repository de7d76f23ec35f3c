/**
 * What waits to be sent to a control client, in order. Pane output stays here, and not in the socket, while the client is
 * behind, so that its age is known and it can still be dropped.
 */
import { monotonicMs } from '../../../os/clock.ts';
import type { Connection } from '../../protocol/connection.ts';

export interface Piece {
  bytes: Buffer;
  /** The pane whose output it is. Without one, it is finished lines. */
  paneId?: number;
}

interface Entry extends Piece {
  queuedAt: number;
}

interface PaneBacklog {
  entries: Set<Entry>;
  byteCount: number;
}

export class Outbox {
  byteCount = 0;
  private readonly entries = new Set<Entry>();
  private readonly backlogs = new Map<number, PaneBacklog>();

  /** `send` is given each piece in its turn, with the milliseconds that it has waited. */
  constructor(
    private readonly connection: Pick<Connection, 'isBackedUp' | 'onDrain'>,
    private readonly send: (piece: Piece, ageMs: number) => void,
  ) {
    connection.onDrain(() => this.sendWhile(() => !connection.isBackedUp));
  }

  add(piece: Piece): void {
    if (this.entries.size === 0 && !this.connection.isBackedUp) {
      this.send(piece, 0);
      return;
    }
    const entry = { ...piece, queuedAt: monotonicMs() };
    this.entries.add(entry);
    this.byteCount += entry.bytes.length;
    if (entry.paneId === undefined) return;
    const backlog = this.backlogs.get(entry.paneId) ?? { entries: new Set(), byteCount: 0 };
    this.backlogs.set(entry.paneId, backlog);
    backlog.entries.add(entry);
    backlog.byteCount += entry.bytes.length;
  }

  /** How long the oldest output of a pane has waited. */
  ageMs(paneId: number): number {
    const [oldest] = this.backlogs.get(paneId)?.entries ?? [];
    return oldest ? monotonicMs() - oldest.queuedAt : 0;
  }

  /** The panes that have output here, the one with most first. */
  panesBehind(): number[] {
    return [...this.backlogs].sort(([, a], [, b]) => b.byteCount - a.byteCount).map(([id]) => id);
  }

  dropOutputOf(paneId: number): void {
    for (const entry of this.backlogs.get(paneId)?.entries ?? []) this.remove(entry);
  }

  /** Hands everything to the socket, however far behind that is. */
  flush(): void {
    this.sendWhile(() => true);
  }

  private sendWhile(hasRoom: () => boolean): void {
    for (const entry of this.entries) {
      if (!hasRoom()) return;
      this.remove(entry);
      this.send(entry, monotonicMs() - entry.queuedAt);
    }
  }

  private remove(entry: Entry): void {
    this.entries.delete(entry);
    this.byteCount -= entry.bytes.length;
    if (entry.paneId === undefined) return;
    const backlog = this.backlogs.get(entry.paneId) as PaneBacklog;
    backlog.entries.delete(entry);
    backlog.byteCount -= entry.bytes.length;
    if (backlog.entries.size === 0) this.backlogs.delete(entry.paneId);
  }
}
