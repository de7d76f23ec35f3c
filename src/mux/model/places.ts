/** Ways to find and list places. Nothing here changes the state. */
import { getOption } from './options/store.ts';
import type { Pane, Place, Session, State, Window, WindowLink } from './state.ts';

export function placeIn(session: Session, link: WindowLink = session.current, pane: Pane = link.window.active): Place {
  return { session, link, window: link.window, pane };
}

export function sessionsByName(state: State): Session[] {
  return [...state.sessions.values()].sort((a, b) => (a.name < b.name ? -1 : 1));
}

export function sessionNamed(state: State, name: string): Session | undefined {
  return [...state.sessions.values()].find((session) => session.name === name);
}

export function latestSession(sessions: Iterable<Session>): Session | undefined {
  return [...sessions].sort((a, b) => b.activityAt - a.activityAt)[0];
}

export function linkTo(session: Session, window: Window): WindowLink | undefined {
  return session.current.window === window ? session.current : session.links.find((link) => link.window === window);
}

export function sessionsWith(state: State, window: Window): Session[] {
  return [...state.sessions.values()].filter((session) => linkTo(session, window));
}

/** Through `preferred` if that session has the pane's window, else through the latest one that has. */
export function placeOf(state: State, pane: Pane, preferred?: Session): Place | undefined {
  const { window } = pane;
  if (!window) return undefined;
  const sessions = sessionsWith(state, window);
  const session = preferred && sessions.includes(preferred) ? preferred : latestSession(sessions);
  return session && placeIn(session, linkTo(session, window), pane);
}

export function windowPlaces(session: Session): Place[] {
  return session.links.map((link) => placeIn(session, link));
}

export function panePlaces({ session, link }: Place): Place[] {
  return link.window.panes.map((pane) => placeIn(session, link, pane));
}

export function paneIndex(window: Window, pane: Pane): number {
  return getOption(window, 'pane-base-index') + window.panes.indexOf(pane);
}

export function visiblePanes(window: Window): Pane[] {
  return window.zoomed ? [window.active] : window.panes;
}

/** The item `steps` after `from`, or before it if negative, wrapping at the ends. */
export function stepThrough<Item>(items: Item[], from: Item, steps: number): Item {
  return items.at((items.indexOf(from) + steps) % items.length) as Item;
}
