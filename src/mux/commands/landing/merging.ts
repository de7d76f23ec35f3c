/** A merge as the user sees it: the plan in words, the agent that must be at rest, and the check. The command and the dialog share this. */

import { stripVTControlCharacters } from 'node:util';
import { recordSquash } from '../../../git/landing/after-squash.ts';
import { checkIdentity, type MergeOptions, merge } from '../../../git/landing/merge.ts';
import { type MergeMethod, type MergePlan, type MergeProblem, planMerge } from '../../../git/landing/merge-plan.ts';
import { checkRemovable, findTarget, type Target } from '../../../git/landing/target.ts';
import { changesIn, namesOf } from '../../../git/landing/uncommitted.ts';
import { MAX_KEPT_OUTPUT_LENGTH } from '../../../git/landing/user-git.ts';
import { counted } from '../../../os/counted.ts';
import { describeError, UserError } from '../../../os/errors.ts';
import { withTilde } from '../../../os/folders.ts';
import { clipped } from '../../../ui/chrome/text.ts';
import type { MergeChoices } from '../../../ui/dialogs/merge/merge.ts';
import type { ProjectCommand } from '../../attention/worktrees/project-commands.ts';
import { nameOrId } from '../../model/agent-names.ts';
import type { Pane } from '../../model/state.ts';
import { inheritedEnvironment } from '../../pane/program.ts';
import type { Plan } from '../asking.ts';
import type { Context } from '../definition.ts';
import { callingAgent } from '../guard.ts';
import { holdingPrompts } from '../holding-prompts.ts';
import { restoreHint, takeAway } from './removing.ts';
import { activityOf, agentIn, checkAtRest, describeClosing, panesIn } from './worktree-panes.ts';

const MAX_LISTED_COMMITS = 5;
const SUBJECT_WIDTH = 72;

export interface ShownMerge extends Plan, MergeChoices {
  git: MergePlan;
  check: ProjectCommand | undefined;
  /** For when the user gives none. Empty if no commit is made. */
  defaultMessage: string;
}

export interface MergeResult {
  branch: string;
  base: string;
  method: MergeMethod;
  commit: string;
  removed: boolean;
  notes: string[];
}

/** A command line brings the user's own variables. Another machine's brings none. */
function userEnvironment({ caller, state }: Context): Record<string, string> {
  const own = caller.client ? undefined : caller.connection?.request.environment;
  return own?.PATH === undefined ? inheritedEnvironment(state, caller.client?.session) : own;
}

function defaultMessageFor(
  context: Context,
  { target, branch, base, method, subjects, uncommitted }: MergePlan,
): string {
  if (method === 'squash' && subjects.length > 0) {
    const rest = subjects.slice(1).map((subject) => `- ${subject}\n`);
    return `${subjects[0]}\n\n${rest.join('')}`.trim();
  }
  if (uncommitted.length === 0) return method === 'fast-forward' ? '' : `Merge branch '${branch}' into ${base}`;
  const task = agentIn(context, target.worktree.path)?.agent.exchange?.firstTask?.trim().split('\n')[0];
  return task ? clipped(task, SUBJECT_WIDTH) : `Work on ${branch}`;
}

function describeMerging({ base, method, subjects, uncommitted, incoming }: MergePlan): string[] {
  const commits = counted(subjects.length + Math.min(1, uncommitted.length), 'commit');
  const action = {
    'fast-forward': `Fast-forward ${base} by ${commits}`,
    merge: `Merge ${commits} into ${base}, with a merge commit`,
    squash: `Squash ${commits} into one on ${base}`,
  }[method];
  const rest = subjects.length - MAX_LISTED_COMMITS;
  const deleted = incoming.filter(({ status }) => status === 'D').map(({ path }) => path);
  return [
    `- ${action}, changing ${counted(incoming.length, 'file')}${deleted.length > 0 ? `, of which it deletes ${namesOf(deleted)}` : ''}.`,
    ...subjects.slice(0, MAX_LISTED_COMMITS).map((subject) => `    ${clipped(subject, SUBJECT_WIDTH)}`),
    ...(rest > 0 ? [`    and ${rest} more`] : []),
  ];
}

/** Notes that cannot be read do not stop a merge. */
function describeUnsentNotes({ attention }: Context, root: string): Promise<string[]> {
  return attention.reviews.unsentCount(root).then(
    (count) => (count > 0 ? [`You have ${counted(count, 'unsent review note')} on this work.`] : []),
    (error) => [`There may be unsent review notes: ${describeError(error)}.`],
  );
}

function describePlan(
  context: Context,
  plan: MergePlan,
  check: ProjectCommand | undefined,
  removes: boolean,
  notesWarning: string[],
): string[] {
  const { target, branch, base, baseCheckout, uncommitted, foreignCount } = plan;
  const lines: string[] = [];
  if (uncommitted.length > 0) lines.push(`- Commit ${namesOf(uncommitted.map(({ path }) => path))}.`);
  if (check) lines.push(`- Run the check: ${check.label}`);
  lines.push(...describeMerging(plan));
  if (foreignCount > 0)
    lines.push(`- Also bring in ${counted(foreignCount, 'commit')} that ${branch} builds on and ${base} lacks.`);
  if (baseCheckout) {
    const busy = panesIn(context, baseCheckout.path).flatMap((pane) => activityOf(pane) ?? []);
    lines.push(`- Update the files in ${withTilde(baseCheckout.path)}${busy.length > 0 ? `, where ${busy[0]}` : ''}.`);
  }
  if (removes) {
    lines.push(...describeClosing(panesIn(context, target.worktree.path)));
    lines.push(`- Take away the worktree and the branch. ${restoreHint(target)}.`);
  } else if (plan.method === 'squash')
    lines.push(`- Merge that commit back into ${branch}, so that work can go on there.`);
  const warnings = plan.submodules.map((path) => `The submodule ${path} has commits that are only in this worktree.`);
  return [...lines, '', ...warnings, ...notesWarning, 'Nothing is pushed.'];
}

/** `known` is the worktree as it was first found. */
export async function showMerge(context: Context, known: Target, choices: MergeChoices): Promise<ShownMerge> {
  const { git, landing, attention } = context;
  const { path } = known.worktree;
  const target = await findTarget(git, known.checkouts[0].path, path);
  checkAtRest(context, path);
  if (choices.removes) checkRemovable(target);
  const plan = await planMerge(git, target, choices);
  if (choices.removes && plan.submodules.length > 0)
    throw new UserError(
      `the submodule ${plan.submodules[0]} has commits that are only in this worktree; push them, or keep it`,
    );
  await checkIdentity(landing.tools, plan, userEnvironment(context));
  const check = await attention.checks.commandFor(path);
  return {
    ...choices,
    title: `Merge ${plan.branch} into ${plan.base}`,
    lines: describePlan(context, plan, check, choices.removes, await describeUnsentNotes(context, path)),
    fingerprint: [target.worktree.head, plan.baseTip, plan.trees.staged, plan.trees.working].join(),
    git: plan,
    check,
    defaultMessage: defaultMessageFor(context, plan),
  };
}

/** One merge at a time in a repository, and no prompt for the worktree's agent meanwhile. */
export function inMergeTurn<Result>(context: Context, target: Target, work: () => Promise<Result>): Promise<Result> {
  return holdingPrompts(context, panesIn(context, target.worktree.path), () =>
    context.landing.inMergeTurn(target.commonFolder, work),
  );
}

export async function carryOut(
  context: Context,
  shown: ShownMerge,
  message: string | undefined,
  progress: Pick<MergeOptions, 'signal' | 'onStep' | 'onOutput'>,
): Promise<MergeResult> {
  const { landing, attention, lifecycle, changes } = context;
  const { git: plan, check, defaultMessage } = shown;
  const { target, branch, base, method } = plan;
  const { path } = target.worktree;
  const environment = userEnvironment(context);
  const queuedAtStart = queuedIn(context, path);
  const { commit, notes } = await landing.whileMerging(target, () =>
    merge(landing.tools, plan, {
      ...progress,
      message: message ?? defaultMessage,
      mergeMessage: (plan.uncommitted.length === 0 && message) || `Merge branch '${branch}' into ${base}`,
      environment,
      check: check && {
        label: check.label,
        async run() {
          const { isPassed, output } = await attention.checks.run(path, check, progress.signal);
          return { isOk: isPassed, output };
        },
      },
      checkStillWanted() {
        if (!lifecycle.isRunning) throw new UserError('the server is restarting');
        checkAtRest(context, path);
      },
    }),
  );
  for (const { agent } of panesIn(context, path)) if (agent.exchange) agent.exchange.firstTask = undefined;
  let removed = false;
  if (shown.removes) {
    try {
      await removeMerged(context, target, queuedAtStart);
      removed = true;
      notes.push(`removed its worktree; ${restoreHint(target)}`);
    } catch (error) {
      notes.push(`its worktree stays: ${describeError(error)}`);
    }
  }
  if (method === 'squash' && !removed)
    await recordSquash(landing.tools, path, commit, environment).catch((error) =>
      notes.push(`merge ${base} into ${branch} before more work there: ${describeError(error)}`),
    );
  attention.checkoutsChanged();
  changes.agentChanged();
  return { branch, base, method, commit, removed, notes };
}

function queuedIn(context: Context, root: string): number {
  return panesIn(context, root).reduce((count, { agent }) => count + (agent.queue?.prompts.length ?? 0), 0);
}

/** A check can take minutes. What came meanwhile was in no plan, and nobody would know to restore it. */
async function removeMerged(context: Context, { checkouts, worktree }: Target, queuedAtStart: number): Promise<void> {
  const current = await findTarget(context.git, checkouts[0].path, worktree.path);
  const changed = (await changesIn(context.git, worktree.path)).map(({ path }) => path);
  if (changed.length > 0) throw new UserError(`${namesOf(changed)} changed during the merge`);
  if (queuedIn(context, worktree.path) > queuedAtStart) throw new UserError('a prompt was queued during the merge');
  checkAtRest(context, worktree.path);
  await takeAway(context, current);
}

export function describeResult({ branch, base, commit, notes }: MergeResult): string[] {
  return [`merged ${branch} into ${base} as ${commit.slice(0, 7)}`, ...notes];
}

/** A program's output, in which nothing can act on a terminal. */
export function plainOutput(output: string): string {
  return stripVTControlCharacters(output)
    .replace(/\r\n?/g, '\n')
    .replace(/[^\P{Cc}\n\t]/gu, '')
    .trimEnd();
}

/** Resolves to a message for the user. */
export async function handOver(context: Context, pane: Pane, { advice, output }: MergeProblem): Promise<string> {
  const end = plainOutput(output).slice(-MAX_KEPT_OUTPUT_LENGTH);
  const text = end ? `${advice} The end of its output:\n\n${end}` : advice;
  await context.attention.queues.add(pane, text, { sender: callingAgent(context)?.id });
  return `the problem is queued for ${nameOrId(pane)}`;
}
