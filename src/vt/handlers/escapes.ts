import { GUARDED } from '../grid/cell.ts';
import { CHARSETS, DESIGNATORS } from '../screen/charsets.ts';
import { moveHome, restoreCursor, saveCursor } from '../screen/cursor.ts';
import { fillWithAlignmentPattern } from '../screen/rectangles.ts';
import { backIndex, forwardIndex, index, nextLine, reverseIndex } from '../screen/scrolling.ts';
import type { TerminalState } from '../terminal-state.ts';
import { reportPrimaryAttributes } from './reports.ts';
import type { Handler, Sequence } from './sequence.ts';

export const ESCAPE_SEQUENCES: readonly Sequence<Handler>[] = [
  ['6', 'DECBI', ({ screen }) => backIndex(screen)],
  ['7', 'DECSC', ({ screen }) => saveCursor(screen)],
  ['8', 'DECRC', ({ screen }) => restoreCursor(screen)],
  ['9', 'DECFI', ({ screen }) => forwardIndex(screen)],
  ['=', 'DECKPAM', (state) => setApplicationKeypad(state, true)],
  ['>', 'DECKPNM', (state) => setApplicationKeypad(state, false)],
  ['D', 'IND', ({ screen }) => index(screen)],
  ['E', 'NEL', ({ screen }) => nextLine(screen)],
  ['H', 'HTS', ({ screen }) => screen.tabStops.set(screen.x, true)],
  ['M', 'RI', ({ screen }) => reverseIndex(screen)],
  ['N', 'SS2', ({ screen }) => screen.charsets.shiftOnce(2)],
  ['O', 'SS3', ({ screen }) => screen.charsets.shiftOnce(3)],
  ['V', 'SPA', startGuardedArea],
  ['W', 'EPA', endGuardedArea],
  ['Z', 'DECID', reportPrimaryAttributes],
  ['c', 'RIS', (state) => state.fullReset()],
  ['n', 'LS2', ({ screen }) => screen.charsets.shift(2)],
  ['o', 'LS3', ({ screen }) => screen.charsets.shift(3)],
  ['#8', 'DECALN', showAlignmentPattern],
  ...DESIGNATORS.flatMap((designator, slot) =>
    CHARSETS.map(
      (charset): Sequence<Handler> => [
        designator + charset,
        'SCS',
        ({ screen }) => screen.charsets.designate(slot, charset),
      ],
    ),
  ),
];

function setApplicationKeypad({ inputModes }: TerminalState, on: boolean): void {
  inputModes.applicationKeypad = on;
}

function startGuardedArea({ screen }: TerminalState): void {
  screen.pen.attributes |= GUARDED;
  screen.hasGuardedCells = true;
}

function endGuardedArea({ screen }: TerminalState): void {
  screen.pen.attributes &= ~GUARDED;
}

function showAlignmentPattern({ screen }: TerminalState): void {
  screen.resetMargins();
  moveHome(screen);
  fillWithAlignmentPattern(screen);
}
