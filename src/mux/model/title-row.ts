/**
 * The row above a window's top panes, which holds their titles. A window of several panes gets it with its first agent,
 * and keeps it while it has several, so that agents that come and go resize nobody.
 */

import { type BorderStatus, paneRects } from '../../layout/tree.ts';
import { holdsAgent } from './agent-names.ts';
import { getOption, inheritedValue } from './options/store.ts';
import type { Window } from './state.ts';

export function borderStatus(window: Window): BorderStatus {
  const isChosen = inheritedValue(window.options, 'pane-border-status') !== undefined;
  return window.hasHeldAgent && !isChosen ? 'top' : getOption(window, 'pane-border-status');
}

/** A top pane of one row has none to give, so the window then waits for a layout with room. */
export function wantsTitleRow(window: Window): boolean {
  if (window.panes.length < 2) return false;
  if (window.hasHeldAgent) return true;
  return (
    window.panes.some(holdsAgent) && [...paneRects(window.layout, 'top').values()].every(({ height }) => height > 0)
  );
}
