/** Runs what a connection asked for, and tells it how that went. */
import type { Client } from '../client/client.ts';
import type { Caller } from '../commands/definition.ts';
import { runChain } from '../commands/runner.ts';
import { shouldHintAtImport } from '../compat/tmux-config.ts';
import { parseArgv } from '../language/argv-parser.ts';
import type { Connection } from './connection.ts';
import type { Server } from './server.ts';

const HINT_MS = 15_000;

function greet(server: Server, client: Client): void {
  const faults = server.configFaults.splice(0);
  if (faults.length > 0) client.showOutput('Problems in the config; the rest of it applies', faults);
  else if (!client.message && shouldHintAtImport())
    client.showMessage('You have a tmux config. Run qtm import-tmux to use it here.', { durationMs: HINT_MS });
}

export async function runCommandLine(server: Server, connection: Connection): Promise<void> {
  if (connection.request.hook) {
    const outcome = await server.attention.hookCalls.take(connection, connection.request.hook);
    if (typeof outcome === 'string') connection.print('stdout', outcome);
    connection.exit(typeof outcome === 'string' ? 0 : outcome);
    return;
  }
  // A job that the config itself is waiting for must not wait for the config.
  const isFirst = server.commandLinesRun++ === 0;
  if (!server.isOwnJob(connection)) await server.configured;
  const asked = parseArgv(connection.request.argv);
  const chain =
    asked.length > 0
      ? asked
      : parseArgv([server.state.sessions.size > 0 && !connection.control ? 'attach-session' : 'new-session']);
  if (connection.control) {
    server.hooks.look();
    return connection.control.start(chain);
  }

  let screenCaller: Caller | undefined;
  const say = (stream: 'stdout' | 'stderr', line: string): void => {
    screenCaller ??= connection.client?.asCaller();
    if (screenCaller) screenCaller[stream === 'stdout' ? 'print' : 'complain'](line);
    else connection.print(stream, `${line}\n`);
  };
  const caller: Caller = {
    connection,
    print: (line) => say('stdout', line),
    complain: (line) => say('stderr', line),
    write: (bytes) => (connection.client ? say('stdout', Buffer.from(bytes).toString()) : connection.write(bytes)),
  };
  const ok = await runChain(server, caller, chain);

  const { client } = connection;
  if (client) {
    if (server.clients.has(client) && !client.isBoardOnly) greet(server, client);
    return;
  }
  if (isFirst) for (const fault of server.configFaults) caller.complain(fault);
  connection.exit(caller.exitStatus || (ok ? 0 : 1));
}
