import { monotonicMs } from '../../../os/clock.ts';
import { UserError } from '../../../os/errors.ts';
import type { MaybePromise } from '../../../os/maybe-promise.ts';
import { failure } from '../../protocol/exit-statuses.ts';
import type { Context } from '../definition.ts';
import { ReportedFailure } from '../runner.ts';
import { offerProgress } from '../waits.ts';

interface Progress {
  run: number;
  askedAt: number;
}

export function waitFor(context: Context): MaybePromise<void> {
  const { channels, lifecycle, args, caller } = context;
  const name = args.text(0) as string;
  if (args.has('S')) return channels.signal(name);
  if (args.has('U')) return channels.unlock(name);
  const connection = caller.connection ?? caller.client?.connection;
  if (!connection) throw new UserError(`not able to ${args.has('L') ? 'lock' : 'wait'}`);
  const written = caller.connection?.request.progress;
  const progress: Progress = written ? JSON.parse(written) : { run: lifecycle.startedAt, askedAt: monotonicMs() };
  if (progress.run !== lifecycle.startedAt) throw failure('paneClosed', 'the server has ended');
  offerProgress(context, JSON.stringify(progress));
  const asker = { askedAt: progress.askedAt, isResumed: written !== undefined, gone: connection.closed };
  return channels[args.has('L') ? 'lock' : 'wait'](name, asker)?.then((wasWoken) => {
    if (!wasWoken) throw new ReportedFailure();
  });
}
