/** Turns one pane's changes of state into a queue of snapshots: one as each turn begins, and one as it ends. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { CurrentStatus, PaneStatus, Turn } from '../../../agents/status/pane-status.ts';
import { isResult } from '../../../agents/status/state.ts';

/** A turn that begins this soon after Enter was caused by it. */
const AFTER_ENTER_MS = 10_000;
/** A file's time comes from a coarse clock, and may be this much too early. */
const FILE_CLOCK_MS = 10;
/** A report takes a moment to be read, and the agent does not wait for that. */
const REPORT_DELAY_MS = 15;
/** With this many snapshots waiting, a new turn is joined to the one before it. */
const MAX_WAITING_SNAPSHOTS = 4;
const FLOOD_PAUSE_MS = 1000;

export type Step = { type: 'begin'; at: number } | { type: 'end' } | { type: 'prepare' } | { type: 'adopt' };

/** Any program may draw a progress bar. */
export function isBareProgress(current: CurrentStatus | undefined): boolean {
  return current?.source === 'osc9;4' && current.app === undefined;
}

export class TurnRecorder {
  /** Resolves when no step is left. */
  settled: Promise<void> = Promise.resolve();
  private readonly waiting: Step[] = [];
  private isRunning = false;
  private isFlooded = false;
  /** The latest turn that has been dealt with, and whether its end is still to come. */
  private turn: Turn | undefined;
  private isOpen = false;
  private endedAt = 0;

  /** `perform` never rejects. */
  constructor(private readonly perform: (step: Step) => Promise<void>) {}

  get isInTurn(): boolean {
    return this.isOpen;
  }

  /** The pane has come from another server, which may have left a turn open. */
  adopt({ turn, current }: PaneStatus): void {
    this.turn = turn;
    this.isOpen = turn !== undefined && !turn.outcome && !isBareProgress(current);
    this.add({ type: 'adopt' });
  }

  /** `submittedAt` is when Enter was last pressed in the pane. */
  statusChanged({ turn, current, restored }: PaneStatus, submittedAt: number): void {
    if (this.isOpen && (turn !== this.turn || turn?.outcome)) this.end();
    if (!turn || turn === this.turn || !current || restored || isBareProgress(current)) return;
    const wasPrompted = submittedAt > this.endedAt;
    if (current.state === 'working' && !turn.outcome) {
      const followsEnter = wasPrompted && current.since - submittedAt < AFTER_ENTER_MS;
      this.begin(turn, followsEnter ? submittedAt : current.since - REPORT_DELAY_MS);
    } else if (turn.outcome) {
      // Some agents report only their results. A turn that only waited was a dialog at the agent's start.
      this.turn = turn;
      if (!isResult(turn.outcome.state) || !wasPrompted) return;
      this.begin(turn, submittedAt);
      this.end();
    }
  }

  paneClosed(): void {
    if (this.isOpen) this.end();
  }

  /** A turn is likely to begin soon. */
  prepare(): void {
    if (!this.isOpen && this.waiting.at(-1)?.type !== 'prepare') this.add({ type: 'prepare' });
  }

  private begin(turn: Turn, at: number): void {
    this.turn = turn;
    this.isOpen = true;
    while (this.waiting.at(-1)?.type === 'prepare') this.waiting.pop();
    if (this.waiting.length >= MAX_WAITING_SNAPSHOTS && this.waiting.at(-1)?.type === 'end') {
      this.waiting.pop();
      this.isFlooded = true;
    } else this.add({ type: 'begin', at: at - FILE_CLOCK_MS });
  }

  private end(): void {
    this.isOpen = false;
    this.endedAt = Date.now();
    this.add({ type: 'end' });
  }

  private add(step: Step): void {
    this.waiting.push(step);
    if (this.isRunning) return;
    this.isRunning = true;
    // A report is heard in the middle of its pane's output, so nothing starts until that has been read.
    this.settled = Promise.resolve().then(() => this.run());
  }

  private async run(): Promise<void> {
    for (let step = this.waiting.shift(); step; step = this.waiting.shift()) {
      await this.perform(step);
      if (!this.isFlooded) continue;
      this.isFlooded = false;
      await sleep(FLOOD_PAUSE_MS, undefined, { ref: false });
    }
    this.isRunning = false;
  }
}
