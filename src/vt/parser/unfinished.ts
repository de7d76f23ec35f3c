/** Turns the parser's state in the middle of a sequence back into bytes, so that another parser can go on from there. */
import { Buffer } from 'node:buffer';
import { MAX_STRING_BYTES } from '../limits.ts';
import type { Params } from './params.ts';
import { MALFORMED, State } from './states.ts';
import type { StringBuffer } from './string-buffer.ts';
import type { Utf8Decoder } from './utf8.ts';

const ESC = '\x1b';
const TMUX_WRAPPER = `${ESC}Ptmux;`;
/** Two intermediates make any sequence malformed. */
const MALFORMING = '  ';
/** A string that starts with this is over its limit, and so is read to its end and dropped. */
export const MEANINGLESS_BODY = '~'.repeat(MAX_STRING_BYTES + 1);

/**
 * Output in pieces. A string has one character for each byte. An array is part of a long string's body, which is not copied:
 * it holds no ESC, and never changes.
 */
export type Spelling = (string | Uint8Array)[];

interface Progress {
  state: State;
  id: number;
  params: Params;
  utf8: Utf8Decoder;
  stringKind: number;
  string: StringBuffer;
  tmuxPrefixMatched: number;
  /** What is unfinished inside a tmux wrapper. */
  inner: Spelling;
  /** That goes on in the next wrapper. */
  isInnerKept: boolean;
}

const textOf = (bytes: Uint8Array | number[]): string => Buffer.from(bytes).toString('latin1');
const partOf = (id: number, shift: number): string => textOf([(id >> shift) & 0xff].filter(Boolean));

export function spellBody(body: Uint8Array): string | Uint8Array {
  return body.length > MAX_STRING_BYTES ? body : textOf(body);
}

function wrapped(inner: Spelling): Spelling {
  return [
    TMUX_WRAPPER,
    ...inner.map((piece) => (typeof piece === 'string' ? piece.replaceAll(ESC, ESC + ESC) : piece)),
  ];
}

function spell(progress: Progress): Spelling {
  const { state, id, params, string } = progress;
  switch (state) {
    case State.Ground:
      return [];
    case State.Utf8:
      return [textOf(progress.utf8.unfinished())];
    case State.Escape:
      return [ESC + (id === MALFORMED ? MALFORMING : partOf(id, 8))];
    case State.Csi:
      return [`${ESC}[${id === MALFORMED ? MALFORMING : partOf(id, 16) + params + partOf(id, 8)}`];
    case State.DcsEntry:
      return [TMUX_WRAPPER.slice(0, 2 + progress.tmuxPrefixMatched)];
    case State.String:
      return [ESC + textOf([progress.stringKind]), string.overflowed ? MEANINGLESS_BODY : spellBody(string.peek())];
    case State.StringEscape:
      return [...spell({ ...progress, state: State.String }), ESC];
    case State.Passthrough:
      return wrapped(progress.inner);
    case State.PassthroughEscape:
      return [...wrapped(progress.inner), ESC];
  }
}

export function spellUnfinished(progress: Progress): Spelling {
  const isInWrapper = progress.state === State.Passthrough || progress.state === State.PassthroughEscape;
  const kept = progress.isInnerKept && !isInWrapper ? [...wrapped(progress.inner), `${ESC}\\`] : [];
  return [...kept, ...spell(progress)];
}

/** Makes a parser drop the rest of a string whose start it has missed, whether or not that comes in tmux wrappers. */
export function spellSkippedString(): Spelling {
  const start = [`${ESC}]`, MEANINGLESS_BODY];
  return [...wrapped(start), `${ESC}\\`, ...start];
}

export function bytesOf(spelling: Spelling): Buffer {
  return Buffer.concat(spelling.map((piece) => (typeof piece === 'string' ? Buffer.from(piece, 'latin1') : piece)));
}
