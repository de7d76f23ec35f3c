/** Turns the parser's state in the middle of a sequence back into bytes, so that another parser can go on from there. */
import { Buffer } from 'node:buffer';
import type { Params } from './params.ts';
import { MALFORMED, State } from './states.ts';
import type { StringBuffer } from './string-buffer.ts';
import type { Utf8Decoder } from './utf8.ts';

const ESC = '\x1b';
const TMUX_WRAPPER = `${ESC}Ptmux;`;
/** Two intermediates make any sequence malformed. */
const MALFORMING = '  ';
/** No OSC, DCS or APC that starts with this means anything. */
const MEANINGLESS_BODY = '~';

interface Progress {
  state: State;
  id: number;
  params: Params;
  utf8: Utf8Decoder;
  stringKind: number;
  string: StringBuffer;
  tmuxPrefixMatched: number;
  /** What is unfinished inside a tmux wrapper. */
  inner: Uint8Array | undefined;
}

const textOf = (bytes: Uint8Array | number[] = []): string => Buffer.from(bytes).toString('latin1');
const partOf = (id: number, shift: number): string => textOf([(id >> shift) & 0xff].filter(Boolean));

/** One character for each byte. */
function spell(progress: Progress): string {
  const { state, id, params, string } = progress;
  switch (state) {
    case State.Ground:
      return '';
    case State.Utf8:
      return textOf(progress.utf8.unfinished());
    case State.Escape:
      return ESC + (id === MALFORMED ? MALFORMING : partOf(id, 8));
    case State.Csi:
      return `${ESC}[${id === MALFORMED ? MALFORMING : partOf(id, 16) + params + partOf(id, 8)}`;
    case State.DcsEntry:
      return TMUX_WRAPPER.slice(0, 2 + progress.tmuxPrefixMatched);
    case State.String:
      return ESC + textOf([progress.stringKind]) + (string.overflowed ? MEANINGLESS_BODY : textOf(string.peek()));
    case State.StringEscape:
      return spell({ ...progress, state: State.String }) + ESC;
    case State.Passthrough:
      return TMUX_WRAPPER + textOf(progress.inner).replaceAll(ESC, ESC + ESC);
    case State.PassthroughEscape:
      return spell({ ...progress, state: State.Passthrough }) + ESC;
  }
}

export function spellUnfinished(progress: Progress): Uint8Array {
  return Buffer.from(spell(progress), 'latin1');
}
