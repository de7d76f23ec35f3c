/**
 * One command of the kitty graphics protocol: `APC G key=value,... ; base64 ST`.
 * https://sw.kovidgoyal.net/kitty/graphics-protocol/
 */

const LETTER_KEYS = { a: 'action', t: 'medium', o: 'compression', d: 'deletion' } as const;
const NUMBER_KEYS = {
  q: 'quiet',
  f: 'format',
  s: 'width',
  v: 'height',
  S: 'size',
  m: 'more',
  i: 'id',
  I: 'number',
  p: 'placementId',
  x: 'x',
  y: 'y',
  w: 'cropWidth',
  h: 'cropHeight',
  X: 'offsetX',
  Y: 'offsetY',
  c: 'cols',
  r: 'rows',
  C: 'keepsCursor',
  U: 'isVirtual',
  z: 'z',
  P: 'parentId',
} as const;

type LetterName = (typeof LETTER_KEYS)[keyof typeof LETTER_KEYS];
type NumberName = (typeof NUMBER_KEYS)[keyof typeof NUMBER_KEYS];

/** Only the keys that were given. A number that was left out means the same as 0. */
export type Command = { [name in LetterName]?: string } & { [name in NumberName]?: number } & {
  /** A key had a value that it cannot take. */
  isMalformed?: boolean;
};

/** The codes that programs are sent. */
export interface Refusal {
  code: 'EINVAL' | 'ENOENT' | 'ENODATA' | 'EFBIG' | 'EBADPNG' | 'ENOTSUP';
  reason: string;
}

const LETTER_NAMES = new Map<string, LetterName>(Object.entries(LETTER_KEYS));
const NUMBER_NAMES = new Map<string, NumberName>(Object.entries(NUMBER_KEYS));

/** Keys that it does not know are passed over. */
export function parseCommand(keys: string): Command {
  const command: Command = {};
  for (const pair of keys.split(',').filter(Boolean)) {
    const [, key = '', value = ''] = /^([a-zA-Z])=(.+)$/.exec(pair) ?? [];
    const letterName = LETTER_NAMES.get(key);
    const numberName = NUMBER_NAMES.get(key);
    if (letterName && /^[a-zA-Z]$/.test(value)) command[letterName] = value;
    else if (numberName && fits(value, { isSigned: numberName === 'z' })) command[numberName] = Number(value) || 0;
    else if (letterName || numberName || key === '') command.isMalformed = true;
  }
  return command;
}

/** Whether the text is a 32-bit number. */
function fits(text: string, { isSigned }: { isSigned: boolean }): boolean {
  const value = Number(text);
  return /^-?\d+$/.test(text) && value === (isSigned ? value | 0 : value >>> 0);
}

export function isRefusal(result: object): result is Refusal {
  return 'code' in result;
}

export const NO_ANIMATION: Refusal = { code: 'ENOTSUP', reason: 'animation is not supported' };

/** What is wrong with a command, whatever its action. */
export function keyRefusal({ isMalformed, id, number, parentId }: Command): Refusal | undefined {
  if (isMalformed) return { code: 'EINVAL', reason: 'a key has a value that it cannot take' };
  if (id && number) return { code: 'EINVAL', reason: 'an image cannot be named by both an id and a number' };
  if (parentId) return { code: 'ENOTSUP', reason: 'relative placements are not supported' };
  return undefined;
}
