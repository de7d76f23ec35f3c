/** What a client carries from one server to the next. The client keeps it, so no checkpoint has to. */
import { latestSession } from '../model/places.ts';
import type { ClientState } from '../protocol/messages.ts';
import type { Connection } from '../server/connection.ts';
import type { Server } from '../server/server.ts';
import type { Client } from './client.ts';
import { BoardDialog } from './dialogs/board.ts';

const NOTE_MS = 10_000;

function stateOfClient(client: Client): ClientState {
  const { session, lastSession, readOnly, ignoresSize, hasSidebar, isBoardOnly, focused, control, size } = client;
  return {
    session: session.id,
    lastSession: lastSession?.id,
    readOnly,
    ignoresSize,
    hasSidebar,
    isNested: client.isNested,
    isBoardOnly,
    isUnfocused: !focused,
    controlSize: control?.hasSize ? size : undefined,
    refusesOutput: control?.wantsOutput === false,
    input: control ? undefined : client.input.progress,
  };
}

export function offerResumption(client: Client): void {
  const { connection } = client;
  connection.offerResumption({ resumes: stateOfClient(client), hosts: connection.request.hosts });
}

export function resumeClient(server: Server, connection: Connection, was: ClientState): void {
  const { sessions } = server.state;
  const session = sessions.get(was.session) ?? latestSession(sessions.values());
  if (!session) {
    connection.exit(0, 'exited');
    return;
  }
  const client = server.attach(connection, session, was.isBoardOnly === true);
  client.switchTo(session);
  client.lastSession = sessions.get(was.lastSession ?? -1);
  client.readOnly = was.readOnly === true;
  client.ignoresSize = was.ignoresSize === true;
  client.isNested = was.isNested === true;
  client.hasSidebar = was.hasSidebar === true;
  client.focused = was.isUnfocused !== true;
  if (client.control) {
    Object.assign(client.control, { hasSize: was.controlSize !== undefined, wantsOutput: !was.refusesOutput });
    client.size = was.controlSize ?? client.size;
    client.control.start([]);
  }
  if (client.isBoardOnly) client.open(new BoardDialog(client));
  if (server.reporter.arrivalNote) client.showMessage(server.reporter.arrivalNote, { durationMs: NOTE_MS });
  if (!client.control) {
    client.input.resume(was.input, connection.request.sentInput);
    // What was typed meanwhile comes right behind the request, and may open a paste.
    setImmediate(() => client.outer.probeIfDue());
  }
  client.screen.redraw();
  server.changes.structureChanged();
}
