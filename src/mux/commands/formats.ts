/** Formats as commands use them. */

import { type Subject, scopeOf, shellScopeOf } from '../client/formats/scope.ts';
import { expandText } from '../language/formats/expand.ts';
import type { FormatScope } from '../language/formats/types.ts';
import type { Place } from '../model/state.ts';
import type { ShellText } from '../pane/jobs.ts';
import type { Server } from '../server/server.ts';
import type { Caller, Context } from './definition.ts';
import { currentClient, currentPlace } from './targets/current.ts';

function withCaller(server: Server, caller: Caller, subject: Subject | undefined): Subject {
  const about = subject ?? currentPlace(server, caller);
  const extra = { ...caller.hook, current_file: caller.sourcing?.at(-1), ...subject?.extra };
  return { client: currentClient(server, caller), mouse: caller.mouse, ...about, extra };
}

export function callerScope(server: Server, caller: Caller): FormatScope {
  return scopeOf(server, withCaller(server, caller, undefined));
}

/** Without a subject, the format is about whatever is current for the caller. */
export function expand({ server, caller }: Context, template: string, subject?: Subject, time?: Date): string {
  if (!template.includes('#') && !time) return template;
  return expandText(template, scopeOf(server, withCaller(server, caller, subject)), { time });
}

/** For text that a shell will run. What agents say goes in `environment`, and the text only refers to it. */
export function expandForShell({ server, caller }: Context, template: string, subject?: Subject): ShellText {
  const environment = {};
  return {
    command: expandText(template, shellScopeOf(server, withCaller(server, caller, subject), environment)),
    environment,
  };
}

export function expandFlag(context: Context, flag: string, subject?: Subject): string | undefined {
  const template = context.args.value(flag);
  return template === undefined ? undefined : expand(context, template, subject);
}

export const PRINT_FLAGS = { P: 'Print where it is.', 'F format': 'The format for `-P`.' };

export function announceCreation(
  context: Context,
  subject: Place,
  format = '#{session_name}:#{window_index}.#{pane_index}',
): void {
  context.caller.created = subject;
  if (context.args.has('P')) context.caller.print(expand(context, context.args.value('F') ?? format, subject));
}
