/** Sessions and their links to windows. */
import { UserError } from '../../os/errors.ts';
import { now } from './clock.ts';
import { createOptions, getOption } from './options/store.ts';
import { sessionNamed, sessionsWith, stepThrough } from './places.ts';
import type { Session, State, Window, WindowLink } from './state.ts';

/** A session before its first window. */
export type SessionDraft = Omit<Session, 'links' | 'current' | 'recent'>;

/** Colons and dots would be read as parts of a target, and control characters would break lists. */
export function cleanSessionName(written: string): string {
  if (written === '') throw new UserError('invalid session: the name is empty');
  return written.replace(/[:.\p{Cc}]/gu, '_');
}

export function draftSession(state: State, name: string | undefined, directory: string): SessionDraft {
  while (name === undefined && sessionNamed(state, String(state.nextId.session))) state.nextId.session++;
  const id = state.nextId.session;
  const createdAt = now();
  const options = createOptions(state.sessionDefaults);
  return { id, name: name ?? String(id), directory, createdAt, activityAt: createdAt, environment: new Map(), options };
}

export function addSession(state: State, draft: SessionDraft, window: Window): Session {
  const link = { index: getOption(draft, 'base-index'), window };
  const session = { ...draft, links: [link], current: link, recent: [] };
  state.sessions.set(session.id, session);
  state.nextId.session = session.id + 1;
  return session;
}

export function linkAt(session: Session, index: number): WindowLink | undefined {
  return session.links.find((link) => link.index === index);
}

export function freeIndex(session: Session, from: number = getOption(session, 'base-index')): number {
  let index = from;
  for (const link of session.links) if (link.index === index) index++;
  return index;
}

/** Frees `index` by moving up the windows from there to the first gap. */
export function openGap(session: Session, index: number): void {
  const gap = freeIndex(session, index);
  for (const link of session.links) if (link.index >= index && link.index < gap) link.index++;
}

/** Takes the place of any window at `index`. */
export function linkWindow(state: State, session: Session, window: Window, index: number): WindowLink {
  const existing = linkAt(session, index);
  if (existing) {
    const replaced = existing.window;
    existing.window = window;
    dropIfUnlinked(state, replaced);
    return existing;
  }
  const link = { index, window };
  session.links.push(link);
  session.links.sort((a, b) => a.index - b.index);
  return link;
}

export function selectLink(session: Session, link: WindowLink): void {
  if (link === session.current) return;
  session.recent = [session.current, ...session.recent.filter((other) => other !== link)];
  session.current = link;
  link.alerts = undefined;
}

export function renumberWindows(session: Session): void {
  const base = getOption(session, 'base-index');
  for (const [position, link] of session.links.entries()) link.index = base + position;
}

export function unlinkWindow(state: State, session: Session, link: WindowLink): void {
  if (session.links.length === 1) {
    removeSession(state, session);
    return;
  }
  if (session.current === link) selectLink(session, session.recent[0] ?? stepThrough(session.links, link, -1));
  session.links = session.links.filter((other) => other !== link);
  session.recent = session.recent.filter((other) => other !== link);
  dropIfUnlinked(state, link.window);
}

/** Removes the window from every session. */
export function removeWindow(state: State, window: Window): void {
  for (const session of sessionsWith(state, window)) {
    for (const link of session.links.filter((each) => each.window === window)) unlinkWindow(state, session, link);
    if (getOption(session, 'renumber-windows')) renumberWindows(session);
  }
}

export function removeSession(state: State, session: Session): void {
  state.sessions.delete(session.id);
  for (const link of session.links) dropIfUnlinked(state, link.window);
}

export function dropIfUnlinked(state: State, window: Window): void {
  if (sessionsWith(state, window).length > 0) return;
  state.windows.delete(window.id);
  for (const pane of window.panes) state.panes.delete(pane.id);
}
