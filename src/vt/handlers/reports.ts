/** Identity and status reports. A reply has a fixed form: it may repeat a number that a program sent, never text. */

import { type OuterTerminal, schemeOf } from '../colors.ts';
import { reportGraphicsAttribute } from '../images/sixel.ts';
import type { Params } from '../parser/params.ts';
import type { TerminalState } from '../terminal-state.ts';
import type { CsiHandler, Handler, Sequence } from './sequence.ts';

export const REPORT_SEQUENCES: readonly Sequence<CsiHandler>[] = [
  ['c', 'DA1', request(reportPrimaryAttributes)],
  // A VT420. Vim takes the second number for xterm's patch level, and from 277 on uses the SGR mouse.
  ['>c', 'DA2', request((state) => state.reply('\x1b[>41;277;0c'))],
  ['=c', 'DA3', request((state) => state.reply('\x1bP!|00000000\x1b\\'))],
  ['>q', 'XTVERSION', request((state) => state.reply(`\x1bP>|qtm ${state.version}\x1b\\`))],
  ['?S', 'XTSMGRAPHICS', reportGraphicsAttribute],
  ['n', 'DSR', reportStatus],
  ['?n', 'DECDSR', reportPrivateStatus],
];

/** The answers about equipment that a pane does not have. */
const FIXED_STATUS_REPORTS: ReadonlyMap<number, string> = new Map([
  [15, '\x1b[?13n'], // No printer.
  [25, '\x1b[?21n'], // User-defined keys are locked.
  [26, '\x1b[?27;1;0;0n'], // A North American keyboard, ready.
  [53, '\x1b[?50n'], // No locator.
  [55, '\x1b[?50n'],
  [56, '\x1b[?57;0n'], // The locator's type is unknown.
  [62, '\x1b[0*{'], // No room for macros.
  [75, '\x1b[?70n'], // No communication errors.
  [85, '\x1b[?83n'], // Not set up for several sessions.
]);

/** A VT420 with sixel, selective erase, colour, rectangles and clipboard writes. */
export function reportPrimaryAttributes(state: TerminalState): void {
  state.reply('\x1b[?64;4;6;22;28;52c');
}

export function colorSchemeReport(outer: OuterTerminal): string {
  return `\x1b[?997;${schemeOf(outer) === 'dark' ? 1 : 2}n`;
}

/** Answers only a bare request. Some replies have the form of one, and an echoed reply must not start a loop. */
function request(answer: Handler): CsiHandler {
  return (state, params) => {
    if (params.length === 1 && params.get(0) === 0) answer(state);
  };
}

function reportStatus(state: TerminalState, params: Params): void {
  if (params.get(0) === 5) state.reply('\x1b[0n');
  else if (params.get(0) === 6) state.reply(`\x1b[${cursorPosition(state)}R`);
}

function reportPrivateStatus(state: TerminalState, params: Params): void {
  const code = params.get(0);
  const fixed = FIXED_STATUS_REPORTS.get(code);
  if (fixed) state.reply(fixed);
  else if (code === 6) state.reply(`\x1b[?${cursorPosition(state)};1R`);
  else if (code === 63) state.reply(`\x1bP${params.get(1)}!~0000\x1b\\`);
  else if (code === 996) state.replyAboutOuter(colorSchemeReport);
}

function cursorPosition({ screen }: TerminalState): string {
  return `${screen.y - screen.originY + 1};${screen.x - screen.originX + 1}`;
}
