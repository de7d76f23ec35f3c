import type { Place } from '../../../model/state.ts';
import type { FormatClient, FormatSources, Subject, Value } from '../subject.ts';

export interface Variable {
  description: string;
  read(sources: FormatSources, subject: Subject): Value;
}

/** Variables by name, each a description and a way to read it from an `Item`. */
type VariableTable<Item> = Record<string, [description: string, read: (item: Item, sources: FormatSources) => Value]>;

/** A variable has no value for a subject in which `pick` finds nothing. */
export function variablesFrom<Item>(
  pick: (subject: Subject, sources: FormatSources) => Item | undefined,
  table: VariableTable<Item>,
): [string, Variable][] {
  return Object.entries(table).map(([name, [description, readFrom]]) => {
    const read = (sources: FormatSources, subject: Subject): Value => {
      const item = pick(subject, sources);
      return item === undefined ? undefined : readFrom(item, sources);
    };
    return [name, { description, read }];
  });
}

export function placeOfSubject(subject: Subject): Place | undefined {
  return subject.session && subject.link ? (subject as Place) : undefined;
}

export function clientOfSubject({ client }: Subject): FormatClient | undefined {
  return client;
}

export function seconds(milliseconds: number | undefined): number | undefined {
  return milliseconds === undefined ? undefined : Math.floor(milliseconds / 1000);
}
