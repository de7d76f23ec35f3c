/** What the server does about the things that a pane's program says besides its state, and about its end. */

import { hostname } from 'node:os';
import type { TerminalEvent } from '../../vt/events.ts';
import { addBuffer } from '../model/buffers.ts';
import { now } from '../model/clock.ts';
import { getOption } from '../model/options/store.ts';
import { linkTo, placeOf } from '../model/places.ts';
import type { Pane, PaneExit } from '../model/state.ts';
import { removePane } from '../model/windows.ts';
import type { Server } from './server.ts';

function writeClipboard(server: Server, pane: Pane, selection: string, data: Uint8Array): void {
  if (getOption(server.state, 'set-clipboard') !== 'on') return;
  const { window } = pane;
  if (data.length > 0) addBuffer(server.state, data);
  queueMicrotask(() => server.hooks.fire({ name: 'pane-set-clipboard', pane }));
  for (const client of server.clients)
    if (window ? linkTo(client.session, window) : client.dialog?.pane === pane) client.outer.copy(data, selection);
}

export function handlePaneEvent(server: Server, pane: Pane, event: TerminalEvent): void {
  switch (event.type) {
    case 'title':
      for (const client of server.clients.ofWindow(pane.window)) client.screen.sceneChanged(true);
      return;
    case 'directory':
      if (['', 'localhost', hostname()].includes(event.host)) pane.announcedDirectory = event.path;
      return;
    case 'bell':
      if (pane.window) server.alerts.bell(pane.window);
      return;
    case 'clipboard':
      writeClipboard(server, pane, event.selection, event.data);
  }
}

export function handlePaneExit(server: Server, pane: Pane, exit: PaneExit): void {
  pane.exit = exit;
  pane.exitedAt = now();
  const remain = getOption(pane, 'remain-on-exit');
  const succeeded = exit.kind === 'status' && exit.status === 0;
  if (remain === 'off' || (remain === 'failed' && succeeded)) {
    // What it wrote last may not have been drawn yet.
    for (const client of server.clients.ofWindow(pane.window)) client.screen.drawNow();
    server.attention.notifier.paneEnding(pane);
    const place = placeOf(server.state, pane);
    removePane(server.state, pane);
    server.changes.structureChanged();
    server.hooks.fire({ name: 'pane-exited', pane, window: place?.window });
    return;
  }
  server.changes.screenChanged(pane);
  server.changes.structureChanged();
  server.hooks.fire({ name: 'pane-died', pane });
}
