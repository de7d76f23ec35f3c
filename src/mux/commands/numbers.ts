import { parseInteger } from '../model/options/values.ts';
import type { Context } from './definition.ts';

export const INT_MAX = 2 ** 31 - 1;

/** `what` names the number in the error, as in "width too small". */
export function integerFlag({ args }: Context, flag: string, what: string, min = 0, max = INT_MAX): number | undefined {
  const text = args.value(flag);
  return text === undefined ? undefined : parseInteger(text, min, max, (fault) => `${what} ${fault}`);
}

/** Cells, or a percentage of `whole`. */
export function parseSize(text: string, whole: number, what: string): number {
  const complain = (fault: string): string => `${what} ${fault}`;
  if (!text.endsWith('%')) return parseInteger(text, 0, INT_MAX, complain);
  return Math.floor((whole * parseInteger(text.slice(0, -1), 0, 100, complain)) / 100);
}
