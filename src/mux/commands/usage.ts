/** Reads a command's table entry as a usage line and as rules for its arguments. */
import type { FlagSpec } from '../language/flags.ts';
import type { Command } from './definition.ts';

function byLetter(a: string, b: string): number {
  return a[0].toLowerCase().localeCompare(b[0].toLowerCase()) || (a < b ? 1 : -1);
}

export function flagsOf(command: Command): [flag: string, meaning: string][] {
  return Object.entries(command.flags ?? {}).sort(([a], [b]) => byLetter(a, b));
}

/** What follows the command's name. */
export function usageOf(command: Command): string {
  const flags = flagsOf(command).map(([flag]) => flag);
  const switches = flags.filter((flag) => flag.length === 1).join('');
  const valued = flags.filter((flag) => flag.length > 1).map((flag) => `[-${flag}]`);
  return [switches && `[-${switches}]`, ...valued, command.json && '[--json]', command.operands]
    .filter(Boolean)
    .join(' ');
}

export function flagSpecOf({ flags = {}, operands = '' }: Command): FlagSpec {
  const letters = Object.keys(flags).map(
    (flag) => flag[0] + (flag.length === 1 ? '' : flag.includes('[') ? '::' : ':'),
  );
  const count = (text: string): number => text.match(/[a-z][\w-]*/gi)?.length ?? 0;
  return {
    flags: letters.join(''),
    min: count(operands.split('[')[0]),
    max: operands.includes('...') ? Number.POSITIVE_INFINITY : count(operands),
  };
}
