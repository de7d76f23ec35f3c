/** Runs a command on a server from the test's own process, which costs far less than starting the binary. */
import { connectToServer } from '../../src/cli/connect.ts';
import { ServerChannel } from '../../src/cli/server-channel.ts';
import { monotonicMs } from '../../src/os/clock.ts';

const HELLO_MS = 1000;

/** What it printed. Undefined if anything is amiss, which only the binary reports as a user would see it. */
export async function runDirectly(socket: string, argv: string[], cwd: string, environment: Record<string, string>) {
  const link = await connectToServer(socket, { deadline: monotonicMs() + HELLO_MS }).catch(() => undefined);
  if (!link) return undefined;
  return new Promise<string | undefined>((resolve) => {
    const printed: Buffer[] = [];
    const channel = new ServerChannel(link, () => ({ type: 'command', argv, cwd, environment }), {
      message(message) {
        if (message.type === 'stdout') return void printed.push(Buffer.from(message.text));
        resolve(message.type === 'exit' && message.status === 0 ? Buffer.concat(printed).toString() : undefined);
        channel.close();
      },
      bytes: (bytes) => printed.push(bytes),
      lost: () => resolve(undefined),
    });
  });
}
