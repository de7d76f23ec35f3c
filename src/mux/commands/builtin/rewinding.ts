/** Putting a checkout's files back as they were before an agent's turn. */

import { shortDuration } from '../../../agents/status/durations.ts';
import type { Checkout } from '../../../git/snapshots/checkout.ts';
import { type Owner, turnsOf } from '../../../git/snapshots/history.ts';
import {
  applyRewind,
  planRewind,
  type RewindPlan,
  type RewindResult,
  type RewindTarget,
} from '../../../git/snapshots/rewind.ts';
import { counted } from '../../../os/counted.ts';
import { UserError } from '../../../os/errors.ts';
import { withTilde } from '../../../os/folders.ts';
import { alignedColumns } from '../../../ui/columns.ts';
import { nameOrId } from '../../model/agent-names.ts';
import type { Pane } from '../../model/state.ts';
import { actOnPlan } from '../asking.ts';
import { type Command, type Context, YES_FLAG } from '../definition.ts';
import { leftOutLines, visible } from '../diff-text.ts';
import { holdingPrompts } from '../holding-prompts.ts';
import { integerFlag } from '../numbers.ts';
import { AGENT_TARGET, namedPane } from '../targets/agents.ts';

function targetOf(context: Context): RewindTarget {
  const { args } = context;
  const [mode, other] = ['turn', 'undo', 'list'].filter((flag) => args.has(flag));
  if (other) throw new UserError(`--${mode} and --${other} do not go together`);
  if (args.has('id') && mode !== 'undo') throw new UserError('--id goes with --undo');
  if (mode === 'undo') return { kind: 'undo', number: integerFlag(context, 'id', '--id is', 1) };
  return { kind: 'turn', number: integerFlag(context, 'turn', '--turn is', 1) };
}

function list({ caller, json }: Context, { history }: Checkout, owner: Owner): void {
  const turns = turnsOf(history, owner);
  const dated = (time: number): string => new Date(time).toISOString();
  const ago = (time: number): string => `${shortDuration(Date.now() - time)} ago`;
  if (json) {
    const listed = {
      turns: turns.map(({ number, beganAt, end }) => ({ number, time: dated(beganAt), running: !end })),
      rewinds: history.rewinds.map(({ number, at, title, isUndone = false }) => ({
        id: number,
        time: dated(at),
        title,
        undone: isUndone,
      })),
    };
    caller.print(JSON.stringify(listed));
    return;
  }
  const rows = [
    ...turns.map(({ number, beganAt, end }) => [`turn ${number}`, ago(beganAt), end ? '' : 'running']),
    ...history.rewinds.map(({ number, at, title, isUndone }) => [
      `rewind ${number}`,
      ago(at),
      `${visible(title)}${isUndone ? ', undone' : ''}`,
    ]),
  ];
  if (rows.length > 0) caller.print(alignedColumns(rows));
}

function checkIdle({ attention }: Context, root: string): void {
  const [pane] = attention.snapshots.workingIn(root);
  if (pane) throw new UserError(`${nameOrId(pane)} is at work in ${withTilde(root)}, so nothing was changed`);
}

function remarksOn({ notes, skipped, leftOut }: RewindPlan): string[] {
  return [
    ...notes.map(visible),
    ...skipped.map(({ path, cause }) => `Left alone (${cause}): ${visible(path)}`),
    ...leftOutLines(leftOut),
  ];
}

function linesOf(plan: RewindPlan): string[] {
  if (plan.files.length === 0) return [];
  const other = plan.target.kind === 'turn' ? "has edits that are not this agent's" : 'edited since the rewind';
  const files = plan.files.map(
    ({ action, path, hasOtherEdits }) => `${action.padEnd(8)} ${visible(path)}${hasOtherEdits ? `  (${other})` : ''}`,
  );
  return [
    ...files,
    ...remarksOn(plan),
    'The present files are saved first. Ignored files, commits and the index stay as they are.',
  ];
}

function report(context: Context, pane: Pane, plan: RewindPlan, { number, failed }: RewindResult): void {
  const { caller, json, args } = context;
  const failedPaths = new Set(failed.map(({ path }) => path));
  const files = plan.files.filter(({ path }) => !failedPaths.has(path)).map(({ path, action }) => ({ path, action }));
  const way = `qtm agent rewind -t %${pane.id} --undo${plan.target.kind === 'undo' ? ` --id ${number}` : ''}`;
  const summary =
    number === undefined
      ? 'There is nothing to put back.'
      : `Put ${counted(files.length, 'file')} back ${visible(plan.title)}. To reverse that: ${way}`;
  const wasShown = !args.has('yes') && number !== undefined;
  if (json) {
    const skipped = [...plan.skipped, ...failed];
    caller.print(
      JSON.stringify({
        pane: `%${pane.id}`,
        id: number ?? null,
        files,
        skipped,
        left_out: plan.leftOut,
        notes: plan.notes,
      }),
    );
  } else if (caller.client) caller.client.showMessage(summary);
  else {
    const listed = wasShown ? [] : files.map(({ action, path }) => `${action.padEnd(8)} ${visible(path)}`);
    caller.print([...listed, summary].join('\n'));
    if (!wasShown) for (const line of remarksOn(plan)) caller.complain(line);
  }
  if (failed.length === 0) return;
  const [{ path, cause }] = failed;
  throw new UserError(`${counted(failed.length, 'file')} could not be put back, such as ${visible(path)}: ${cause}`);
}

async function rewind(context: Context): Promise<void> {
  const { state, attention, lifecycle, args } = context;
  const target = targetOf(context);
  const pane = namedPane(context);
  const needsLast = target.kind === 'turn' && target.number === undefined && !args.has('list');
  const { checkout, owner } = await attention.snapshots.turnsOf(pane, { needsLast });
  if (args.has('list')) return list(context, checkout, owner);
  const { root } = checkout;
  await actOnPlan(context, {
    action: 'rewind files',
    plan: async () => {
      checkIdle(context, root);
      const plan = await planRewind(checkout, owner, target);
      return {
        title: `Rewind ${withTilde(root)} ${plan.title}`,
        lines: linesOf(plan),
        fingerprint: plan.fingerprint,
        plan,
      };
    },
    around: (work) => {
      const panes = [...state.panes.values()].filter((each) => attention.snapshots.rootOf(each) === root);
      return holdingPrompts(context, panes, () => lifecycle.uninterrupted(work()), { looksBusy: true });
    },
    act: async ({ plan }) => {
      const result = await applyRewind(checkout, plan, () => checkIdle(context, root));
      attention.checkoutsChanged();
      report(context, pane, plan, result);
    },
  });
}

export const REWIND_COMMAND: Command = {
  name: 'agent rewind',
  summary: "Put a checkout's files back as they were before an agent's last turn. It shows what will change, and asks.",
  own: true,
  json: true,
  flags: {
    ...AGENT_TARGET,
    '--turn number': 'Go back to before this turn instead.',
    '--undo': 'Reverse the last rewind that has not been undone.',
    '--id number': 'With `--undo`, reverse this rewind or undo instead.',
    '--list': 'Only list the saved turns and rewinds.',
    ...YES_FLAG,
  },
  readOnly: (args) => args.has('list'),
  examples: ['agent rewind -t api', 'agent rewind -t api --turn 2 --yes', 'agent rewind -t api --undo'],
  run: rewind,
};
