/** Finds which key does a thing now, so that what the screen suggests is true whatever the user has bound. */

import type { KeyHints } from '../../../ui/scene.ts';
import { getOption } from '../options/store.ts';
import type { Pane, Session, State } from '../state.ts';
import { modeTableOf } from './bindings.ts';
import { mayRun } from './defaults.ts';
import { canonicalMouseKey } from './mouse-keys.ts';

type Test = (words: unknown[]) => boolean;

/** A command, and what its words must be like. */
interface Wanted {
  name: string;
  test: Test;
}

const named = (name: string, flag?: string): Wanted => ({
  name,
  test: (words) => !flag || words.some((word) => new RegExp(`^-\\w*${flag[1]}`).test(String(word))),
});

function keyIn(state: State, table: string, { name, test }: Wanted): string | undefined {
  const isWanted = ({ words }: { words: unknown[] }): boolean => words[0] === name && test(words);
  let found: string | undefined;
  // The latest binding is the user's own.
  for (const [key, binding] of state.keyTables.get(table) ?? [])
    if (mayRun(binding, name) && !canonicalMouseKey(key) && binding.commands.some(isWanted)) found = key;
  return found;
}

export function keysFor(state: State, session: Session, command: string, flag?: string): string | undefined {
  const prefix = getOption(session, 'prefix');
  const afterPrefix = prefix === 'None' ? undefined : keyIn(state, 'prefix', named(command, flag));
  return keyIn(state, 'root', named(command, flag)) ?? (afterPrefix && `${prefix} ${afterPrefix}`);
}

/** For a command whose key the user has taken for something else. */
function viaPrompt(state: State, session: Session, command: string): string | undefined {
  const key = keyIn(state, 'prefix', { name: 'command-prompt', test: (words) => words.length === 1 });
  return key && `${getOption(session, 'prefix')} ${key}${command}`;
}

const FIRST_STEPS: [action: string, wanted: Wanted][] = [
  ['split', named('split-window', '-h')],
  ['window', named('new-window')],
  ['detach', named('detach-client')],
  ['help', named('list-keys', '-N')],
];

const action =
  (pattern: RegExp): Test =>
  (words) =>
    pattern.test(JSON.stringify(words));

const COPY_STEPS: [action: string, test: Test][] = [
  ['select', action(/begin-selection/)],
  ['copy', action(/"copy-(pipe|selection)(-and-cancel)?"/)],
  ['search', action(/search-backward-incremental|"search-backward"/)],
  ['quit', action(/"cancel"/)],
];

function copyHints(state: State, pane: Pane): KeyHints['firstSteps'] {
  const bindings = [...(state.keyTables.get(modeTableOf(pane)) ?? [])].filter(([key]) => !canonicalMouseKey(key));
  const keys = COPY_STEPS.flatMap(([name, test]) => {
    const [key] = bindings
      .filter(([, { commands }]) => commands.some(({ words }) => test(words)))
      .map(([each]) => each)
      .sort((a, b) => a.length - b.length);
    return key ? [{ key, action: name }] : [];
  });
  return { keys };
}

/** `copying` is the active pane, if it is in copy mode. */
export function keyHints(state: State, session: Session, copying: Pane | undefined): KeyHints {
  const prefix = getOption(session, 'prefix');
  const isFresh = session.links.length === 1 && session.current.window.panes.length === 1 && prefix !== 'None';
  const keys = FIRST_STEPS.flatMap(([action, wanted]) => {
    const key = isFresh ? keyIn(state, 'prefix', wanted) : undefined;
    return key ? [{ key, action }] : [];
  });
  const afterPrefix = keys.length > 0 ? { prefix, keys } : undefined;
  return {
    jump: keysFor(state, session, 'jump-waiting') ?? viaPrompt(state, session, 'jump-waiting'),
    help: keysFor(state, session, 'list-keys', '-N'),
    firstSteps: copying ? copyHints(state, copying) : afterPrefix,
  };
}
