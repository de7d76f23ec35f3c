/** Reads a command's table entry: which flags it takes, how many operands, and how its usage line is written. */
import type { OperandLimits } from '../language/flags.ts';
import type { Signature } from './definition.ts';

export interface Flag {
  /** What `Arguments` knows it by: `t` or `json`. */
  name: string;
  /** `-t` or `--json`. */
  word: string;
  /** What its value is called, in brackets if the value is optional. A switch has none. */
  placeholder?: string;
  /** The word with its placeholder: `-t target-pane`. */
  usage: string;
  meaning: string;
}

export function isLong({ word }: Flag): boolean {
  return word.startsWith('--');
}

/** `key` is as in `Signature.flags`. */
function readFlag(key: string, meaning: string): Flag {
  const usage = key.startsWith('--') ? key : `-${key}`;
  const [word, ...placeholder] = usage.split(' ');
  return { name: word.replace(/^--?/, ''), word, placeholder: placeholder.join(' ') || undefined, usage, meaning };
}

/** Short flags come before long ones. Each kind is in alphabetical order, with `-a` before `-A`. */
function compareFlags(a: Flag, b: Flag): number {
  if (isLong(a) !== isLong(b)) return isLong(a) ? 1 : -1;
  const [first, second] = [a.name.toLowerCase(), b.name.toLowerCase()];
  if (first !== second) return first < second ? -1 : 1;
  return a.name === first ? -1 : 1;
}

export function flagsOf(command: Signature): Flag[] {
  const flags = Object.entries(command.flags ?? {}).map(([key, meaning]) => readFlag(key, meaning));
  if (command.json) flags.push(readFlag('--json', 'Print JSON.'));
  return flags.sort(compareFlags);
}

/** The parts of the usage line after the command's name. Short switches share one part, such as `[-dP]`. */
export function usageParts(command: Signature): string[] {
  const flags = flagsOf(command);
  const switches = flags.filter((flag) => !isLong(flag) && !flag.placeholder);
  const parts = flags.filter((flag) => !switches.includes(flag)).map(({ usage }) => `[${usage}]`);
  if (switches.length > 0) parts.unshift(`[-${switches.map(({ name }) => name).join('')}]`);
  if (command.operands) parts.push(command.operands);
  return parts;
}

export function usageOf(command: Signature): string {
  return usageParts(command).join(' ');
}

/** Operands before the first bracket are required, and `...` allows any number. */
export function operandLimits({ operands = '' }: Signature): OperandLimits {
  const countNames = (text: string): number => text.match(/[a-z][\w-]*/gi)?.length ?? 0;
  const [required] = operands.split('[');
  return {
    min: countNames(required),
    max: operands.includes('...') ? Number.POSITIVE_INFINITY : countNames(operands),
  };
}

/** `['agent', 'list']` for a member of a family, and one word for any other command. */
export function nameWords({ name }: Signature): string[] {
  return name.split(' ');
}

/** The commands whose names have two words and start with `word`. */
export function familyNamed<Entry extends Signature>(commands: Entry[], word: string): Entry[] {
  return commands.filter(({ name }) => name.startsWith(`${word} `));
}

/** The `agent` commands pass their operands on to a program, so an operand may look like a flag or be `;`. */
export function passesOperandsOn(command: Signature): boolean {
  return nameWords(command)[0] === 'agent';
}
