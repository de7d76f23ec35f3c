/** Runs `qtm agent ...` on the machine that it names. */

import { UserError } from '../../os/errors.ts';
import { runOnHost } from '../attention/machines/remote-commands.ts';
import { checkHostName } from '../attention/machines/ssh.ts';
import { askerFor } from './asking.ts';
import type { Command, Context } from './definition.ts';
import { readDescriptor } from './files.ts';
import { Guard } from './guard.ts';
import { operandWords } from './launching.ts';
import { ReportedFailure } from './runner.ts';
import { offerProgress } from './waits.ts';

export const HOST_FLAG = { '--host name': 'A machine to reach through ssh.' };

/** The hosts that the command names, and those named before it on the command line. */
function namedHosts({ args, caller }: Context): string[] {
  const before = caller.client ? [] : (caller.connection?.request.hosts ?? []);
  return [...new Set([...before, ...args.values('host')])].map(checkHostName);
}

/** For commands that show several hosts: they are followed for as long as the caller is connected. */
export function includeHosts(context: Context): string[] {
  const names = namedHosts(context);
  const { request } = context.caller.client?.connection ?? context.caller.connection ?? {};
  if (request) request.hosts = [...new Set([...(request.hosts ?? []), ...names])];
  context.attention.machines.review();
  return names;
}

/** `HOST/PANE` is on a host that is known or named. With just one host named, so is any other target. */
export function placeOfTarget(context: Context, target: string): { host?: string; text: string } {
  const named = namedHosts(context);
  const [, host, text] = /^([^/]+)\/(.+)$/s.exec(target) ?? [];
  if (named.includes(host) || context.attention.machines.links.has(host)) return { host, text };
  return { host: named.length === 1 ? named[0] : undefined, text: target };
}

async function forward(context: Context, command: Command, host: string, target: string): Promise<void> {
  const { args, caller } = context;
  const flags = args.uses.flatMap(({ flag, value }) => {
    if (flag === 'host') return [];
    const given = flag === 't' ? target : value;
    return [flag.length === 1 ? `-${flag}` : `--${flag}`, ...(given === undefined ? [] : [given])];
  });
  const gone = new AbortController();
  caller.connection?.closed.then(() => gone.abort(new ReportedFailure()));
  const { status, stdout, stderr } = await runOnHost(context, host, {
    argv: [...command.name.split(' '), ...flags, '--', ...operandWords(context)],
    progress: caller.connection?.request.progress,
    startsServer: command.startsServer,
    signal: gone.signal,
    progressed: (progress) => progress && offerProgress(context, progress),
    input: () => readDescriptor(context, 0),
    ask: askerFor(context),
  });
  if (stdout) caller.print(stdout);
  if (stderr) caller.complain(`${host}: ${stderr}`);
  caller.exitStatus = status;
  if (status !== 0) throw new ReportedFailure();
}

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
      const { readOnly } = command;
      if (readOnly !== true && !readOnly?.(context.args)) new Guard(context).forbid('control another machine');
      return forward(context, command, host, text);
    },
  };
}
