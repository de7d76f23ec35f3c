/**
 * How a command shows what it is about to do, and asks first. A command line asks on its terminal, and a key or a dialog
 * asks in a dialog on its client. With neither, the command needs `--yes`. An agent needs a grant in every case.
 */
import { UserError } from '../../os/errors.ts';
import { withoutControls } from '../../ui/chrome/text.ts';
import { PlanDialog } from '../../ui/dialogs/plan/plan.ts';
import type { Client } from '../client/client.ts';
import type { Question } from '../protocol/messages.ts';
import type { Context } from './definition.ts';
import { Guard } from './guard.ts';
import { ReportedFailure } from './runner.ts';

export interface Plan extends Question {
  /** Names all that the plan rests on and that its lines do not show, such as the ids of commits and contents. */
  fingerprint?: string;
}

interface PlannedAction<Shown extends Plan, Result> {
  /** Follows "an agent cannot". */
  action: string;
  /** Changes nothing, and throws to refuse. It runs again after the answer. A plan with no lines is not asked about. */
  plan(): Promise<Shown>;
  act(plan: Shown): Promise<Result>;
  /** Wraps the last planning and the act, as in a lock. It is not held while the user reads. */
  around?(work: () => Promise<Result>): Promise<Result>;
}

/** A function that opens again the dialog that now fills the client's window, if one does. */
export function wayBack({ changes }: Pick<Context, 'changes'>, client: Client): (() => void) | undefined {
  const { dialog } = client;
  if (!dialog?.coversWindow) return undefined;
  return () => {
    client.open(dialog);
    changes.structureChanged();
  };
}

function asText({ title, lines }: Question): Question {
  return { title: withoutControls(title), lines: lines.map(withoutControls) };
}

function askInDialog(context: Context, client: Client, question: Question): Promise<boolean> {
  if (client.readOnly) throw new UserError('nothing was changed: the client is read-only');
  if (client.hasLeft || context.caller.hasMovedOn?.())
    throw new UserError('nothing was changed, since you typed on before qtm could ask');
  return new Promise((answer) =>
    client.open(new PlanDialog({ ...question, answer, goBack: wayBack(context, client) })),
  );
}

/** Undefined if nobody is there to answer. */
export function askerFor(context: Context): ((question: Question) => Promise<boolean>) | undefined {
  const { client, connection, hook } = context.caller;
  if (hook || client?.control) return undefined;
  if (client) return async (question) => askInDialog(context, client, asText(question));
  return connection?.request.canAsk ? (question) => connection.ask(asText(question)) : undefined;
}

/** Throws unless the user agrees. It does not look at `--yes`. */
export async function requireApproval(context: Context, question: Question): Promise<void> {
  const ask = askerFor(context);
  if (!ask) {
    for (const line of asText(question).lines) context.caller.complain(line);
    throw new UserError('nothing was changed: without a terminal, give --yes');
  }
  if (await ask(question)) return;
  // Whoever has closed a dialog needs no message about that.
  throw context.caller.client ? new ReportedFailure() : new UserError('nothing was changed');
}

export function checkUnchanged(shown: Plan, current: Plan): void {
  const describe = ({ title, lines, fingerprint }: Plan): string => JSON.stringify([title, lines, fingerprint]);
  if (describe(shown) !== describe(current))
    throw new UserError('nothing was done, since things have changed after the plan was shown; try again');
}

/** Shows the plan, asks, and acts only if the plan is then still the same. The command takes `YES_FLAG`. */
export async function actOnPlan<Shown extends Plan, Result>(
  context: Context,
  { action, plan, act, around = (work) => work() }: PlannedAction<Shown, Result>,
): Promise<Result> {
  new Guard(context).forbid(action);
  if (context.args.has('yes')) return around(async () => act(await plan()));
  const shown = await plan();
  if (shown.lines.length > 0) await requireApproval(context, shown);
  return around(async () => {
    const current = await plan();
    checkUnchanged(shown, current);
    return act(current);
  });
}
