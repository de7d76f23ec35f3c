/** Runs hooks, and tells control clients of changes. With neither, nothing is compared. */

import type { Client } from '../../client/client.ts';
import { effectiveValue } from '../../model/options/store.ts';
import { optionDefinition } from '../../model/options/table.ts';
import { linkTo, placeIn, placeOf } from '../../model/places.ts';
import type { Place } from '../../model/state.ts';
import type { Core } from '../../pane/core.ts';
import { controlNotification } from './control-notifications.ts';
import { eventsBetween, type FactSources, type Facts, factsOf, type HookEvent } from './events.ts';

/** Who runs a hook's commands. */
export interface HookCaller {
  client: Client | undefined;
  current: Place | undefined;
  hook: Record<string, string>;
  print(line: string): void;
  complain(line: string): void;
}

interface HookParts extends FactSources, Pick<Core, 'reporter'> {
  hasControlConnections(): boolean;
  /** Any failure goes to the caller. */
  runText(caller: HookCaller, text: string): void;
}

export class Hooks {
  /** True from when the first hook is set. */
  isInUse = false;
  /** Set during a restart, since clients that leave for a restart have not detached. */
  isMuted = false;
  private facts: Facts | undefined;
  private isRunning = false;

  constructor(private readonly parts: HookParts) {}

  /** Finds what has happened since the last check, and tells of it. The server must have settled. */
  check(): void {
    const { parts } = this;
    const before = this.facts;
    this.facts = this.isInUse || parts.hasControlConnections() ? factsOf(parts) : undefined;
    if (!before || !this.facts) return;
    const events = eventsBetween(before, this.facts);
    for (const event of events) {
      for (const client of parts.clients.inControlMode) {
        const line = controlNotification(parts.state, client, event);
        if (line) client.control?.say(line);
      }
    }
    for (const event of events) this.fire(event);
  }

  /** As in tmux, what a hook does sets off no further hooks. */
  fire(event: HookEvent, current: Place | undefined = this.isInUse ? this.placeFor(event) : undefined): void {
    if (!this.isInUse || this.isRunning || this.isMuted) return;
    const { parts } = this;
    const { name, session, pane, client } = event;
    const window = event.window ?? pane?.window;
    const isOfSession = optionDefinition(name)?.scope === 'session';
    const options = isOfSession
      ? ((session ?? current?.session)?.options ?? parts.state.sessionDefaults)
      : ((pane ?? window ?? current?.pane)?.options ?? parts.state.windowDefaults);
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
    const tell = (line: string): void => parts.reporter.warn(`${name}: ${line}`);
    this.isRunning = true;
    for (const text of [commands].flat()) {
      const caller: HookCaller = {
        client: client && parts.clients.has(client) ? client : undefined,
        current,
        hook,
        print: () => {},
        complain: tell,
      };
      parts.runText(caller, String(text));
    }
    this.isRunning = false;
  }

  private placeFor({ session, window, pane }: HookEvent): Place | undefined {
    const { state } = this.parts;
    const live = session && state.sessions.has(session.id) ? session : undefined;
    if (live) return placeIn(live, window && linkTo(live, window));
    const anchor = pane?.window ? pane : window?.active;
    return anchor && placeOf(state, anchor);
  }
}
