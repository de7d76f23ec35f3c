/** Parses qtm's own commands with yargs. They take long flags, and take them before or after their operands. */
import { Arguments, checkOperandCount, type FlagUse, UsageError } from '../language/flags.ts';
import type { Signature } from './definition.ts';
import { type Flag, flagsOf, operandLimits, passesOperandsOn } from './usage.ts';
import { plainYargs } from './yargs.ts';

/** yargs's messages, as qtm words them. `%s` is a flag's name, without its dashes. */
const MESSAGES = {
  'Not enough arguments following: %s': '%s expects an argument',
  'Argument unexpected for: %s': '%s takes no argument',
};

/** A flag in one word of a command line, with any value that is in the same word. */
interface WrittenFlag {
  flag: Flag;
  value?: string;
}

function flagNamed(command: Signature, name: string, dashes: '-' | '--'): Flag {
  const flag = flagsOf(command).find((each) => each.name === name);
  if (flag) return flag;
  const takesText = passesOperandsOn(command) && command.operands?.includes('...');
  throw new UsageError(`unknown flag ${dashes}${name}${takesText ? '; put -- before words that are not flags' : ''}`);
}

/** `--name`, `--name=value`, or a group of letters that may end in a value, such as `-fn5`. */
function flagsInWord(command: Signature, word: string): WrittenFlag[] {
  if (word.startsWith('--')) {
    const equals = word.indexOf('=', '--x'.length);
    if (equals < 0) return [{ flag: flagNamed(command, word.slice(2), '--') }];
    return [{ flag: flagNamed(command, word.slice(2, equals), '--'), value: word.slice(equals + 1) }];
  }
  const written: WrittenFlag[] = [];
  for (let at = 1; at < word.length; at++) {
    const flag = flagNamed(command, word[at], '-');
    if (flag.placeholder) return [...written, { flag, value: word.slice(at + 1) || undefined }];
    written.push({ flag });
  }
  return written;
}

/**
 * Rewrites each flag as `--name` or `--name=value`, and refuses unknown ones. yargs would read `-tapi` as four flags
 * and drop the `=` of `-t=api`. Its strict mode would let through `-5`, `--_` and `--get-yargs-completions`.
 */
function withLongFlags(command: Signature, words: string[]): string[] {
  const rewritten: string[] = [];
  let expectsValue = false;
  for (const [index, word] of words.entries()) {
    if (expectsValue || word === '-' || !word.startsWith('-')) {
      rewritten.push(word);
      expectsValue = false;
      continue;
    }
    if (word === '--') return rewritten.concat(words.slice(index));
    for (const { flag, value } of flagsInWord(command, word)) {
      rewritten.push(value === undefined ? `--${flag.name}` : `--${flag.name}=${value}`);
      expectsValue = flag.placeholder !== undefined && value === undefined;
    }
  }
  return rewritten;
}

type Parser = (words: string[]) => Arguments;

/** Setting yargs up takes several times as long as a parse, so each command keeps its parser. */
const parsers = new WeakMap<Signature, Parser>();

function newParser(command: Signature): Parser {
  const flags = flagsOf(command);
  let failure: string | undefined;
  // Throwing from inside yargs would leave it in the middle of a parse, so the failure is only noted.
  const yargs = plainYargs()
    .updateStrings(MESSAGES)
    .fail((message) => {
      failure = message;
    });
  for (const { name, placeholder } of flags)
    yargs.option(name, placeholder ? { type: 'string', nargs: 1 } : { type: 'boolean', nargs: 0 });

  return (words) => {
    failure = undefined;
    const parsed = yargs.parseSync(withLongFlags(command, words));
    if (failure !== undefined) {
      const isShort = flags.some(({ word }) => `-${failure}`.startsWith(`${word} `));
      throw new UsageError(`${isShort ? '-' : '--'}${failure}`);
    }
    const uses = flags.flatMap(({ name, placeholder }): FlagUse[] => {
      if (!Object.hasOwn(parsed, name)) return [];
      if (!placeholder) return [{ flag: name }];
      // A flag that is repeated gives an array.
      return [parsed[name]].flat().map((value) => ({ flag: name, value: String(value) }));
    });
    return new Arguments(uses, parsed._.map(String));
  };
}

function parserOf(command: Signature): Parser {
  const parser = parsers.get(command) ?? newParser(command);
  parsers.set(command, parser);
  return parser;
}

/** `words` are those after the command's name. */
export function parseOwnArguments(command: Signature, words: string[]): Arguments {
  // Most bindings have no words, and a key should not wait for yargs to start.
  const args = words.length === 0 ? new Arguments([], []) : parserOf(command)(words);
  checkOperandCount(args.positional.length, operandLimits(command));
  return args;
}
