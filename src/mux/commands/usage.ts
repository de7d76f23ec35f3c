/** Reads a command's table entry as a usage line and as rules for its arguments. */
import { parseArgs } from 'node:util';
import { Arguments, type FlagSpec, parseFlags, UsageError } from '../language/flags.ts';
import type { Word } from '../language/syntax.ts';
import type { Signature } from './definition.ts';

function byLetter(a: string, b: string): number {
  if (a[0] === '-' || b[0] === '-') return Number(a[0] === '-') - Number(b[0] === '-') || a.localeCompare(b);
  return a[0].toLowerCase().localeCompare(b[0].toLowerCase()) || (a < b ? 1 : -1);
}

/** Each as it is written, such as `-t target-pane` or `--json`. */
export function flagsOf(command: Signature): [flag: string, meaning: string][] {
  const flags = Object.entries({ ...command.flags, ...(command.json && { '--json': 'Print JSON.' }) });
  return flags
    .sort(([a], [b]) => byLetter(a, b))
    .map(([flag, meaning]) => [flag[0] === '-' ? flag : `-${flag}`, meaning]);
}

/** What follows the command's name. */
export function usageOf(command: Signature): string {
  const flags = flagsOf(command).map(([flag]) => flag);
  const switches = flags
    .filter((flag) => flag.length === 2)
    .map((flag) => flag[1])
    .join('');
  const others = flags.filter((flag) => flag.length > 2).map((flag) => `[${flag}]`);
  return [switches && `[-${switches}]`, ...others, command.operands].filter(Boolean).join(' ');
}

function flagSpecOf({ flags = {}, operands = '' }: Signature): FlagSpec {
  const letters = Object.keys(flags)
    .filter((flag) => flag[0] !== '-')
    .map((flag) => flag[0] + (flag.length === 1 ? '' : flag.includes('[') ? '::' : ':'));
  const count = (text: string): number => text.match(/[a-z][\w-]*/gi)?.length ?? 0;
  return {
    flags: letters.join(''),
    min: count(operands.split('[')[0]),
    max: operands.includes('...') ? Number.POSITIVE_INFINITY : count(operands),
  };
}

/** qtm's own commands take long flags, and take them before or after their operands. */
function parseOwnArguments(command: Signature, words: string[]): Arguments {
  const entries = flagsOf(command).map(([flag]) => [
    /[^- ][^ ]*/.exec(flag)?.[0],
    { type: flag.includes(' ') ? 'string' : 'boolean' },
  ]);
  const options: Record<string, { type: 'string' | 'boolean' }> = Object.fromEntries(entries);
  const { tokens, positionals } = parseArgs({ args: words, options, strict: false, tokens: true });
  const uses = tokens.flatMap((token) => {
    if (token.kind !== 'option') return [];
    const { name, rawName, value } = token;
    if (!Object.hasOwn(options, name))
      throw new UsageError(
        `unknown flag ${rawName}${command.operands?.includes('...') && command.name.startsWith('agent ') ? '; put -- before words that are not flags' : ''}`,
      );
    if ((options[name].type === 'string') === (value === undefined)) {
      throw new UsageError(`${rawName} ${value === undefined ? 'expects an' : 'takes no'} argument`);
    }
    return [{ flag: name, value }];
  });
  return new Arguments(uses, parseFlags(['--', ...positionals], flagSpecOf(command)).positional);
}

export function parseArguments(command: Signature, words: Word[]): { args: Arguments; json: boolean } {
  if (command.own && words.every((word) => typeof word === 'string')) {
    const args = parseOwnArguments(command, words);
    return { args, json: args.has('json') };
  }
  // One of tmux's commands may have a long switch of qtm's, which goes anywhere.
  const switches = flagsOf(command).flatMap(([flag]) => (flag.startsWith('--') && words.includes(flag) ? [flag] : []));
  const args = parseFlags(
    words.filter((word) => !switches.includes(word as string)),
    flagSpecOf(command),
  );
  return { args: args.with(switches.map((flag) => flag.slice(2))), json: switches.includes('--json') };
}
