/**
 * The row above a window's top panes, which holds their titles. A window of several panes gets it with its first agent,
 * and keeps it while it has several, so that agents that come and go resize nobody.
 */
import { type BorderStatus, paneRects } from '../../layout/tree.ts';
import { getOption, inheritedValue } from './options/store.ts';
import type { Pane, Window } from './state.ts';

/** Builds and downloads draw progress bars too. Such a program has a state, and is not treated as an agent beyond that. */
export function isOnlyProgressBar({ agent: { status, session } }: Pane): boolean {
  return !session && status.current?.source === 'osc9;4' && !status.current.app && !status.statements.process;
}

function holdsAgent(pane: Pane): boolean {
  return (pane.agent.status.current ?? pane.agent.session) !== undefined && !isOnlyProgressBar(pane);
}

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
