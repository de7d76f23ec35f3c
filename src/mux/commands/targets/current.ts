/** What a command means when it names no target. */

import type { Client } from '../../client/client.ts';
import { latestClient } from '../../client/clients.ts';
import { latestSession, placeIn, placeOf } from '../../model/places.ts';
import type { Pane, Place, State } from '../../model/state.ts';
import { parseServerVariable } from '../../protocol/socket-path.ts';
import type { Server } from '../../server/server.ts';
import type { Caller } from '../definition.ts';

export function isLive(state: State, { session, link, window, pane }: Place): boolean {
  return (
    state.sessions.has(session.id) && session.links.includes(link) && link.window === window && pane.window === window
  );
}

/** The pane of this server in which the command line was typed. */
export function callingPane(server: Server, { connection }: Caller): Pane | undefined {
  const environment = connection?.request.environment ?? {};
  const isNamed = (name: string): boolean =>
    parseServerVariable({ QTM: environment[name] })?.socketPath === server.socketPath;
  const variable = isNamed('QTM') ? environment.QTM_PANE : isNamed('TMUX') ? environment.TMUX_PANE : undefined;
  const id = /^%(\d+)$/.exec(variable ?? '')?.[1];
  return id === undefined ? undefined : server.state.panes.get(Number(id));
}

export function currentPlace(server: Server, caller: Caller): Place | undefined {
  const { state } = server;
  if (caller.current && isLive(state, caller.current)) return caller.current;
  if (caller.client && server.clients.has(caller.client)) return placeIn(caller.client.session);
  const pane = callingPane(server, caller);
  const inside = pane && placeOf(state, pane);
  if (inside) return inside;
  // A job has no pane, but knows its session.
  const origin = parseServerVariable(caller.connection?.request.environment ?? {});
  const ofJob = origin?.serverPid === process.pid ? state.sessions.get(origin.sessionId) : undefined;
  const session = ofJob ?? latestSession(state.sessions.values());
  return session && placeIn(session);
}

export function currentClient(server: Server, caller: Caller): Client | undefined {
  if (caller.client && server.clients.has(caller.client)) return caller.client;
  const clients = [...server.clients].filter(({ isBoardOnly }) => !isBoardOnly);
  if (clients.length === 0) return undefined;
  return latestClient(server.clients.ofSession(currentPlace(server, caller)?.session)) ?? latestClient(clients);
}
