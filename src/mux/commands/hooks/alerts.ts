/** tmux's alerts: a bell, activity or silence in a window. */
import { monotonicMs } from '../../../os/clock.ts';
import { getOption } from '../../model/options/store.ts';
import { linkTo, sessionsWith } from '../../model/places.ts';
import type { Alert, Window } from '../../model/state.ts';
import type { Server } from '../../server/server.ts';

const WORDS: Record<Alert, string> = { activity: 'Activity', bell: 'Bell', silence: 'Silence' };
/** A program can ring thousands of times a second, and each would run a hook. */
const MIN_BELL_GAP_MS = 100;

export class Alerts {
  private readonly silenceTimers = new WeakMap<Window, NodeJS.Timeout>();
  private readonly lastBells = new WeakMap<Window, number>();

  constructor(private readonly server: Server) {}

  bell(window: Window): void {
    if (!getOption(window, 'monitor-bell') || monotonicMs() - (this.lastBells.get(window) ?? 0) < MIN_BELL_GAP_MS)
      return;
    this.lastBells.set(window, monotonicMs());
    // A hook must not run inside the parser.
    queueMicrotask(() => this.server.reporter.guard('a bell', () => this.raise(window, 'bell')));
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

  private raise(window: Window, alert: Alert): void {
    const { server } = this;
    for (const session of sessionsWith(server.state, window)) {
      const link = linkTo(session, window);
      if (!link || (alert !== 'bell' && link.alerts?.[alert])) continue;
      const clients = server.clients.ofSession(session);
      const isCurrent = link === session.current;
      if (!isCurrent || clients.length === 0) link.alerts = { ...link.alerts, [alert]: true };
      server.changes.viewChanged();
      const action = getOption(session, `${alert}-action`);
      if (action !== 'any' && action !== (isCurrent ? 'current' : 'other')) continue;
      const visual = getOption(session, `visual-${alert}`);
      for (const client of clients) {
        if (visual !== 'on') client.screen.announce('bell', '\x07');
        if (visual !== 'off')
          client.showMessage(`${WORDS[alert]} in ${isCurrent ? 'current window' : `window ${link.index}`}`);
      }
      server.hooks.fire({ name: `alert-${alert}`, session, window });
    }
  }
}
