/** Every mode, once. Setting, saving, reporting and serialising them all derive from these tables. */

import type { InputModes } from '../input-modes.ts';
import type { Params } from '../parser/params.ts';
import { moveHome, restoreCursor, saveCursor } from '../screen/cursor.ts';
import { clearPage } from '../screen/erasing.ts';
import type { TerminalState } from '../terminal-state.ts';
import type { CsiHandler, Sequence } from './sequence.ts';

export interface Mode {
  readonly name: string;
  /** Absent for a mode that can never be set. */
  readonly isSet?: (state: TerminalState) => boolean;
  readonly set?: (state: TerminalState, on: boolean) => void;
  /** Setting it does more than record a choice, so that is no way to restore it. */
  readonly isAction?: boolean;
}

export type ModeTable = ReadonlyMap<number, Mode>;

type FlagOf<T> = { [K in keyof T]: T[K] extends boolean ? K : never }[keyof T];

const PERMANENTLY_RESET = {
  1: 'GATM',
  2: 'KAM',
  5: 'SRTM',
  7: 'VEM',
  10: 'HEM',
  11: 'PUM',
  12: 'SRM',
  13: 'FEAM',
  14: 'FETM',
  15: 'MATM',
  16: 'TTM',
  17: 'SATM',
  18: 'TSM',
  19: 'EBM',
};

export const ANSI_MODES: ModeTable = new Map<number, Mode>([
  [4, flag('IRM', 'screen', 'insertMode')],
  [20, flag('LNM', 'inputModes', 'newlineMode')],
  ...Object.entries(PERMANENTLY_RESET).map(([code, name]): [number, Mode] => [Number(code), { name }]),
]);

export const PRIVATE_MODES: ModeTable = new Map<number, Mode>([
  [1, flag('DECCKM', 'inputModes', 'applicationCursor')],
  [3, { name: 'DECCOLM', set: switchColumnMode, isAction: true }],
  [5, flag('DECSCNM', 'settings', 'reverseVideo')],
  [6, { name: 'DECOM', isSet: ({ screen }) => screen.originMode, set: setOriginMode }],
  [7, flag('DECAWM', 'screen', 'autoWrap')],
  [9, choice('Mouse presses', 'mouseTracking', 'press')],
  [25, flag('DECTCEM', 'settings', 'cursorVisible')],
  [40, flag('Allow DECCOLM', 'settings', 'columnModeAllowed')],
  [41, flag('Tab wraps', 'screen', 'tabWraps')],
  [45, flag('Reverse wrap', 'screen', 'reverseWrap')],
  [47, pageSwitch('Alternate screen', showAlternate)],
  [66, flag('DECNKM', 'inputModes', 'applicationKeypad')],
  [67, flag('DECBKM', 'inputModes', 'backspaceSendsBs')],
  [69, { name: 'DECLRMM', isSet: ({ screen }) => screen.sideMarginsAllowed, set: allowSideMargins }],
  [80, flag('DECSDM', 'settings', 'sixelDisplayMode')],
  [1000, choice('Mouse clicks', 'mouseTracking', 'click')],
  [1002, choice('Mouse drags', 'mouseTracking', 'drag')],
  [1003, choice('Mouse motion', 'mouseTracking', 'motion')],
  [1004, flag('Focus events', 'inputModes', 'focusEvents')],
  [1005, choice('UTF-8 mouse', 'mouseEncoding', 'utf8')],
  [1006, choice('SGR mouse', 'mouseEncoding', 'sgr')],
  [1007, flag('Alternate scroll', 'inputModes', 'alternateScroll')],
  [1047, pageSwitch('Alternate screen cleared on leaving', showAlternateClearingOnExit)],
  [
    1048,
    {
      name: 'Save cursor',
      isSet: ({ screen }) => screen.page.savedCursor !== undefined,
      set: ({ screen }, on) => (on ? saveCursor(screen) : restoreCursor(screen)),
      isAction: true,
    },
  ],
  [1049, pageSwitch('Alternate screen and cursor', showAlternateSavingCursor)],
  [2004, { name: 'Bracketed paste', isSet: ({ inputModes }) => inputModes.bracketedPaste, set: setBracketedPaste }],
  [
    2026,
    {
      name: 'Synchronized output',
      isSet: (state) => state.synchronized,
      set: (state, on) => state.setSynchronized(on),
      isAction: true,
    },
  ],
  [2027, flag('Grapheme clusters', 'screen', 'graphemeClustering')],
  [2031, flag('Colour-scheme reports', 'settings', 'reportsColorScheme')],
  [8452, flag('Cursor to the right of a sixel image', 'settings', 'cursorFollowsSixel')],
]);

export const MODE_SEQUENCES: readonly Sequence<CsiHandler>[] = [
  ['h', 'SM', (state, params) => setModes(state, ANSI_MODES, params, true)],
  ['l', 'RM', (state, params) => setModes(state, ANSI_MODES, params, false)],
  ['?h', 'DECSET', (state, params) => setModes(state, PRIVATE_MODES, params, true)],
  ['?l', 'DECRST', (state, params) => setModes(state, PRIVATE_MODES, params, false)],
  ['?s', 'XTSAVE', saveModes],
  ['?r', 'XTRESTORE', restoreModes],
  ['$p', 'DECRQM', (state, params) => reportMode(state, ANSI_MODES, '', params.get(0))],
  ['?$p', 'DECRQM', (state, params) => reportMode(state, PRIVATE_MODES, '?', params.get(0))],
];

const enum ModeReport {
  Unknown,
  Set,
  Reset,
  PermanentlyReset = 4,
}

function setModes(state: TerminalState, table: ModeTable, params: Params, on: boolean): void {
  for (let i = 0; i < params.length; i++) table.get(params.get(i))?.set?.(state, on);
}

function saveModes(state: TerminalState, params: Params): void {
  for (const code of params.toArray()) {
    const isSet = PRIVATE_MODES.get(code)?.isSet?.(state);
    if (isSet !== undefined) state.settings.savedModes.set(code, isSet);
  }
}

function restoreModes(state: TerminalState, params: Params): void {
  for (const code of params.toArray()) {
    const mode = PRIVATE_MODES.get(code);
    const saved = state.settings.savedModes.get(code);
    if (saved !== undefined && saved !== mode?.isSet?.(state)) mode?.set?.(state, saved);
  }
}

/** DECRQM came with the VT300. */
function reportMode(state: TerminalState, table: ModeTable, prefix: string, code: number): void {
  if (state.settings.conformanceLevel < 3) return;
  const mode = table.get(code);
  let report = mode ? ModeReport.PermanentlyReset : ModeReport.Unknown;
  if (mode?.isSet) report = mode.isSet(state) ? ModeReport.Set : ModeReport.Reset;
  state.reply(`\x1b[${prefix}${code};${report}$y`);
}

/** A mode that is one boolean field of the state. */
function flag<Part extends 'screen' | 'settings' | 'inputModes'>(
  name: string,
  part: Part,
  field: FlagOf<TerminalState[Part]>,
): Mode {
  return {
    name,
    isSet: (state) => state[part][field] === true,
    set: (state, on) => Reflect.set(state[part], field, on),
  };
}

/** One of several modes that exclude each other. As in xterm, resetting any tracking mode turns tracking off. */
function choice<Field extends 'mouseTracking' | 'mouseEncoding'>(
  name: string,
  field: Field,
  value: InputModes[Field],
): Mode {
  return {
    name,
    isSet: ({ inputModes }) => inputModes[field] === value,
    set: ({ inputModes }, on) => {
      if (on) inputModes[field] = value;
      else if (field === 'mouseTracking') inputModes.mouseTracking = 'off';
      else if (inputModes[field] === value) inputModes.mouseEncoding = 'default';
    },
  };
}

function pageSwitch(name: string, set: (state: TerminalState, on: boolean) => void): Mode {
  return { name, isSet: ({ screen }) => screen.onAlternate, set, isAction: true };
}

function showAlternate(state: TerminalState, on: boolean): void {
  state.screen.showAlternate(on);
  state.publishKeyboardFlags();
}

function showAlternateClearingOnExit(state: TerminalState, on: boolean): void {
  if (!on && state.screen.onAlternate) clearPage(state.screen);
  showAlternate(state, on);
}

function showAlternateSavingCursor(state: TerminalState, on: boolean): void {
  if (on) saveCursor(state.screen);
  showAlternate(state, on);
  if (on) clearPage(state.screen);
  else restoreCursor(state.screen);
}

function setBracketedPaste(state: TerminalState, on: boolean): void {
  if (state.inputModes.bracketedPaste && !on) state.hasLeftBracketedPaste = true;
  state.inputModes.bracketedPaste = on;
}

function setOriginMode({ screen }: TerminalState, on: boolean): void {
  screen.originMode = on;
  moveHome(screen);
}

/** Side margins came with the VT400. */
function allowSideMargins({ screen, settings }: TerminalState, on: boolean): void {
  screen.sideMarginsAllowed = on && settings.conformanceLevel >= 4;
  if (!on) screen.resetSideMargins();
}

/** A pane cannot change its size, so only the side effects of DECCOLM happen. */
function switchColumnMode({ screen, settings }: TerminalState): void {
  if (!settings.columnModeAllowed) return;
  clearPage(screen);
  screen.resetMargins();
  moveHome(screen);
}
