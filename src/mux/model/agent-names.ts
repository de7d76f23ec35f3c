/** The one name that each agent goes by: the one that it was given, or else an automatic one that no other agent has. */
import { getOption, inheritedValue } from './options/store.ts';
import type { PaneAgent } from './pane-agent.ts';
import type { Pane, Window } from './state.ts';

type AutomaticName = NonNullable<PaneAgent['automaticName']>;

/** Builds and downloads draw progress bars too. Such a program has a state, and is not treated as an agent beyond that. */
export function holdsAgent({ agent: { status, session } }: Pane): boolean {
  const { current, statements } = status;
  if (session || statements.process) return true;
  return current !== undefined && (current.source !== 'osc9;4' || current.app !== undefined);
}

function spelled({ stem, number }: AutomaticName): string {
  return number > 1 ? `${stem}-${number}` : stem;
}

export function agentName({ agent: { name, automaticName } }: Pane): string | undefined {
  return name ?? (automaticName && spelled(automaticName));
}

/** For a message about a pane that may hold no agent. */
export function nameOrId(pane: Pane): string {
  return agentName(pane) ?? `%${pane.id}`;
}

/** An agent keeps its number when a namesake goes, so that a name never passes from one running agent to another. */
export function freeName(stem: string, taken: ReadonlySet<string | undefined>): AutomaticName {
  const name = { stem, number: 1 };
  while (taken.has(spelled(name))) name.number++;
  return name;
}

/** By `rename-window`, or by a format of the user's own. */
export function isNamedByUser(window: Window): boolean {
  return (
    !getOption(window, 'automatic-rename') || inheritedValue(window.options, 'automatic-rename-format') !== undefined
  );
}

/** Nobody chose the window's name: qtm took it from an agent there. */
export function isNamedAfterAgent(window: Window): boolean {
  return !isNamedByUser(window) && agentName(window.active) === window.name;
}
