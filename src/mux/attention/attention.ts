/** Passes each change in an agent's state on to everything that shows or records it. */

import type { CurrentStatus } from '../../agents/status/pane-status.ts';
import type { Pane } from '../model/state.ts';
import type { Server } from '../server/server.ts';
import { EventLog } from './event-log.ts';
import { HookCalls } from './hook-calls.ts';
import { Notifier } from './notifier.ts';
import { PendingRequests } from './pending-requests.ts';

/** A pane that reports more often than this in a period is shown once, at its end. */
const REPORTS_SHOWN_AT_ONCE = 8;
const PERIOD_MS = 250;

export class Attention {
  readonly notifier: Notifier;
  readonly requests: PendingRequests;
  readonly hookCalls: HookCalls;
  private readonly events: EventLog;
  /** Reports in this period, and in the one before. */
  private recent = new Map<Pane, number>();
  private earlier = new Map<Pane, number>();
  private periodTimer: NodeJS.Timeout | undefined;

  constructor(private readonly server: Server) {
    this.notifier = new Notifier(server);
    this.requests = new PendingRequests(server);
    this.hookCalls = new HookCalls(server);
    this.events = new EventLog(server);
  }

  statusChanged(pane: Pane, before: CurrentStatus | undefined): void {
    this.show(pane);
    this.server.survival.dataChanged();
    this.server.wakeWatchers();
    if (pane.status.current?.since !== before?.since) {
      if (!before) this.server.host(pane).restateFocus();
      this.events.stateChanged(pane, before);
      this.notifier.stateChanged(pane);
    }
    this.requests.statusChanged(pane);
  }

  /** Something that the board shows has changed, other than a state. */
  factsChanged(): void {
    this.server.scenesChanged(true);
    this.server.wakeWatchers();
  }

  bindingChanged(): void {
    this.factsChanged();
    this.server.survival.dataChanged();
  }

  paneClosed(pane: Pane): void {
    this.events.paneClosed(pane);
    this.hookCalls.paneClosed(pane);
  }

  private show(pane: Pane): void {
    const count = (this.recent.get(pane) ?? 0) + 1;
    this.recent.set(pane, count);
    this.periodTimer ??= setTimeout(() => this.endPeriod(), PERIOD_MS);
    if (Math.max(count, this.earlier.get(pane) ?? 0) <= REPORTS_SHOWN_AT_ONCE) this.server.scenesChanged(true);
  }

  private endPeriod(): void {
    const isNoisy = (counts: Map<Pane, number>): boolean =>
      [...counts.values()].some((count) => count > REPORTS_SHOWN_AT_ONCE);
    if (isNoisy(this.recent) || isNoisy(this.earlier)) this.server.scenesChanged(true);
    this.earlier = isNoisy(this.recent) ? this.recent : new Map();
    this.recent = new Map();
    this.periodTimer = this.earlier.size > 0 ? setTimeout(() => this.endPeriod(), PERIOD_MS) : undefined;
  }
}
