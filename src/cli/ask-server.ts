/** For a verb that wants one thing from a server, if there is one. */
import { messageFrame } from '../mux/protocol/framing.ts';
import type { CommandRequest, ServerMessage } from '../mux/protocol/messages.ts';
import { connectToServer } from './connect.ts';

/** What the command printed; undefined if no server runs or the command fails. */
export async function askServer(
  socketPath: string,
  argv: string[],
  extra: Partial<CommandRequest> = {},
  helloTimeoutMs?: number,
): Promise<string | undefined> {
  const link = await connectToServer(socketPath, helloTimeoutMs && Date.now() + helloTimeoutMs);
  if (!link) return undefined;
  return new Promise((resolve) => {
    let printed = '';
    const obey = (message: ServerMessage): void => {
      if (message.type === 'stdout') printed += message.text;
      if (message.type !== 'exit') return;
      resolve(message.status === 0 ? printed.trimEnd() : undefined);
      link.socket.destroy();
    };
    link.listener = { message: (message) => obey(message as ServerMessage), bytes: () => {} };
    link.socket.on('close', () => resolve(undefined));
    const request: CommandRequest = { type: 'command', argv, cwd: '/', environment: {}, ...extra };
    link.socket.write(messageFrame(request));
  });
}
