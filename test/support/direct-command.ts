/** Runs a command on a server from the test's own process, which costs far less than starting the binary. */
import { connectToServer } from '../../src/cli/connect.ts';
import { ServerChannel } from '../../src/cli/server-channel.ts';
import type { CommandRequest } from '../../src/mux/protocol/messages.ts';
import { monotonicMs } from '../../src/os/clock.ts';

const HELLO_MS = 1000;

export interface Outcome {
  status: number;
  stdout: string;
  stderr: string;
}

type Request = Pick<CommandRequest, 'argv' | 'cwd' | 'environment' | 'installation'>;

/** Asks as the binary does when its input is empty and its output a pipe. Undefined if no server took the request. */
export async function runDirectly(socket: string, asked: Request): Promise<Outcome | undefined> {
  const link = await connectToServer(socket, { deadline: monotonicMs() + HELLO_MS }).catch(() => undefined);
  if (!link) return undefined;
  const request: CommandRequest = {
    type: 'command',
    parentPid: process.pid,
    umask: process.umask(),
    printsToTerminal: false,
    ...asked,
  };
  return new Promise((resolve) => {
    const printed: Record<'stdout' | 'stderr', Buffer[]> = { stdout: [], stderr: [] };
    const finish = (status: number, reason?: string): void => {
      channel.close();
      const [stdout, stderr] = [printed.stdout, printed.stderr].map((pieces) => Buffer.concat(pieces).toString());
      resolve({ status, stdout, stderr: reason ? `${stderr}${reason}\n` : stderr });
    };
    const channel = new ServerChannel(link, () => request, {
      message(message) {
        if (message.type === 'stdout' || message.type === 'stderr')
          printed[message.type].push(Buffer.from(message.text));
        else if (message.type === 'exit') finish(message.status, message.reason);
        else if (message.type === 'read-input' && !message.fd) channel.endInput();
        else finish(1, `only the binary can answer ${message.type}: use run or feed`);
      },
      bytes: (bytes) => printed.stdout.push(bytes),
      lost: (reason) => finish(1, reason),
    });
  });
}
