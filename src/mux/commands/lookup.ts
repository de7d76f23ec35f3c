/** Finds the command that some words name, and checks the words against it. */
import { UserError } from '../../os/errors.ts';
import { type Arguments, TooFewOperands, UsageError, UsageRequest } from '../language/flags.ts';
import type { ParsedCommand, Word } from '../language/syntax.ts';
import type { Command, Signature } from './definition.ts';
import { parseOwnArguments } from './own-arguments.ts';
import { parseTmuxArguments } from './tmux-arguments.ts';
import { familyNamed, nameWords, usageOf } from './usage.ts';

export interface PreparedCommand<Entry = Command> {
  command: Entry;
  args: Arguments;
  json: boolean;
}

const ONLY_IN_TMUX = ['customize-mode', 'server-access', 'new-pane'];

/** `words` are the name of the command, as far as it is known. */
function misuse(message: string, words: string[]): UserError {
  const error = new UserError(message);
  error.misusedCommand = words;
  return error;
}

/** A name may be of two words, such as `agent list`. One of tmux's may be cut short, as long as only it matches. */
export function findCommand<Entry extends Signature>(commands: Entry[], [first, second]: Word[]): Entry {
  if (typeof first !== 'string') throw new UserError('no command name');
  const twoWords = `${first} ${second}`;
  const exact = commands.find(({ name, alias }) => name === first || name === twoWords || alias === first);
  if (exact) return exact;

  const words = typeof second === 'string' ? [first, second] : [first];
  const members = familyNamed(commands, first).map((command) => nameWords(command)[1]);
  if (members.length > 0) {
    const subject = second === undefined ? first : `unknown command: ${twoWords}; it`;
    throw misuse(`${subject} takes one of: ${members.join(', ')}`, words);
  }

  const matches = commands.filter(({ name, own }) => first !== '' && !own && name.startsWith(first));
  if (matches.length === 1) return matches[0];
  if (matches.length > 1)
    throw new UserError(`ambiguous command: ${first}, could be: ${matches.map(({ name }) => name).join(', ')}`);
  if (ONLY_IN_TMUX.includes(first)) throw new UserError(`unknown command: ${first} (only tmux has it)`);
  throw misuse(`unknown command: ${first}`, words);
}

function parseArguments(command: Signature, words: Word[]): Arguments {
  // Only tmux's parser knows a block in braces.
  const isAllText = words.every((word) => typeof word === 'string');
  return command.own && isAllText ? parseOwnArguments(command, words) : parseTmuxArguments(command, words);
}

export function prepareCommand<Entry extends Signature>(
  commands: Entry[],
  { words }: ParsedCommand,
): PreparedCommand<Entry> {
  const command = findCommand(commands, words);
  try {
    const args = parseArguments(command, words.slice(nameWords(command).length));
    return { command, args, json: args.has('json') };
  } catch (error) {
    if (error instanceof UsageRequest) throw new UserError(`usage: ${command.name} ${usageOf(command)}`);
    if (!(error instanceof UsageError)) throw error;
    const choices = command.choices && error instanceof TooFewOperands ? `: ${command.choices.join(', ')}` : '';
    const message = `command ${command.name}: ${error.message}${choices}`;
    // Scripts read the errors of tmux's commands, so those get no advice.
    throw command.own ? misuse(message, nameWords(command)) : new UserError(message);
  }
}

/** Switches in one word, then the flags with values, each in order. */
export function flagWords({ command, args }: PreparedCommand): string[] {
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
    return { ...each, words: [nameWords(command)[0], ...rest] };
  });
}
