/**
 * Finds what has happened by comparing the state with how it was at the last check, so that no command has to say
 * what it did. The names are those of tmux's hooks.
 */
import { formatLayout } from '../../../layout/layout-string.ts';
import type { Client } from '../../client/client.ts';
import type { Clients } from '../../client/clients.ts';
import { modeNameOf } from '../../client/formats/variables/modes.ts';
import type { Pane, Session, Window } from '../../model/state.ts';
import type { Core } from '../../pane/core.ts';

export interface HookEvent {
  name: string;
  session?: Session;
  window?: Window;
  pane?: Pane;
  client?: Client;
  /** Further variables for the hook's commands. */
  variables?: Record<string, string>;
  bufferName?: string;
}

/** A fact that is true of something. `changed` is the event for a new value, `began` for a new fact, `ended` for one gone. */
interface Fact {
  value: unknown;
  about: Omit<HookEvent, 'name'>;
  began?: string;
  changed?: string;
  ended?: string;
}

export type FactSources = Pick<Core, 'state' | 'panes'> & { clients: Clients };

export type Facts = Map<string, Fact>;

export function factsOf({ state, panes, clients }: FactSources): Facts {
  const facts: Facts = new Map();
  const note = (key: string, about: Fact['about'], value: unknown, events: Omit<Fact, 'value' | 'about'>): unknown =>
    facts.set(key, { value, about, ...events });
  for (const session of state.sessions.values()) {
    const key = `$${session.id}`;
    for (const { window } of session.links)
      note(`${key} @${window.id}`, { session, window }, 0, { began: 'window-linked', ended: 'window-unlinked' });
    note(key, { session }, session.name, {
      began: 'session-created',
      changed: 'session-renamed',
      ended: 'session-closed',
    });
    note(`${key} current`, { session }, session.current.window, { changed: 'session-window-changed' });
  }
  for (const window of state.windows.values()) {
    const key = `@${window.id}`;
    note(`${key} name`, { window }, window.name, { changed: 'window-renamed' });
    note(`${key} active`, { window }, window.active, { changed: 'window-pane-changed' });
    note(`${key} layout`, { window }, `${formatLayout(window.layout)} ${window.zoomed}`, {
      changed: 'window-layout-changed',
    });
    note(`${key} size`, { window }, `${window.width}x${window.height}`, { changed: 'window-resized' });
    for (const pane of window.panes) {
      const { terminal } = panes.fitted(pane);
      note(`%${pane.id} mode`, { pane }, modeNameOf({ panes, clients }, pane), { changed: 'pane-mode-changed' });
      note(`%${pane.id} title`, { pane }, terminal.title, { changed: 'pane-title-changed' });
      if (clients.isWatched(pane))
        note(`%${pane.id} focus`, { pane }, 0, { began: 'pane-focus-in', ended: 'pane-focus-out' });
    }
  }
  for (const buffer of state.buffers.values()) {
    note(`buffer ${buffer.name}`, { bufferName: buffer.name }, buffer, {
      began: 'paste-buffer-changed',
      changed: 'paste-buffer-changed',
      ended: 'paste-buffer-deleted',
    });
  }
  for (const client of clients) {
    const about = { client, session: client.session };
    const key = `client ${client.createdAt}`;
    const { scheme } = client.outer.capabilities;
    // A client that has come from the last server was attached all along.
    const isNew = client.connection.request.resumes === undefined;
    note(`${key} session`, about, client.session, {
      began: isNew || client.control ? 'client-session-changed' : undefined,
      changed: 'client-session-changed',
    });
    note(key, about, `${client.size.cols}x${client.size.rows}`, {
      began: isNew ? 'client-attached' : undefined,
      changed: 'client-resized',
      ended: 'client-detached',
    });
    note(`${key} focus`, about, client.focused, { changed: client.focused ? 'client-focus-in' : 'client-focus-out' });
    note(`${key} scheme`, about, scheme, { changed: `client-${scheme}-theme` });
  }
  return facts;
}

export function eventsBetween(before: Facts, after: Facts): HookEvent[] {
  const events: HookEvent[] = [];
  for (const [key, { about, ended }] of before) if (ended && !after.has(key)) events.push({ name: ended, ...about });
  for (const [key, { about, value, began, changed }] of after) {
    const old = before.get(key);
    const name = old ? old.value !== value && changed : began;
    if (name) events.push({ name, ...about });
  }
  return events;
}
