/** Commands that need to know about paths, such as those that start a program. See os/path-facts.ts for the rules. */
import { monotonicMs } from '../../os/clock.ts';
import { UserError } from '../../os/errors.ts';
import type { MaybePromise } from '../../os/maybe-promise.ts';
import { type KnownFacts, withPathFacts } from '../../os/path-facts.ts';
import type { Caller, Context } from './definition.ts';

/** A restart waits for commands that are under way, but not for long. One that comes later would miss the checkpoint. */
const LATE_FOR_RESTART_MS = 500;

/**
 * What a caller's last command has looked up, until the event loop turns. The rest of a chain that opens several panes
 * then runs in one step, with one new standby and one checkpoint.
 */
const latestFacts = new WeakMap<Caller, KnownFacts>();

/** What comes behind the caller's command, be it keys or hooks, waits until `work` has settled. */
export function keepTurn(caller: Caller, work: Promise<unknown>): void {
  const settled = work.catch(() => {});
  if (caller.holdHooks) caller.holdHooks(settled);
  else caller.client?.input.holdUntil(settled);
}

/** To those who asked for it, `work` is as good as synchronous: nothing of theirs overtakes it while it waits for a path. */
export function withPaths<Result>(
  { caller, hooks, lifecycle }: Pick<Context, 'caller' | 'hooks' | 'lifecycle'>,
  work: () => Result,
): MaybePromise<Result> {
  const askedAt = monotonicMs();
  const wasStopped = lifecycle.isStopped;
  const known: KnownFacts = new Map(latestFacts.get(caller));
  const done = withPathFacts(() => {
    if (lifecycle.isStopped && !wasStopped) throw new UserError('the server has stopped');
    if (lifecycle.isHandingOver && monotonicMs() - askedAt > LATE_FOR_RESTART_MS)
      throw new UserError('the server is restarting; try again');
    return caller.hook ? hooks.quietly(work) : work();
  }, known);
  if (!(done instanceof Promise)) return done;
  keepTurn(caller, lifecycle.uninterrupted(done));
  return done.finally(() => {
    latestFacts.set(caller, known);
    setImmediate(() => latestFacts.delete(caller));
  });
}
