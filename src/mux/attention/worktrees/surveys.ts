/**
 * Keeps what is known of each repository in which agents work: which checkouts are merged, and which would conflict. A
 * repository is surveyed when a turn ends there, and when the user asks or opens the board. So nothing runs while all are idle.
 */

import type { Git } from '../../../git/git.ts';
import { type Conflict, ConflictSearch, type Standing, standingOf, type Trials } from '../../../git/survey.ts';
import { listRecords, recordOf, type WorktreeRecord } from '../../../git/worktree-records.ts';
import { worktreesOf } from '../../../git/worktrees.ts';
import { monotonicMs } from '../../../os/clock.ts';
import { describeError } from '../../../os/errors.ts';
import { holdsAgent } from '../../model/agent-names.ts';
import type { Pane } from '../../model/state.ts';
import type { Core } from '../../pane/core.ts';
import type { TurnSnapshots } from '../snapshots/turn-snapshots.ts';

/** Every pair is tried, so the work grows with the square of this. */
const MAX_TRIED_CHECKOUTS = 32;

export interface SurveyedCheckout extends Standing {
  /** The path of its repository's main worktree. */
  repository: string;
  record: WorktreeRecord | undefined;
}

export interface Survey {
  checkouts: SurveyedCheckout[];
  conflicts: Conflict[];
  /** Why conflicts may be missing, if they may. */
  gap?: string;
}

interface Repository {
  search: ConflictSearch;
  survey: Survey;
  /** Its first survey has ended, well or badly. */
  wasSurveyed: boolean;
  running: Promise<unknown>;
  /** The survey that has been asked for and has not begun. Those who ask meanwhile share it. */
  next?: Promise<Survey>;
}

type Snapshots = Pick<
  TurnSnapshots,
  'isOn' | 'onTurnSaved' | 'rootOf' | 'roots' | 'latest' | 'conflicts' | 'compareBranch'
>;

export class Surveys {
  private readonly repositories = new Map<string, Repository>();
  private readonly trials: Trials;
  /** The latest survey of all repositories. Absent once that is out of date. */
  private refresh: { at: number; done: Promise<void> } | undefined;

  constructor(
    private readonly core: Pick<Core, 'state' | 'changes' | 'reporter' | 'lifecycle'>,
    private readonly git: Git,
    private readonly snapshots: Snapshots,
  ) {
    this.trials = {
      latest: (root) => snapshots.latest(root),
      conflicts: (ours, theirs) => snapshots.conflicts(ours, theirs),
      changedPaths: async (root) =>
        (await snapshots.compareBranch(root)).files.flatMap(({ path, oldPath }) => [path, oldPath ?? path]),
    };
    snapshots.onTurnSaved((_, root) => this.inBackground(this.survey(root)));
  }

  /** As last surveyed. */
  get checkouts(): SurveyedCheckout[] {
    return [...this.repositories.values()].flatMap(({ survey }) => survey.checkouts);
  }

  /** Nothing is known of some repository yet, so a row with no flag may still get one. */
  get isOnFirstSurvey(): boolean {
    return [...this.repositories.values()].some(({ wasSurveyed }) => !wasSurveyed);
  }

  /** The last survey that has this checkout. */
  surveyWith(root: string | undefined): Survey | undefined {
    for (const { survey } of this.repositories.values())
      if (survey.checkouts.some((checkout) => checkout.root === root)) return survey;
    return undefined;
  }

  agentsIn(root: string): Pane[] {
    return this.agents().filter((pane) => this.snapshots.rootOf(pane) === root);
  }

  /** Branches or files may have changed with no turn. */
  expire({ ifOlderThanMs = 0 } = {}): void {
    if (this.refresh && monotonicMs() - this.refresh.at >= ifOlderThanMs) this.refresh = undefined;
  }

  /** For whoever shows the results. Resolves when they are of the present, and never rejects. */
  refreshIfStale(): Promise<void> {
    this.refresh ??= { at: monotonicMs(), done: this.inBackground(this.surveyAll()) };
    return this.refresh.done;
  }

  private async surveyAll(): Promise<void> {
    const roots = await this.wantedRoots(await listRecords());
    const done = new Set<string>();
    for (const directory of [...this.repositories.keys(), ...roots]) {
      if (done.has(directory)) continue;
      const survey = await this.survey(directory).catch(() => void this.repositories.delete(directory));
      for (const { root, repository } of survey?.checkouts ?? []) done.add(root).add(repository);
    }
  }

  /** Of the repository that `directory` is in. */
  async survey(directory: string): Promise<Survey> {
    const [{ path }] = await worktreesOf(this.git, directory);
    const repository = this.repositories.get(path) ?? {
      search: new ConflictSearch(this.trials),
      survey: { checkouts: [], conflicts: [] },
      wasSurveyed: false,
      running: Promise.resolve(),
    };
    this.repositories.set(path, repository);
    if (!repository.wasSurveyed) this.core.changes.agentChanged();
    repository.next ??= repository.running.then(async () => {
      repository.next = undefined;
      try {
        repository.survey = await this.measure(path, repository.search);
        return repository.survey;
      } finally {
        repository.wasSurveyed = true;
        this.core.changes.agentChanged();
      }
    });
    repository.running = repository.next.catch(() => {});
    return repository.next;
  }

  private async inBackground(work: Promise<unknown>): Promise<void> {
    await work.catch((error) => this.core.reporter.log.note(`cannot look for conflicts: ${describeError(error)}`));
  }

  private agents(): Pane[] {
    return [...this.core.state.panes.values()].filter((pane) => pane.window && holdsAgent(pane));
  }

  /** Where an agent is, then where one has been, newest first. */
  private async wantedRoots(records: WorktreeRecord[]): Promise<string[]> {
    const present = this.agents().flatMap((pane) => this.snapshots.rootOf(pane) ?? []);
    return [...new Set([...present, ...records.map(({ path }) => path).reverse(), ...(await this.snapshots.roots())])];
  }

  private async measure(repository: string, search: ConflictSearch): Promise<Survey> {
    const { git, snapshots } = this;
    const worktrees = await worktreesOf(git, repository);
    const found = await Promise.all(worktrees.map(({ path }) => recordOf(path)));
    const records = found.flatMap((record) => record ?? []).sort((a, b) => a.createdAt - b.createdAt);
    const checkouts: SurveyedCheckout[] = [];
    for (const root of await this.wantedRoots(records)) {
      const worktree = worktrees.find(({ path, isBare, isMissing }) => path === root && !isBare && !isMissing);
      // With no agent in it, the main checkout holds the user's own work.
      if (!worktree || (root === repository && this.agentsIn(root).length === 0)) continue;
      if (this.core.lifecycle.isStopped) break;
      // One with no commit, or none in common with the others, has nothing to merge with.
      const standing = await standingOf(git, worktree, snapshots.isOn ? this.trials : undefined).catch(() => undefined);
      if (standing) checkouts.push({ ...standing, repository, record: records.find(({ path }) => path === root) });
    }
    if (!snapshots.isOn) return { checkouts, conflicts: [], gap: 'finding conflicts needs turn-snapshots on' };
    const unmerged = checkouts.filter(({ state }) => state === 'unmerged');
    try {
      // The order is fixed, so that a pair is remembered whichever of its agents comes first.
      const tried = unmerged.slice(0, MAX_TRIED_CHECKOUTS).sort((a, b) => (a.root < b.root ? -1 : 1));
      const conflicts = await search.among(tried);
      const gap =
        unmerged.length > tried.length ? `only ${tried.length} checkouts were tried for conflicts` : undefined;
      return { checkouts, conflicts, gap };
    } catch (error) {
      return { checkouts, conflicts: [], gap: describeError(error) };
    }
  }
}
