/** `worktree merge`. */

import type { MergeStep } from '../../../git/landing/merge.ts';
import { MergeProblem } from '../../../git/landing/merge-plan.ts';
import { findTarget, type Target } from '../../../git/landing/target.ts';
import { UserError } from '../../../os/errors.ts';
import { STEP_TEXTS } from '../../../ui/dialogs/merge/merge.ts';
import { nameOrId } from '../../model/agent-names.ts';
import { ensureApproved } from '../approving.ts';
import { actOnPlan, askerFor } from '../asking.ts';
import type { Context } from '../definition.ts';
import { Guard } from '../guard.ts';
import { ReportedFailure } from '../runner.ts';
import { carryOut, describeResult, handOver, inMergeTurn, plainOutput, type ShownMerge, showMerge } from './merging.ts';
import { tell } from './removing.ts';
import { agentIn } from './worktree-panes.ts';

const ACTION = 'merge a worktree';

/** Finds the worktree, and has its check approved. */
export async function prepareMerge(context: Context, directory: string, name: string | undefined): Promise<Target> {
  new Guard(context).forbid(ACTION);
  const target = await findTarget(context.git, directory, name);
  const { path, isMissing } = target.worktree;
  if (!isMissing) await ensureApproved(context, await context.attention.checks.commandFor(path));
  return target;
}

async function offerToAgent(context: Context, target: Target, problem: MergeProblem): Promise<never> {
  const { args, caller } = context;
  const output = plainOutput(problem.output);
  const lines = [...(output ? output.split('\n') : []), problem.message];
  const pane = agentIn(context, target.worktree.path);
  const ask = args.has('yes') || args.has('tell-agent') ? undefined : askerFor(context);
  if (pane && ask) {
    if (await ask({ title: `Hand this to ${nameOrId(pane)}`, lines }))
      caller.complain(await handOver(context, pane, problem));
    throw new ReportedFailure();
  }
  for (const line of lines) caller.complain(line);
  if (pane && args.has('tell-agent')) caller.complain(await handOver(context, pane, problem));
  else if (pane) caller.complain(`with --tell-agent, qtm hands such a problem to ${nameOrId(pane)}`);
  throw new ReportedFailure();
}

export async function mergeCommand(context: Context, directory: string, name: string): Promise<void> {
  const { args, caller } = context;
  const paragraphs = [...args.values('message'), ...args.values('m')];
  const message = paragraphs.length > 0 ? paragraphs.join('\n\n') : undefined;
  if (message?.trim() === '') throw new UserError('the message is empty');
  const target = await prepareMerge(context, directory, name);
  const leaving = new AbortController();
  caller.connection?.closed.then(() => leaving.abort(new UserError('the merge was stopped')));
  const onStep = (step: MergeStep): void => {
    if (caller.client) caller.client.showMessage(`${target.name}: ${STEP_TEXTS[step]}`);
    else if (caller.connection?.request.canAsk) caller.connection.print('stderr', `${STEP_TEXTS[step]}\n`);
  };
  const plan = async (): Promise<ShownMerge> => {
    const shown = await showMerge(context, target, { squashes: args.has('squash'), removes: args.has('remove') });
    const [subject] = (message ?? shown.defaultMessage).trim().split('\n');
    return shown.defaultMessage ? { ...shown, lines: [`Message: ${subject}`, ...shown.lines] } : shown;
  };
  try {
    const result = await actOnPlan(context, {
      action: ACTION,
      plan,
      act: (shown) => carryOut(context, shown, message, { signal: leaving.signal, onStep }),
      around: (work) => inMergeTurn(context, target, work),
    });
    tell(context, result, describeResult(result));
  } catch (error) {
    if (error instanceof MergeProblem) await offerToAgent(context, target, error);
    throw error;
  }
}
