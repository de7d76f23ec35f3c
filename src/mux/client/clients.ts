/** The attached clients: who shows what, and when they must be drawn again. */
import type { Changes } from '../model/changes.ts';
import type { Pane, Session, Window } from '../model/state.ts';
import type { Viewers } from '../model/viewers.ts';
import type { Size } from '../model/windows.ts';
import type { Client } from './client.ts';
import { PaneModes } from './pane-modes.ts';

/** A pane that reports more often than this in a period is shown once, at its end. */
const REPORTS_SHOWN_AT_ONCE = 8;
const PERIOD_MS = 250;

export function latestClient(clients: Iterable<Client>): Client | undefined {
  let latest: Client | undefined;
  for (const client of clients) if (!latest || client.activityAt > latest.activityAt) latest = client;
  return latest;
}

export class Clients implements Viewers {
  /** A client in control mode stays in this set until its connection closes. */
  readonly inControlMode = new Set<Client>();
  readonly paneModes = new PaneModes();
  /** A terminal is about to attach, and panes are being started for it. */
  expectsTerminal = false;
  private readonly all = new Set<Client>();
  /** Each pane's reports in this period, and in the one before. */
  private recentReports = new Map<Pane, number>();
  private earlierReports = new Map<Pane, number>();
  private periodTimer: NodeJS.Timeout | undefined;

  constructor(readonly sizeForNewWindow: (session: Session) => Size) {}

  drawOn(changes: Changes): void {
    changes.subscribe({
      structureChanged: () => this.sceneChanged(),
      viewChanged: (window) => this.chromeChanged(window),
      agentChanged: (reportingPane) => (reportingPane ? this.showReport(reportingPane) : this.chromeChanged()),
      screenChanged: (pane, byteCount) => {
        for (const client of this.all) client.screen.paneChanged(pane, byteCount);
      },
    });
  }

  get size(): number {
    return this.all.size;
  }

  [Symbol.iterator](): IterableIterator<Client> {
    return this.all.values();
  }

  has(client: Client): boolean {
    return this.all.has(client);
  }

  add(client: Client): void {
    this.all.add(client);
    if (client.control) this.inControlMode.add(client);
  }

  delete(client: Client): void {
    this.all.delete(client);
  }

  connectionClosed(client: Client): void {
    this.inControlMode.delete(client);
    client.dispose();
  }

  ofSession(session: Session | undefined): Client[] {
    return [...this.all].filter((client) => client.session === session && !client.isBoardOnly);
  }

  ofWindow(window: Window | undefined): Client[] {
    return [...this.all].filter((client) => client.session.current.window === window && !client.isBoardOnly);
  }

  isWatched(pane: Pane): boolean {
    for (const client of this.all) if (client.focusedPane() === pane) return true;
    return false;
  }

  latestTerminal(): Client | undefined {
    return latestClient([...this.all].filter(({ suspended, control }) => !suspended && !control));
  }

  private sceneChanged(): void {
    for (const client of this.all) client.screen.sceneChanged();
  }

  private chromeChanged(window?: Window): void {
    for (const client of window ? this.ofWindow(window) : this.all) client.screen.chromeChanged();
  }

  private showReport(pane: Pane): void {
    const count = (this.recentReports.get(pane) ?? 0) + 1;
    this.recentReports.set(pane, count);
    this.periodTimer ??= setTimeout(() => this.endPeriod(), PERIOD_MS);
    if (Math.max(count, this.earlierReports.get(pane) ?? 0) <= REPORTS_SHOWN_AT_ONCE) this.chromeChanged();
  }

  private endPeriod(): void {
    const isNoisy = (counts: Map<Pane, number>): boolean =>
      [...counts.values()].some((count) => count > REPORTS_SHOWN_AT_ONCE);
    if (isNoisy(this.recentReports) || isNoisy(this.earlierReports)) this.chromeChanged();
    this.earlierReports = isNoisy(this.recentReports) ? this.recentReports : new Map();
    this.recentReports = new Map();
    this.periodTimer = this.earlierReports.size > 0 ? setTimeout(() => this.endPeriod(), PERIOD_MS) : undefined;
  }
}
