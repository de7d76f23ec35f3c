/** Option names and values as people write them. */

import { UserError } from '../../../os/errors.ts';
import { parseColor, parseStyle } from '../../../ui/user-style.ts';
import { keyName, parseKeyName } from '../../../vt/input/key-names.ts';
import type { OptionDefinition } from './definition.ts';
import type { OptionValue } from './store.ts';
import { ALL_OPTIONS, optionDefinition } from './table.ts';

export function isUserOption(name: string): boolean {
  return name.startsWith('@');
}

/** As in tmux, any unambiguous prefix names an option. */
function resolveOptionName(written: string): string {
  if (isUserOption(written) || optionDefinition(written)) return written;
  const matches = Object.keys(ALL_OPTIONS).filter((name) => name.startsWith(written));
  if (matches.length === 1) return matches[0];
  throw new UserError(`${matches.length === 0 ? 'invalid' : 'ambiguous'} option: ${written}`);
}

/** An array is stored with its gaps, so its indexes need a bound. Scripts use ones such as 99 and 1000. */
const MAX_ARRAY_INDEX = 99_999;

/** `name` or `name[index]`. Colour may be spelled either way. */
export function resolveOption(written: string): { name: string; index?: number } {
  const [, base = written, index] = /^(.*)\[(\d+)\]$/.exec(written) ?? [];
  const name = resolveOptionName(isUserOption(base) ? base : base.replace('color', 'colour'));
  if (index === undefined) return { name };
  if (optionDefinition(name)?.type !== 'array') throw new UserError(`not an array: ${written}`);
  return { name, index: parseInteger(index, 0, MAX_ARRAY_INDEX, (fault) => `index is ${fault}: ${written}`) };
}

/** Without `text`, the item at `index` goes. */
export function changedArray(
  { separator }: { separator?: RegExp },
  current: string[],
  index: number | undefined,
  text: string | undefined,
  { appends = false } = {},
): string[] {
  const items = appends || index !== undefined ? current.slice() : [];
  if (index === undefined) {
    for (const item of (separator ? text?.split(separator) : [text]) ?? [])
      if (item) items[[...items, undefined].indexOf(undefined)] = item;
  } else if (text === undefined) delete items[index];
  else items[index] = appends ? (items[index] ?? '') + text : text;
  return items;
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
    case 'array':
      return changedArray(definition, [], undefined, text);
    case 'style':
      if (!text.includes('#{') && !parseStyle(text)) throw new UserError(`invalid style: ${text}`);
      return text;
    case 'colour':
      if (parseColor(text) === undefined) throw new UserError(`bad colour: ${text}`);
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
  return Array.isArray(value) ? value.flat().join(' ') : String(value);
}
