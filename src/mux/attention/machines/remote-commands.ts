/** Runs a command on another machine, and tries again if the connection is cut while it waits. */
import { setTimeout as sleep } from 'node:timers/promises';
import { monotonicMs } from '../../../os/clock.ts';
import { UserError } from '../../../os/errors.ts';
import { callHost, type RemoteCall, type SshDependencies } from './ssh.ts';

/** A command that can be resumed is tried again for this long after its connection is cut. */
const RECONNECT_MS = 60_000;
const RETRY_MS = 1000;
/** Room for all that `agent run --wait` keeps of a pane 250 columns wide. */
const MAX_REMOTE_OUTPUT_LENGTH = 268_435_456;

/** Resolves to the status and what was printed, in which nothing can act on a terminal. */
export async function runOnHost(
  core: SshDependencies,
  host: string,
  call: Omit<RemoteCall, 'print'>,
): Promise<{ status: number; stdout: string; stderr: string }> {
  const printed = { stdout: '', stderr: '' };
  let { progress } = call;
  let lostAt: number | undefined;
  const print: RemoteCall['print'] = (stream, text) => {
    printed[stream] += text.replace(/[^\P{Cc}\n\t]/gu, '\ufffd');
    if (printed[stream].length <= MAX_REMOTE_OUTPUT_LENGTH) return;
    // Asking again would not help.
    progress = undefined;
    throw new UserError(`it printed more than ${MAX_REMOTE_OUTPUT_LENGTH} characters`);
  };
  const progressed = (latest: string | undefined): void => {
    [progress, lostAt] = [latest, undefined];
    call.progressed?.(latest);
  };
  for (;;) {
    try {
      const status = await callHost(core, host, { ...call, progress, print, progressed });
      return { status, stdout: printed.stdout.replace(/\n$/, ''), stderr: printed.stderr.trimEnd() };
    } catch (error) {
      lostAt ??= monotonicMs();
      if (call.signal.aborted || progress === undefined || monotonicMs() - lostAt > RECONNECT_MS) throw error;
      printed.stdout = '';
      await sleep(RETRY_MS);
      call.signal.throwIfAborted();
    }
  }
}

/** Resolves to what it printed, and fails as it did. */
export async function askHost(
  core: SshDependencies,
  host: string,
  argv: string[],
  signal = new AbortController().signal,
  input?: RemoteCall['input'],
): Promise<string> {
  const { status, stdout, stderr } = await runOnHost(core, host, { argv, signal, input });
  if (status !== 0) throw Object.assign(new UserError(`${host}: ${stderr}`), { exitStatus: status });
  return stdout;
}
