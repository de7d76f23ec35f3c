/** Truth, comparison and arithmetic. Every value is text, and a result of undefined is an error. */
const MAX_DECIMAL_PLACES = 100;
const EQUALITY_TOLERANCE = 1e-9;

/** What each comparison makes of a negative, zero or positive difference. */
export const COMPARISONS: ReadonlyMap<string, (difference: number) => boolean> = new Map([
  ['==', (difference: number) => difference === 0],
  ['!=', (difference: number) => difference !== 0],
  ['<', (difference: number) => difference < 0],
  ['>', (difference: number) => difference > 0],
  ['<=', (difference: number) => difference <= 0],
  ['>=', (difference: number) => difference >= 0],
]);

const ARITHMETIC: ReadonlyMap<string, (left: number, right: number) => number> = new Map([
  ['+', (left: number, right: number) => left + right],
  ['-', (left: number, right: number) => left - right],
  ['*', (left: number, right: number) => left * right],
  ['/', (left: number, right: number) => left / right],
  ['%', (left: number, right: number) => left % right],
  ['m', (left: number, right: number) => left % right],
]);

export function isTruthy(text: string): boolean {
  return text !== '' && text !== '0';
}

export function truthText(truth: boolean): string {
  return truth ? '1' : '0';
}

/** In the order of the UTF-8 bytes, as in tmux. */
export function compareText(left: string, right: string): number {
  return left === right ? 0 : Buffer.compare(Buffer.from(left), Buffer.from(right));
}

export function parseInteger(text: string | undefined): number | undefined {
  return text !== undefined && /^\s*[+-]?\d+$/.test(text) ? Number(text) : undefined;
}

/** `e|operator|flags|places`. Without flag `f`, operands and result are cut to integers. */
export function calculate(
  [operator, flags = '', places]: readonly string[],
  operands: readonly string[],
): string | undefined {
  const isFloat = flags.includes('f');
  const decimals = places === undefined ? (isFloat ? 2 : 0) : parseInteger(places);
  const [left, right] = operands.map((text) => (isFloat ? Number(text) : Math.trunc(Number(text))));
  if (decimals === undefined || Math.abs(decimals) > MAX_DECIMAL_PLACES) return undefined;
  if (Number.isNaN(left) || Number.isNaN(right)) return undefined;

  const difference = Math.abs(left - right) < EQUALITY_TOLERANCE ? 0 : left - right;
  const result = ARITHMETIC.get(operator)?.(left, right) ?? Number(COMPARISONS.get(operator)?.(difference));
  if (!Number.isFinite(result)) return undefined;
  return toFixed(isFloat ? result : Math.trunc(result), decimals < 0 ? 6 : decimals);
}

/** As C's printf, which rounds an exact tie to the even digit where `Number.toFixed` rounds it up. */
function toFixed(value: number, decimals: number): string {
  const rounded = value.toFixed(decimals);
  const isTie = Math.abs(value * 2 ** (decimals + 1)) % 2 === 1;
  if (!isTie || Number(rounded.at(-1)) % 2 === 0) return rounded;
  return rounded.slice(0, -1) + (Number(rounded.at(-1)) - 1);
}
