/** Connects, and waits for a server that is being replaced or has lost its socket. */

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { CHECK_SOCKET_SIGNAL, ownInstallation } from '../mux/protocol/startup.ts';
import { hasRecord, livingKeepers } from '../mux/survival/record.ts';
import { writeSpareInstallation } from '../mux/survival/spare-installation.ts';
import { monotonicMs } from '../os/clock.ts';
import { UserError } from '../os/errors.ts';
import { stateFolder } from '../os/folders.ts';
import { signalIfAlive } from '../os/processes.ts';
import { type ConnectOptions, connectToServer, type ServerLink } from './connect.ts';

const TIMEOUT_MS = 30_000;
const MAX_RETRY_MS = 200;
/** How long a standby that could not be recorded is given to bring the server back. */
const UNRECORDED_MS = 3000;

interface AwaitOptions extends ConnectOptions {
  /** The caller was connected until a moment ago, and was not told to exit. */
  followsServer?: boolean;
}

/** Resolves to undefined when there is no server, and none is on its way. */
export async function awaitServer(socketPath: string, options: AwaitOptions = {}): Promise<ServerLink | undefined> {
  const start = monotonicMs();
  const { deadline = start + TIMEOUT_MS } = options;
  let hasToldStandby = false;
  for (;;) {
    const link = await connectToServer(socketPath, options);
    if (link || options.isAbandoned?.()) return link;
    const keepers = await livingKeepers(socketPath);
    const mayBeUnrecorded = options.followsServer && monotonicMs() - start < UNRECORDED_MS;
    if (!keepers && !(mayBeUnrecorded && existsSync(socketPath) && !hasRecord(socketPath))) return undefined;
    if (keepers && monotonicMs() > deadline) {
      const log = join(stateFolder(socketPath), 'server.log');
      throw new UserError(
        `process ${keepers.server ?? keepers.standby} holds the panes of ${socketPath}, but no server answers there (see ${log})`,
      );
    }
    if (keepers?.server) signalIfAlive(keepers.server, CHECK_SOCKET_SIGNAL);
    else if (!hasToldStandby) hasToldStandby = await tellStandbyOfThisQtm(socketPath);
    // Backs off: the longer it has waited, the less often it tries.
    const retryMs = Math.min(10 + (monotonicMs() - start) / 20, MAX_RETRY_MS);
    await new Promise((wake) => setTimeout(wake, retryMs));
  }
}

/** A client that has been attached for long may have lost its own files too. */
async function tellStandbyOfThisQtm(socketPath: string): Promise<boolean> {
  const installation = ownInstallation();
  return installation.every((path) => existsSync(path)) && writeSpareInstallation(socketPath, installation);
}
