/** The server process. A client starts it, and hears on `STARTUP_FD` how that went. */

import { closeSync, existsSync, rmSync, writeFileSync, writeSync } from 'node:fs';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Caller } from '../commands/definition.ts';
import { agentLinkPath } from '../compat/agent-socket.ts';
import { describeError } from '../errors.ts';
import { defaultConfigFile, SOCKET_RECORD, stateFolder } from '../folders.ts';
import { launcherPath, writeLauncher } from '../integrations/launcher.ts';
import { bindDefaultKeys } from '../keys/defaults.ts';
import { createState, type State } from '../model/state.ts';
import { isExecutable, withoutOuterTerminal } from '../pane/program.ts';
import { SERVER_READY, type ServerArguments, STARTUP_FD } from '../protocol/startup.ts';
import { QTM_VERSION } from '../version.ts';
import { sourceFile } from './config.ts';
import { type Listener, listenOn } from './listener.ts';
import { Log } from './log.ts';
import { Server } from './server.ts';

/** How long the server waits for clients to take their leave, and for the client that started it to speak. */
const FAREWELL_MS = 1000;
const FIRST_COMMAND_MS = 10_000;

function initialState(): State {
  const state = createState();
  state.environment = new Map(
    withoutOuterTerminal(process.env).filter(([name]) => name !== 'QTM' && name !== 'QTM_PANE'),
  );
  const shell = process.env.SHELL ?? '';
  if (shell.startsWith('/') && isExecutable(shell)) state.sessionDefaults.values.set('default-shell', shell);
  if (basename(process.env.VISUAL || process.env.EDITOR || '').includes('vi'))
    state.windowDefaults.values.set('mode-keys', 'vi');
  bindDefaultKeys(state.keyTables);
  return state;
}

function announce(outcome: string): void {
  try {
    writeSync(STARTUP_FD, outcome);
    closeSync(STARTUP_FD);
  } catch {
    // The client has gone.
  }
}

async function readConfig(server: Server, isDefault: boolean): Promise<void> {
  const keep = (line: string): number => server.configFaults.push(line);
  const caller: Caller = { print: keep, complain: keep };
  for (const path of server.configFiles) await sourceFile(server, caller, path, { optional: isDefault });
}

/** The directory may have been deleted. The server leaves it, so as never to hold a file system busy. */
function leaveStartDirectory(): string {
  let directory = '/';
  try {
    directory = process.cwd();
  } catch {}
  process.chdir('/');
  return directory;
}

async function main(): Promise<void> {
  const { socketPath, configFiles }: ServerArguments = JSON.parse(process.argv[2]);
  process.title = 'qtm: server';
  const log = new Log(join(stateFolder(socketPath), 'server.log'));
  const socketRecord = join(stateFolder(socketPath), SOCKET_RECORD);
  let listener: Listener | undefined;
  const server = new Server({
    state: initialState(),
    socketPath,
    configFiles: configFiles.length > 0 ? configFiles : [defaultConfigFile()],
    startDirectory: leaveStartDirectory(),
    log,
    onStop(farewells) {
      listener?.release();
      server.guard('tidying up', () => rmSync(socketRecord, { force: true }));
      rmSync(agentLinkPath(socketPath), { force: true });
      Promise.race([farewells, sleep(FAREWELL_MS)]).then(() => process.exit(0));
    },
  });
  listener = await listenOn(socketPath, (socket) => server.accept(socket));
  announce(SERVER_READY);
  if (!listener) return;

  log.note(`qtm ${QTM_VERSION} started as process ${process.pid} on ${socketPath}`);
  server.guard('preparing for hooks', () => {
    writeFileSync(socketRecord, socketPath, { mode: 0o600 });
    if (existsSync(launcherPath())) writeLauncher();
  });
  process.on('uncaughtException', (error) => log.fault('the server', error));
  process.on('SIGTERM', () => server.stop()).on('SIGINT', () => server.stop());
  // SIGUSR1 would otherwise open Node's debugger on a port.
  for (const signal of ['SIGHUP', 'SIGUSR1', 'SIGUSR2']) process.on(signal, () => {});
  server.configured = readConfig(server, configFiles.length === 0);
  setTimeout(
    () => server.commandLinesRun === 0 && server.state.sessions.size === 0 && server.stop(),
    FIRST_COMMAND_MS,
  ).unref();
}

main().catch((error: unknown) => {
  announce(describeError(error));
  process.exit(1);
});
