/** Choosing what a session shows. */
import { selectLink } from './sessions.ts';
import type { Pane, Place, Window } from './state.ts';
import { selectPane } from './windows.ts';

/** Moving to another pane ends a zoom, unless told to keep it. */
export function focusPane(window: Window, pane: Pane, { keepZoom = false } = {}): void {
  if (pane !== window.active && !keepZoom) window.zoomed = false;
  selectPane(window, pane);
}

export function showPlace({ session, link, window, pane }: Place, { keepZoom = false } = {}): void {
  focusPane(window, pane, { keepZoom });
  selectLink(session, link);
}
