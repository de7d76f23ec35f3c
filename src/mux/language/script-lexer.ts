/** Cuts a script into tokens. A token depends only on where it starts, so a caller can go back and read again. */

import type { ScriptSource } from './script-source.ts';
import { readWord, type WordFault, type WordPart } from './word-reader.ts';

const DIRECTIVES = ['%if', '%elif', '%else', '%endif', '%hidden'] as const;
const PUNCTUATION = ['\n', ';', '{', '}'] as const;

type Marker = (typeof DIRECTIVES)[number] | (typeof PUNCTUATION)[number] | 'end';

export type Token = { start: number; end: number } & (
  | { kind: Marker }
  | { kind: 'word'; parts: WordPart[] }
  | { kind: 'fault'; fault: WordFault }
);

/** The token after `previous`, or the first from an offset. Blanks and comments are passed over. */
export function nextToken(source: ScriptSource, previous: Token | number): Token {
  const { text } = source;
  let start = typeof previous === 'number' ? previous : previous.end;
  while (text[start] === ' ' || text[start] === '\t') start++;
  if (start >= text.length) return { kind: 'end', start, end: start };

  if (text[start] === '#') {
    const isCondition = typeof previous !== 'number' && (previous.kind === '%if' || previous.kind === '%elif');
    if (isCondition && text[start + 1] === '{') return formatToken(source, start);
    start = source.lineEnd(start);
  }
  const punctuation = PUNCTUATION.find((character) => character === text[start]);
  if (punctuation) return { kind: punctuation, start, end: start + 1 };
  if (text[start] === '%') return percentToken(source, start);

  const { parts, end, fault } = readWord(source, start);
  return fault ? { kind: 'fault', fault, start, end } : { kind: 'word', parts, start, end };
}

/** A condition may be a bare `#{...}`, which anywhere else would start a comment. */
function formatToken(source: ScriptSource, start: number): Token {
  const line = source.text.slice(start, source.lineEnd(start));
  let depth = 0;
  for (const { 0: mark, index } of line.matchAll(/#.|\}/g)) {
    if (mark === '#{') depth++;
    if (mark === '}') depth--;
    if (depth === 0) return { kind: 'word', parts: [line.slice(0, index + 1)], start, end: start + index + 1 };
  }
  return faultToken('syntax error: unclosed #{', start, start + line.length);
}

/** A word that starts with `%` is a directive, unless it is a pane id (`%3`) or a prompt's placeholder (`%%`). */
function percentToken(source: ScriptSource, start: number): Token {
  const pattern = /%[%\d]*(?=[ \t\n;}])|[^ \t\n]+/y;
  pattern.lastIndex = start;
  const word = pattern.exec(source.text)?.[0] ?? '%';
  const end = start + word.length;
  if (/^[%\d]+$/.test(word)) return { kind: 'word', parts: [word], start, end };
  const directive = DIRECTIVES.find((name) => name === word);
  if (directive) return { kind: directive, start, end };
  return faultToken(`syntax error: unknown directive ${word}`, start, readWord(source, start).end);
}

function faultToken(message: string, start: number, end: number): Token {
  return { kind: 'fault', fault: { message, offset: start }, start, end };
}
