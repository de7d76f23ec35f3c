import { MAX_PARAMETERS } from '../limits.ts';

/** The parameters of a control sequence. There is always at least one, and one that was left out is 0. */
export class Params {
  readonly values = new Int32Array(MAX_PARAMETERS);
  length = 0;
  /** Bit n is set if value n follows a colon, which makes it a sub-parameter. */
  colons = 0;
  /** Whether none was written, not even a 0. */
  isEmpty = true;

  /** The value at `index`, or `fallback` if it is 0 or absent. */
  get(index: number, fallback = 0): number {
    return (index < this.length && this.values[index]) || fallback;
  }

  /** The first value, as a count of at least 1. */
  count(): number {
    return this.values[0] || 1;
  }

  isSubParameter(index: number): boolean {
    return index < this.length && (this.colons & (1 << index)) !== 0;
  }

  /** As a program would write them. */
  toString(): string {
    if (this.isEmpty) return '';
    const separatorAt = (index: number): string => (index === 0 ? '' : this.isSubParameter(index) ? ':' : ';');
    return this.toArray().reduce((text, value, index) => text + separatorAt(index) + value, '');
  }

  toArray(): number[] {
    return Array.from(this.values.subarray(0, this.length));
  }
}
