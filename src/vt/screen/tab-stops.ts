const DEFAULT_INTERVAL = 8;

export class TabStops {
  private stops = new Uint8Array(0);

  constructor(cols: number) {
    this.resize(cols);
  }

  /** New columns get the default stops. */
  resize(cols: number): void {
    const old = this.stops;
    this.stops = new Uint8Array(cols).map((_, x) => (x < old.length ? old[x] : Number(x % DEFAULT_INTERVAL === 0)));
  }

  set(x: number, isStop: boolean): void {
    this.stops[x] = Number(isStop);
  }

  clearAll(): void {
    this.stops.fill(0);
  }

  /** The first stop after `x`, or `limit` if that comes sooner. */
  next(x: number, limit: number): number {
    let stop = x + 1;
    while (stop < limit && this.stops[stop] === 0) stop++;
    return Math.min(stop, limit);
  }

  /** The last stop before `x`, or `limit` if that comes sooner. */
  previous(x: number, limit: number): number {
    let stop = x - 1;
    while (stop > limit && this.stops[stop] === 0) stop--;
    return Math.max(stop, limit);
  }

  columns(): number[] {
    return [...this.stops.keys()].filter((x) => this.stops[x] === 1);
  }
}
