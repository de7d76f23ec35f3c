/**
 * Writes each change of state to the event log. A line whose prompt or reply is still on its way waits for that, and
 * the pane's later lines wait behind it.
 */

import {
  type AgentEvent,
  EVENT_FORMAT_VERSION,
  eventLogPath,
  MAX_EVENT_LOG_BYTES,
  MAX_EXCERPT_LENGTH,
  MAX_TASK_EXCERPT_LENGTH,
} from '../../agents/events/format.ts';
import type { CurrentStatus, Turn } from '../../agents/status/pane-status.ts';
import { isBusy } from '../../agents/status/state.ts';
import { replyLine } from '../../agents/turns/one-line.ts';
import { RotatingFile } from '../../os/log.ts';
import { andThen, type MaybePromise } from '../../os/maybe-promise.ts';
import { clean } from '../../ui/chrome/text.ts';
import { now } from '../model/clock.ts';
import { getOption } from '../model/options/store.ts';
import type { Pane } from '../model/state.ts';
import type { Core } from '../pane/core.ts';
import type { AgentFacts } from './agent-facts.ts';
import type { Exchanges } from './turns/exchanges.ts';

type Dependencies = Pick<Core, 'state' | 'socketPath' | 'reporter' | 'lifecycle'> & {
  exchanges: Pick<Exchanges, 'taskOf' | 'replyTo'>;
  factsOf(pane: Pane): AgentFacts;
};

/** Past this many changes in a second, a pane gets one more line for where it ended up. */
const MAX_EVENTS_PER_SECOND = 50;

interface Budget {
  written: number;
  skipped: number;
  /** The state that the first skipped change left. */
  lastWritten?: CurrentStatus;
}

function startOf(text: string, length: number): string {
  return [...clean(text)].slice(0, length).join('');
}

/** What a permission request asks may be a command with a secret in it, and so may a wait that does not say its kind. */
function excerptOf(status: CurrentStatus | undefined): string | null {
  if (!status?.message || (status.state === 'waiting' && status.kind !== 'question' && status.kind !== 'auth'))
    return null;
  return startOf(status.message, MAX_EXCERPT_LENGTH);
}

export class EventLog {
  private readonly file: RotatingFile;
  private readonly budgets = new Map<Pane, Budget>();
  private readonly latest = new WeakMap<Pane, AgentEvent>();
  private readonly held = new WeakMap<Pane, Promise<void>>();
  private readonly turnsWithTask = new WeakSet<Turn>();
  private timer: NodeJS.Timeout | undefined;
  private isFailing = false;

  constructor(private readonly core: Dependencies) {
    this.file = new RotatingFile(eventLogPath(core.socketPath), MAX_EVENT_LOG_BYTES);
  }

  stateChanged(pane: Pane, before: CurrentStatus | undefined): void {
    const budget = this.budgets.get(pane) ?? { written: 0, skipped: 0 };
    this.budgets.set(pane, budget);
    this.timer ??= setTimeout(() => this.core.reporter.guard('the event log', () => this.catchUp()), 1000);
    if (budget.written++ < MAX_EVENTS_PER_SECOND) this.write(pane, before, pane.agent.status.current);
    else if (budget.skipped++ === 0) budget.lastWritten = before;
  }

  paneClosed(pane: Pane): void {
    this.budgets.delete(pane);
    if (pane.agent.status.current) this.write(pane, pane.agent.status.current, undefined);
  }

  private catchUp(): void {
    this.timer = undefined;
    for (const [pane, { skipped, lastWritten }] of this.budgets) {
      if (skipped > 0) this.write(pane, lastWritten, pane.agent.status.current, skipped - 1);
    }
    this.budgets.clear();
  }

  private write(pane: Pane, from: CurrentStatus | undefined, to: CurrentStatus | undefined, skipped = 0): void {
    const { core } = this;
    if (!getOption(core.state, 'event-log')) return;
    // An agent that has gone is named, and placed, as it last was.
    const { target, agent, directory } = (to ? undefined : this.latest.get(pane)) ?? core.factsOf(pane);
    const event: AgentEvent = {
      v: EVENT_FORMAT_VERSION,
      time: new Date().toISOString(),
      server: process.pid,
      pane: `%${pane.id}`,
      target,
      agent,
      directory,
      from: from?.state ?? null,
      to: to?.state ?? null,
      duration_ms: from ? Math.round(now() - from.since) : null,
      kind: to?.kind ?? null,
      source: to?.source ?? null,
      excerpt: excerptOf(to),
      skipped: skipped || undefined,
    };
    this.latest.set(pane, event);
    const completed = this.withExchange(pane, event);
    const earlier = this.held.get(pane);
    if (!earlier && !(completed instanceof Promise)) {
      this.append(completed);
      return;
    }
    const written = Promise.all([completed, earlier]).then(([line]) => {
      if (this.held.get(pane) === written) this.held.delete(pane);
      return this.append(line);
    });
    this.held.set(pane, written);
    core.lifecycle.uninterrupted(written);
  }

  private withExchange({ id, agent }: Pane, event: AgentEvent): MaybePromise<AgentEvent> {
    const { exchanges } = this.core;
    const { turn } = agent.status;
    const wasBusy = isBusy(event.from ?? undefined);
    if (!turn || !(wasBusy || event.to === 'working')) return event;
    const reply = turn.outcome && event.excerpt === null ? exchanges.replyTo(id, turn) : null;
    return andThen(exchanges.taskOf(id, turn), (task) => {
      const isNewTask = task !== null && !this.turnsWithTask.has(turn);
      if (isNewTask) this.turnsWithTask.add(turn);
      return andThen(reply, (text) => ({
        ...event,
        excerpt: text === null ? event.excerpt : startOf(replyLine(text), MAX_EXCERPT_LENGTH),
        task: isNewTask ? startOf(task.split('\n')[0], MAX_TASK_EXCERPT_LENGTH) : undefined,
      }));
    });
  }

  private append(event: AgentEvent): MaybePromise<void> {
    return andThen(this.file.append(JSON.stringify(event)), (fault) => {
      if (fault && !this.isFailing) this.core.reporter.warn(`cannot write the event log: ${fault}`);
      this.isFailing = fault !== undefined;
    });
  }
}
