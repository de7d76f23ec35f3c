/**
 * The process that owns a demo: it makes the folder, starts the server, and removes both when `qtm demo` disconnects.
 * It has no terminal and a session of its own, so it still does that after `qtm demo` was hung up on or killed.
 * Its one message is the environment that leads to the server. A failure goes to standard error.
 */
import { mkdtempSync, readdirSync, realpathSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { socketFolder } from '../../mux/protocol/socket-path.ts';
import { livingKeepers } from '../../mux/survival/record.ts';
import { monotonicMs } from '../../os/clock.ts';
import { describeError } from '../../os/errors.ts';
import { attempt, isRunning, signalIfAlive } from '../../os/processes.ts';
import { askServer } from '../ask-server.ts';
import { demoEnvironment, type Surroundings, setUp, startStandIns } from './set-up.ts';

const STOP_TIMEOUT_MS = 3000;
const STOP_POLL_MS = 20;

async function stopServer(socketPath: string): Promise<void> {
  const { standby, server } = (await livingKeepers(socketPath)) ?? {};
  // The standby comes first, or it would start another server.
  const keepers = [standby, server].filter((pid) => pid !== undefined);
  askServer(socketPath, ['kill-server', '--force'], {}, STOP_TIMEOUT_MS).catch(() => {});
  const deadline = monotonicMs() + STOP_TIMEOUT_MS;
  while (keepers.some(isRunning) && monotonicMs() < deadline) await sleep(STOP_POLL_MS);
  for (const pid of keepers.filter(isRunning)) signalIfAlive(pid, 'SIGKILL');
}

/** The user may have started more servers from the demo's shell. */
async function stopServers(): Promise<void> {
  const folder = socketFolder(process.env);
  const sockets = attempt(() => readdirSync(folder, { withFileTypes: true }))?.filter((entry) => entry.isSocket());
  const names = new Set(['default', ...(sockets ?? []).map(({ name }) => name)]);
  await Promise.all([...names].map((name) => stopServer(join(folder, name))));
}

async function own(surroundings: Surroundings): Promise<void> {
  const released = new Promise((resolve) => {
    for (const event of ['disconnect', 'SIGTERM', 'SIGINT', 'SIGHUP']) process.on(event, resolve);
    if (!process.connected) resolve(undefined);
  });
  const folder = realpathSync(mkdtempSync(join(dirname(socketFolder(process.env)), 'qtm-demo-')));
  const environment = demoEnvironment(folder, surroundings);
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, environment);
  try {
    setUp(folder, surroundings);
    // The user reads the guide while the stand-ins start.
    await new Promise((resolve) => process.send?.(environment, resolve));
    if (process.connected) startStandIns(folder);
    await released;
  } finally {
    await stopServers();
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  }
}

own(JSON.parse(process.argv[2])).then(
  () => process.exit(0),
  (error: unknown) => {
    process.stderr.on('error', () => {}).write(describeError(error), () => process.exit(1));
  },
);
