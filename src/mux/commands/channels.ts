/** `wait-for` and its channels. A caller that waits asks the next server again, with the time at which it first asked. */
import { monotonicMs } from '../../os/clock.ts';
import { UserError } from '../../os/errors.ts';
import type { Channel } from '../model/state.ts';

/** Far longer than a caller takes to find the next server. */
const SIGNAL_MEMORY_MS = 10 * 60 * 1000;

export interface Asker {
  /** On the monotonic clock. */
  askedAt: number;
  /** It had asked an earlier server. */
  isResumed: boolean;
  gone: Promise<void>;
}

interface Waiter {
  name: string;
  wants: 'signal' | 'lock';
  askedAt: number;
  wake(wasWoken: boolean): void;
}

/** A wait resolves to false if its caller leaves first, and is undefined if there is no need to wait. */
export class Channels {
  private readonly waiters = new Set<Waiter>();

  constructor(private readonly channels: Map<string, Channel>) {}

  signal(name: string): void {
    const waiters = this.waitersFor(name, 'signal');
    this.update(name, { isSignalled: waiters.length === 0, signalledAt: monotonicMs() });
    for (const waiter of waiters) this.wake(waiter, true);
  }

  wait(name: string, asker: Asker): Promise<boolean> | undefined {
    const { isSignalled, signalledAt = 0 } = this.channels.get(name) ?? {};
    this.update(name, { isSignalled: false });
    return isSignalled || (asker.isResumed && signalledAt > asker.askedAt)
      ? undefined
      : this.join(name, 'signal', asker);
  }

  lock(name: string, asker: Asker): Promise<boolean> | undefined {
    const { lockedFor = asker.askedAt } = this.channels.get(name) ?? {};
    this.update(name, { lockedFor });
    return lockedFor === asker.askedAt ? undefined : this.join(name, 'lock', asker);
  }

  unlock(name: string): void {
    if (this.channels.get(name)?.lockedFor === undefined) throw new UserError(`channel ${name} not locked`);
    const next = this.waitersFor(name, 'lock').at(0);
    this.update(name, { lockedFor: next?.askedAt });
    if (next) this.wake(next, true);
  }

  /** The one that asked first comes first. */
  private waitersFor(name: string, wants: Waiter['wants']): Waiter[] {
    const waiters = [...this.waiters].filter((waiter) => waiter.name === name && waiter.wants === wants);
    return waiters.sort((a, b) => a.askedAt - b.askedAt);
  }

  private join(name: string, wants: Waiter['wants'], { askedAt, gone }: Asker): Promise<boolean> {
    return new Promise((wake) => {
      const waiter = { name, wants, askedAt, wake };
      this.waiters.add(waiter);
      gone.then(() => this.wake(waiter, false));
    });
  }

  private wake(waiter: Waiter, wasWoken: boolean): void {
    if (this.waiters.delete(waiter)) waiter.wake(wasWoken);
  }

  /** A channel is kept only while it has something to remember. */
  private update(name: string, changes: Partial<Channel>): void {
    const { channels } = this;
    channels.set(name, { isSignalled: false, ...channels.get(name), ...changes });
    const forgetsBefore = monotonicMs() - SIGNAL_MEMORY_MS;
    for (const [each, { isSignalled, lockedFor, signalledAt = Number.NEGATIVE_INFINITY }] of channels)
      if (!isSignalled && lockedFor === undefined && signalledAt < forgetsBefore) channels.delete(each);
  }
}
