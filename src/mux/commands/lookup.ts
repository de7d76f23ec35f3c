/** Finds the command that some words name, and checks the words against it. */
import { UserError } from '../errors.ts';
import { type Arguments, parseFlags, UsageError, UsageRequest } from '../language/flags.ts';
import type { ParsedCommand } from '../language/syntax.ts';
import type { Command } from './definition.ts';
import { flagSpecOf, usageOf } from './usage.ts';

export interface PreparedCommand {
  command: Command;
  args: Arguments;
  json: boolean;
}

export function findCommand(commands: Command[], name: string): Command {
  const exact = commands.find((command) => command.name === name || command.alias === name);
  if (exact) return exact;
  const matches = commands.filter((command) => name !== '' && !command.own && command.name.startsWith(name));
  if (matches.length === 1) return matches[0];
  if (matches.length === 0) throw new UserError(`unknown command: ${name}`);
  throw new UserError(`ambiguous command: ${name}, could be: ${matches.map((command) => command.name).join(', ')}`);
}

export function prepareCommand(commands: Command[], { words: [name, ...words] }: ParsedCommand): PreparedCommand {
  if (typeof name !== 'string') throw new UserError('no command name');
  const command = findCommand(commands, name);
  const rest = command.json ? words.filter((word) => word !== '--json') : words;
  try {
    return { command, args: parseFlags(rest, flagSpecOf(command)), json: rest.length < words.length };
  } catch (error) {
    if (error instanceof UsageRequest) throw new UserError(`usage: ${command.name} ${usageOf(command)}`);
    if (!(error instanceof UsageError)) throw error;
    const long = error.message === 'invalid flag --' && rest.find((word) => /^--./.test(String(word)));
    throw new UserError(`command ${command.name}: ${long ? `unknown flag ${long}` : error.message}`);
  }
}

/** The same commands under their full names, as tmux stores a binding. Throws if any could not run. */
export function canonicalCommands(commands: Command[], parsed: ParsedCommand[]): ParsedCommand[] {
  return parsed.map((each) => {
    const rest = each.words.slice(1).map((word) => (Array.isArray(word) ? canonicalCommands(commands, word) : word));
    return { ...each, words: [prepareCommand(commands, each).command.name, ...rest] };
  });
}
