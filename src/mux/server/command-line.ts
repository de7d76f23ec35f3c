/** Runs what a connection asked for, and tells it how that went. */
import type { Caller } from '../commands/definition.ts';
import { runChain } from '../commands/runner.ts';
import { parseArgv } from '../language/argv-parser.ts';
import type { Connection } from './connection.ts';
import type { Server } from './server.ts';

export async function runCommandLine(server: Server, connection: Connection): Promise<void> {
  // Only the first waits: a later one may be a job that the config itself is waiting for.
  const isFirst = server.commandLinesRun++ === 0;
  if (isFirst) await server.configured;
  const printed: string[] = [];
  const complaints: string[] = [];
  const caller: Caller = { connection, print: (line) => printed.push(line), complain: (line) => complaints.push(line) };
  const asked = parseArgv(connection.request.argv);
  const chain =
    asked.length > 0 ? asked : parseArgv([server.state.sessions.size > 0 ? 'attach-session' : 'new-session']);
  const ok = await runChain(server, caller, chain);

  const { client } = connection;
  if (client && server.clients.has(client)) {
    const faults = server.configFaults.splice(0);
    if (faults.length > 0)
      client.showOutput('Problems in the config; the rest of it applies', [...faults, ...complaints, ...printed]);
    else client.report(printed, complaints);
    return;
  }
  const lines = (texts: string[]): string => texts.map((text) => `${text}\n`).join('');
  connection.print('stdout', lines(printed));
  connection.print('stderr', lines([...(isFirst ? server.configFaults : []), ...complaints]));
  connection.exit(ok ? 0 : 1);
}
