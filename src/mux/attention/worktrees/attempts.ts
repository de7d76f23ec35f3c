/** Several attempts at one task, each in a worktree of its own: which they are, and how each is doing. */
import { agentCalled } from '../../../agents/descriptors/detection.ts';
import type { Git } from '../../../git/git.ts';
import type { Landing } from '../../../git/landing/landing.ts';
import { listRecords, recordOf, type WorktreeRecord } from '../../../git/worktree-records.ts';
import { topOf, worktreesOf } from '../../../git/worktrees.ts';
import { monotonicMs } from '../../../os/clock.ts';
import { describeError, UserError } from '../../../os/errors.ts';
import { withTilde } from '../../../os/folders.ts';
import type { Attempt } from '../../../ui/dialogs/attempts/attempt.ts';
import { agentName, holdsAgent } from '../../model/agent-names.ts';
import type { Pane, State } from '../../model/state.ts';
import type { TurnSnapshots } from '../snapshots/turn-snapshots.ts';
import type { CheckRun, Checks } from './checks.ts';

interface Measured extends Pick<Attempt, 'branch' | 'path' | 'changes' | 'error'> {
  /** The check that there was, and what the files were just after. */
  run: CheckRun | undefined;
  version: string | undefined;
}

interface AttemptSources {
  state: State;
  git: Git;
  landing: Pick<Landing, 'wasRemovedSince'>;
  attention: { snapshots: Pick<TurnSnapshots, 'compareBranch' | 'rootOf'>; checks: Checks };
}

/** Those that git still has, under their present branches. */
async function presentAttempts(git: Git, repository: string): Promise<WorktreeRecord[]> {
  const [records, worktrees] = await Promise.all([listRecords(), worktreesOf(git, repository)]);
  return records.flatMap((record) => {
    const worktree = worktrees.find(({ path, isMissing }) => path === record.path && !isMissing);
    return worktree && record.group !== undefined ? { ...record, branch: worktree.branch ?? record.branch } : [];
  });
}

export class Attempts {
  private measured: Measured[] = [];
  private listedAt = 0;

  private constructor(
    private readonly sources: AttemptSources,
    private readonly group: Pick<WorktreeRecord, 'repository' | 'group'>,
  ) {}

  /** Those that `directory` is one of, or else the latest of its repository. They have been measured once. */
  static async around(sources: AttemptSources, directory: string): Promise<Attempts> {
    const { git } = sources;
    const own = await recordOf((await topOf(git, directory)) ?? directory);
    const record = own?.group === undefined ? (await presentAttempts(git, directory)).at(-1) : own;
    if (!record)
      throw new UserError(`the repository at ${withTilde(directory)} has no attempts; agent start --count starts some`);
    const attempts = new Attempts(sources, record);
    await attempts.measure();
    return attempts;
  }

  /** Looks again at which there are, and at their files. */
  async measure(): Promise<void> {
    const { repository, group } = this.group;
    const listedAt = monotonicMs();
    const records = (await presentAttempts(this.sources.git, repository)).filter((each) => each.group === group);
    const measured: Measured[] = [];
    for (const record of records) measured.push(await this.measureOne(record));
    this.measured = measured;
    this.listedAt = listedAt;
  }

  paneIn(path: string): Pane | undefined {
    const { state, attention } = this.sources;
    const there = [...state.panes.values()].filter(
      (pane) => !pane.closesAt && holdsAgent(pane) && attention.snapshots.rootOf(pane) === path,
    );
    return there.find(({ launch }) => launch.directory === path) ?? there[0];
  }

  /** The removals, the agents and the checks are as they are now, and the files as they were last measured. */
  facts(): Attempt[] {
    const present = this.measured.filter(({ path }) => !this.sources.landing.wasRemovedSince(path, this.listedAt));
    return present.map((measured) => {
      const { branch, path, changes, error } = measured;
      const pane = this.paneIn(path);
      const { current } = pane?.agent.status ?? {};
      return {
        branch,
        path,
        pane: pane ? `%${pane.id}` : null,
        name: (pane && agentName(pane)) ?? null,
        agent: agentCalled(current?.app)?.id ?? current?.app ?? null,
        state: current?.state ?? null,
        task: pane?.agent.exchange?.task ?? null,
        reply: pane?.agent.exchange?.reply ?? null,
        message: current?.message ?? null,
        changes,
        error,
        check: this.checkIn(measured),
      };
    });
  }

  private checkIn(measured: Measured): Attempt['check'] {
    const run = this.sources.attention.checks.latest(measured.path);
    if (!run) return null;
    const { result } = run;
    const outcome = result?.isPassed ? 'passed' : 'failed';
    return {
      state: result ? outcome : 'running',
      command: run.label,
      status: result?.status ?? null,
      out_of_date: run === measured.run && (run.version === undefined || run.version !== measured.version),
      duration_ms: run.elapsedMs,
      output: run.output,
    };
  }

  private async measureOne({ branch, path }: WorktreeRecord): Promise<Measured> {
    const { snapshots, checks } = this.sources.attention;
    const run = checks.latest(path);
    const known = { branch, path, run, version: run && (await checks.versionOf(path)) };
    try {
      const { files } = await snapshots.compareBranch(path);
      const sum = (field: 'insertions' | 'deletions'): number => files.reduce((total, file) => total + file[field], 0);
      const counts = { files: files.length, insertions: sum('insertions'), deletions: sum('deletions') };
      return { ...known, changes: { ...counts, paths: files.map((file) => file.path) }, error: null };
    } catch (error) {
      return { ...known, changes: null, error: describeError(error) };
    }
  }
}
