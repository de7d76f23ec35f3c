/**
 * Locks clients. The lock itself is the client's own process running `lock-command`, so it does not depend on a server.
 */
import { UserError } from '../../os/errors.ts';
import { now } from '../model/clock.ts';
import { getOption } from '../model/options/store.ts';
import type { Session } from '../model/state.ts';
import type { Core } from '../pane/core.ts';
import type { Client } from './client.ts';
import type { Clients } from './clients.ts';

/** The timer is set again at least this often, since Node's cannot wait for more than 24 days. */
const LONGEST_WAIT_MS = 3_600_000;

export class Locks {
  private timer: NodeJS.Timeout | undefined;
  /** While clients may be on their way back after a restart: the sessions that have been locked without them. */
  private lockedMeanwhile: Set<Session> | undefined;

  constructor(private readonly parts: Pick<Core, 'state' | 'changes' | 'reporter'> & { clients: Clients }) {}

  /** Fails if any of them stays open, after locking all the others. */
  lock(clients: Client[]): void {
    const refusals = clients.filter(isUnlocked).flatMap((client) => lockOrRefusal(client) ?? []);
    if (refusals.length > 0) throw new UserError(refusals.join('; '));
  }

  lockSessions(sessions: Session[]): void {
    for (const session of sessions) this.lockedMeanwhile?.add(session);
    this.lock([...this.parts.clients].filter(({ session }) => sessions.includes(session)));
  }

  expectReturns(): void {
    this.lockedMeanwhile ??= new Set();
  }

  stopExpectingReturns(): void {
    this.lockedMeanwhile = undefined;
  }

  clientReturned(client: Client): void {
    if (this.lockedMeanwhile?.has(client.session) && isUnlocked(client)) this.lockUnasked(client);
  }

  /** Sets the timer for `lock-after-time`. Keys only put a lock off, so they need not call this. */
  schedule(): void {
    clearTimeout(this.timer);
    const soonest = Math.min(...[...this.parts.clients].map(dueAt));
    if (soonest === Number.POSITIVE_INFINITY) return;
    const delayMs = Math.min(Math.max(1, soonest - now()), LONGEST_WAIT_MS);
    this.timer = setTimeout(() => this.parts.reporter.guard('locking', () => this.lockIdle()), delayMs).unref();
  }

  private lockIdle(): void {
    for (const client of this.parts.clients) if (dueAt(client) <= now()) this.lockUnasked(client);
    this.parts.changes.structureChanged();
  }

  private lockUnasked(client: Client): void {
    const refusal = lockOrRefusal(client);
    if (refusal === undefined) return;
    client.showMessage(refusal, { isError: true, durationMs: 0 });
    // The next try is a whole period away.
    client.activityAt = now();
  }
}

function isUnlocked({ control, suspended }: Client): boolean {
  return !control && !suspended;
}

function dueAt(client: Client): number {
  const { session, activityAt } = client;
  // Checkpoints and saved sessions from 0.1.0 hold this option as text.
  const seconds = Number(getOption(session, 'lock-after-time'));
  if (!(seconds > 0) || !isUnlocked(client)) return Number.POSITIVE_INFINITY;
  return Math.max(session.activityAt, activityAt) + seconds * 1000;
}

/** Returns why the client could not be locked, if it could not. */
function lockOrRefusal(client: Client): string | undefined {
  const command = getOption(client.session, 'lock-command');
  if (command === '') return `${client.name} is not locked: lock-command is empty`;
  if (!client.connection.request.canLock) return `${client.name} is not locked: it is an older qtm, so attach it again`;
  client.suspended = true;
  client.connection.send({ type: 'lock', command });
  return undefined;
}
