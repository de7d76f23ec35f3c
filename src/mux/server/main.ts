/**
 * The server process. A client starts it, or the standby or the server before it does. Any but the standby hears on
 * `STARTUP_FD` how that went.
 */

import { closeSync, writeSync } from 'node:fs';
import type { Socket } from 'node:net';
import { userInfo } from 'node:os';
import { basename, join } from 'node:path';
import { refreshLauncher } from '../../agents/installer/launcher.ts';
import { withTimeout } from '../../os/debounced-task.ts';
import { describeError, UserError } from '../../os/errors.ts';
import { removeIfPossible } from '../../os/files.ts';
import { defaultConfigFile, SOCKET_RECORD, stateFolder } from '../../os/folders.ts';
import { Log } from '../../os/log.ts';
import { preparePathCalls } from '../../os/path-calls.ts';
import { canRun } from '../../os/path-lookups.ts';
import { attempt } from '../../os/processes.ts';
import { removeStateFile, writeStateFile } from '../../os/state-files.ts';
import { QTM_VERSION } from '../../os/version.ts';
import { dropStarterVariables } from '../model/environment.ts';
import { bindDefaultKeys } from '../model/keys/defaults.ts';
import { createState, type State } from '../model/state.ts';
import { userShell, userVariables } from '../model/user-variables.ts';
import { agentLinkPath } from '../pane/compat/agent-socket.ts';
import { CHECK_SOCKET_SIGNAL, SERVER_READY, type ServerArguments, STARTUP_FD } from '../protocol/startup.ts';
import { CheckpointFiles } from '../survival/checkpoint-files.ts';
import { takeKeptPtys } from '../survival/kept-ptys.ts';
import { livingKeepers, recordSettled, writeRecord } from '../survival/record.ts';
import { takeStarter } from '../survival/standby.ts';
import { TakeOver } from '../survival/take-over.ts';
import { OpenPastes } from './open-pastes.ts';
import { Server } from './server.ts';
import { SocketKeeper } from './socket-keeper.ts';

/** How long the server waits for clients and the disk as it ends, and for the client that started it to speak. */
const FAREWELL_MS = 2000;
const LAST_CHECKPOINT_MS = 300;
const LAST_LOG_MS = 300;
const FIRST_COMMAND_MS = 10_000;

const { socketPath, configFiles, after }: ServerArguments = JSON.parse(process.argv[2]);
const log = new Log(join(stateFolder(socketPath), 'server.log'));
const socketRecord = join(stateFolder(socketPath), SOCKET_RECORD);

/** Resolves when `socketRecord` is as it should be. */
let socketRecorded: Promise<unknown> = Promise.resolve();

async function initialState(): Promise<State> {
  const state = createState();
  state.environment = userVariables(process.env);
  const shell = userShell(
    process.env,
    attempt(() => userInfo().shell),
  );
  if (shell.startsWith('/') && (await canRun(shell).catch(() => false)))
    state.sessionDefaults.values.set('default-shell', shell);
  if (basename(process.env.VISUAL || process.env.EDITOR || '').includes('vi'))
    state.windowDefaults.values.set('mode-keys', 'vi');
  bindDefaultKeys(state.keyTables);
  return state;
}

async function exit(status: number): Promise<void> {
  await withTimeout(LAST_LOG_MS, Promise.allSettled([log.flushed(), recordSettled(), socketRecorded]));
  process.exit(status);
}

function prepareForHooks(): void {
  const failed = (error: unknown): void => log.note(`cannot prepare for hooks: ${describeError(error)}`);
  socketRecorded = writeStateFile(socketRecord, socketPath).catch(failed);
  refreshLauncher().catch(failed);
}

function announce(outcome: string): void {
  if (after === 'crash') return;
  try {
    writeSync(STARTUP_FD, outcome);
    closeSync(STARTUP_FD);
  } catch {
    // The client has gone.
  }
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

/** Two standbys can be alive when a server dies in the middle of replacing one. Only the recorded one carries on. */
async function giveWayToOthers(starter: number | undefined): Promise<void> {
  const { server, standby } = (await livingKeepers(socketPath, { readsHome: false })) ?? {};
  if (standby !== undefined && standby !== starter) process.exit(0);
  if (server !== undefined) process.exit(1);
  // `restart-server --force` must find this server too, should it get stuck while it loads.
  writeRecord(socketPath, { server: process.pid, standby: starter });
}

/** The state may be half changed, so a new server takes over from the last checkpoint, with the screens as they are. */
function crashOn(server: Server, error: unknown): void {
  log.fault('the server', error);
  if (!server.survival.armStandby()) return;
  for (const live of server.panes.all()) live.pause();
  withTimeout(LAST_CHECKPOINT_MS, Promise.allSettled([server.survival.screens.flush(), log.flushed()])).then(() =>
    process.exit(1),
  );
}

function handleSignals(server: Server, socket: SocketKeeper): void {
  process.on('uncaughtException', (error) => crashOn(server, error));
  for (const signal of ['SIGTERM', 'SIGINT']) process.on(signal, () => server.stop('signal'));
  // SIGUSR1 is what tmux takes for this, and would otherwise open Node's debugger on a port.
  for (const signal of ['SIGUSR1', CHECK_SOCKET_SIGNAL]) process.on(signal, () => socket.check.now());
  for (const signal of ['SIGHUP', 'SIGUSR2']) process.on(signal, () => {});
}

function arrivalNote(loss: string | undefined): string {
  if (after === 'restart') return `the server is now qtm ${QTM_VERSION}`;
  // A narrow status line shows only the start.
  if (loss) return `the server crashed and is back, but ${loss}; every program kept running`;
  return 'the server crashed and is back; every program kept running';
}

async function main(): Promise<void> {
  preparePathCalls();
  const [ptys, starter] = [takeKeptPtys(), takeStarter()];
  if (after === 'crash') await giveWayToOthers(starter);
  /** Those that connect before the server is whole. */
  let earlyPeers: Socket[] | undefined = [];
  const socket = new SocketKeeper(socketPath, {
    accept: (peer) => (earlyPeers ? earlyPeers.push(peer.on('error', () => {})) : server.connections.accept(peer)),
    isWanted: () => !earlyPeers && server.survival.isActive,
    remade: () => server.survival.rewrite(),
    failed: (error) => server.reporter.warn(`cannot make the socket again: ${describeError(error)}`),
  });
  if (after) socket.makeFolder();
  if (!(await socket.take({ displaces: after === 'restart' }))) {
    if (after) throw new UserError(`another server has taken ${socketPath}; the panes wait until it ends`);
    return announce(SERVER_READY);
  }

  const files = new CheckpointFiles(socketPath);
  const takeOver = after && new TakeOver(files, ptys, after);
  if (takeOver?.checkpoint) dropStarterVariables(takeOver.checkpoint.state.environment, process.env);
  const server: Server = new Server({
    state: takeOver?.checkpoint?.state ?? (await initialState()),
    facts: takeOver?.checkpoint?.facts,
    followsCrash: after === 'crash',
    socketPath,
    configFiles: configFiles.length > 0 ? configFiles : [defaultConfigFile()],
    startDirectory: leaveStartDirectory(),
    log,
    files,
    reclaimSocket: () => socket.check.now(),
    release() {
      socket.release();
      socketRecorded = socketRecorded.then(() => removeStateFile(socketRecord));
      removeIfPossible(agentLinkPath(socketPath));
    },
    exitAfter: (work) => withTimeout(FAREWELL_MS, work).finally(() => exit(0)),
  });
  handleSignals(server, socket);
  if (takeOver) {
    server.commandLines.hasRunAny = true;
    server.awaitClients();
    if (!takeOver.checkpoint) await server.survival.saver.loaded;
    const pastes = new OpenPastes(socketPath);
    pastes.correct(server.state);
    takeOver.adopt(server, server.survival.saver);
    const note = arrivalNote(takeOver.loss);
    server.reporter.warn(note);
    server.reporter.arrivalNote = note;
    pastes.awaitClients(server);
    server.changes.structureChanged();
  } else removeIfPossible(files.folder);
  server.survival.isActive = true;
  if (takeOver) {
    if (!server.survival.armStandby()) throw new UserError('cannot start a standby');
    takeOver.finish();
    if (starter === process.ppid) process.kill(starter, 'SIGKILL');
  }
  announce(SERVER_READY);

  log.note(`qtm ${QTM_VERSION} started as process ${process.pid} on ${socketPath}`);
  prepareForHooks();
  server.landing.start();
  if (!takeOver?.checkpoint) server.commandLines.readConfig(defaultConfigFile());
  server.commandLines.configured.then(() => server.survival.saver.begin());
  for (const peer of earlyPeers.splice(0)) server.connections.accept(peer);
  earlyPeers = undefined;
  setTimeout(
    () => !server.commandLines.hasRunAny && server.state.sessions.size === 0 && server.stop('empty'),
    FIRST_COMMAND_MS,
  ).unref();
}

main().catch((error: unknown) => {
  if (after) log.note(`cannot take over: ${error instanceof UserError ? error.message : (error as Error).stack}`);
  announce(describeError(error));
  return exit(1);
});
