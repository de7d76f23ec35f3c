/** Formats as commands use them. */

import { andThen, type MaybePromise } from '../../os/maybe-promise.ts';
import { scopeOf, shellScopeOf } from '../client/formats/scope.ts';
import type { FormatSources, Subject } from '../client/formats/subject.ts';
import { type ExpandOptions, expandText } from '../language/formats/expand.ts';
import type { FormatScope } from '../language/formats/types.ts';
import type { Place } from '../model/state.ts';
import type { ShellText } from '../pane/jobs.ts';
import type { Caller, Context } from './definition.ts';
import { type CallerParts, currentClient, currentPlace } from './targets/current.ts';

export type ScopeParts = FormatSources & CallerParts;

function withCaller(parts: CallerParts, caller: Caller, subject: Subject | undefined): Subject {
  const about = subject ?? currentPlace(parts, caller);
  const extra = { ...caller.hook, current_file: caller.sourcing?.at(-1), ...subject?.extra };
  return { client: currentClient(parts, caller), mouse: caller.mouse, ...about, extra };
}

export function callerScope(parts: ScopeParts, caller: Caller): FormatScope {
  return scopeOf(parts, withCaller(parts, caller, undefined));
}

/** Without a subject, the format is about whatever is current for the caller. */
export function expand(context: Context, template: string, subject?: Subject, options?: ExpandOptions): string {
  if (!template.includes('#') && !options) return template;
  return expandText(template, scopeOf(context, withCaller(context, context.caller, subject)), options);
}

/** For text that a shell will run. What agents say goes in `environment`, and the text only refers to it. */
export function expandForShell(context: Context, template: string, subject?: Subject): ShellText {
  const environment = {};
  return {
    command: expandText(template, shellScopeOf(context, withCaller(context, context.caller, subject), environment)),
    environment,
  };
}

export function expandFlag(context: Context, flag: string, subject?: Subject): string | undefined {
  const template = context.args.value(flag);
  return template === undefined ? undefined : expand(context, template, subject);
}

export const PRINT_FLAGS = { P: 'Print where it is.', 'F format': 'The format for `-P`.' };

export function reportCreation(
  context: Context,
  subject: Place,
  format = '#{session_name}:#{window_index}.#{pane_index}',
): MaybePromise<void> {
  context.caller.created = subject;
  if (!context.args.has('P')) return;
  // The format may ask for sizes and names, which a new pane has only once the server has settled.
  context.changes.structureChanged();
  const template = context.args.value('F') ?? format;
  // A program that has a parent to record its status tells its process id a moment later.
  const started = template.includes('pane_pid') ? context.panes.started() : undefined;
  return andThen(started, () => context.caller.print(expand(context, template, subject)));
}
