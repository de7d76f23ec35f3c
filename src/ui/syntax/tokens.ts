/**
 * The syntax of a file, as the highlighter's process sends it. It is one string, so that the server parses only the lines
 * that it shows. Each line of the file has a line of runs, such as `5b7a` for 5 UTF-16 units of a keyword and 7 plain ones.
 */

export const TOKEN_KINDS = ['plain', 'keyword', 'string', 'constant', 'comment', 'type', 'name', 'property'] as const;

export type TokenKind = (typeof TOKEN_KINDS)[number];

const FIRST_LETTER = 'a'.charCodeAt(0);

export function encodeRun(kind: TokenKind, length: number): string {
  return `${length}${String.fromCharCode(FIRST_LETTER + TOKEN_KINDS.indexOf(kind))}`;
}

/** For each of a line's `length` units, the index of its kind in `TOKEN_KINDS`. */
export function decodeRuns(runs: string, length: number): Uint8Array {
  const kinds = new Uint8Array(length);
  let at = 0;
  for (const [, count, letter] of runs.matchAll(/(\d+)(\D)/g)) {
    kinds.fill(letter.charCodeAt(0) - FIRST_LETTER, at, at + Number(count));
    at += Number(count);
  }
  return kinds;
}
