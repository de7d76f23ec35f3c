/** What the server does about the things that a pane's program says besides its state, and about its end. */

import { hostname } from 'node:os';
import type { TerminalEvent } from '../../vt/events.ts';
import type { Attention } from '../attention/attention.ts';
import type { Clients } from '../client/clients.ts';
import type { Alerts } from '../commands/hooks/alerts.ts';
import type { Hooks } from '../commands/hooks/hooks.ts';
import { addBuffer } from '../model/buffers.ts';
import { now } from '../model/clock.ts';
import { getOption } from '../model/options/store.ts';
import { linkTo, placeOf } from '../model/places.ts';
import type { Pane, PaneExit } from '../model/state.ts';
import { removePane } from '../model/windows.ts';
import type { Core } from '../pane/core.ts';

export interface PaneEventParts extends Pick<Core, 'state' | 'changes'> {
  readonly clients: Clients;
  readonly attention: Pick<Attention, 'notifier'>;
  readonly alerts: Pick<Alerts, 'bell'>;
  readonly hooks: Pick<Hooks, 'fire' | 'leadWith'>;
}

function writeClipboard(parts: PaneEventParts, pane: Pane, selection: string, data: Uint8Array): void {
  if (getOption(parts.state, 'set-clipboard') !== 'on') return;
  const { window } = pane;
  if (data.length > 0) addBuffer(parts.state, data);
  queueMicrotask(() => parts.hooks.fire({ name: 'pane-set-clipboard', pane }));
  for (const client of parts.clients)
    if (window ? linkTo(client.session, window) : client.dialog?.paneId === pane.id)
      client.clipboard.copy(data, { letters: selection });
}

export function handlePaneEvent(parts: PaneEventParts, pane: Pane, event: TerminalEvent): void {
  switch (event.type) {
    case 'title':
      if (pane.window) parts.changes.viewChanged(pane.window);
      return;
    case 'directory':
      if (['', 'localhost', hostname()].includes(event.host)) pane.announcedDirectory = event.path;
      return;
    case 'bell':
      parts.alerts.bell(pane);
      return;
    case 'clipboard':
      writeClipboard(parts, pane, event.selection, event.data);
  }
}

export function handlePaneExit(parts: PaneEventParts, pane: Pane, exit: PaneExit): void {
  pane.exit = exit;
  pane.exitedAt = now();
  const remain = getOption(pane, 'remain-on-exit');
  const succeeded = exit.kind === 'status' && exit.status === 0;
  if (remain === 'off' || (remain === 'failed' && succeeded)) {
    // What the program wrote last may not have been drawn yet.
    for (const client of parts.clients.ofWindow(pane.window)) client.screen.drawNow();
    parts.attention.notifier.paneEnding(pane);
    const place = placeOf(parts.state, pane);
    removePane(parts.state, pane);
    parts.hooks.leadWith({ name: 'pane-exited', pane, window: place?.window });
    parts.changes.structureChanged();
    return;
  }
  parts.changes.screenChanged(pane);
  parts.changes.structureChanged();
  parts.hooks.fire({ name: 'pane-died', pane });
}
