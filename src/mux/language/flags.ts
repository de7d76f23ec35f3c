/** Sorts a command's words into flags and positional arguments. As with getopt, the first positional ends the flags. */

import { printCommands } from './printer.ts';
import type { Word } from './syntax.ts';

/** The least and the most positional arguments. A `max` of -1 or Infinity sets no limit. */
export interface OperandLimits {
  min: number;
  max: number;
}

export interface FlagSpec extends OperandLimits {
  /** As for getopt: in `dt:C::`, `-d` is a switch, `-t` needs a value and `-C` may have one. */
  flags: string;
}

/** The words do not fit the command. The message is tmux's, without the command's name. */
export class UsageError extends Error {
  override readonly name = 'UsageError';
}

/** `-?` was given, which tmux answers with the command's usage line. */
export class UsageRequest extends UsageError {}

export class TooFewOperands extends UsageError {}

/** One use of a flag on the command line. */
export interface FlagUse {
  flag: string;
  value?: string;
}

export class Arguments {
  readonly positional: Word[];
  readonly uses: FlagUse[];

  constructor(uses: FlagUse[], positional: Word[]) {
    this.uses = uses;
    this.positional = positional;
  }

  with(switches: string[]): Arguments {
    return new Arguments([...this.uses, ...switches.map((flag) => ({ flag }))], this.positional);
  }

  /** What `choices` gives for the first of its flags that was given. */
  choose<const Choice>(...choices: [flag: string, choice: Choice][]): Choice | undefined {
    return choices.find(([flag]) => this.has(flag))?.[1];
  }

  has(flag: string): boolean {
    return this.count(flag) > 0;
  }

  count(flag: string): number {
    return this.uses.filter((use) => use.flag === flag).length;
  }

  /** The last value given for the flag. */
  value(flag: string): string | undefined {
    return this.values(flag).at(-1);
  }

  values(flag: string): string[] {
    return this.uses.flatMap((use) => (use.flag === flag && use.value !== undefined ? [use.value] : []));
  }

  /** A positional argument as text; a block gives its commands, without the braces. */
  text(index: number): string | undefined {
    const word = this.positional.at(index);
    return Array.isArray(word) ? printCommands(word) : word;
  }
}

/** `words` are those after the command's name. */
export function parseFlags(words: Word[], spec: FlagSpec): Arguments {
  const uses: FlagUse[] = [];
  const rest = [...words];
  for (let word = rest.at(0); typeof word === 'string' && /^-./s.test(word); word = rest.at(0)) {
    rest.shift();
    if (word === '--') break;
    uses.push(...readCluster(word.slice(1), rest, spec.flags));
  }
  checkOperandCount(rest.length, spec);
  return new Arguments(uses, rest);
}

export function checkOperandCount(count: number, { min, max }: OperandLimits): void {
  if (count < min) throw new TooFewOperands(`too few arguments (need at least ${min})`);
  if (max >= 0 && count > max) throw new UsageError(`too many arguments (need at most ${max})`);
}

/** Reads flags such as the `dt` of `-dt`. One with a value ends the cluster, and may take the next of `rest`. */
function* readCluster(cluster: string, rest: Word[], flags: string): Generator<FlagUse> {
  const letters = [...cluster];
  for (const [index, flag] of letters.entries()) {
    if (flag === '?') throw new UsageRequest('invalid flag -?');
    if (!/[A-Za-z0-9]/.test(flag)) throw new UsageError(`invalid flag -${flag}`);
    if (!flags.includes(flag)) throw new UsageError(`unknown flag -${flag}`);
    if (flags.includes(`${flag}:`)) {
      const attached = letters.slice(index + 1).join('');
      yield { flag, value: attached || takeValue(flag, rest, flags.includes(`${flag}::`)) };
      return;
    }
    yield { flag };
  }
}

function takeValue(flag: string, rest: Word[], isOptional: boolean): string | undefined {
  const value = rest.at(0);
  if (Array.isArray(value)) throw new UsageError(`-${flag} argument must be a string`);
  if (isOptional && (value === undefined || /^-[-A-Za-z]/.test(value))) return undefined;
  if (value === undefined) throw new UsageError(`-${flag} expects an argument`);
  rest.shift();
  return value;
}
