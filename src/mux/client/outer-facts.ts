/** Decides whose colours and cell size each pane is told of, when there are several terminals or none. */

import type { OuterTerminal } from '../../vt/colors.ts';
import { linkTo } from '../model/places.ts';
import type { Pane } from '../model/state.ts';
import type { Core } from '../pane/core.ts';
import type { ClientView } from './client-view.ts';

export interface TerminalClient extends Pick<ClientView, 'session' | 'activityAt' | 'suspended' | 'control'> {
  readonly outer: { readonly facts: OuterTerminal | undefined };
}

/** The one that was used last comes first. */
export function terminalsAmong<Client extends TerminalClient>(clients: Iterable<Client>): Client[] {
  return [...clients]
    .filter(({ suspended, control }) => !suspended && !control)
    .sort((a, b) => b.activityAt - a.activityAt);
}

/** The first of the terminals that is attached to a session with this pane, or else the first of all. */
export function terminalFor<Client extends TerminalClient>(terminals: Client[], { window }: Pane): Client | undefined {
  if (terminals.length < 2 || !window) return terminals[0];
  return terminals.find(({ session }) => linkTo(session, window)) ?? terminals[0];
}

export type FactParts = Pick<Core, 'state' | 'panes'> & { readonly clients: Iterable<TerminalClient> };

/** Brings every pane up to date, and keeps the latest facts for when no terminal is attached. */
export function shareOuterFacts({ state, panes, clients }: FactParts): void {
  const terminals = terminalsAmong(clients);
  state.outerTerminal = terminals[0]?.outer.facts ?? state.outerTerminal;
  for (const live of panes.all()) {
    const facts = terminalFor(terminals, live.pane)?.outer.facts ?? state.outerTerminal;
    if (facts) live.setOuterTerminal(facts);
  }
}
