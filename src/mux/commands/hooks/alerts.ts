/** tmux's alerts: a bell, activity or silence in a window. */
import { monotonicMs } from '../../../os/clock.ts';
import type { Clients } from '../../client/clients.ts';
import { noteBell } from '../../model/bells.ts';
import { getOption } from '../../model/options/store.ts';
import { linkTo, sessionsWith } from '../../model/places.ts';
import type { Alert, Pane, Session, Window } from '../../model/state.ts';
import type { Core } from '../../pane/core.ts';
import type { Hooks } from './hooks.ts';

const WORDS: Record<Alert, string> = { activity: 'Activity', bell: 'Bell', silence: 'Silence' };
/** A program can ring thousands of times a second, and each would run a hook. */
const MIN_BELL_GAP_MS = 100;

export class Alerts {
  private readonly silenceTimers = new WeakMap<Window, NodeJS.Timeout>();
  private readonly lastBells = new WeakMap<Window, number>();
  private readonly knownWindows = new WeakSet<Window>();
  private readonly currentWindows = new WeakMap<Session, Window>();

  constructor(
    private readonly parts: Pick<Core, 'state' | 'changes' | 'reporter'> & {
      clients: Clients;
      hooks: Pick<Hooks, 'fire'>;
    },
  ) {
    // What an earlier server left is not news.
    for (const window of parts.state.windows.values()) this.knownWindows.add(window);
    for (const session of parts.state.sessions.values()) this.currentWindows.set(session, session.current.window);
  }

  /** After a change of structure. Selecting a window clears its alerts in every session. That counts as activity, as does making one. */
  check(): void {
    const { state } = this.parts;
    for (const window of state.windows.values()) {
      if (!this.knownWindows.has(window)) this.activitySoon(window);
      this.knownWindows.add(window);
    }
    for (const session of state.sessions.values()) {
      const { window } = session.current;
      const before = this.currentWindows.get(session) ?? window;
      this.currentWindows.set(session, window);
      if (before === window) continue;
      for (const link of sessionsWith(state, window).flatMap(({ links }) => links))
        if (link.window === window) link.alerts = undefined;
      this.activitySoon(window);
    }
  }

  bell(pane: Pane): void {
    const { window } = pane;
    if (!window) return;
    if (!getOption(window, 'monitor-bell') || monotonicMs() - (this.lastBells.get(window) ?? 0) < MIN_BELL_GAP_MS)
      return;
    this.lastBells.set(window, monotonicMs());
    // A hook must not run inside the parser.
    queueMicrotask(() => this.parts.reporter.guard('a bell', () => this.raise(window, 'bell', pane)));
  }

  activity(window: Window): void {
    if (getOption(window, 'monitor-activity')) this.raise(window, 'activity');
    this.awaitSilence(window);
  }

  awaitSilence(window: Window): void {
    clearTimeout(this.silenceTimers.get(window));
    const seconds = getOption(window, 'monitor-silence');
    if (seconds > 0)
      this.silenceTimers.set(
        window,
        setTimeout(() => this.raise(window, 'silence'), seconds * 1000),
      );
  }

  /** A hook must not run while the server settles. */
  private activitySoon(window: Window): void {
    queueMicrotask(() => this.parts.reporter.guard('an alert', () => this.activity(window)));
  }

  private raise(window: Window, alert: Alert, ringer?: Pane): void {
    const { state, changes, hooks } = this.parts;
    for (const session of sessionsWith(state, window)) {
      const link = linkTo(session, window);
      if (!link || (alert !== 'bell' && link.alerts?.[alert])) continue;
      const clients = this.parts.clients.ofSession(session);
      const isCurrent = link === session.current;
      const isUnseen = !isCurrent || clients.length === 0;
      if (isUnseen && ringer) noteBell(link, ringer);
      else if (isUnseen) link.alerts = { ...link.alerts, [alert]: true };
      changes.viewChanged();
      const action = getOption(session, `${alert}-action`);
      if (action !== 'any' && action !== (isCurrent ? 'current' : 'other')) continue;
      const visual = getOption(session, `visual-${alert}`);
      for (const client of clients) {
        if (visual !== 'on') client.screen.announce('bell', '\x07');
        if (visual !== 'off')
          client.showMessage(`${WORDS[alert]} in ${isCurrent ? 'current window' : `window ${link.index}`}`);
      }
      hooks.fire({ name: `alert-${alert}`, session, window });
    }
  }
}
