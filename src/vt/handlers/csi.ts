import { PROTECTED } from '../grid/cell.ts';
import type { Params } from '../parser/params.ts';
import {
  carriageReturn,
  moveDown,
  moveHome,
  moveLeft,
  moveRight,
  moveTo,
  moveUp,
  restoreCursor,
  saveCursor,
  tabBackward,
  tabForward,
} from '../screen/cursor.ts';
import { eraseCharacters, eraseInDisplay, eraseInLine } from '../screen/erasing.ts';
import { repeatLastCharacter } from '../screen/printing.ts';
import type { Screen } from '../screen/screen.ts';
import {
  deleteCharacters,
  deleteColumns,
  deleteLines,
  insertCharacters,
  insertColumns,
  insertLines,
  scrollDown,
  scrollUp,
  shiftColumns,
} from '../screen/scrolling.ts';
import { HIGHEST_CONFORMANCE_LEVEL, type TerminalState } from '../terminal-state.ts';
import { KEYBOARD_SEQUENCES } from './keyboard.ts';
import { MODE_SEQUENCES } from './modes.ts';
import { RECTANGLE_SEQUENCES } from './rectangles.ts';
import { REPORT_SEQUENCES } from './reports.ts';
import type { CsiHandler, Sequence } from './sequence.ts';
import { selectGraphicRendition } from './sgr.ts';
import { operateWindow } from './window.ts';

export const CSI_SEQUENCES: readonly Sequence<CsiHandler>[] = [
  ['A', 'CUU', counted(moveUp)],
  ['B', 'CUD', counted(moveDown)],
  ['C', 'CUF', counted(moveRight)],
  ['D', 'CUB', counted(moveLeft)],
  ['E', 'CNL', counted(moveToNextLine)],
  ['F', 'CPL', counted(moveToPreviousLine)],
  ['G', 'CHA', counted(moveToColumn)],
  ['`', 'HPA', counted(moveToColumn)],
  ['a', 'HPR', counted((screen, count) => moveTo(screen, screen.x + count, screen.y))],
  ['d', 'VPA', counted((screen, row) => moveTo(screen, screen.x, screen.originY + row - 1))],
  ['e', 'VPR', counted((screen, count) => moveTo(screen, screen.x, screen.y + count))],
  ['H', 'CUP', moveToPosition],
  ['f', 'HVP', moveToPosition],
  ['I', 'CHT', counted(tabForward)],
  ['Z', 'CBT', counted(tabBackward)],
  ['g', 'TBC', clearTabStops],
  ['u', 'SCORC', ({ screen }) => restoreCursor(screen)],
  [' q', 'DECSCUSR', setCursorStyle],

  ['J', 'ED', eraseDisplayAndImages],
  ['?J', 'DECSED', ({ screen }, params) => eraseInDisplay(screen, params.get(0), true)],
  ['K', 'EL', ({ screen }, params) => eraseInLine(screen, params.get(0), false)],
  ['?K', 'DECSEL', ({ screen }, params) => eraseInLine(screen, params.get(0), true)],
  ['X', 'ECH', counted(eraseCharacters)],
  ['@', 'ICH', counted(insertCharacters)],
  ['P', 'DCH', counted(deleteCharacters)],
  ['L', 'IL', counted(insertLines)],
  ['M', 'DL', counted(deleteLines)],
  ["'}", 'DECIC', counted(insertColumns)],
  ["'~", 'DECDC', counted(deleteColumns)],
  ['S', 'SU', counted(scrollUp)],
  ['T', 'SD', counted(scrollDown)],
  [' @', 'SL', counted((screen, count) => shiftColumns(screen, screen.left, -count))],
  [' A', 'SR', counted((screen, count) => shiftColumns(screen, screen.left, count))],
  ['b', 'REP', counted(repeatLastCharacter)],

  ['m', 'SGR', selectGraphicRendition],
  ['"q', 'DECSCA', setProtection],
  ['r', 'DECSTBM', setTopAndBottomMargins],
  ['s', 'DECSLRM or SCOSC', setSideMarginsOrSaveCursor],
  ['!p', 'DECSTR', (state) => state.softReset()],
  ['"p', 'DECSCL', setConformanceLevel],
  ['t', 'XTWINOPS', operateWindow],

  ...MODE_SEQUENCES,
  ...RECTANGLE_SEQUENCES,
  ...KEYBOARD_SEQUENCES,
  ...REPORT_SEQUENCES,
];

/** A handler for the many sequences whose one parameter is at least 1. */
function counted(operation: (screen: Screen, count: number) => void): CsiHandler {
  return ({ screen }, params) => operation(screen, params.count());
}

function moveToNextLine(screen: Screen, count: number): void {
  moveDown(screen, count);
  carriageReturn(screen);
}

function moveToPreviousLine(screen: Screen, count: number): void {
  moveUp(screen, count);
  carriageReturn(screen);
}

function moveToColumn(screen: Screen, column: number): void {
  moveTo(screen, screen.originX + column - 1, screen.y);
}

function moveToPosition({ screen }: TerminalState, params: Params): void {
  moveTo(screen, screen.originX + params.get(1, 1) - 1, screen.originY + params.get(0, 1) - 1);
}

function clearTabStops({ screen }: TerminalState, params: Params): void {
  if (params.get(0) === 0) screen.tabStops.set(screen.x, false);
  else if (params.get(0) === 3) screen.tabStops.clearAll();
}

function setCursorStyle({ settings }: TerminalState, params: Params): void {
  if (params.get(0) <= 6) settings.cursorStyle = params.get(0);
}

function setProtection({ screen: { pen } }: TerminalState, params: Params): void {
  if (params.get(0) === 1) pen.attributes |= PROTECTED;
  else if (params.get(0) <= 2) pen.attributes &= ~PROTECTED;
}

function setTopAndBottomMargins({ screen }: TerminalState, params: Params): void {
  const top = params.get(0, 1) - 1;
  const bottom = Math.min(params.get(1, screen.rows), screen.rows) - 1;
  if (top >= bottom) return;
  screen.top = top;
  screen.bottom = bottom;
  moveHome(screen);
}

/** DECSLRM and SCOSC have the same form, and mode 69 says which is meant. */
function setSideMarginsOrSaveCursor({ screen }: TerminalState, params: Params): void {
  if (!screen.sideMarginsAllowed) {
    saveCursor(screen);
    return;
  }
  const left = params.get(0, 1) - 1;
  const right = Math.min(params.get(1, screen.cols), screen.cols) - 1;
  if (left >= right) return;
  screen.left = left;
  screen.right = right;
  moveHome(screen);
}

/** Replies stay in 7-bit form whatever the second parameter asks, since 8-bit controls are not UTF-8. */
function setConformanceLevel(state: TerminalState, params: Params): void {
  const level = params.get(0) - 60;
  if (level < 1 || level > 5) return;
  state.softReset();
  state.settings.conformanceLevel = Math.min(level, HIGHEST_CONFORMANCE_LEVEL);
}

/** Clearing the screen or the history frees the images that were shown only there. */
function eraseDisplayAndImages({ screen, images }: TerminalState, params: Params): void {
  eraseInDisplay(screen, params.get(0), false);
  if (params.get(0) >= 2) images.sweep();
}
