/** Lets a command wait, until its `--timeout` or its caller's leaving, and go on in the next server. */
import { monotonicMs } from '../../os/clock.ts';
import { UserError } from '../../os/errors.ts';
import { Waiter } from '../attention/prompts/waiter.ts';
import { failure } from '../protocol/exit-statuses.ts';
import { splitCommands } from './argv.ts';
import type { Context } from './definition.ts';
import { ReportedFailure } from './runner.ts';

/** The longest that a timer can run: about 24 days. */
const MAX_TIMEOUT_SECONDS = 2_000_000;

export const TIMEOUT_FLAG = { '--timeout seconds': 'Give up after this long, with status 124.' };

/** What the caller keeps for the next server. */
interface Handover<Progress> {
  run?: number;
  /** On the monotonic clock. */
  endsAt?: number;
  /** A server of 0.1.0 gave this date instead. */
  deadline?: number;
  progress?: Progress;
}

/** Only a command that is the whole of its line can be asked again without repeating anything. */
export function offerProgress({ commands, caller: { connection, client, sourcing } }: Context, progress: string): void {
  if (connection && !client && !sourcing && splitCommands(commands, connection.request.argv).length === 1)
    connection.offerResumption({ progress });
}

function timeoutSeconds({ args }: Context): number | undefined {
  const written = args.value('timeout');
  if (written === undefined) return undefined;
  const seconds = Number(written || Number.NaN);
  if (seconds >= 0 && seconds <= MAX_TIMEOUT_SECONDS) return seconds;
  throw new UserError(`--timeout takes seconds, from 0 to ${MAX_TIMEOUT_SECONDS}: ${written}`);
}

function endOf({ endsAt, deadline }: Handover<unknown>, seconds: number | undefined): number | undefined {
  if (endsAt !== undefined) return endsAt;
  if (deadline !== undefined) return monotonicMs() + deadline - Date.now();
  return seconds === undefined ? undefined : monotonicMs() + 1000 * seconds;
}

export async function withWaiter<Progress, Result>(
  context: Context,
  work: (waiter: Waiter<Progress>) => Promise<Result>,
): Promise<Result> {
  const { lifecycle, attention, caller } = context;
  const run = lifecycle.startedAt;
  const seconds = timeoutSeconds(context);
  const earlier: Handover<Progress> = JSON.parse(caller.connection?.request.progress ?? '{}');
  if (earlier.run !== undefined && earlier.run !== run) throw failure('paneClosed', 'the server has ended');
  const endsAt = endOf(earlier, seconds);
  const waiter = new Waiter<Progress>(context, {
    timeout: endsAt === undefined ? undefined : { endsAt, seconds },
    resumed: earlier.progress,
    remember: (progress) => offerProgress(context, JSON.stringify({ run, endsAt, progress })),
  });
  caller.connection?.closed.then(() => waiter.end(new ReportedFailure()));
  attention.waitingCommands++;
  try {
    return await work(waiter);
  } finally {
    attention.waitingCommands--;
    waiter.end(new ReportedFailure());
  }
}
