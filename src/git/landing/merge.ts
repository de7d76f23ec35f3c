/**
 * Carries out a merge with the user's own git: commit, check, merge. The base moves in the last step, and until then all can
 * be taken back from the journal.
 */
import { describeError, UserError } from '../../os/errors.ts';
import { bootId } from '../../os/processes.ts';
import { type Git, MAX_CHECKOUT_MS } from '../git.ts';
import { commitOf } from '../worktrees.ts';
import { copyIndex } from './files.ts';
import { JOURNAL_VERSION, journalPath, type MergeJournal, saveJournal } from './merge-journal.ts';
import { checkBaseCheckout, type MergePlan, MergeProblem, mergedTreeOf } from './merge-plan.ts';
import { type Ending, endMerge } from './merge-undo.ts';
import { changesBetween } from './overwrites.ts';
import { looseCommit, newKeptId, pin } from './pins.ts';
import { checkoutsOf } from './target.ts';
import type { LandingTools } from './tools.ts';
import { isStaged, type Place, stagedTreeOf, withFilesOf } from './uncommitted.ts';
import { type Outcome, runUserGit } from './user-git.ts';

export type MergeStep = 'commit' | 'check' | 'merge';

export interface MergeOptions {
  /** For the uncommitted work, and for a squash. */
  message: string;
  /** For a merge commit. */
  mergeMessage: string;
  /** Of the user's git and its hooks. */
  environment: Record<string, string>;
  check?: { label: string; run(): Promise<Outcome> };
  /** Has the last word before the base is touched. It throws to refuse. */
  checkStillWanted?(): void;
  signal?: AbortSignal;
  onStep?(step: MergeStep): void;
  /** Gets the end of what git and its hooks have printed in this step. */
  onOutput?(output: string): void;
}

export interface Merged {
  /** Where the base now is. */
  commit: string;
  notes: string[];
}

/** git's own error comes only after the check has run, and is a page long. */
export async function checkIdentity(
  tools: LandingTools,
  plan: MergePlan,
  environment: Record<string, string>,
): Promise<void> {
  if (plan.method === 'fast-forward' && plan.uncommitted.length === 0) return;
  for (const name of ['GIT_AUTHOR_IDENT', 'GIT_COMMITTER_IDENT']) {
    const { isOk } = await runUserGit(tools, plan.target.worktree.path, ['var', name], { environment });
    if (!isOk) throw new UserError('git does not know who you are; set user.name and user.email with git config');
  }
}

class Merge {
  readonly journal: MergeJournal;
  private readonly git: Git;

  constructor(
    private readonly tools: LandingTools,
    private readonly plan: MergePlan,
    private readonly options: MergeOptions,
  ) {
    const { target, branch, base, baseTip } = plan;
    const { path, gitFolder, head } = target.worktree;
    this.git = tools.git;
    this.journal = {
      version: JOURNAL_VERSION,
      id: newKeptId(),
      pids: [process.pid],
      bootId: bootId(),
      commonFolder: target.commonFolder,
      worktree: { path, gitFolder },
      branch,
      head,
      base,
      baseTip,
    };
  }

  async run(): Promise<void> {
    const { plan, journal } = this;
    const commit = plan.uncommitted.length > 0 ? await this.commitWork() : journal.head;
    await this.check();
    this.begin('merge');
    // A hook may have changed what was committed.
    const tree = await mergedTreeOf(this.git, plan, commit);
    const checkout = plan.baseCheckout ?? (await this.checkOutBase());
    await this.checkNothingMoved(commit, tree, checkout);
    journal.merging = { checkout: { path: checkout.path, gitFolder: checkout.gitFolder }, commit, tree };
    await this.mergeIn(checkout, commit);
  }

  private begin(step: MergeStep): void {
    this.options.signal?.throwIfAborted();
    this.options.onStep?.(step);
  }

  /** The journal is on disk before git starts. */
  private async userGit(directory: string, args: string[], input?: string): Promise<Outcome> {
    const { tools, journal } = this;
    const onStart = (pid: number): Promise<void> => {
      journal.pids = [process.pid, pid];
      return saveJournal(tools, journal);
    };
    return runUserGit(tools, directory, args, { ...this.options, input, onStart });
  }

  private async commitWork(): Promise<string> {
    const { git, tools, plan, journal } = this;
    const { id, commonFolder, worktree, head } = journal;
    const { staged, working } = plan.trees;
    this.begin('commit');
    // In the shape of a stash, so that `git stash apply --index` reads it.
    const stagedCommit = await looseCommit(git, commonFolder, staged, [head]);
    await pin(git, commonFolder, id, await looseCommit(git, commonFolder, working, [head, stagedCommit]));
    await saveJournal(tools, journal);
    await copyIndex(`${worktree.gitFolder}/index`, journalPath(tools, id, 'index'));
    const changed = new UserError(`${plan.branch} has changed meanwhile`);
    if ((await stagedTreeOf(git, worktree)) !== staged) throw changed;
    const hasStagedVersions = plan.uncommitted.some((change) => isStaged(change) && change.code[1] !== ' ');
    const work: MergeJournal['work'] = { staged, working, hasStagedVersions };
    journal.work = work;
    await saveJournal(tools, journal);

    await git.run(worktree.path, ['add', '--all'], { limitMs: MAX_CHECKOUT_MS });
    if ((await git(worktree.path, 'write-tree')) !== working) throw changed;
    const outcome = await this.userGit(worktree.path, ['commit', '--quiet', '--file=-'], this.options.message);
    const tip = await commitOf(git, worktree.path, `refs/heads/${plan.branch}`);
    if (outcome.isOk && (await commitOf(git, worktree.path, `${tip}^`)) === head) work.commit = tip;
    work.afterHooks = await withFilesOf(git, worktree, working, (indexed) => indexed(['write-tree']));
    await saveJournal(tools, journal);
    this.options.signal?.throwIfAborted();
    if (!outcome.isOk)
      throw new MergeProblem(
        'git refused the commit',
        'Your work could not be committed, because git or one of its hooks refused. Mend the cause.',
        outcome.output,
      );
    if (!work.commit) throw changed;
    return work.commit;
  }

  private async check(): Promise<void> {
    const { check, signal } = this.options;
    if (!check) return;
    this.begin('check');
    const outcome = await check.run();
    signal?.throwIfAborted();
    if (!outcome.isOk)
      throw new MergeProblem(
        'the check failed',
        `Your work was not merged, because the check (${check.label}) failed. Make it pass.`,
        outcome.output,
      );
  }

  /** While the base is checked out here, git lets nobody else check it out or rebase it. */
  private async checkOutBase(): Promise<Place> {
    const { git, tools, journal } = this;
    const path = journalPath(tools, journal.id, 'base');
    await saveJournal(tools, journal);
    await git.run(journal.worktree.path, ['worktree', 'add', '--quiet', '--', path, journal.base], {
      settings: { 'core.hooksPath': '/dev/null' },
    });
    return { path, gitFolder: await git(path, 'rev-parse', '--absolute-git-dir') };
  }

  /** A check can take minutes. */
  private async checkNothingMoved(commit: string, tree: string, checkout: Place): Promise<void> {
    const { git, plan, journal } = this;
    const { branch, base, baseTip, worktree } = journal;
    const incoming = await changesBetween(git, worktree.path, baseTip, tree);
    const checkouts = await checkoutsOf(git, worktree.path, journal.commonFolder);
    const isAt = ({ gitFolder }: Place, name: string, tip: string): boolean =>
      checkouts.some((each) => each.gitFolder === gitFolder && each.branch === name && each.head === tip);
    if (!isAt(worktree, branch, commit)) throw new UserError(`${branch} has changed meanwhile`);
    if (!isAt(checkout, base, baseTip)) throw new UserError(`${base} has changed meanwhile; try again`);
    await checkBaseCheckout(git, { ...plan, incoming });
    this.options.checkStillWanted?.();
  }

  private async mergeIn({ path }: Place, commit: string): Promise<void> {
    const { plan, options } = this;
    // A relative `core.hooksPath` may name ignored files, which a new checkout lacks.
    const hooks = await this.git(
      plan.target.worktree.path,
      'rev-parse',
      '--path-format=absolute',
      '--git-path',
      'hooks',
    );
    const settings = plan.baseCheckout ? [] : ['-c', `core.hooksPath=${hooks}`];
    const flags = {
      'fast-forward': ['--ff-only', '--no-squash', '--commit'],
      merge: ['--no-ff', '--no-squash', '--commit', '--no-edit', `--message=${options.mergeMessage}`],
      squash: ['--ff', '--squash', '--no-commit'],
    }[plan.method];
    const merge = [...settings, 'merge', '--quiet', '--no-stat', '--no-autostash', '--no-overwrite-ignore'];
    let outcome = await this.userGit(path, [...merge, ...flags, commit]);
    if (outcome.isOk && plan.method === 'squash')
      outcome = await this.userGit(path, [...settings, 'commit', '--quiet', '--file=-'], options.message);
    if (outcome.isOk) return;
    options.signal?.throwIfAborted();
    throw new MergeProblem(
      'git refused the merge',
      `Your branch could not be merged into ${plan.base}, because git or one of its hooks refused. Mend the cause on your own branch.`,
      outcome.output,
    );
  }
}

export function describeEnding(cause: string, { isClean, notes }: Ending): string {
  return [cause, isClean ? 'nothing was merged, and all is as it was' : 'nothing was merged', ...notes].join('; ');
}

/** If it throws, the base has not moved, and the error says whether all is as it was. */
export async function merge(tools: LandingTools, plan: MergePlan, options: MergeOptions): Promise<Merged> {
  const attempt = new Merge(tools, plan, options);
  const failure = await attempt.run().then(
    () => undefined,
    (error: Error) => error,
  );
  const ending = await endMerge(tools, attempt.journal, { isFresh: true, isDone: !failure });
  if (failure && !ending.hasMerged) {
    const message = describeEnding(describeError(failure), ending);
    throw failure instanceof MergeProblem
      ? new MergeProblem(message, failure.advice, failure.output)
      : new UserError(message);
  }
  const commit = await tools.git(plan.target.worktree.path, 'rev-parse', `refs/heads/${plan.base}`);
  return { commit, notes: ending.notes };
}
