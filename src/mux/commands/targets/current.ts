/** What a command means when it names no target. */

import type { Client } from '../../client/client.ts';
import { type Clients, latestClient } from '../../client/clients.ts';
import { latestSession, placeIn, placeOf } from '../../model/places.ts';
import type { Pane, Place, State } from '../../model/state.ts';
import type { Core } from '../../pane/core.ts';
import { parseServerVariable } from '../../protocol/socket-path.ts';
import type { Caller } from '../definition.ts';

export type CallerParts = Pick<Core, 'state' | 'socketPath'> & { readonly clients: Clients };

export function isLive(state: State, { session, link, window, pane }: Place): boolean {
  return (
    state.sessions.has(session.id) && session.links.includes(link) && link.window === window && pane.window === window
  );
}

/** The pane of this server in which the command line was typed. */
export function callingPane(
  { state, socketPath }: Pick<Core, 'state' | 'socketPath'>,
  { connection }: Caller,
): Pane | undefined {
  const environment = connection?.request.environment ?? {};
  const isNamed = (name: string): boolean => parseServerVariable({ QTM: environment[name] })?.socketPath === socketPath;
  const name = ['QTM', 'TMUX'].find(isNamed);
  const variable = name && environment[`${name}_PANE`];
  const id = /^%(\d+)$/.exec(variable ?? '')?.[1];
  return id === undefined ? undefined : state.panes.get(Number(id));
}

export function currentPlace(parts: CallerParts, caller: Caller): Place | undefined {
  const { state, clients } = parts;
  if (caller.current && isLive(state, caller.current)) return caller.current;
  if (caller.client && clients.has(caller.client)) return placeIn(caller.client.session);
  const pane = callingPane(parts, caller);
  const inside = pane && placeOf(state, pane);
  if (inside) return inside;
  // A job has no pane, but knows its session.
  const origin = parseServerVariable(caller.connection?.request.environment ?? {});
  const ofJob = origin?.serverPid === process.pid ? state.sessions.get(origin.sessionId) : undefined;
  const session = ofJob ?? latestSession(state.sessions.values());
  return session && placeIn(session);
}

export function currentClient(parts: CallerParts, caller: Caller): Client | undefined {
  const { clients } = parts;
  if (caller.client && clients.has(caller.client)) return caller.client;
  const candidates = [...clients].filter(({ isBoardOnly }) => !isBoardOnly);
  if (candidates.length === 0) return undefined;
  return latestClient(clients.ofSession(currentPlace(parts, caller)?.session)) ?? latestClient(candidates);
}
