/** Finds which key does a thing now, so that what the screen suggests is true whatever the user has bound. */
import type { KeyHints } from '../../ui/scene.ts';
import type { Session, State } from '../model/state.ts';
import { getOption } from '../options/store.ts';

type Test = (words: unknown[]) => boolean;

const named =
  (name: string, flag?: string): Test =>
  (words) =>
    words[0] === name && (!flag || words.includes(flag));

function keyIn(state: State, table: string, test: Test): string | undefined {
  let found: string | undefined;
  // The latest binding is the user's own.
  for (const [key, { commands }] of state.keyTables.get(table) ?? [])
    if (commands.some(({ words }) => test(words))) found = key;
  return found;
}

export function keysFor(state: State, session: Session, command: string, flag?: string): string | undefined {
  const prefix = getOption(session, 'prefix');
  const afterPrefix = prefix === 'None' ? undefined : keyIn(state, 'prefix', named(command, flag));
  return keyIn(state, 'root', named(command, flag)) ?? (afterPrefix && `${prefix} ${afterPrefix}`);
}

const FIRST_STEPS: [action: string, test: Test][] = [
  ['split', named('split-window', '-h')],
  ['window', named('new-window')],
  ['detach', named('detach-client')],
  ['help', named('list-keys', '-N')],
];

export function keyHints(state: State, session: Session): KeyHints {
  const prefix = getOption(session, 'prefix');
  const isFresh = session.links.length === 1 && session.current.window.panes.length === 1 && prefix !== 'None';
  const keys = FIRST_STEPS.flatMap(([action, test]) => {
    const key = isFresh ? keyIn(state, 'prefix', test) : undefined;
    return key ? [{ key, action }] : [];
  });
  return {
    jump: keysFor(state, session, 'jump-waiting'),
    help: keysFor(state, session, 'list-keys', '-N'),
    firstSteps: keys.length > 0 ? { prefix, keys } : undefined,
  };
}
