import type { Place } from '../../../model/state.ts';
import type { Server } from '../../../server/server.ts';
import type { Client } from '../../client.ts';
import type { Subject } from '../scope.ts';

export type Value = string | number | boolean | undefined;

export interface Variable {
  description: string;
  read(server: Server, subject: Subject): Value;
}

/** Variables by name, each a description and a way to read it from a `Source`. */
type VariableTable<Source> = Record<string, [description: string, read: (source: Source, server: Server) => Value]>;

/** A variable has no value for a subject in which `pick` finds nothing. */
export function variablesFrom<Source>(
  pick: (subject: Subject, server: Server) => Source | undefined,
  table: VariableTable<Source>,
): [string, Variable][] {
  return Object.entries(table).map(([name, [description, readFrom]]) => {
    const read = (server: Server, subject: Subject): Value => {
      const source = pick(subject, server);
      return source === undefined ? undefined : readFrom(source, server);
    };
    return [name, { description, read }];
  });
}

export function placeOfSubject(subject: Subject): Place | undefined {
  return subject.session && subject.link ? (subject as Place) : undefined;
}

export function clientOfSubject({ client }: Subject): Client | undefined {
  return client;
}

export function seconds(milliseconds: number | undefined): number | undefined {
  return milliseconds === undefined ? undefined : Math.floor(milliseconds / 1000);
}
