/** Key tables: for each table's name, the commands bound to each key's canonical name. */

import { UserError } from '../../../os/errors.ts';
import { keyName, parseKeyName } from '../../../vt/input/key-names.ts';
import type { ParsedCommand } from '../../language/syntax.ts';
import { getOption, type Options } from '../options/store.ts';
import { canonicalMouseKey } from './mouse-keys.ts';

/** A binding is replaced and never changed, since the default ones are shared. */
export interface Binding {
  readonly commands: ParsedCommand[];
  /** The key can be pressed again without the prefix. */
  readonly repeats: boolean;
  readonly note?: string;
}

export type KeyTables = Map<string, Map<string, Binding>>;
export type BoundKey = Binding & { table: string; key: string };

/** Matches a key that has no binding of its own. */
const ANY_KEY = 'Any';

export function canonicalKey(written: string): string {
  if (written.toLowerCase() === 'any') return ANY_KEY;
  const mouseKey = canonicalMouseKey(written);
  if (mouseKey) return mouseKey;
  const key = parseKeyName(written);
  if (!key) throw new UserError(`unknown key: ${written}`);
  return keyName(key);
}

export function bindKey(tables: KeyTables, table: string, key: string, binding: Binding): void {
  tables.set(table, (tables.get(table) ?? new Map()).set(key, binding));
}

/** Plain characters first, then named keys, then keys with modifiers. */
function rank(key: string): number {
  if (/^(C|M|S)-./.test(key)) return 2;
  if (key === 'Space') return -1;
  return key.length === 1 ? 0 : 1;
}

export function allBindings(tables: KeyTables): BoundKey[] {
  const order = (a: string, b: string): number => (a < b ? -1 : Number(a > b));
  return [...tables]
    .flatMap(([table, keys]) => [...keys].map(([key, binding]) => ({ table, key, ...binding })))
    .sort((a, b) => order(a.table, b.table) || rank(a.key) - rank(b.key) || order(a.key, b.key));
}

/** `names` are the key's, the most exact first. */
export function findBinding(
  tables: KeyTables,
  tableName: string,
  names: string[],
  { orAny = true } = {},
): Binding | undefined {
  const table = tables.get(tableName);
  return table?.get(names.find((name) => table.has(name)) ?? (orAny ? ANY_KEY : ''));
}

export function modeTableOf(pane: { options: Options }): string {
  return getOption(pane, 'mode-keys') === 'vi' ? 'copy-mode-vi' : 'copy-mode';
}
