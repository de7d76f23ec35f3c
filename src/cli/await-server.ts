/** Connects, and waits for a server that is being replaced or has lost its socket. */

import { join } from 'node:path';
import { CHECK_SOCKET_SIGNAL } from '../mux/protocol/startup.ts';
import { livingKeepers } from '../mux/survival/record.ts';
import { monotonicMs } from '../os/clock.ts';
import { UserError } from '../os/errors.ts';
import { stateFolder } from '../os/folders.ts';
import { signalIfAlive } from '../os/processes.ts';
import { type ConnectOptions, connectToServer, type ServerLink } from './connect.ts';

const TIMEOUT_MS = 30_000;
const MAX_RETRY_MS = 200;

/** Resolves to undefined when there is no server, and none is on its way. */
export async function awaitServer(socketPath: string, options: ConnectOptions = {}): Promise<ServerLink | undefined> {
  const start = monotonicMs();
  const { deadline = start + TIMEOUT_MS } = options;
  for (;;) {
    const link = await connectToServer(socketPath, options);
    const keepers = link ? undefined : livingKeepers(socketPath);
    if (!keepers || options.isAbandoned?.()) return link;
    if (monotonicMs() > deadline) {
      const log = join(stateFolder(socketPath), 'server.log');
      throw new UserError(
        `process ${keepers.server ?? keepers.standby} holds the panes of ${socketPath}, but no server answers there (see ${log})`,
      );
    }
    if (keepers.server) signalIfAlive(keepers.server, CHECK_SOCKET_SIGNAL);
    // Backs off: the longer it has waited, the less often it tries.
    const retryMs = Math.min(10 + (monotonicMs() - start) / 20, MAX_RETRY_MS);
    await new Promise((wake) => setTimeout(wake, retryMs));
  }
}
