/** Turns the caller of a command into a client of a session. */

import { UserError } from '../../os/errors.ts';
import { updateEnvironment } from '../model/environment.ts';
import { placeIn } from '../model/places.ts';
import type { Session } from '../model/state.ts';
import { pointAgentLink } from '../pane/compat/agent-socket.ts';
import type { Context } from './definition.ts';

export const CLIENT_FLAGS = {
  'f flags':
    'With commas between: `read-only`, `ignore-size`, `no-detach-on-destroy`, `nested` (no status line), and in control mode `no-output`, `wait-exit` and `pause-after=seconds`; `!` turns one off.',
};

export function checkCanAttach({ clients, state, caller: { client, connection } }: Context): void {
  if (client || connection?.request.isControl) return;
  if (!connection?.request.terminal) throw new UserError('open terminal failed: not a terminal');
  const tty = connection.tty();
  if ([...state.panes.values()].some((pane) => pane.window && !pane.exit && pane.tty === tty)) {
    const others = clients.size > 0 ? 'switch-client -t NAME changes session, and ' : '';
    throw new UserError(`already inside this qtm: ${others}new-session -d creates one`);
  }
  if (connection.request.environment.TERM === 'dumb') throw new UserError('open terminal failed: TERM is dumb');
}

interface AttachOptions {
  detachOthers?: boolean;
  keepEnvironment?: boolean;
  readOnly?: boolean;
}

export function attachCaller(context: Context, session: Session, options: AttachOptions): void {
  const { clients, attach, socketPath, attention, caller } = context;
  checkCanAttach(context);
  if (options.detachOthers) {
    for (const other of clients.ofSession(session)) if (other !== caller.client) other.detach();
  }
  const isArriving = !caller.client;
  caller.client ??= caller.connection && attach(caller.connection, session);
  const { client } = caller;
  if (!client) return;
  const { environment } = client.connection.request;
  if (!options.keepEnvironment) updateEnvironment(session, environment);
  pointAgentLink(socketPath, environment.SSH_AUTH_SOCK);
  client.setFlags(context.args.value('f') ?? '');
  if (isArriving && !client.control && !client.isNested) attention.notifier.welcome(client);
  if (options.readOnly) client.readOnly = true;
  client.switchTo(session);
  caller.current = placeIn(session);
}
