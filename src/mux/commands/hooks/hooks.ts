/** Runs hooks, and tells control clients of changes. With neither, nothing is compared. */

import { effectiveValue } from '../../model/options/store.ts';
import { optionDefinition } from '../../model/options/table.ts';
import { linkTo, placeIn, placeOf } from '../../model/places.ts';
import type { Place } from '../../model/state.ts';
import type { Server } from '../../server/server.ts';
import type { Caller } from '../definition.ts';
import { commandsIn, reportFailure, runChain } from '../runner.ts';
import { type Change, changesBetween, type Facts, factsOf } from './changes.ts';

export class Hooks {
  /** Set once any hook has been. */
  isInUse = false;
  /** Clients that leave for a restart have not detached. */
  isMuted = false;
  private facts: Facts | undefined;
  private isRunning = false;

  constructor(private readonly server: Server) {}

  /** After the server has settled. */
  look(): void {
    const { server } = this;
    const before = this.facts;
    this.facts = this.isInUse || server.hasControlConnections() ? factsOf(server) : undefined;
    if (!before || !this.facts) return;
    const changes = changesBetween(before, this.facts);
    for (const change of changes) for (const client of server.clients.inControlMode) client.control?.announce(change);
    for (const change of changes) this.fire(change);
  }

  /** As in tmux, what a hook does sets off no further hooks. */
  fire(change: Change, current: Place | undefined = this.isInUse ? this.placeFor(change) : undefined): void {
    if (!this.isInUse || this.isRunning || this.isMuted) return;
    const { server } = this;
    const { name, session, pane, client } = change;
    const window = change.window ?? pane?.window;
    const isOfSession = optionDefinition(name)?.scope === 'session';
    const options = isOfSession
      ? ((session ?? current?.session)?.options ?? server.state.sessionDefaults)
      : ((pane ?? window ?? current?.pane)?.options ?? server.state.windowDefaults);
    const commands = effectiveValue(options, name);
    if (!commands) return;
    const known = {
      hook: name,
      hook_client: client?.name,
      hook_session: session && `$${session.id}`,
      hook_session_name: session?.name,
      hook_window: window && `@${window.id}`,
      hook_window_name: window?.name,
      hook_pane: pane && `%${pane.id}`,
    };
    const hook = Object.fromEntries(
      Object.entries(known).filter((entry): entry is [string, string] => entry[1] !== undefined),
    );
    const tell = (line: string): void => server.reporter.warn(`${name}: ${line}`);
    this.isRunning = true;
    for (const text of [commands].flat()) {
      const caller: Caller = {
        client: client && server.clients.has(client) ? client : undefined,
        current,
        hook,
        print: () => {},
        complain: tell,
      };
      try {
        runChain(server, caller, commandsIn(server, caller, String(text)));
      } catch (error) {
        reportFailure(server, caller, error);
      }
    }
    this.isRunning = false;
  }

  private placeFor({ session, window, pane }: Change): Place | undefined {
    const { state } = this.server;
    const live = session && state.sessions.has(session.id) ? session : undefined;
    if (live) return placeIn(live, window && linkTo(live, window));
    const anchor = pane?.window ? pane : window?.active;
    return anchor && placeOf(state, anchor);
  }
}
