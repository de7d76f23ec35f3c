/** Commands that need to know about paths, such as those that start a program. See os/path-facts.ts for the rules. */
import { monotonicMs } from '../../os/clock.ts';
import { UserError } from '../../os/errors.ts';
import { andThen, type MaybePromise } from '../../os/maybe-promise.ts';
import { withPathFacts } from '../../os/path-facts.ts';
import type { Caller, Context } from './definition.ts';

/** A restart waits for commands that are under way, but not for long. One that comes later would miss the checkpoint. */
const LATE_FOR_RESTART_MS = 500;

/** What comes behind the caller's command, be it keys or hooks, waits until `work` has settled. */
export function keepTurn(caller: Caller, work: Promise<unknown>): void {
  const settled = work.catch(() => {});
  if (caller.holdHooks) caller.holdHooks(settled);
  else caller.client?.input.holdUntil(settled);
}

/** To those who asked for it, `work` is as good as synchronous: nothing of theirs overtakes it while it waits for a path. */
export function withPaths<Result>(
  { caller, hooks, lifecycle }: Pick<Context, 'caller' | 'hooks' | 'lifecycle'>,
  work: () => MaybePromise<Result>,
): MaybePromise<Result> {
  const askedAt = monotonicMs();
  const wasStopped = lifecycle.isStopped;
  // The result is boxed, since it may be a promise for something long, such as the end of a popup.
  const done = withPathFacts(() => {
    if (lifecycle.isStopped && !wasStopped) throw new UserError('the server has stopped');
    if (lifecycle.isHandingOver && monotonicMs() - askedAt > LATE_FOR_RESTART_MS)
      throw new UserError('the server is restarting; try again');
    return { result: caller.hook ? hooks.quietly(work) : work() };
  });
  if (done instanceof Promise) keepTurn(caller, lifecycle.uninterrupted(done));
  return andThen(done, ({ result }) => result);
}

/** A command's `run`, under `withPaths`. */
export function usingPaths(
  run: (context: Context) => MaybePromise<unknown>,
): (context: Context) => MaybePromise<unknown> {
  return (context) => withPaths(context, () => run(context));
}
