/** A count with its noun, such as `1 file` or `1,200 files`. */

/** `toLocaleString` would load the number formats of ICU. */
export function withCommas(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ',');
}

export function counted(count: number, noun: string): string {
  return `${withCommas(count)} ${noun}${count === 1 ? '' : 's'}`;
}
