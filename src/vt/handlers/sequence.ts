import type { Params } from '../parser/params.ts';
import type { TerminalState } from '../terminal-state.ts';

export type Handler = (state: TerminalState) => void;
export type CsiHandler = (state: TerminalState, params: Params) => void;

/** A row of a dispatch table. The form is what follows the introducer, without parameters, such as `?$p`. */
export type Sequence<H> = readonly [form: string, mnemonic: string, handler: H];

/** The number by which the parser names a form. */
export function sequenceId(form: string): number {
  const final = form.charCodeAt(form.length - 1);
  return [...form.slice(0, -1)].reduce((id, character) => {
    const byte = character.charCodeAt(0);
    const isIntermediate = byte < 0x30;
    return id | (byte << (isIntermediate ? 8 : 16));
  }, final);
}
