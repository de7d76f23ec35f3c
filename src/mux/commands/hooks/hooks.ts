/**
 * Runs hooks, and tells control clients of changes. With neither, nothing is compared.
 * Hooks run at once and in order. While one waits for a path, those behind it queue.
 */

import type { Client } from '../../client/client.ts';
import { effectiveValue } from '../../model/options/store.ts';
import { optionDefinition } from '../../model/options/table.ts';
import { linkTo, placeIn, placeOf } from '../../model/places.ts';
import type { Place } from '../../model/state.ts';
import type { Core } from '../../pane/core.ts';
import { controlNotification } from './control-notifications.ts';
import { eventVariables } from './event-variables.ts';
import { eventsBetween, type FactSources, type Facts, factsOf, type HookEvent } from './events.ts';

/** Who runs a hook's commands. */
export interface HookCaller {
  client: Client | undefined;
  current: Place | undefined;
  hook: Record<string, string>;
  holdHooks(until: Promise<unknown>): void;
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
  /** How many hook commands have been set off so far. */
  firedCount = 0;
  /** Set while a hook waits for a path. Resolves when it and those behind it have run. */
  backlog: Promise<void> | undefined;
  private clearBacklog = (): void => {};
  private readonly queue: (() => void)[] = [];
  private readonly leadingEvents: HookEvent[] = [];
  private holdCount = 0;
  private facts: Facts | undefined;
  private isRunning = false;

  constructor(private readonly parts: HookParts) {}

  /** Finds what has happened since the last check, and tells of it. The server must have settled. */
  check(): void {
    const { parts } = this;
    const before = this.facts;
    this.facts = this.isInUse || parts.hasControlConnections() ? factsOf(parts) : undefined;
    const leading = this.leadingEvents.splice(0);
    if (!before || !this.facts) return;
    const isRepeat = (event: HookEvent): boolean =>
      leading.some(({ name, session }) => name === event.name && session === event.session);
    const events = [...leading, ...eventsBetween(before, this.facts).filter((event) => !isRepeat(event))];
    for (const event of events) {
      for (const client of parts.clients.inControlMode) {
        const line = controlNotification(parts.state, client, event);
        if (line) client.control?.say(line);
      }
    }
    for (const event of events) this.fire(event);
  }

  /** For the cause of a change: the next check tells of `event` before the events that follow from it. */
  leadWith(event: HookEvent): void {
    this.leadingEvents.push(event);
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
    const hook = eventVariables(event);
    const tell = (line: string): void => parts.reporter.warn(`${name}: ${line}`);
    for (const text of [commands].flat()) {
      const caller: HookCaller = {
        client: client && parts.clients.has(client) ? client : undefined,
        current,
        hook,
        holdHooks: (until) => this.holdUntil(until),
        print: () => {},
        complain: tell,
      };
      this.firedCount++;
      this.queue.push(() => parts.runText(caller, String(text)));
    }
    this.runQueued();
  }

  /** For a step of a hook: what `work` changes sets off no hooks. */
  quietly<Result>(work: () => Result): Result {
    const wasRunning = this.isRunning;
    this.isRunning = true;
    try {
      return work();
    } finally {
      this.isRunning = wasRunning;
    }
  }

  private holdUntil(until: Promise<unknown>): void {
    this.holdCount++;
    this.backlog ??= new Promise((resolve) => {
      this.clearBacklog = resolve;
    });
    const release = (): void => {
      this.holdCount--;
      this.runQueued();
    };
    // The hook's next command starts before an immediate does, and may take a hold of its own.
    until.then(() => setImmediate(release));
  }

  private runQueued(): void {
    while (this.holdCount === 0 && this.queue.length > 0) this.quietly(() => this.queue.shift()?.());
    if (this.holdCount > 0) return;
    this.backlog = undefined;
    this.clearBacklog();
  }

  private placeFor({ session, window, pane }: HookEvent): Place | undefined {
    const { state } = this.parts;
    const live = session && state.sessions.has(session.id) ? session : undefined;
    if (live) return placeIn(live, window && linkTo(live, window));
    const anchor = pane?.window ? pane : window?.active;
    return anchor && placeOf(state, anchor);
  }
}
