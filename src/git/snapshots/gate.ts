/** Lets any number of tasks share something, or one have it alone. A task must not enter a gate that it is already in. */
export class Gate {
  private readonly sharing = new Set<Promise<unknown>>();
  private lastAlone: Promise<unknown> = Promise.resolve();

  shared<Result>(task: () => Promise<Result>): Promise<Result> {
    const result = this.lastAlone.then(task);
    this.sharing.add(result);
    return result.finally(() => this.sharing.delete(result));
  }

  /** Runs after every task that came before it, and before every task that comes after. */
  alone<Result>(task: () => Promise<Result>): Promise<Result> {
    const result = Promise.allSettled([this.lastAlone, ...this.sharing]).then(task);
    this.lastAlone = result.catch(() => {});
    return result;
  }
}
