import { carriageReturn, moveLeft, tabForward } from '../screen/cursor.ts';
import { index, nextLine } from '../screen/scrolling.ts';
import type { TerminalState } from '../terminal-state.ts';
import type { Handler, Sequence } from './sequence.ts';

export const CONTROLS: readonly Sequence<Handler>[] = [
  ['\x07', 'BEL', (state) => state.emit({ type: 'bell' })],
  ['\b', 'BS', ({ screen }) => moveLeft(screen, 1)],
  ['\t', 'HT', tab],
  ['\n', 'LF', lineFeed],
  ['\v', 'VT', lineFeed],
  ['\f', 'FF', lineFeed],
  ['\r', 'CR', ({ screen }) => carriageReturn(screen)],
  ['\x0e', 'SO', ({ screen }) => screen.charsets.shift(1)],
  ['\x0f', 'SI', ({ screen }) => screen.charsets.shift(0)],
];

function tab({ screen }: TerminalState): void {
  if (screen.tabWraps && screen.pendingWrap && screen.autoWrap) nextLine(screen);
  tabForward(screen, 1);
}

function lineFeed({ screen, inputModes }: TerminalState): void {
  index(screen);
  if (inputModes.newlineMode) carriageReturn(screen);
}
