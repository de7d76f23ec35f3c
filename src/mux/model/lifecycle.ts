/** Where the server is in its life. */
export class Lifecycle {
  /** `handing-over` lasts from the start of a restart until this server has left, or has found that it must stay. */
  phase: 'running' | 'handing-over' | 'stopped' = 'running';
  /** Work that a restart waits for. */
  readonly finishing = new Set<Promise<unknown>>();

  /** `startedAt` is when the first of this line of servers started, and tells the line from any other. */
  constructor(readonly startedAt: number) {}

  /** False from the start of a restart on, since this server lingers for a moment after it has handed over. */
  get isRunning(): boolean {
    return this.phase === 'running';
  }

  get isStopped(): boolean {
    return this.phase === 'stopped';
  }

  get isHandingOver(): boolean {
    return this.phase === 'handing-over';
  }

  uninterrupted<Result>(work: Promise<Result>): Promise<Result> {
    this.finishing.add(work);
    return work.finally(() => this.finishing.delete(work));
  }
}
