/** A little after a pane has written, checks what runs in it. Output is the only sign of that, so an idle server never checks. */

import { monotonicMs } from '../../os/clock.ts';
import type { Attention } from '../attention/attention.ts';
import type { FormatSources } from '../client/formats/subject.ts';
import { updateWindowName } from '../client/window-names.ts';
import type { Alerts } from '../commands/hooks/alerts.ts';
import type { Hooks } from '../commands/hooks/hooks.ts';
import { now } from '../model/clock.ts';
import type { Pane } from '../model/state.ts';
import type { Core } from '../pane/core.ts';
import type { ForegroundChange } from '../pane/foreground.ts';
import type { LivePane } from '../pane/live-pane.ts';

const CHECK_DELAY_MS = 150;
/** The slowest pace for a pane that keeps printing and gets no input. It is checked as usual once it stops. */
const BUSY_CHECK_MS = 1000;

interface CheckParts extends FormatSources, Pick<Core, 'changes' | 'reporter'> {
  readonly attention: Pick<Attention, 'waitingCommands' | 'watchOf'>;
  readonly alerts: Pick<Alerts, 'activity'>;
  readonly hooks: Pick<Hooks, 'check'>;
}

export class OutputCheck {
  private readonly pending = new Set<Pane>();
  /** Panes whose window may need another name. */
  private readonly naming = new Set<Pane>();
  /** Panes that have printed since their processes were last looked at. */
  private readonly unreviewed = new Set<Pane>();
  private readonly reviewedAt = new WeakMap<Pane, number>();
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly parts: CheckParts) {}

  /** This is on the path of every read. */
  schedule(pane: Pane): void {
    this.pending.add(pane);
    this.startTimer();
  }

  /** An agent may be found only after the check that asked for a reading of the process table. */
  agentChanged(pane: Pane | undefined): void {
    if (!pane) return;
    this.naming.add(pane);
    this.startTimer();
  }

  private startTimer(): void {
    this.timer ??= setTimeout(
      () => this.parts.reporter.guard('a check of panes', () => this.checkPending()),
      CHECK_DELAY_MS,
    );
  }

  /** A reading of the process table may come after the check that asked for it. */
  foregroundChanged(pane: Pane, what: ForegroundChange): void {
    const { changes, hooks, reporter } = this.parts;
    reporter.guard(`pane %${pane.id}`, () => {
      if (this.rename(pane)) queueMicrotask(() => hooks.check());
      // The pane's directory is saved.
      if (what === 'directory') changes.agentChanged();
      changes.viewChanged();
    });
  }

  private checkPending(): void {
    const { panes, hooks, changes } = this.parts;
    const printed = new Set(this.pending);
    this.timer = undefined;
    this.pending.clear();
    // A hook for an earlier pane may have closed a later one.
    for (const pane of new Set([...printed, ...this.unreviewed])) {
      this.unreviewed.delete(pane);
      if (panes.find(pane.id)) this.check(pane, { hasPrinted: printed.has(pane) });
    }
    if (this.unreviewed.size > 0) this.startTimer();
    for (const pane of this.naming) if (this.rename(pane)) changes.viewChanged();
    this.naming.clear();
    hooks.check();
  }

  /** Returns whether its window has got another name. */
  private rename(pane: Pane): boolean {
    const { window } = pane;
    return window?.active === pane && updateWindowName(this.parts, window);
  }

  private check(pane: Pane, { hasPrinted }: { hasPrinted: boolean }): void {
    const live = this.parts.panes.fitted(pane);
    const paceMs = hasPrinted ? live.outputRun.backoffMs(BUSY_CHECK_MS, live.lastInputAt) : 0;
    if (monotonicMs() - (this.reviewedAt.get(pane) ?? 0) >= paceMs) this.review(live);
    else this.unreviewed.add(pane);
    const { window } = pane;
    if (!window || !hasPrinted) return;
    window.activityAt = now();
    this.parts.alerts.activity(window);
  }

  private review(live: LivePane): void {
    const { pane } = live;
    this.reviewedAt.set(pane, monotonicMs());
    live.updateCommand();
    this.parts.attention.watchOf(pane).review();
    this.naming.add(pane);
  }
}
