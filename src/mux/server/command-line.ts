/** Runs what a connection asked for, and tells it how that went. */

import { describeError } from '../../os/errors.ts';
import type { Client } from '../client/client.ts';
import { resumeClient } from '../client/resumption.ts';
import { splitCommands } from '../commands/argv.ts';
import type { Caller } from '../commands/definition.ts';
import { runChain } from '../commands/runner.ts';
import { parseArgv } from '../language/argv-parser.ts';
import { getOption } from '../model/options/store.ts';
import { shouldHintAtImport } from '../pane/compat/tmux-config.ts';
import type { Connection } from './connection.ts';
import type { Server } from './server.ts';

const HINT_MS = 15_000;

function greet(server: Server, client: Client, isFirst: boolean): void {
  const faults = server.configFaults.splice(0);
  const standing = server.reporter.faults.all();
  const saved = server.survival.saver.dormant.length;
  if (faults.length > 0) client.showOutput('Problems in the config; the rest of it applies', [...faults, ...standing]);
  else if (standing.length > 0) client.showOutput('Problems', standing);
  else if (saved > 0 && isFirst && getOption(server.state, 'restore-sessions'))
    client.showMessage(`qtm restore brings back ${saved} saved session${saved > 1 ? 's' : ''}`, {
      durationMs: HINT_MS,
    });
  else if (!client.message && shouldHintAtImport())
    client.showMessage('You have a tmux config. Run qtm import-tmux to use it here.', { durationMs: HINT_MS });
}

/** A person who attaches to a server that has nothing yet gets their sessions back. A script never does. */
function shouldRestore({ state, survival }: Server, { request, control }: Connection, isFirst: boolean): boolean {
  const attaches = 'attach-session'.startsWith(request.argv[0] ?? '') && request.terminal !== undefined && !control;
  const hasSaved = survival.saver.dormant.length > 0 && getOption(state, 'restore-sessions');
  return attaches && hasSaved && (isFirst || state.sessions.size === 0);
}

export async function runCommandLine(server: Server, connection: Connection): Promise<void> {
  if (connection.request.hook) {
    const outcome = await server.attention.hookCalls.take(connection, connection.request.hook);
    if (typeof outcome === 'string') connection.print('stdout', outcome);
    connection.exit(typeof outcome === 'string' ? 0 : outcome);
    return;
  }
  if (connection.request.resumes) return resumeClient(server, connection, connection.request.resumes);
  // A job that the config itself is waiting for must not wait for the config.
  const isFirst = server.commandLinesRun++ === 0;
  if (!server.isOwnJob(connection)) await server.configured;
  if (shouldRestore(server, connection, isFirst)) {
    await server.survival
      .restoreSessions(connection.request.environment.PATH)
      .catch((error) => server.reporter.faults.raise('restoring', describeError(error)));
    server.changes.structureChanged();
  }
  const asked = splitCommands(server.commands, connection.request.argv);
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
    if (server.clients.has(client) && !client.isBoardOnly) greet(server, client, isFirst);
    return;
  }
  if (isFirst) for (const fault of server.configFaults) caller.complain(fault);
  await (server.ended ?? server.changes.committed());
  for (const fault of server.reporter.faults.takeUntold()) caller.complain(fault);
  connection.exit(caller.exitStatus || (ok ? 0 : 1), undefined, { misusedCommand: caller.misusedCommand });
}
