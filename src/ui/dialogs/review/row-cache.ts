import type { Span } from '../../chrome/text.ts';

/** Several screens. */
const CACHED_ROWS = 500;

/** The rows that were made lately, so that a key makes only those that are new on the screen. The oldest go first. */
export class RowCache<Key> {
  private readonly entries = new Map<Key, { from: unknown[]; rows: Span[][] }>();

  /** `from` is all that the rows depend on beside their key. */
  get(key: Key, from: unknown[], make: () => Span[][]): Span[][] {
    const known = this.entries.get(key);
    if (known?.from.every((each, at) => each === from[at])) return known.rows;
    const rows = make();
    this.entries.delete(key);
    if (this.entries.size >= CACHED_ROWS) this.entries.delete(this.entries.keys().next().value as Key);
    this.entries.set(key, { from, rows });
    return rows;
  }
}
