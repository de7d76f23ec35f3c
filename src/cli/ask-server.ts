/** For a verb that wants one thing from a server, if there is one. */

import type { CommandRequest } from '../mux/protocol/messages.ts';
import { monotonicMs } from '../os/clock.ts';
import { awaitServer } from './await-server.ts';
import { SilentServerError } from './connect.ts';
import { ServerChannel } from './server-channel.ts';

/** What the command printed; undefined if no server runs or the command fails. Throws if the server is stuck. */
export async function askServer(
  socketPath: string,
  argv: string[],
  extra: Partial<CommandRequest> = {},
  helloTimeoutMs?: number,
): Promise<string | undefined> {
  const link = await awaitServer(socketPath, { deadline: helloTimeoutMs && monotonicMs() + helloTimeoutMs });
  if (!link) return undefined;
  return new Promise((resolve, reject) => {
    let printed = '';
    const channel = new ServerChannel(link, () => ({ type: 'command', argv, cwd: '/', environment: {}, ...extra }), {
      message(message) {
        if (message.type === 'stdout') printed += message.text;
        if (message.type !== 'exit') return;
        resolve(message.status === 0 ? printed.trimEnd() : undefined);
        channel.close();
      },
      bytes: () => {},
      lost: (_, cause) => (cause === 'silent' ? reject(new SilentServerError(socketPath)) : resolve(undefined)),
    });
  });
}
