/** The channels of `wait-for`. A wait resolves to false if its caller leaves first. */
import { UserError } from '../../os/errors.ts';

type Waiter = (wasWoken: boolean) => void;

interface Channel {
  /** The channel was signalled while nobody waited, so the next wait returns at once. */
  isSignalled: boolean;
  isLocked: boolean;
  waiters: Set<Waiter>;
  lockers: Set<Waiter>;
}

function join(queue: Set<Waiter>, gone: Promise<void>): Promise<boolean> {
  return new Promise((resolve) => {
    queue.add(resolve);
    gone.then(() => queue.delete(resolve) && resolve(false));
  });
}

export class Channels {
  private readonly channels = new Map<string, Channel>();

  signal(name: string): void {
    this.using(name, (channel) => {
      channel.isSignalled = channel.waiters.size === 0;
      for (const wake of channel.waiters) wake(true);
      channel.waiters.clear();
    });
  }

  wait(name: string, gone: Promise<void>): Promise<boolean> | undefined {
    return this.using(name, (channel) => {
      const { isSignalled } = channel;
      channel.isSignalled = false;
      return isSignalled ? undefined : join(channel.waiters, gone);
    });
  }

  lock(name: string, gone: Promise<void>): Promise<boolean> | undefined {
    return this.using(name, (channel) => {
      const { isLocked } = channel;
      channel.isLocked = true;
      return isLocked ? join(channel.lockers, gone) : undefined;
    });
  }

  unlock(name: string): void {
    if (!this.channels.get(name)?.isLocked) throw new UserError(`channel ${name} not locked`);
    this.using(name, (channel) => {
      const [next] = channel.lockers;
      channel.isLocked = channel.lockers.delete(next);
      next?.(true);
    });
  }

  /** A channel is kept only while it has something to remember. */
  private using<Result>(name: string, use: (channel: Channel) => Result): Result {
    const channel = this.channels.get(name) ?? {
      isSignalled: false,
      isLocked: false,
      waiters: new Set(),
      lockers: new Set(),
    };
    const result = use(channel);
    if (channel.isSignalled || channel.isLocked || channel.waiters.size > 0) this.channels.set(name, channel);
    else this.channels.delete(name);
    return result;
  }
}
