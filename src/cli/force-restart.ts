/**
 * `restart-server --force`. A server that does not answer is killed, and its standby starts the next, as after a crash.
 * That is done only once the standby is seen to hold every pty.
 */
import { setTimeout as sleep } from 'node:timers/promises';
import { livingKeepers } from '../mux/survival/record.ts';
import { monotonicMs } from '../os/clock.ts';
import { describeError, UserError } from '../os/errors.ts';
import { signalIfAlive } from '../os/processes.ts';
import { connectToServer, SilentServerError } from './connect.ts';
import { countMissing, mastersOf } from './pty-holders.ts';

const ANSWER_MS = 2000;
const DEATH_MS = 10_000;
const DEATH_POLL_MS = 20;

/** With its socket deleted, a stuck server cannot even be connected to. */
async function answers(socketPath: string): Promise<boolean> {
  const deadline = monotonicMs() + ANSWER_MS;
  try {
    for (; monotonicMs() < deadline; await sleep(DEATH_POLL_MS)) {
      const link = await connectToServer(socketPath, { anyVersion: true, deadline });
      link?.socket.destroy();
      if (link || !(await livingKeepers(socketPath))?.server) return true;
    }
  } catch (error) {
    if (!(error instanceof SilentServerError)) throw error;
  }
  return false;
}

function whyProgramsWouldEnd(server: number, standby: number | undefined): string | undefined {
  if (!standby) return 'it has no standby';
  try {
    const count = countMissing(mastersOf(server), mastersOf(standby));
    return count === 0 ? undefined : `its standby lacks the terminal of ${count} pane${count > 1 ? 's' : ''}`;
  } catch (error) {
    return `qtm cannot see what its standby holds (${describeError(error)})`;
  }
}

/** Returns false, having done nothing, unless a server is there and stuck. */
export async function killIfStuck(socketPath: string): Promise<boolean> {
  if (await answers(socketPath)) return false;
  const { server, standby } = (await livingKeepers(socketPath)) ?? {};
  if (!server) throw new UserError(`the server on ${socketPath} does not answer, and its process is not on record`);
  const danger = whyProgramsWouldEnd(server, standby);
  if (danger || !standby) {
    throw new UserError(
      `the server is left as it is, since programs would end with it: ${danger}. Wait for it, or end it with kill -9 ${server}`,
    );
  }
  signalIfAlive(standby, 'SIGCONT');
  signalIfAlive(server, 'SIGKILL');
  const deadline = monotonicMs() + DEATH_MS;
  while ((await livingKeepers(socketPath))?.server === server) {
    if (monotonicMs() > deadline) {
      throw new UserError(
        `the server (pid ${server}) is killed, but a disk or mount that does not answer holds it; the next one starts when it lets go`,
      );
    }
    await sleep(DEATH_POLL_MS);
  }
  return true;
}
