/** `worktree remove`, `discard`, `restore` and `forget`. */

import { named } from '../../../git/landing/landing.ts';
import { DAY_MS, expiryOf, MAX_KEPT_DAYS } from '../../../git/landing/pins.ts';
import type { Removal } from '../../../git/landing/removals.ts';
import { checkLanded, unlandedWorkIn } from '../../../git/landing/remove.ts';
import { checkRemovable, commonFolderOf, findTarget, type Target } from '../../../git/landing/target.ts';
import { namesOf } from '../../../git/landing/uncommitted.ts';
import { counted } from '../../../os/counted.ts';
import { UserError } from '../../../os/errors.ts';
import { isWithin, withTilde } from '../../../os/folders.ts';
import { shellWords } from '../../../os/shell-text.ts';
import { clean } from '../../../ui/chrome/text.ts';
import { alignedColumns } from '../../../ui/columns.ts';
import { actOnPlan, askerFor, type Plan } from '../asking.ts';
import type { Context } from '../definition.ts';
import { closePanes, describeClosing, panesIn } from './worktree-panes.ts';

/** A key gets a message, which covers no dialog. */
export function tell({ caller, json }: Context, facts: unknown, lines: string[]): void {
  if (json) caller.print(JSON.stringify(facts));
  else if (caller.client && !caller.client.control) caller.client.showMessage(lines.join('; '));
  else for (const line of lines) caller.print(clean(line));
}

export function restoreHint({ worktree }: Target): string {
  const command = shellWords(['qtm', 'worktree', 'restore', worktree.branch ?? worktree.path]);
  return `${command} brings it back for ${MAX_KEPT_DAYS} days`;
}

function factsOf({ id, branch, path, head, removedAt }: Removal): object {
  const [removed_at, expires_at] = [removedAt, expiryOf(id)].map((time) => new Date(time).toISOString());
  return { id, path, branch: branch?.name ?? null, head, removed_at, expires_at };
}

export function timeLeft({ id }: Removal): string {
  return `${counted(Math.max(0, Math.ceil((expiryOf(id) - Date.now()) / DAY_MS)), 'day')} left`;
}

export async function remove(context: Context, directory: string, name: string): Promise<void> {
  const { git, landing, lifecycle, panes } = context;
  const target = await findTarget(git, directory, name);
  const { path } = target.worktree;
  await checkLanded(git, target);
  const check = (): void => {
    const user = [...panes.all()].find((live) => isWithin(live.liveDirectory() ?? '', path));
    if (user) throw new UserError(`${withTilde(path)} is in use by pane %${user.pane.id}`);
  };
  const removal = await lifecycle.uninterrupted(landing.putAside(target, { deletesBranch: false, check }));
  // Scripts get the one line.
  const hint = askerFor(context) ? [restoreHint(target)] : [];
  tell(context, factsOf(removal), [`removed ${withTilde(path)}`, ...hint]);
}

/** The panes close last, so that they stay if the worktree cannot be moved. */
export function takeAway(context: Context, target: Target): Promise<Removal> {
  const panes = panesIn(context, target.worktree.path);
  const work = async (): Promise<Removal> => {
    const removal = await context.landing.putAside(target, { deletesBranch: true });
    closePanes(context, panes);
    return removal;
  };
  return context.lifecycle.uninterrupted(work());
}

async function planDiscard(
  context: Context,
  directory: string,
  name: string | undefined,
): Promise<Plan & { target: Target }> {
  const target = await findTarget(context.git, directory, name);
  checkRemovable(target);
  const { path, branch, head } = target.worktree;
  const { uncommitted, commitCount, base, submodules } = await unlandedWorkIn(context.git, target);
  const lines = [
    ...describeClosing(panesIn(context, path)),
    uncommitted.length > 0
      ? `- Take away ${withTilde(path)}, with uncommitted work in ${namesOf(uncommitted)}.`
      : `- Take away ${withTilde(path)}.`,
    ...submodules.map((submodule) => `- Take away the commits in the submodule ${submodule} that were never pushed.`),
  ];
  const unmerged = `${counted(commitCount, 'commit')} that ${base} lacks`;
  if (branch !== null) lines.push(`- Delete the branch ${branch}${commitCount > 0 ? `, with ${unmerged}` : ''}.`);
  else if (commitCount > 0) lines.push(`- Take away ${unmerged}.`);
  lines.push('', `${restoreHint(target)}, with its uncommitted and ignored files.`);
  return { title: `Discard ${target.name}`, lines, fingerprint: head, target };
}

export function discard(context: Context, directory: string, name: string | undefined): Promise<void> {
  return actOnPlan(context, {
    action: 'discard a worktree',
    plan: () => planDiscard(context, directory, name),
    async act({ target }) {
      const removal = await takeAway(context, target);
      tell(context, factsOf(removal), [`discarded ${target.name}`, restoreHint(target)]);
    },
  });
}

export async function listRestorable(context: Context, directory: string): Promise<void> {
  const removals = await context.landing.restorable(await commonFolderOf(context.git, directory));
  const rows = removals.map((removal) =>
    [removal.branch?.name ?? removal.head.slice(0, 7), withTilde(removal.path), timeLeft(removal), removal.id].map(
      clean,
    ),
  );
  if (context.json) context.caller.print(JSON.stringify(removals.map(factsOf)));
  else context.caller.print(rows.length > 0 ? alignedColumns(rows) : 'no removed worktrees are kept');
}

export async function restore(context: Context, directory: string, name: string): Promise<void> {
  const { git, landing, lifecycle, changes } = context;
  const restored = await lifecycle.uninterrupted(landing.restore(await commonFolderOf(git, directory), name));
  changes.agentChanged();
  tell(context, restored, [`restored ${withTilde(restored.path)}`, ...restored.notes]);
}

export function forget(context: Context, directory: string, name: string): Promise<void> {
  const { git, landing } = context;
  return actOnPlan(context, {
    action: 'delete a removed worktree for good',
    async plan() {
      const removal = named(await landing.restorable(await commonFolderOf(git, directory)), name);
      const lines = [`What is kept of ${withTilde(removal.path)} is deleted now, and cannot be restored.`];
      return { title: `Forget ${name}`, lines, fingerprint: removal.id, removal };
    },
    async act({ removal }) {
      await landing.forget(removal);
      tell(context, factsOf(removal), [`deleted what was kept of ${withTilde(removal.path)}`]);
    },
  });
}
