/** The snapshots of agents' turns, by pane. `src/git/snapshots` keeps them, and knows nothing of panes. */
import { join } from 'node:path';
import { hasLiveAgent, hasWorkUnderWay } from '../../../agents/status/pane-status.ts';
import type { ChangedFile, Comparison, Scope } from '../../../git/diff/comparison.ts';
import type { Git } from '../../../git/git.ts';
import type { Checkout, Limits } from '../../../git/snapshots/checkout.ts';
import { conflictsBetween, presentVersion, type Version } from '../../../git/snapshots/conflicts.ts';
import { type AgentRecord, agentOf, type Owner, type Snapshot, turnsOf } from '../../../git/snapshots/history.ts';
import { hasUnreviewed, isReviewed, setReviewed } from '../../../git/snapshots/review-marks.ts';
import { compareBranch, compareNew, compareTurn } from '../../../git/snapshots/scopes.ts';
import { Snapshots } from '../../../git/snapshots/snapshots.ts';
import { OverLimitError } from '../../../git/snapshots/take.ts';
import { beginTurn, endTurn, openTurnOf, prepareTurn } from '../../../git/snapshots/turns.ts';
import { monotonicMs } from '../../../os/clock.ts';
import { withTimeout } from '../../../os/debounced-task.ts';
import { describeError, UserError } from '../../../os/errors.ts';
import { stateFolder } from '../../../os/folders.ts';
import { agentName } from '../../model/agent-names.ts';
import { getOption } from '../../model/options/store.ts';
import { isSettingUp } from '../../model/setup.ts';
import type { Pane } from '../../model/state.ts';
import type { Core } from '../../pane/core.ts';
import { REPOSITORY_WAIT_MS } from '../../pane/foreground.ts';
import { isBareProgress, type Step, TurnRecorder } from './turn-recorder.ts';

const MEGABYTE = 1024 * 1024;
const MAX_SNAPSHOT_WAIT_MS = 10_000;
/** A prompt's turn starts from the snapshot that it waited for, if it begins within this time. */
const PREPARED_FOR_MS = 5000;
/** A draft may come and go with every key. */
const BETWEEN_DRAFTS_MS = 5000;
/** A checkout that is past a limit is left alone for this long, unless the limits change. */
const OVER_LIMIT_PAUSE_MS = 10 * 60_000;
/** A turn that ended longer ago than this, with no closing snapshot, was not seen to end. */
const LATE_MS = 10_000;
const RESTART_WAIT_MS = 1000;
const TURNED_OFF = 'turn-snapshots is off';

interface Tracked {
  recorder: TurnRecorder;
  /** Where its open turn is. */
  root?: string;
  /** Why its latest turn has no snapshot. */
  failure?: string;
  early?: { root: string; snapshot: Snapshot };
  /** On the monotonic clock. */
  draftAt: number;
  promptAt: number;
}

type Dependencies = Pick<Core, 'state' | 'socketPath' | 'lifecycle' | 'changes' | 'reporter' | 'panes'>;

export class TurnSnapshots {
  private readonly snapshots: Snapshots;
  private readonly tracked = new WeakMap<Pane, Tracked>();
  private readonly listeners = new Set<(pane: Pane, root: string) => void>();
  private readonly overLimit = new Map<string, { error: Error; limits: string; until: number }>();
  private hasLoaded = false;

  constructor(
    private readonly core: Dependencies,
    private readonly git: Git,
  ) {
    this.snapshots = new Snapshots(git, join(stateFolder(core.socketPath), 'snapshots'), () => this.limits(), {
      failed: (error) => core.reporter.log.note(`cannot tidy snapshots: ${describeError(error)}`),
      mayDelete: () => core.lifecycle.isRunning,
    });
  }

  get isOn(): boolean {
    return getOption(this.core.state, 'turn-snapshots');
  }

  /** `listener` hears when a turn's closing snapshot is there. The pane may have closed. Returns what ends that. */
  onTurnSaved(listener: (pane: Pane, root: string) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** The checkout that its agent is in. For an agent that has gone, that of its last turn. */
  rootOf(pane: Pane): string | undefined {
    const [here, last] = [this.presentRoot(pane), this.checkoutOfTurns(pane)?.root];
    return hasLiveAgent(pane.agent.status) ? (here ?? last) : (last ?? here);
  }

  /** The checkouts in which turns have been saved. */
  async roots(): Promise<string[]> {
    await this.snapshots.load();
    return this.snapshots.all().map(({ root }) => root);
  }

  /** The panes whose agents work or wait in a checkout. */
  workingIn(root: string): Pane[] {
    return [...this.core.state.panes.values()].filter(
      (pane) =>
        hasWorkUnderWay(pane.agent.status) && [this.presentRoot(pane), this.tracked.get(pane)?.root].includes(root),
    );
  }

  async compare(pane: Pane, scope: Scope): Promise<Comparison> {
    if (scope === 'branch') return this.compareBranch(await this.requireRoot(pane));
    const { checkout, owner } = await this.turnsOf(pane, { needsLast: scope === 'turn', onlyLooks: true });
    const isWorking = (agent: AgentRecord): boolean =>
      this.workingIn(checkout.root).some((each) => this.ownerOf(each).pane === agent.pane);
    const comparison = await (scope === 'turn' ? compareTurn : compareNew)(checkout, owner, isWorking);
    const failure = this.tracked.get(pane)?.failure;
    if (failure) comparison.notes.push(`The last turn is missing: ${failure}.`);
    return comparison;
  }

  async compareBranch(root: string): Promise<Comparison> {
    return compareBranch(this.git, await this.snapshots.open(root));
  }

  /**
   * The checkout that has the pane's turns, once every snapshot that is due has been taken. A `UserError` says why there is
   * none, or with `needsLast`, why the last turn is not among them.
   */
  async turnsOf(
    pane: Pane,
    { needsLast, onlyLooks }: { needsLast: boolean; onlyLooks?: boolean },
  ): Promise<{ checkout: Checkout; owner: Owner }> {
    if (!this.isOn) throw new UserError(`no turn is saved, since ${TURNED_OFF}`);
    const tracked = this.track(pane);
    await Promise.all([this.snapshots.load(), tracked.recorder.settled]);
    const owner = this.ownerOf(pane);
    const known = this.checkoutOfTurns(pane);
    const root = known?.root ?? (await this.requireRoot(pane));
    if (tracked.failure && (needsLast || !known))
      throw new UserError(`the last turn of ${owner.name} was not saved: ${tracked.failure}`);
    // Opening it again would start git twice, before a review can show anything.
    const checkout = onlyLooks && known?.layout ? known : await this.snapshots.open(root);
    // A reboot, or a closing snapshot that failed, leaves a turn open.
    const isAbandoned = !tracked.recorder.isInTurn && tracked.root === undefined;
    if (isAbandoned && openTurnOf(checkout.history, owner)) await endTurn(checkout, owner, { isLate: true });
    return { checkout, owner };
  }

  isReviewed(root: string, file: ChangedFile): boolean {
    return this.snapshots.all().some((checkout) => checkout.root === root && isReviewed(checkout.history, file));
  }

  async setReviewed(root: string, files: ChangedFile[], reviewed: boolean): Promise<void> {
    await setReviewed(await this.snapshots.open(root), files, reviewed);
    this.core.changes.agentChanged();
  }

  /** Whether its ended turns have changed a file that has not been marked since. It starts no process. */
  hasUnreviewed(pane: Pane): boolean {
    const history = this.isOn ? this.checkoutOfTurns(pane)?.history : undefined;
    const agent = history && agentOf(history, this.ownerOf(pane));
    return history !== undefined && agent !== undefined && hasUnreviewed(history, agent);
  }

  /** The checkout's files as git would commit them now. */
  async latest(root: string): Promise<Version> {
    return presentVersion(this.git, await this.snapshots.open(root));
  }

  /** The paths that would conflict in a merge. Both must be of one repository. */
  async conflicts(ours: Version, theirs: Version | { commit: string }): Promise<string[]> {
    return conflictsBetween(this.git, await this.snapshots.open(ours.root), ours, theirs);
  }

  /** For a pane that has a new program, or has come from another server. */
  startWatching(pane: Pane): void {
    const { status, session } = pane.agent;
    if (!this.tracked.has(pane) && !isSettingUp(pane) && (status.turn || session))
      this.track(pane).recorder.adopt(status);
  }

  /** `submittedAt` is when Enter was last pressed in the pane. */
  statusChanged(pane: Pane, submittedAt: number): void {
    const { status } = pane.agent;
    if (isSettingUp(pane)) return;
    if (this.tracked.has(pane) || !isBareProgress(status.current))
      this.track(pane).recorder.statusChanged(status, submittedAt);
  }

  /** Someone has begun to type a prompt, or has stopped. The slow first snapshot is then over before they press Enter. */
  draftChanged(pane: Pane): void {
    const { hasDraft, status } = pane.agent;
    if (!hasDraft || !this.isOn || !hasLiveAgent(status) || isBareProgress(status.current)) return;
    const tracked = this.track(pane);
    if (monotonicMs() - Math.max(tracked.draftAt, tracked.promptAt) < BETWEEN_DRAFTS_MS) return;
    tracked.draftAt = monotonicMs();
    tracked.recorder.prepare();
  }

  /** qtm is about to type a prompt. Resolves as `saved` does. */
  async beforePrompt(pane: Pane, signal: AbortSignal): Promise<void> {
    if (!this.isOn) return;
    const tracked = this.track(pane);
    tracked.early = undefined;
    tracked.recorder.prepare();
    await this.saved(pane, signal);
    tracked.promptAt = tracked.early ? monotonicMs() : Number.NEGATIVE_INFINITY;
  }

  /**
   * Resolves when the pane's due snapshots have been taken, when that has taken too long, or at the signal. A command that
   * waits for a turn's end waits for this too, so that what its script edits next does not count as the agent's.
   */
  async saved(pane: Pane | undefined, signal: AbortSignal): Promise<void> {
    const recorder = pane && this.tracked.get(pane)?.recorder;
    if (!recorder || signal.aborted) return;
    let giveUp = (): void => {};
    const aborted = new Promise<void>((resolve) => {
      giveUp = resolve;
    });
    signal.addEventListener('abort', giveUp);
    await withTimeout(MAX_SNAPSHOT_WAIT_MS, Promise.race([recorder.settled, aborted]));
    signal.removeEventListener('abort', giveUp);
  }

  paneClosed(pane: Pane): void {
    this.tracked.get(pane)?.recorder.paneClosed();
  }

  private limits(): Limits {
    const { state } = this.core;
    return {
      fileBytes: getOption(state, 'snapshot-file-limit') * MEGABYTE,
      turns: getOption(state, 'snapshot-turn-limit'),
      totalBytes: getOption(state, 'snapshot-size-limit') * MEGABYTE,
    };
  }

  private ownerOf(pane: Pane): Owner {
    const { session } = pane.agent;
    return {
      pane: `${this.core.lifecycle.startedAt} %${pane.id}`,
      session: session && `${session.agent} ${session.id}`,
      name: agentName(pane) ?? `%${pane.id}`,
    };
  }

  private presentRoot(pane: Pane): string | undefined {
    return this.core.panes.find(pane.id)?.whereabouts().repository?.root;
  }

  private async locate(pane: Pane): Promise<string | undefined> {
    const located = this.core.panes.find(pane.id)?.foreground.locate();
    if (located) await withTimeout(REPOSITORY_WAIT_MS, located);
    return this.presentRoot(pane);
  }

  private async requireRoot(pane: Pane): Promise<string> {
    await Promise.all([this.locate(pane), this.snapshots.load()]);
    const root = this.rootOf(pane);
    if (root === undefined) throw new UserError(`${this.ownerOf(pane).name} is not in a git checkout`);
    return root;
  }

  /** The one where its latest turn was. */
  private checkoutOfTurns(pane: Pane): Checkout | undefined {
    const owner = this.ownerOf(pane);
    const lastTurnIn = ({ history }: Checkout): number => turnsOf(history, owner).at(-1)?.beganAt ?? 0;
    return this.snapshots
      .all()
      .filter(({ history }) => agentOf(history, owner))
      .sort((a, b) => lastTurnIn(b) - lastTurnIn(a))[0];
  }

  private track(pane: Pane): Tracked {
    const known = this.tracked.get(pane);
    if (known) return known;
    const recorder = new TurnRecorder((step) => this.perform(pane, tracked, step));
    const tracked: Tracked = { recorder, draftAt: Number.NEGATIVE_INFINITY, promptAt: Number.NEGATIVE_INFINITY };
    this.tracked.set(pane, tracked);
    this.loadOnce();
    return tracked;
  }

  /** What earlier servers saved is read when the first agent appears, and what has grown too old is deleted. */
  private loadOnce(): void {
    if (this.hasLoaded) return;
    this.hasLoaded = true;
    this.snapshots.tidy().then(() => this.snapshots.all().length > 0 && this.core.changes.agentChanged());
  }

  private async perform(pane: Pane, tracked: Tracked, step: Step): Promise<void> {
    const { lifecycle, reporter } = this.core;
    if (lifecycle.isStopped) return;
    const attempt = async (): Promise<void> => {
      try {
        if (step.type === 'prepare') await this.prepare(pane, tracked);
        else if (step.type === 'begin') await this.begin(pane, tracked, step.at);
        else if (step.type === 'end') await this.end(pane, tracked);
        else await this.adopt(pane, tracked);
      } catch (error) {
        if (step.type === 'begin') tracked.failure = describeError(error);
        if (!(error instanceof OverLimitError))
          reporter.log.note(`no snapshot of %${pane.id}: ${describeError(error)}`);
      }
    };
    const done = attempt();
    lifecycle.uninterrupted(withTimeout(RESTART_WAIT_MS, done));
    await done;
  }

  private async inCheckout<Result>(root: string, work: (checkout: Checkout) => Promise<Result>): Promise<Result> {
    const limits = JSON.stringify(this.limits());
    const refusal = this.overLimit.get(root);
    if (refusal?.limits === limits && monotonicMs() < refusal.until) throw refusal.error;
    this.overLimit.delete(root);
    try {
      return await work(await this.snapshots.open(root));
    } catch (error) {
      if (error instanceof OverLimitError)
        this.overLimit.set(root, { error, limits, until: monotonicMs() + OVER_LIMIT_PAUSE_MS });
      throw error;
    }
  }

  private async prepare(pane: Pane, tracked: Tracked): Promise<void> {
    const root = await this.locate(pane);
    if (root !== undefined) tracked.early = { root, snapshot: await this.inCheckout(root, prepareTurn) };
  }

  private async begin(pane: Pane, tracked: Tracked, at: number): Promise<void> {
    const { early, promptAt } = tracked;
    const followsPrompt = monotonicMs() - promptAt < PREPARED_FOR_MS;
    tracked.early = undefined;
    const root = this.isOn ? await this.locate(pane) : undefined;
    tracked.failure = this.isOn ? 'it was not in a git checkout' : TURNED_OFF;
    if (root === undefined) return;
    tracked.failure = undefined;
    const prepared = followsPrompt && early?.root === root ? early.snapshot : undefined;
    await this.inCheckout(root, (checkout) => beginTurn(checkout, this.ownerOf(pane), { at, prepared }));
    tracked.root = root;
  }

  private async end(pane: Pane, tracked: Tracked, { isLate = false } = {}): Promise<void> {
    const { root } = tracked;
    if (root === undefined) return;
    const owner = this.ownerOf(pane);
    try {
      if (!this.isOn) return;
      await this.inCheckout(root, (checkout) => endTurn(checkout, owner, { isLate }));
    } finally {
      tracked.root = undefined;
    }
    this.core.changes.agentChanged();
    for (const listener of this.listeners) this.core.reporter.guard('a saved turn', () => listener(pane, root));
  }

  /** Takes up the turn that the last server was following. */
  private async adopt(pane: Pane, tracked: Tracked): Promise<void> {
    const { isInTurn } = tracked.recorder;
    const { current, turn } = pane.agent.status;
    const since = current?.since ?? 0;
    await this.snapshots.load();
    const checkout = this.checkoutOfTurns(pane);
    if (turn && checkout && openTurnOf(checkout.history, this.ownerOf(pane))) tracked.root = checkout.root;
    if (!isInTurn) await this.end(pane, tracked, { isLate: Date.now() - since > LATE_MS });
    else if (tracked.root === undefined && current?.state === 'working') await this.begin(pane, tracked, since);
  }
}
