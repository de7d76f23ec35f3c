/** Panes that were closed or replaced by a key or the mouse. They run on without a window for a while, so that the slip can be undone. */

import { removePane as removeFromLayout, splitPane } from '../../layout/split.ts';
import { paneIdsOf, reassignPanes } from '../../layout/tree.ts';
import { monotonicMs } from '../../os/clock.ts';
import { UserError } from '../../os/errors.ts';
import { syncGroups } from '../model/groups.ts';
import { placeOf, sessionNamed, sessionsWith } from '../model/places.ts';
import { freeIndex, linkAt, linkWindow, openGap } from '../model/sessions.ts';
import type { Pane, Place, Session, State, Window } from '../model/state.ts';
import { borderStatus } from '../model/title-row.ts';
import { insertPane, removePane, setLayout } from '../model/windows.ts';
import type { Core } from '../pane/core.ts';

export const UNDO_MS = 10_000;

/** A window as it was before it lost panes. */
interface Closing {
  window: Window;
  before: Pick<Window, 'layout' | 'panes' | 'active' | 'zoomed'>;
  /** The ids that `before.layout` knows those panes by. A respawn changes one, and so does undoing it. */
  ids: number[];
  links: { session: Session; index: number }[];
}

/** What one command closed. */
interface Step {
  closings: Closing[];
  panes: Pane[];
  giveWay: (() => void) | undefined;
  timer: NodeJS.Timeout;
}

function relink(state: State, { window, links }: Closing): void {
  state.windows.set(window.id, window);
  for (const { session, index } of links) {
    if (!state.sessions.has(session.id)) {
      const link = { index, window };
      while (sessionNamed(state, session.name)) session.name += '_';
      session.links = [link];
      session.current = link;
      session.recent = [];
      state.sessions.set(session.id, session);
      continue;
    }
    if (linkAt(session, index)) openGap(session, index);
    linkWindow(state, session, window, freeIndex(session, index));
  }
}

/** Exactly as it was if the window has not changed since, and otherwise wherever there is room. */
function putBack(state: State, closing: Closing, panes: Pane[]): void {
  const { window, before, ids } = closing;
  const isGone = !state.windows.has(window.id);
  const present = isGone ? [] : window.panes;
  const expected = before.panes.filter((pane) => !pane.closesAt);
  if (isGone || (present.length === expected.length && expected.every((pane) => present.includes(pane)))) {
    const kept = before.panes.filter((pane) => present.includes(pane) || panes.includes(pane));
    const layout = ids
      .filter((_, at) => !kept.includes(before.panes[at]))
      .reduce((rest, id) => removeFromLayout(rest, id) ?? rest, before.layout);
    reassignPanes(layout, new Map(before.panes.map((pane, at) => [ids[at], pane.id])));
    window.panes = [];
    window.active = kept.includes(before.active) ? before.active : kept[0];
    window.recent = [];
    for (const pane of kept) insertPane(window, pane, layout, window.panes.length);
    setLayout(window, layout);
    window.zoomed = before.zoomed && kept.length > 1;
    if (isGone) relink(state, closing);
    return;
  }
  for (const pane of panes) {
    const options = { before: false, full: false, status: borderStatus(window) };
    const [layout] = (['horizontal', 'vertical'] as const).flatMap((axis) =>
      paneIdsOf(window.layout).flatMap(
        (id) => splitPane(structuredClone(window.layout), id, pane.id, { ...options, axis }) ?? [],
      ),
    );
    if (!layout) throw new UserError('no space for the pane');
    insertPane(window, pane, layout, window.panes.length);
  }
}

export class ClosedPanes {
  /** Oldest first. One key may close panes in several windows. */
  private readonly steps: Step[] = [];

  constructor(private readonly parts: Pick<Core, 'state' | 'changes'>) {}

  get canUndo(): boolean {
    return this.steps.length > 0;
  }

  /** Runs `close`, and keeps alive the panes that it removed from `windows`. Returns how many. An undo starts with `giveWay`. */
  keep(windows: Window[], close: () => void, giveWay?: () => void): number {
    const { state, changes } = this.parts;
    const closings = [...new Set(windows)].map((window) => ({
      window,
      before: {
        layout: structuredClone(window.layout),
        panes: [...window.panes],
        active: window.active,
        zoomed: window.zoomed,
      },
      ids: window.panes.map(({ id }) => id),
      links: sessionsWith(state, window).flatMap((session) =>
        session.links.filter((link) => link.window === window).map(({ index }) => ({ session, index })),
      ),
    }));
    close();
    // A window of a group ends only once every session of the group has let go of it.
    syncGroups(state);
    const panes = closings.flatMap(({ before }) => before.panes).filter(({ id }) => !state.panes.has(id));
    if (panes.length === 0) return 0;
    for (const pane of panes) {
      pane.window = undefined;
      pane.closesAt = monotonicMs() + UNDO_MS;
      state.panes.set(pane.id, pane);
    }
    const timer = setTimeout(() => {
      this.steps.shift();
      for (const pane of panes) removePane(state, pane);
      changes.structureChanged();
    }, UNDO_MS);
    this.steps.push({ closings, panes, giveWay, timer });
    return panes.length;
  }

  /** Brings back what was closed last, and returns its place. */
  undo(preferred: Session | undefined): Place {
    const { state } = this.parts;
    const step = this.steps.at(-1);
    if (!step)
      throw new UserError(`nothing has been closed by a key or the mouse in the last ${UNDO_MS / 1000} seconds`);
    const alive = step.panes.filter(({ id, window }) => state.panes.has(id) && !window);
    if (alive.length > 0) step.giveWay?.();
    syncGroups(state);
    for (const pane of alive) if (pane.window) pane.closesAt = undefined;
    for (const closing of step.closings) {
      const panes = closing.before.panes.filter((pane) => alive.includes(pane) && !pane.window);
      if (panes.length > 0) putBack(state, closing, panes);
    }
    for (const pane of alive) pane.closesAt = undefined;
    clearTimeout(step.timer);
    this.steps.pop();
    const place =
      alive.length > 0 && placeOf(state, alive.find((pane) => pane === pane.window?.active) ?? alive[0], preferred);
    if (!place) throw new UserError('its program has ended');
    return place;
  }
}
