/** What the commands that start a program share. They run under `withPaths`. */

import { isAbsolute, resolve } from 'node:path';
import { UserError } from '../../os/errors.ts';
import { directoryFaultOrSilence, knownDirectoryFault } from '../../os/known-paths.ts';
import { getOption } from '../model/options/store.ts';
import type { SessionDraft } from '../model/sessions.ts';
import type { Launch, Pane, Place } from '../model/state.ts';
import { draftPane, type Size } from '../model/windows.ts';
import { programFor } from '../pane/program.ts';
import type { Context } from './definition.ts';
import { expandFlag } from './formats.ts';
import { currentPlace } from './targets/current.ts';
import { withPaths } from './with-paths.ts';

export const SHELL_COMMAND = '[shell-command [argument ...]]';

export const LAUNCH_FLAGS = {
  'c start-directory': 'Start in this directory.',
  'e environment': 'Set a variable, as `NAME=value`. May be repeated.',
};

export function variablesFlag({ args }: Context): Record<string, string> {
  const pairs = args.values('e').map((pair) => {
    const [, name, value] = /^([^=]+)=(.*)$/s.exec(pair) ?? [];
    if (name === undefined) throw new UserError(`-e expects NAME=value: ${pair}`);
    return [name, value];
  });
  return Object.fromEntries(pairs);
}

export function operandWords({ args }: Context): string[] {
  return args.positional.map((_, index) => args.text(index) as string);
}

/**
 * A command line works where it was typed, and a key where the current pane is. A deleted directory is passed over. So is
 * one that does not answer, unless the caller chose it: a pane on a dead mount must not keep the user from opening another.
 */
export function startDirectory(context: Context, near: Place | undefined, flag = 'c'): string {
  const { panes, state, caller } = context;
  const home = state.environment.get('HOME');
  const paneDirectory = near && panes.fitted(near.pane).currentPath();
  const written = context.isLiteral ? context.args.value(flag) : expandFlag(context, flag, near);
  const asked = written?.replace(/^~(?=\/|$)/, () => home ?? '~');
  const isWanted = asked && !(asked === paneDirectory && directoryFaultOrSilence(asked));
  if (isWanted && isAbsolute(asked)) return resolve(asked);

  // The config belongs to the command line that started the server.
  const configDirectory = caller.sourcing && !caller.hook ? context.startDirectory : undefined;
  const typedIn = caller.client ? undefined : (caller.connection?.request.cwd ?? configDirectory);
  const base =
    typedIn && !knownDirectoryFault(typedIn)
      ? typedIn
      : [paneDirectory, near?.session.directory, home].find((path) => path && !directoryFaultOrSilence(path));
  return resolve(base ?? '/', isWanted ? asked : '');
}

/** The directory that `-c` names, or else the caller's own, for a command that starts nothing there. */
export async function directoryOf(context: Context): Promise<string> {
  return withPaths(context, () => startDirectory(context, currentPlace(context, context.caller)));
}

/** `directory` stands in for what the flags and the caller would give. */
export function launchFrom(
  context: Context,
  near: Place | undefined,
  { directoryFlag = 'c', directory }: { directoryFlag?: string; directory?: string } = {},
): Launch {
  const { caller } = context;
  // As in tmux, a script's own PATH finds the program that it names.
  const path = caller.client ? undefined : caller.connection?.request.environment.PATH;
  return {
    command: operandWords(context),
    directory: directory ?? startDirectory(context, near, directoryFlag),
    environment: { ...(path === undefined ? {} : { PATH: path }), ...variablesFlag(context) },
  };
}

/** Nothing has changed if this throws. The caller gives the pane a window. */
export function startPane(
  { panes, state, socketPath }: Context,
  session: SessionDraft,
  launch: Launch,
  size: Size,
): Pane {
  const pane = draftPane(state, launch, size, getOption(session, 'history-limit'));
  // This asks for the facts about paths before a terminal is built, which every run would otherwise do.
  programFor(state, session, pane, socketPath);
  panes.start(pane, session);
  return pane;
}
