/** Shows a pane of another machine: a window here, one for each host, attaches to it through ssh. */

import { sizeForNewWindow } from '../../client/window-sizes.ts';
import { placeOf } from '../../model/places.ts';
import { freeIndex, linkWindow } from '../../model/sessions.ts';
import type { Pane, Session } from '../../model/state.ts';
import { addWindow, draftPane } from '../../model/windows.ts';
import type { Server } from '../../server/server.ts';
import { sshCommand, sshVariables } from './ssh.ts';

export function viewerOf(server: Server, session: Session, { host, pane: remote }: NonNullable<Pane['views']>): Pane {
  const { state } = server;
  const launch = {
    command: sshCommand(server, host, '-t', `attach-session -f nested -t ${remote}`),
    directory: '/',
    environment: sshVariables(server),
  };
  let viewer = [...state.panes.values()].find((pane) => pane.window && pane.views?.host === host);
  if (viewer) server.host(viewer).restart(launch, placeOf(state, viewer)?.session ?? session);
  else {
    const size = sizeForNewWindow(server, session);
    viewer = draftPane(state, launch, size, 0);
    server.startPane(viewer, session);
    linkWindow(state, session, addWindow(state, viewer, size, host), freeIndex(session));
    // What ssh says as it fails must be read.
    viewer.options.values.set('remain-on-exit', 'failed');
  }
  viewer.views = { host, pane: remote };
  return viewer;
}

/** The host is back, so a window whose connection was cut attaches again. */
export function reviveViewer(server: Server, host: string): void {
  for (const pane of server.state.panes.values()) {
    const place = pane.exit && pane.views?.host === host ? placeOf(server.state, pane) : undefined;
    if (!place || !pane.views) continue;
    viewerOf(server, place.session, pane.views);
    server.settle();
  }
}
