/** Formats as commands use them. */
import { expandText, type FormatScope } from '../formats/expand.ts';
import { type Subject, scopeOf } from '../formats/scope.ts';
import type { Server } from '../server/server.ts';
import type { Caller, Context } from './definition.ts';
import { currentClient, currentPlace } from './targets/current.ts';

export function callerScope(server: Server, caller: Caller): FormatScope {
  return scopeOf(server, { ...currentPlace(server, caller), client: currentClient(server, caller) });
}

/** Without a subject, the format is about whatever is current for the caller. */
export function expand({ server, caller }: Context, template: string, subject?: Subject, time?: Date): string {
  if (!template.includes('#') && !time) return template;
  const scope = subject
    ? scopeOf(server, { client: currentClient(server, caller), ...subject })
    : callerScope(server, caller);
  return expandText(template, scope, { time });
}

export function expandFlag(context: Context, flag: string, subject?: Subject): string | undefined {
  const template = context.args.value(flag);
  return template === undefined ? undefined : expand(context, template, subject);
}

export const PRINT_FLAGS = { P: 'Print where it is.', 'F format': 'The format for `-P`.' };

export function printIfAsked(
  context: Context,
  subject: Subject,
  format = '#{session_name}:#{window_index}.#{pane_index}',
): void {
  if (context.args.has('P')) context.caller.print(expand(context, context.args.value('F') ?? format, subject));
}
