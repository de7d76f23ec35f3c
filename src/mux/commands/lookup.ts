/** Finds the command that some words name, and checks the words against it. */
import { UserError } from '../errors.ts';
import { type Arguments, UsageError, UsageRequest } from '../language/flags.ts';
import type { ParsedCommand, Word } from '../language/syntax.ts';
import type { Command, Signature } from './definition.ts';
import { parseArguments, usageOf } from './usage.ts';

export interface PreparedCommand<Entry = Command> {
  command: Entry;
  args: Arguments;
  json: boolean;
}

/** A name may be of two words, such as `agent list`. */
export function findCommand<Entry extends Signature>(commands: Entry[], [name, second]: Word[]): Entry {
  if (typeof name !== 'string') throw new UserError('no command name');
  const exact = commands.find(
    (command) => [name, `${name} ${second}`].includes(command.name) || command.alias === name,
  );
  if (exact) return exact;
  const family = commands
    .filter((command) => command.name.startsWith(`${name} `))
    .map((command) => command.name.split(' ')[1]);
  if (family.length > 0) {
    throw new UserError(
      `${second === undefined ? name : `unknown command: ${name} ${second}; it`} takes one of: ${family.join(', ')}`,
    );
  }
  const matches = commands.filter((command) => name !== '' && !command.own && command.name.startsWith(name));
  if (matches.length === 1) return matches[0];
  if (matches.length === 0) throw new UserError(`unknown command: ${name}`);
  throw new UserError(`ambiguous command: ${name}, could be: ${matches.map((command) => command.name).join(', ')}`);
}

export function prepareCommand<Entry extends Signature>(
  commands: Entry[],
  { words }: ParsedCommand,
): PreparedCommand<Entry> {
  const command = findCommand(commands, words);
  const rest = words.slice(command.name.split(' ').length);
  try {
    return { command, ...parseArguments(command, rest) };
  } catch (error) {
    if (error instanceof UsageRequest) throw new UserError(`usage: ${command.name} ${usageOf(command)}`);
    if (!(error instanceof UsageError)) throw error;
    const long =
      error.message === 'invalid flag --' && rest.find((word) => /^--./.test(String(word)) && word !== '--json');
    throw new UserError(`command ${command.name}: ${long ? `unknown flag ${long}` : error.message}`);
  }
}

/** The same commands under their full names, as tmux stores a binding. Throws if any could not run. */
export function canonicalCommands(commands: Command[], parsed: ParsedCommand[]): ParsedCommand[] {
  return parsed.map((each) => {
    const rest = each.words.slice(1).map((word) => (Array.isArray(word) ? canonicalCommands(commands, word) : word));
    return { ...each, words: [prepareCommand(commands, each).command.name.split(' ')[0], ...rest] };
  });
}
