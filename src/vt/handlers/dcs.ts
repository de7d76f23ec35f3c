import { Buffer } from 'node:buffer';
import { PROTECTED } from '../grid/cell.ts';
import { showSixel } from '../images/sixel.ts';
import { isSixel, SixelMeter } from '../images/sixel-meter.ts';
import type { LongString } from '../parser/string-buffer.ts';
import { renditionParameters } from '../sgr-writer.ts';
import type { TerminalState } from '../terminal-state.ts';
import type { Sequence } from './sequence.ts';

export const DCS_SEQUENCES: readonly Sequence<(state: TerminalState, data: string) => void>[] = [
  ['$q', 'DECRQSS', reportSetting],
  ['+q', 'XTGETTCAP', reportCapabilities],
];

/** For each sequence that DECRQSS can ask about, the parameters that would restore its setting. */
const SETTINGS = new Map<string, (state: TerminalState) => string | number>([
  ['m', ({ screen }) => renditionParameters(screen.pen)],
  ['r', ({ screen }) => `${screen.top + 1};${screen.bottom + 1}`],
  ['s', ({ screen }) => `${screen.left + 1};${screen.right + 1}`],
  [' q', ({ settings }) => settings.cursorStyle],
  ['"q', ({ screen }) => (screen.pen.attributes & PROTECTED ? 1 : 0)],
  ['"p', ({ settings }) => `6${settings.conformanceLevel};1`],
  ['*x', ({ settings }) => (settings.exactAttributeExtent ? 2 : 0)],
]);

/** What programs ask for because xterm-256color's terminfo entry may not list it. An empty value is a boolean. */
const CAPABILITIES: ReadonlyMap<string, string> = new Map([
  ['TN', 'xterm-256color'],
  ['name', 'xterm-256color'],
  ['Co', '256'],
  ['colors', '256'],
  ['RGB', '8/8/8'],
  ['Tc', ''],
  ['Su', ''],
  ['setrgbf', '\x1b[38;2;%p1%d;%p2%d;%p3%dm'],
  ['setrgbb', '\x1b[48;2;%p1%d;%p2%d;%p3%dm'],
  ['Smulx', '\x1b[4:%p1%dm'],
  ['Setulc', '\x1b[58:2::%p1%{65536}%/%d:%p1%{256}%/%{255}%&%d:%p1%{255}%&%dm'],
  ['Ss', '\x1b[%p1%d q'],
  ['Se', '\x1b[0 q'],
  ['Ms', '\x1b]52;%p1%s;%p2%s\x07'],
  ['Sync', '\x1b[?2026%?%p1%{1}%-%tl%eh%;'],
  ['Pst', '\x1b]7501;%p1%s\x1b\\'],
  ['indn', '\x1b[%p1%dS'],
]);

export function dispatchDcs(state: TerminalState, body: Uint8Array, long: LongString | undefined): void {
  if (isSixel(body)) {
    showSixel(state, body, long instanceof SixelMeter ? long : new SixelMeter());
    return;
  }
  const text = Buffer.from(body).toString('latin1');
  for (const [form, , handler] of DCS_SEQUENCES) {
    if (text.startsWith(form)) handler(state, text.slice(form.length));
  }
}

function reportSetting(state: TerminalState, form: string): void {
  const read = SETTINGS.get(form);
  state.reply(read ? `\x1bP1$r${read(state)}${form}\x1b\\` : '\x1bP0$r\x1b\\');
}

/** A name that is not in the table is refused without being repeated. */
function reportCapabilities(state: TerminalState, hexNames: string): void {
  for (const hexName of hexNames.split(';')) {
    const name = Buffer.from(hexName, 'hex').toString('latin1');
    const value = CAPABILITIES.get(name);
    if (value === undefined) state.reply('\x1bP0+r\x1b\\');
    else state.reply(`\x1bP1+r${toHex(name)}${value && `=${toHex(value)}`}\x1b\\`);
  }
}

function toHex(text: string): string {
  return Buffer.from(text, 'latin1').toString('hex').toUpperCase();
}
