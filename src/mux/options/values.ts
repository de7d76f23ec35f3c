/** Option names and values as people write them. */
import { keyName, parseKeyName } from '../../vt/input/key-names.ts';
import { UserError } from '../errors.ts';
import type { OptionValue } from './store.ts';
import { OPTIONS, type OptionDefinition, optionDefinition } from './table.ts';

export function isUserOption(name: string): boolean {
  return name.startsWith('@');
}

/** As in tmux, any unambiguous prefix names an option. */
export function resolveOptionName(written: string): string {
  if (isUserOption(written) || optionDefinition(written)) return written;
  const matches = Object.keys(OPTIONS).filter((name) => name.startsWith(written));
  if (matches.length === 1) return matches[0];
  throw new UserError(`${matches.length === 0 ? 'invalid' : 'ambiguous'} option: ${written}`);
}

export function parseInteger(text: string, min: number, max: number, complain: (fault: string) => string): number {
  const value = /^\s*[+-]?\d+$/.test(text) ? Number(text) : undefined;
  if (value === undefined) throw new UserError(complain('invalid'));
  if (value < min) throw new UserError(complain('too small'));
  if (value > max) throw new UserError(complain('too large'));
  return value;
}

function parseFlag(text: string): boolean {
  if (/^(on|yes|1)$/i.test(text)) return true;
  if (/^(off|no|0)$/i.test(text)) return false;
  throw new UserError(`bad value: ${text}`);
}

function parseKey(text: string): string {
  if (text.toLowerCase() === 'none') return 'None';
  const key = parseKeyName(text);
  if (!key) throw new UserError(`bad key: ${text}`);
  return keyName(key);
}

/** With no text, a flag flips and a choice moves between its first two values. */
export function parseOptionValue(
  definition: OptionDefinition,
  text: string | undefined,
  current: OptionValue,
): OptionValue {
  if (definition.type === 'flag') return text ? parseFlag(text) : !current;
  if (definition.type === 'choice' && text === undefined) {
    return definition.choices[1 - definition.choices.indexOf(String(current))] ?? current;
  }
  if (text === undefined) throw new UserError('empty value');
  switch (definition.type) {
    case 'number':
      return parseInteger(text, definition.min, definition.max, (fault) => `value is ${fault}: ${text}`);
    case 'choice':
      if (!definition.choices.includes(text)) throw new UserError(`unknown value: ${text}`);
      return text;
    case 'key':
      return parseKey(text);
    case 'string':
      if (definition.pattern && !definition.pattern.test(text)) throw new UserError(`value is invalid: ${text}`);
      return text;
  }
}

export function printOptionValue(value: OptionValue): string {
  if (typeof value === 'boolean') return value ? 'on' : 'off';
  return String(value);
}
