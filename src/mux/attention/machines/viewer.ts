/** Shows a pane of another machine: a window here, one for each host, attaches to it through ssh. */

import { placeOf } from '../../model/places.ts';
import { freeIndex, linkWindow } from '../../model/sessions.ts';
import type { Pane, Session } from '../../model/state.ts';
import { addWindow, draftPane } from '../../model/windows.ts';
import type { Core } from '../../pane/core.ts';
import { sshCommand, sshVariables } from './ssh.ts';

export type ViewerDependencies = Pick<Core, 'state' | 'socketPath' | 'jobs' | 'panes' | 'viewers' | 'changes'>;

export function viewerOf(
  core: ViewerDependencies,
  session: Session,
  { host, pane: remote }: NonNullable<Pane['views']>,
): Pane {
  const { state } = core;
  const launch = {
    command: sshCommand(core, host, '-t', `attach-session -f nested -t ${remote}`),
    directory: '/',
    environment: sshVariables(core),
  };
  let viewer = [...state.panes.values()].find((pane) => pane.window && pane.views?.host === host);
  if (viewer) core.panes.fitted(viewer).restart(launch, placeOf(state, viewer)?.session ?? session);
  else {
    const size = core.viewers.sizeForNewWindow(session);
    viewer = draftPane(state, launch, size, 0);
    core.panes.start(viewer, session);
    linkWindow(state, session, addWindow(state, viewer, size, host), freeIndex(session));
    // What ssh says as it fails must be read.
    viewer.options.values.set('remain-on-exit', 'failed');
  }
  viewer.views = { host, pane: remote };
  return viewer;
}

/** The host is back, so a window whose connection was cut attaches again. */
export function reviveViewer(core: ViewerDependencies, host: string): void {
  for (const pane of core.state.panes.values()) {
    const place = pane.exit && pane.views?.host === host ? placeOf(core.state, pane) : undefined;
    if (!place || !pane.views) continue;
    viewerOf(core, place.session, pane.views);
    core.changes.structureChanged();
  }
}
