/** What becomes of a client whose session has ended, as `detach-on-destroy` says. */

import type { Client } from '../client/client.ts';
import type { Clients } from '../client/clients.ts';
import { type ClosedPanes, UNDO_MS } from '../commands/closed-panes.ts';
import { getOption } from '../model/options/store.ts';
import { latestSession, sessionsByName } from '../model/places.ts';
import type { Session, State } from '../model/state.ts';

interface EndedSessionParts {
  state: State;
  clients: Pick<Clients, 'ofSession'>;
  closedPanes: Pick<ClosedPanes, 'canUndo'>;
}

function nextSessionFor(
  { state, clients }: EndedSessionParts,
  { session: ended, isBoardOnly, staysAttached }: Client,
): Session | undefined {
  const rule = isBoardOnly ? 'off' : getOption(ended, 'detach-on-destroy');
  if (rule === 'on') return staysAttached ? latestSession(state.sessions.values()) : undefined;
  const sessions = sessionsByName(state);
  if (rule === 'next') return sessions.find(({ name }) => name > ended.name) ?? sessions[0];
  if (rule === 'previous') return sessions.findLast(({ name }) => name < ended.name) ?? sessions.at(-1);
  return latestSession(sessions.filter((session) => rule === 'off' || clients.ofSession(session).length === 0));
}

export function switchOrDetach(parts: EndedSessionParts, client: Client): void {
  const next = nextSessionFor(parts, client);
  if (next) client.switchTo(next);
  else if (parts.closedPanes.canUndo) client.leave(`exited; qtm undo-close within ${UNDO_MS / 1000} s brings it back`);
  else client.leave('exited');
}
