/** Makes a session in the shape of a saved one, around panes that the caller supplies. */
import { removePane } from '../../../layout/split.ts';
import { paneRects, reassignPanes } from '../../../layout/tree.ts';
import { sessionNamed } from '../../model/places.ts';
import { addSession, cleanSessionName, draftSession, type SessionDraft } from '../../model/sessions.ts';
import type { Pane, Session, State, Window } from '../../model/state.ts';
import { addWindow, clampSize, insertPane, type Size, setLayout } from '../../model/windows.ts';
import { layoutOf, type SavedPane, type SavedSession, type SavedWindow } from './saved-format.ts';

/** Undefined leaves the pane out. */
type PaneSource = (saved: SavedPane, size: Size, session: SessionDraft) => Pane | undefined;

function rebuildWindow(
  state: State,
  saved: SavedWindow,
  session: SessionDraft,
  paneFor: PaneSource,
): Window | undefined {
  let layout = layoutOf(saved);
  const rects = paneRects(layout, 'off');
  const panes = new Map<number, Pane>();
  for (const each of saved.panes) {
    const pane = paneFor(each, clampSize(rects.get(each.id) ?? layout), session);
    if (pane) panes.set(each.id, pane);
    else layout = removePane(layout, each.id) ?? layout;
  }
  const [first, ...others] = panes.values();
  if (!first) return undefined;
  reassignPanes(layout, new Map([...panes].map(([id, pane]) => [id, pane.id])));
  const window = addWindow(state, first, clampSize(layout), saved.name);
  window.hasHeldAgent = saved.hasHeldAgent;
  for (const pane of others) insertPane(window, pane, layout, window.panes.length);
  setLayout(window, layout);
  window.active = panes.get(saved.active) ?? first;
  window.zoomed = saved.zoomed && others.length > 0;
  return window;
}

/** `built` has the windows made so far, since several sessions may hold one. A name that is taken gets a number. */
export function rebuildSession(
  state: State,
  saved: SavedSession,
  built: Map<string, Window>,
  paneFor: PaneSource,
): Session | undefined {
  const wanted = cleanSessionName(saved.name);
  let name = wanted;
  for (let count = 2; sessionNamed(state, name); count++) name = `${wanted}-${count}`;
  const isGroupTaken = [...state.sessions.values()].some(
    ({ group, current }) => group === saved.group && ![...built.values()].includes(current.window),
  );
  const draft = { ...draftSession(state, name, saved.directory), group: isGroupTaken ? undefined : saved.group };
  const links = saved.windows.flatMap((each) => {
    const key = `${saved.run} ${each.id}`;
    const window = built.get(key) ?? rebuildWindow(state, each, draft, paneFor);
    if (window) built.set(key, window);
    return window ? [{ index: each.index, window }] : [];
  });
  if (links.length === 0) return undefined;
  const current = links.find(({ index }) => index === saved.current) ?? links[0];
  const session = addSession(state, draft, current.window);
  session.links = links;
  session.current = current;
  return session;
}
