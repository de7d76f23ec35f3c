/** Runs commands in order, without leaving the current tick unless one of them has to wait. */

import { homedir } from 'node:os';
import { describeError, UserError } from '../../os/errors.ts';
import { expandText, isTruthy } from '../language/formats/expand.ts';
import { type ParsedScript, parseScript } from '../language/script-parser.ts';
import type { ParsedCommand, Word } from '../language/syntax.ts';
import { getOption } from '../model/options/store.ts';
import type { Server } from '../server/server.ts';
import type { Caller, Context, Soon } from './definition.ts';
import { callerScope } from './formats.ts';
import { type PreparedCommand, prepareCommand } from './lookup.ts';
import { currentClient, currentPlace } from './targets/current.ts';

/** Commands that run commands, such as a key that sends itself, end here rather than in a stack overflow. */
const MAX_COMMAND_DEPTH = 100;
let depth = 0;

/** A command has failed and has already said why. */
export class ReportedFailure extends Error {}

export function andThen<Value, Next>(value: Soon<Value>, next: (value: Value) => Soon<Next>): Soon<Next> {
  return value instanceof Promise ? value.then(next) : next(value);
}

/** Stops at the first step that gives false, and says whether none did. */
export function inOrder<Item>(items: Item[], step: (item: Item) => Soon<boolean>, from = 0): Soon<boolean> {
  for (let at = from; at < items.length; at++) {
    const outcome = step(items[at]);
    if (outcome instanceof Promise) return outcome.then((ok) => ok && inOrder(items, step, at + 1));
    if (!outcome) return false;
  }
  return true;
}

export function reportFailure(server: Server, caller: Caller, error: unknown): false {
  if (error instanceof UserError) {
    caller.complain(error.message);
    caller.exitStatus = error.exitStatus ?? caller.exitStatus;
    caller.misusedCommand = error.misusedCommand;
  } else if (!(error instanceof ReportedFailure)) {
    server.reporter.log.fault('a command', error);
    caller.complain(`internal error: ${describeError(error)} (see ${server.reporter.log.path})`);
  }
  return false;
}

function runOne(server: Server, caller: Caller, { command, args, json }: PreparedCommand): Soon<boolean> {
  const finish = (ok: boolean): boolean => {
    server.changes.structureChanged();
    if (!caller.hook && server.hooks.isInUse) {
      const place = (ok && caller.created) || currentPlace(server, caller);
      server.hooks.fire(
        { name: ok ? `after-${command.hookName ?? command.name}` : 'command-error', client: caller.client },
        place,
      );
    }
    caller.created = undefined;
    return ok;
  };
  depth++;
  try {
    if (depth > MAX_COMMAND_DEPTH) throw new UserError(`commands are nested more than ${MAX_COMMAND_DEPTH} deep`);
    const outcome = command.run({ server, state: server.state, caller, args, json, isLiteral: command.own });
    if (!(outcome instanceof Promise)) return finish(true);
    server.changes.structureChanged();
    return outcome
      .then(
        () => true,
        (error) => reportFailure(server, caller, error),
      )
      .then(finish);
  } catch (error) {
    return finish(reportFailure(server, caller, error));
  } finally {
    depth--;
  }
}

/** The arguments of an alias go to the last command that it stands for. */
export function withoutAliases(server: Server, caller: Caller, chain: ParsedCommand[]): ParsedCommand[] {
  const aliases = getOption(server.state, 'command-alias').flat();
  return chain.flatMap((parsed) => {
    const [name, ...rest] = parsed.words;
    const text = aliases.find((alias) => alias.startsWith(`${name}=`))?.slice(name.length + 1);
    if (text === undefined) return [parsed];
    return commandsIn(server, caller, text).map(({ words }, at, all) => ({
      ...parsed,
      words: at === all.length - 1 ? [...words, ...rest] : words,
    }));
  });
}

/** One `;` chain. None of it runs if any of it is misspelled, and a failure skips the rest. */
export function runChain(server: Server, caller: Caller, chain: ParsedCommand[]): Soon<boolean> {
  let prepared: PreparedCommand[];
  try {
    prepared = withoutAliases(server, caller, chain).map((parsed) => prepareCommand(server.commands, parsed));
  } catch (error) {
    return reportFailure(server, caller, error);
  }
  return inOrder(prepared, (each) => runOne(server, caller, each));
}

export function parseText(server: Server, caller: Caller, text: string): ParsedScript {
  const { environment } = server.state;
  return parseScript(text, {
    variable: (name) => environment.get(name) ?? undefined,
    assign(name, value, hidden) {
      environment.set(name, value);
      if (hidden) server.state.hiddenVariables.add(name);
    },
    isTrue: (format) => isTruthy(expandText(format, callerScope(server, caller))),
    home: environment.get('HOME') ?? homedir(),
  });
}

/** The commands of an argument that is a block or a string. */
export function commandsIn(server: Server, caller: Caller, word: Word): ParsedCommand[] {
  if (Array.isArray(word)) return word;
  const { lines, errors } = parseText(server, caller, word);
  if (errors.length > 0) throw new UserError(errors[0].message);
  return lines.flat();
}

/** For a command that runs others and fails if they do. */
export function runNested(server: Server, caller: Caller, word: Word): Soon<void> {
  return andThen(runChain(server, caller, commandsIn(server, caller, word)), (ok) => {
    if (!ok) throw new ReportedFailure();
  });
}

/** Nobody waits for `work`. What it prints, and any failure, goes to the client that is in use. */
export function inBackground(context: Context, work: (context: Context) => Soon<void>): void {
  const { server, caller: asker } = context;
  const shown = currentClient(server, asker)?.asCaller();
  const caller: Caller = {
    ...asker,
    complainOutright: undefined,
    write: undefined,
    print: shown?.print ?? (() => {}),
    complain: shown?.complain ?? ((line) => server.reporter.warn(line)),
  };
  new Promise((resolve) => resolve(work({ ...context, caller }))).catch((error) =>
    reportFailure(server, caller, error),
  );
}
