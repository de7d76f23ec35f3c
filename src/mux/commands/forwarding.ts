/** Runs `qtm agent ...` on the machine that it names. */

import { setTimeout as sleep } from 'node:timers/promises';
import { monotonicMs } from '../../os/clock.ts';
import { UserError } from '../../os/errors.ts';
import { callHost, checkHostName, type RemoteCall } from '../attention/machines/ssh.ts';
import { offerProgress } from '../attention/prompts/waiter.ts';
import type { Server } from '../server/server.ts';
import type { Command, Context } from './definition.ts';
import { readStandardInput } from './files.ts';
import { Guard } from './guard.ts';
import { operandWords } from './launching.ts';
import { ReportedFailure } from './runner.ts';

/** A command that can be resumed is tried again for this long after its connection is cut. */
const RECONNECT_MS = 60_000;
const RETRY_MS = 1000;
/** Room for all that `agent run --wait` keeps of a pane 250 columns wide. */
const MAX_REMOTE_OUTPUT_LENGTH = 268_435_456;

export const HOST_FLAG = { '--host name': 'A machine to reach through ssh.' };

/** Those of the command, and those before it on the command line. */
function namedHosts({ args, caller }: Context): string[] {
  const before = caller.client ? [] : (caller.connection?.request.hosts ?? []);
  return [...new Set([...before, ...args.values('host')])].map(checkHostName);
}

/** For commands that show several hosts: they are followed for as long as the caller is connected. */
export function includeHosts(context: Context): string[] {
  const names = namedHosts(context);
  const { request } = context.caller.client?.connection ?? context.caller.connection ?? {};
  if (request) request.hosts = [...new Set([...(request.hosts ?? []), ...names])];
  context.server.machines.review();
  return names;
}

/** `HOST/PANE` is on a host that is known or named. With just one host named, so is any other target. */
export function placeOfTarget(context: Context, target: string): { host?: string; text: string } {
  const named = namedHosts(context);
  const [, host, text] = /^([^/]+)\/(.+)$/s.exec(target) ?? [];
  if (named.includes(host) || context.server.machines.links.has(host)) return { host, text };
  return { host: named.length === 1 ? named[0] : undefined, text: target };
}

/** Resolves to the status and what was printed, in which nothing can act on a terminal. */
async function runOnHost(
  server: Server,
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
      const status = await callHost(server, host, { ...call, progress, print, progressed });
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
  server: Server,
  host: string,
  argv: string[],
  signal = new AbortController().signal,
): Promise<string> {
  const { status, stdout, stderr } = await runOnHost(server, host, { argv, signal });
  if (status !== 0) throw Object.assign(new UserError(`${host}: ${stderr}`), { exitStatus: status });
  return stdout;
}

async function forward(context: Context, command: Command, host: string, target: string): Promise<void> {
  const { server, args, caller } = context;
  const flags = args.uses.flatMap(({ flag, value }) => {
    if (flag === 'host') return [];
    const given = flag === 't' ? target : value;
    return [flag.length === 1 ? `-${flag}` : `--${flag}`, ...(given === undefined ? [] : [given])];
  });
  const gone = new AbortController();
  caller.connection?.closed.then(() => gone.abort(new ReportedFailure()));
  const { status, stdout, stderr } = await runOnHost(server, host, {
    argv: [...command.name.split(' '), ...flags, '--', ...operandWords(context)],
    progress: caller.connection?.request.progress,
    startsServer: command.startsServer,
    signal: gone.signal,
    progressed: (progress) => progress && offerProgress(context, progress),
    input: () => readStandardInput(context),
  });
  if (stdout) caller.print(stdout);
  if (stderr) caller.complain(`${host}: ${stderr}`);
  caller.exitStatus = status;
  if (status !== 0) throw new ReportedFailure();
}

const ONLY_LOOK = ['agent read', 'agent explain', 'agent requests', 'agent hooks', 'worktree list'];

/** Gives a command that acts in one place `--host` and targets on other machines. */
export function onAnyHost(command: Command): Command {
  return {
    ...command,
    flags: { ...command.flags, ...HOST_FLAG },
    run(context) {
      const { host, text } = placeOfTarget(context, context.args.value('t') ?? '');
      if (host === undefined && text === '' && namedHosts(context).length > 1)
        throw new UserError(`${command.name} takes one host`);
      if (host === undefined) return command.run(context);
      if (!ONLY_LOOK.includes(command.name)) new Guard(context).forbid('control another machine');
      return forward(context, command, host, text);
    },
  };
}
