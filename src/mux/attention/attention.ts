/** Passes each change in an agent's state on to everything that shows or records it. */
import type { CurrentStatus } from '../../agents/pane-status.ts';
import type { Pane } from '../model/state.ts';
import type { Server } from '../server/server.ts';
import { EventLog } from './event-log.ts';
import { Notifier } from './notifier.ts';

export class Attention {
  readonly notifier: Notifier;
  private readonly events: EventLog;

  constructor(private readonly server: Server) {
    this.notifier = new Notifier(server);
    this.events = new EventLog(server);
  }

  statusChanged(pane: Pane, before: CurrentStatus | undefined): void {
    this.server.scenesChanged(true);
    if (pane.status.current?.since === before?.since) return;
    if (!before) this.server.host(pane).restateFocus();
    this.events.stateChanged(pane, before);
    this.notifier.stateChanged(pane);
  }

  paneClosed(pane: Pane): void {
    this.events.paneClosed(pane);
  }
}
