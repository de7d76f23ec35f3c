import { formatLayout } from '../../../../layout/layout-string.ts';
import { groupOf } from '../../../model/groups.ts';
import { sessionsWith } from '../../../model/places.ts';
import type { Alert, Place, Session, WindowLink } from '../../../model/state.ts';
import { visibleLayout } from '../../../model/windows.ts';
import type { Core } from '../../../pane/core.ts';
import type { FormatClient, FormatSources } from '../subject.ts';
import { placeOfSubject, seconds, variablesFrom } from './definition.ts';

function namesOf(items: { name: string }[]): string {
  return items.map(({ name }) => name).join(',');
}

function clientsOfGroup(session: Session, { state, clients }: FormatSources): FormatClient[] | undefined {
  return session.group === undefined ? undefined : groupOf(state, session).flatMap((each) => clients.ofSession(each));
}

function hasAlert({ links }: Session, alert: Alert): boolean {
  return links.some(({ alerts }) => alerts?.[alert]);
}

function sessionsShowing({ window }: Place, { state }: FormatSources): Session[] {
  return sessionsWith(state, window).filter(({ current }) => current.window === window);
}

const OWN_SESSION_VARIABLES = variablesFrom(({ session }) => session, {
  session_id: ['Such as `$0`.', ({ id }) => `$${id}`],
  session_name: ['Its name (`#S`).', ({ name }) => name],
  session_path: ['The directory in which it was started.', ({ directory }) => directory],
  session_windows: ['How many windows it has.', ({ links }) => links.length],
  session_attached: ['How many clients it has.', (session, { clients }) => clients.ofSession(session).length],
  session_attached_list: ['Their names.', (session, { clients }) => namesOf(clients.ofSession(session))],
  session_many_attached: [
    'Whether it has more than one.',
    (session, { clients }) => clients.ofSession(session).length > 1,
  ],
  session_group: ['The name of its group.', ({ group }) => group],
  session_grouped: ['Whether it is in one.', ({ group }) => group !== undefined],
  session_group_list: ['The names of its sessions.', (session, { state }) => namesOf(groupOf(state, session))],
  session_group_size: [
    'How many sessions that has.',
    (session, { state }) => groupOf(state, session).length || undefined,
  ],
  session_alerts: [
    'Its windows with alerts, such as `1!,3#`.',
    ({ links }) => links.flatMap((link) => (alertFlags(link) ? link.index + alertFlags(link) : [])).join(','),
  ],
  session_alert: [
    'The same as one set of marks, such as `#!`.',
    ({ links }) => [...new Set(links.map(alertFlags).join(''))].join(''),
  ],
  session_activity_flag: [
    'Whether any of its windows has an alert for activity.',
    (session) => hasAlert(session, 'activity'),
  ],
  session_bell_flag: ['The same for a bell.', (session) => hasAlert(session, 'bell')],
  session_silence_flag: ['The same for silence.', (session) => hasAlert(session, 'silence')],
  session_marked: [
    'Whether it holds the marked pane.',
    ({ links }, { state }) => links.some(({ window }) => window === state.markedPane?.window),
  ],
  session_created: ['When it was created.', ({ createdAt }) => seconds(createdAt)],
  session_activity: ['When it was last used.', ({ activityAt }) => seconds(activityAt)],
  session_last_attached: ['When a client last came to it.', ({ lastAttachedAt }) => seconds(lastAttachedAt)],
  session_stack: [
    'Its window indexes, most recently current first.',
    ({ current, recent }) => [current, ...recent].map(({ index }) => index).join(','),
  ],
  active_window_index: ['The index of its current window.', ({ current }) => current.index],
  last_window_index: ['Its highest window index.', ({ links }) => links.at(-1)?.index],
});

export const SESSION_VARIABLES = [
  ...OWN_SESSION_VARIABLES,
  ...variablesFrom(({ session, client }) => session && client && session === client.session, {
    session_active: ["Whether it is the client's session.", (isActive) => isActive],
  }),
  ...variablesFrom(({ session }, sources) => session && clientsOfGroup(session, sources), {
    session_group_attached: ['How many clients the sessions of its group have.', ({ length }) => length],
    session_group_attached_list: ['Their names.', namesOf],
    session_group_many_attached: ['Whether they have more than one.', ({ length }) => length > 1],
  }),
];

export function alertFlags({ alerts }: Pick<WindowLink, 'alerts'>): string {
  return (alerts?.activity ? '#' : '') + (alerts?.bell ? '!' : '') + (alerts?.silence ? '~' : '');
}

export function windowFlags({ session, link, window }: Place, { state }: Pick<Core, 'state'>): string {
  const lastMark = link === session.recent[0] ? '-' : '';
  const position = link === session.current ? '*' : lastMark;
  return alertFlags(link) + position + (state.markedPane?.window === window ? 'M' : '') + (window.zoomed ? 'Z' : '');
}

export const WINDOW_VARIABLES = variablesFrom(placeOfSubject, {
  window_id: ['Such as `@0`.', ({ window }) => `@${window.id}`],
  window_index: ['Its index in the session (`#I`).', ({ link }) => link.index],
  window_name: ['Its name (`#W`).', ({ window }) => window.name],
  window_active: ["Whether it is the session's current window.", ({ session, link }) => link === session.current],
  window_last_flag: ['Whether it was current before.', ({ session, link }) => link === session.recent[0]],
  window_start_flag: ['Whether it has the lowest index.', ({ session, link }) => link === session.links[0]],
  window_end_flag: ['Whether it has the highest index.', ({ session, link }) => link === session.links.at(-1)],
  window_zoomed_flag: ['Whether a pane is zoomed.', ({ window }) => window.zoomed],
  window_flags: [
    '`#` activity, `!` bell, `~` silence, `*` current, `-` last, `M` marked, `Z` zoomed (`#F`).',
    (place, sources) => windowFlags(place, sources).replaceAll('#', '##'),
  ],
  window_raw_flags: ['The same, with `#` not doubled.', windowFlags],
  window_activity_flag: ['Whether it has an alert for activity.', ({ link }) => link.alerts?.activity === true],
  window_bell_flag: ['The same for a bell.', ({ link }) => link.alerts?.bell === true],
  window_silence_flag: ['The same for silence.', ({ link }) => link.alerts?.silence === true],
  window_marked_flag: [
    'Whether it holds the marked pane.',
    ({ window }, { state }) => state.markedPane?.window === window,
  ],
  window_stack_index: ['0 if current, 1 if last, and so on.', ({ session, link }) => session.recent.indexOf(link) + 1],
  window_panes: ['How many panes it has.', ({ window }) => window.panes.length],
  window_width: ['Its columns.', ({ window }) => window.width],
  window_height: ['Its rows.', ({ window }) => window.height],
  window_layout: ['Its layout, for `select-layout`.', ({ window }) => formatLayout(window.layout)],
  window_visible_layout: [
    'The same as shown, which differs while zoomed.',
    ({ window }) => formatLayout(visibleLayout(window)),
  ],
  window_activity: ['When a pane in it last wrote.', ({ window }) => seconds(window.activityAt)],
  window_linked: [
    'Whether more than one session holds it.',
    ({ window }, { state }) => sessionsWith(state, window).length > 1,
  ],
  window_linked_sessions: ['How many sessions hold it.', ({ window }, { state }) => sessionsWith(state, window).length],
  window_linked_sessions_list: ['Their names.', ({ window }, { state }) => namesOf(sessionsWith(state, window))],
  window_active_sessions: [
    'In how many sessions it is the current window.',
    (place, sources) => sessionsShowing(place, sources).length,
  ],
  window_active_sessions_list: ['Their names.', (place, sources) => namesOf(sessionsShowing(place, sources))],
  window_active_clients: ['How many clients show it.', ({ window }, { clients }) => clients.ofWindow(window).length],
  window_active_clients_list: ['Their names.', ({ window }, { clients }) => namesOf(clients.ofWindow(window))],
  window_cell_width: [
    'The width of a cell in pixels, or 0 if no terminal has said.',
    ({ pane }) => pane.cellPixels?.width ?? 0,
  ],
  window_cell_height: ['The same for its height.', ({ pane }) => pane.cellPixels?.height ?? 0],
});
