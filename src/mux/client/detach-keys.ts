import type { Binding } from '../model/keys/bindings.ts';
import { mayRun } from '../model/keys/defaults.ts';
import { getOption } from '../model/options/store.ts';
import type { Session, State } from '../model/state.ts';
import type { DetachKeys } from '../protocol/messages.ts';

/** With a target, or with `-a`, the command is about other clients. */
function detachesOwnClient(binding: Binding): boolean {
  if (!mayRun(binding, 'detach-client')) return false;
  return binding.commands.some(
    ({ words }) => words[0] === 'detach-client' && (words.length === 1 || words[1] === '-P'),
  );
}

/** What a client needs in order to detach by itself, when no server answers. */
export function detachKeysOf({ keyTables }: State, session: Session): DetachKeys {
  const keysIn = (table: string): string[] =>
    [...(keyTables.get(table) ?? [])].filter(([, binding]) => detachesOwnClient(binding)).map(([key]) => key);
  return {
    prefixes: [getOption(session, 'prefix'), getOption(session, 'prefix2')].filter((key) => key !== 'None'),
    afterPrefix: keysIn('prefix'),
    alone: keysIn(getOption(session, 'key-table')),
  };
}
