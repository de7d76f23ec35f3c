/**
 * Runs commands in order, without leaving the current tick unless one of them has to wait. A change of structure is
 * announced after each that may have made one. A command announces only what it changes in the middle of waiting, or from a timer.
 */

import { homedir } from 'node:os';
import { describeError, UserError } from '../../os/errors.ts';
import { andThen, inOrder, type MaybePromise } from '../../os/maybe-promise.ts';
import type { Arguments } from '../language/flags.ts';
import { expandText, isTruthy } from '../language/formats/expand.ts';
import { type ParsedScript, parseScript } from '../language/script-parser.ts';
import type { ParsedCommand, Word } from '../language/syntax.ts';
import { getOption } from '../model/options/store.ts';
import type { Place } from '../model/state.ts';
import type { Core } from '../pane/core.ts';
import type { Caller, Command, CommandParts, Context } from './definition.ts';
import { callerScope, type ScopeParts } from './formats.ts';
import { argumentVariables } from './hooks/argument-variables.ts';
import { type PreparedCommand, prepareCommand } from './lookup.ts';
import { readProcessesFor } from './process-needs.ts';
import { currentClient, currentPlace, isLive } from './targets/current.ts';
import { keepTurn, withPaths } from './with-paths.ts';

/** Commands that run commands, such as a key that sends itself, end here rather than in a stack overflow. */
const MAX_COMMAND_DEPTH = 100;
let depth = 0;

/** A command has failed and has already said why. */
export class ReportedFailure extends Error {}

export function reportFailure({ reporter }: Pick<Core, 'reporter'>, caller: Caller, error: unknown): false {
  if (error instanceof UserError) {
    caller.complain(error.message);
    caller.exitStatus = error.exitStatus ?? caller.exitStatus;
    caller.misusedCommand = error.misusedCommand;
  } else if (!(error instanceof ReportedFailure)) {
    reporter.log.fault('a command', error);
    caller.complain(`internal error: ${describeError(error)} (see ${reporter.log.path})`);
  }
  return false;
}

/** For a short wait between two commands, in which nothing of the caller's may overtake them. */
function inTurn(caller: Caller, wait: Promise<unknown> | undefined): Promise<unknown> | undefined {
  if (wait) keepTurn(caller, wait);
  return wait;
}

/** Plugins ask these of the server by the dozen, and each would otherwise have every window settled and drawn again. */
function onlyPrints({ connection, client }: Caller, command: Command, args: Arguments): boolean {
  if (!connection || client) return false;
  return command.onlyPrints === true || command.onlyPrints?.(args) === true;
}

/** Where the hook runs of a command that made nothing: at what it selected, or else at its target. */
function placeAfter(parts: CommandParts, caller: Caller, selected: Place | undefined): Place | undefined {
  const place = selected ?? caller.target;
  return place && isLive(parts.state, place) ? place : currentPlace(parts, caller);
}

function runOne(parts: CommandParts, caller: Caller, prepared: PreparedCommand): MaybePromise<boolean> {
  const { command, args, json } = prepared;
  const { changes, hooks, panes } = parts;
  const firedBefore = hooks.firedCount;
  const currentBefore = caller.current;
  const announce = (): void => {
    if (caller.hook) hooks.quietly(() => changes.structureChanged());
    else if (!onlyPrints(caller, command, args)) changes.structureChanged();
  };
  const finish = (ok: boolean): MaybePromise<boolean> => {
    announce();
    if (!caller.hook && hooks.isInUse) {
      const name = ok ? `after-${command.hookName ?? command.name}` : 'command-error';
      const selected = caller.current === currentBefore ? undefined : caller.current;
      const place = (ok && caller.created) || placeAfter(parts, caller, selected);
      hooks.fire({ name, client: caller.client, variables: argumentVariables(prepared) }, place);
    }
    caller.created = undefined;
    // The next command must find done what this one's hooks do.
    const hasFired = !caller.hook && hooks.firedCount !== firedBefore;
    return andThen(inTurn(caller, hasFired ? hooks.backlog : undefined), () => ok);
  };
  caller.target = undefined;
  depth++;
  try {
    if (depth > MAX_COMMAND_DEPTH) throw new UserError(`commands are nested more than ${MAX_COMMAND_DEPTH} deep`);
    const context = { ...parts, caller, args, json, isLiteral: command.own };
    const begin = (): { work: unknown } => ({ work: command.run(context) });
    // Nothing has changed while its paths are looked up, so nothing is announced until it has begun.
    const outcome = andThen(command.usesPaths ? withPaths(context, begin) : begin(), ({ work }) => {
      const rest = andThen(work, () => inTurn(caller, panes.started()));
      if (rest instanceof Promise) announce();
      return rest;
    });
    if (!(outcome instanceof Promise)) return finish(true);
    return outcome
      .then(
        () => true,
        (error) => reportFailure(parts, caller, error),
      )
      .then(finish);
  } catch (error) {
    return finish(reportFailure(parts, caller, error));
  } finally {
    depth--;
  }
}

/** The commands that `name` stands for, if `command-alias` has it. */
export function aliasText(state: ScopeParts['state'], name: Word): string | undefined {
  const start = `${name}=`;
  const aliases = getOption(state, 'command-alias').flat();
  return aliases.find((alias) => alias.startsWith(start))?.slice(start.length);
}

/** The arguments of an alias go to the last command that it stands for. */
export function withoutAliases(parts: ScopeParts, caller: Caller, chain: ParsedCommand[]): ParsedCommand[] {
  return chain.flatMap((parsed) => {
    const [name, ...rest] = parsed.words;
    const text = aliasText(parts.state, name);
    if (text === undefined) return [parsed];
    return commandsIn(parts, caller, text).map(({ words }, at, all) => ({
      ...parsed,
      words: at === all.length - 1 ? [...words, ...rest] : words,
    }));
  });
}

/** One `;` chain. None of it runs if any of it is misspelled, and a failure skips the rest. */
export function runChain(parts: CommandParts, caller: Caller, chain: ParsedCommand[]): MaybePromise<boolean> {
  let prepared: PreparedCommand[];
  try {
    prepared = withoutAliases(parts, caller, chain).map((parsed) => prepareCommand(parts.commands, parsed));
  } catch (error) {
    return reportFailure(parts, caller, error);
  }
  return runPrepared(parts, caller, prepared);
}

/** A failure skips the rest. */
export function runPrepared(parts: CommandParts, caller: Caller, prepared: PreparedCommand[]): MaybePromise<boolean> {
  return inOrder(prepared, (each) =>
    andThen(inTurn(caller, readProcessesFor(parts, caller, each)), () => runOne(parts, caller, each)),
  );
}

export function parseText(parts: ScopeParts, caller: Caller, text: string): ParsedScript {
  const { environment } = parts.state;
  return parseScript(text, {
    variable: (name) => environment.get(name) ?? undefined,
    assign(name, value, { hidden }) {
      environment.set(name, value);
      if (hidden) parts.state.hiddenVariables.add(name);
    },
    isTrue: (format) => isTruthy(expandText(format, callerScope(parts, caller))),
    home: environment.get('HOME') ?? homedir(),
  });
}

/** The commands of an argument that is a block or a string. */
export function commandsIn(parts: ScopeParts, caller: Caller, word: Word): ParsedCommand[] {
  if (Array.isArray(word)) return word;
  const { lines, errors } = parseText(parts, caller, word);
  if (errors.length > 0) throw new UserError(errors[0].message);
  return lines.flat();
}

/** Runs commands that are still text. Any failure, of parsing too, goes to the caller. */
export function runText(parts: CommandParts, caller: Caller, text: string): MaybePromise<boolean> {
  try {
    return runChain(parts, caller, commandsIn(parts, caller, text));
  } catch (error) {
    return reportFailure(parts, caller, error);
  }
}

/** For a command that runs others and fails if they do. */
export function runNested(parts: CommandParts, caller: Caller, word: Word): MaybePromise<void> {
  return andThen(runChain(parts, caller, commandsIn(parts, caller, word)), (ok) => {
    if (!ok) throw new ReportedFailure();
  });
}

/** Nobody waits for `work`. What it prints, and any failure, goes to the client that is in use. */
export function inBackground(context: Context, work: (context: Context) => MaybePromise<void>): void {
  const { reporter, caller: asker } = context;
  const shown = currentClient(context, asker)?.asCaller();
  const caller: Caller = {
    ...asker,
    complainOutright: undefined,
    write: undefined,
    printBytes: undefined,
    print: shown?.print ?? (() => {}),
    complain: shown?.complain ?? ((line) => reporter.warn(line)),
  };
  new Promise((resolve) => resolve(work({ ...context, caller }))).catch((error) =>
    reportFailure(context, caller, error),
  );
}
