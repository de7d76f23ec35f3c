/** The kitty keyboard protocol and xterm's modifyOtherKeys. */

import type { KeyboardStack } from '../keyboard-stack.ts';
import type { Params } from '../parser/params.ts';
import type { TerminalState } from '../terminal-state.ts';
import type { CsiHandler, Sequence } from './sequence.ts';

/** The one resource of XTMODKEYS that is implemented. */
const MODIFY_OTHER_KEYS = 4;

export const KEYBOARD_SEQUENCES: readonly Sequence<CsiHandler>[] = [
  ['>u', 'Push keyboard flags', onStack((stack, params) => stack.push(params.get(0)))],
  ['<u', 'Pop keyboard flags', onStack((stack, params) => stack.pop(params.count()))],
  ['=u', 'Set keyboard flags', onStack(changeFlags)],
  ['?u', 'Query keyboard flags', reportFlags],
  ['>m', 'XTMODKEYS', setModifyOtherKeys],
  ['>n', 'XTMODKEYS off', disableModifyOtherKeys],
  ['?m', 'XTQMODKEYS', reportModifyOtherKeys],
];

function onStack(change: (stack: KeyboardStack, params: Params) => void): CsiHandler {
  return (state, params) => {
    change(state.keyboard, params);
    state.publishKeyboardFlags();
  };
}

function changeFlags(stack: KeyboardStack, params: Params): void {
  const flags = params.get(0);
  const how = params.get(1, 1);
  if (how === 1) stack.set(flags);
  else if (how === 2) stack.set(stack.flags | flags);
  else if (how === 3) stack.set(stack.flags & ~flags);
}

/** With a parameter it is a reply that the program echoed, and answering that would start a loop. */
function reportFlags(state: TerminalState, params: Params): void {
  if (params.isEmpty) state.reply(`\x1b[?${state.keyboard.flags}u`);
}

function setModifyOtherKeys({ inputModes }: TerminalState, params: Params): void {
  const resetsAll = params.length === 1 && params.get(0) === 0;
  if (resetsAll || params.get(0) === MODIFY_OTHER_KEYS) {
    inputModes.modifyOtherKeys = Math.min(params.get(1), 2) as 0 | 1 | 2;
  }
}

function disableModifyOtherKeys({ inputModes }: TerminalState, params: Params): void {
  if (params.get(0) === MODIFY_OTHER_KEYS) inputModes.modifyOtherKeys = 0;
}

function reportModifyOtherKeys(state: TerminalState, params: Params): void {
  if (params.get(0) === MODIFY_OTHER_KEYS) state.reply(`\x1b[>4;${state.inputModes.modifyOtherKeys}m`);
}
