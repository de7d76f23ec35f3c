/** Key tables as the user's changes to the defaults, which can be applied to the defaults of another release. */
import type { Binding, KeyTables } from './bindings.ts';
import { defaultKeyTables, moveToSpareKey } from './defaults.ts';

export interface TableChanges {
  /** None of its defaults is left, as after `unbind-key -a`, so it gets no new ones either. */
  isCleared: boolean;
  /** The keys that have lost their default binding, whether or not they have another. */
  removed: string[];
  /** The user's own bindings. */
  bound: [key: string, binding: Binding][];
}

export type KeyChanges = [table: string, changes: TableChanges][];

export function tableChanges(
  table: Map<string, Binding>,
  defaultKeys: string[],
  isDefault: (key: string, binding: Binding) => boolean,
): TableChanges {
  const bound = [...table].filter(([key, binding]) => !isDefault(key, binding));
  const ownKeys = new Set(bound.map(([key]) => key));
  const removed = defaultKeys.filter((key) => !table.has(key) || ownKeys.has(key));
  const isCleared = removed.length > 0 && removed.length === defaultKeys.length;
  return { isCleared, removed: isCleared ? [] : removed, bound };
}

/** A default is told by identity, so a binding that the user gave stays theirs even if it does the same. */
export function keyChangesOf(tables: KeyTables): KeyChanges {
  return [...tables].map(([name, table]) => {
    const defaults = defaultKeyTables().get(name);
    return [name, tableChanges(table, [...(defaults?.keys() ?? [])], (key, binding) => defaults?.get(key) === binding)];
  });
}

/** `tables` holds the defaults. A new default whose key the user has taken moves to a spare key, as with `bind-key`. */
export function applyKeyChanges(tables: KeyTables, changes: KeyChanges): void {
  const displaced: Binding[] = [];
  for (const [name, { isCleared, removed, bound }] of changes) {
    const table = (isCleared ? undefined : tables.get(name)) ?? new Map<string, Binding>();
    const ownKeys = new Set(bound.map(([key]) => key));
    // A key that is bound again keeps its place in the help.
    for (const key of removed) if (!ownKeys.has(key)) table.delete(key);
    for (const [key, binding] of bound) {
      const newDefault = removed.includes(key) ? undefined : table.get(key);
      if (newDefault && name === 'prefix') displaced.push(newDefault);
      table.set(key, binding);
    }
    tables.set(name, table);
  }
  for (const binding of displaced) moveToSpareKey(tables, binding);
}
