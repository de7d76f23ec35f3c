/** Finds the command that some words name, and checks the words against it. */
import { UserError } from '../../os/errors.ts';
import { type Arguments, UsageError, UsageRequest } from '../language/flags.ts';
import type { ParsedCommand, Word } from '../language/syntax.ts';
import type { Command, Signature } from './definition.ts';
import { parseArguments, usageOf } from './usage.ts';

export interface PreparedCommand<Entry = Command> {
  command: Entry;
  args: Arguments;
  json: boolean;
}

const ONLY_IN_TMUX = ['customize-mode', 'lock-client', 'lock-server', 'lock-session', 'server-access', 'new-pane'];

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
  if (matches.length === 0)
    throw new UserError(`unknown command: ${name}${ONLY_IN_TMUX.includes(name) ? ' (only tmux has it)' : ''}`);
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
    const choices = command.choices && error.message.startsWith('too few') ? `: ${command.choices.join(', ')}` : '';
    throw new UserError(`command ${command.name}: ${long ? `unknown flag ${long}` : error.message}${choices}`);
  }
}

/** Switches in one word, then the flags with values, each in order. */
function flagWords({ command, args }: PreparedCommand): string[] {
  const flags = Object.keys(command.flags ?? {}).sort();
  const switches = flags.map((flag) => (flag.length === 1 ? flag.repeat(args.count(flag)) : '')).join('');
  const valued = flags.flatMap(([letter]) => args.values(letter).flatMap((value) => [`-${letter}`, value]));
  return [...(switches ? [`-${switches}`] : []), ...valued, ...(/^-./.test(args.text(0) ?? '') ? ['--'] : [])];
}

/** The same commands under their full names, with their flags in order, as tmux stores a binding. Throws if any could not run. */
export function canonicalCommands(commands: Command[], parsed: ParsedCommand[]): ParsedCommand[] {
  const inner = (words: Word[]): Word[] =>
    words.map((word) => (Array.isArray(word) ? canonicalCommands(commands, word) : word));
  return parsed.map((each) => {
    const prepared = prepareCommand(commands, each);
    const { command, args } = prepared;
    // A `--` may guard a placeholder that a prompt fills in later.
    const isLiteral = command.own || args.has('json') || args.has('force') || each.words.includes('--');
    const rest = isLiteral ? inner(each.words.slice(1)) : [...flagWords(prepared), ...inner(args.positional)];
    return { ...each, words: [command.name.split(' ')[0], ...rest] };
  });
}
