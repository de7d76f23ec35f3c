/**
 * A terminal as the escape sequences that rebuild it in a fresh one of the same size.
 *
 * Order matters. Rows are drawn first, while the modes are still the defaults. Whatever homes the cursor comes
 * before the cursor is placed, and whatever changes how text prints comes after, since a pending wrap can be
 * restored only by printing.
 *
 * Left out: the history and a sequence that is half read, which have forms of their own, a synchronized update, and the
 * character that REP would repeat.
 */

import { formatColor, NAMED_COLOR_CODES } from './colors.ts';
import { WIDE, WIDE_TAIL } from './grid/cell.ts';
import { ANSI_MODES, type ModeTable, PRIVATE_MODES } from './handlers/modes.ts';
import type { KeyboardStack } from './keyboard-stack.ts';
import { withoutControls } from './osc/fields.ts';
import { RowWriter } from './row-writer.ts';
import { Charsets, DESIGNATORS } from './screen/charsets.ts';
import type { CursorPosition, Page, Screen } from './screen/screen.ts';
import { Terminal } from './terminal.ts';
import { HIGHEST_CONFORMANCE_LEVEL, type TerminalState } from './terminal-state.ts';

const ORIGIN_MODE = 6;
const LOCKING_SHIFTS = ['\x0f', '\x0e', '\x1bn', '\x1bo'];

/** Replaying the result asks no queries, but sends `title` and `prompt-mark` events. */
export function serializeScreen(terminal: Terminal): string {
  const { state } = terminal;
  const { screen, settings } = state;
  const fresh = new Terminal({ cols: 1, rows: 1, historyLimit: 0, version: '' }).state;
  const out = new RowWriter();

  out.write(savedModes(state, fresh));
  if (settings.conformanceLevel < HIGHEST_CONFORMANCE_LEVEL) out.write(`\x1b[6${settings.conformanceLevel}"p`);
  writePage(out, screen.main, state.mainKeyboard);
  if (screen.alternate) {
    out.write('\x1b[?47h\x1b[H');
    writePage(out, screen.alternate, state.alternateKeyboard);
    if (!screen.onAlternate) out.write('\x1b[?47l');
  }

  out.write(tabStops(screen) + margins(screen));
  writeCursor(out, screen.page, screen, screen.originX, screen.originY);
  out.setPen(screen.pen);
  out.write(charsets(screen.charsets));
  out.write(changedModes(ANSI_MODES, '', state, fresh) + changedModes(PRIVATE_MODES, '?', state, fresh));
  out.write(otherSettings(state) + colors(state) + titles(state));
  return out.toString();
}

function writePage(out: RowWriter, page: Page, keyboard: KeyboardStack): void {
  const { grid, savedCursor } = page;
  for (let y = 0; y < grid.height; y++) out.writeRow(grid.row(y), y === grid.height - 1);
  const [oldest, ...pushed] = [...keyboard.pushed, keyboard.flags];
  out.write(`\x1b[=${oldest}u${pushed.map((flags) => `\x1b[>${flags}u`).join('')}`);
  if (!savedCursor) return;

  out.write(setMode('?', ORIGIN_MODE, savedCursor.originMode));
  const wrapsAtMargin = savedCursor.pendingWrap && savedCursor.x < grid.cols - 1;
  if (wrapsAtMargin) out.write(`\x1b[?69h\x1b[1;${savedCursor.x + 1}s`);
  writeCursor(out, page, savedCursor, 0, 0);
  out.setPen(savedCursor.pen);
  out.write(`${charsets(savedCursor.charsets)}\x1b7${charsets(new Charsets())}${setMode('?', ORIGIN_MODE, false)}`);
  if (wrapsAtMargin) out.write('\x1b[?69l');
  out.setPen();
}

function writeCursor(out: RowWriter, page: Page, cursor: CursorPosition, originX: number, originY: number): void {
  const row = page.grid.row(cursor.y);
  const content = row.contentAt(cursor.x);
  const start = content & WIDE_TAIL ? cursor.x - 1 : cursor.x;
  // A pending wrap comes back by printing the last character again, unless that lies across a side margin.
  const reprints = cursor.pendingWrap && !(content & WIDE);
  const position = `${cursor.y - originY + 1};${(reprints ? start : cursor.x) - originX + 1}`;
  out.write(`\x1b[${position}H`);
  if (!reprints) return;
  out.writeCell(row, start);
  // A blank was printed as a space. DECERA is the one erase that leaves the wrap pending.
  if (content === 0 && !(row.wrapped && row.cols === 1)) out.write(`\x1b[${position};${position}$z`);
}

function savedModes(state: TerminalState, fresh: TerminalState): string {
  let sequences = '';
  for (const [code, on] of state.settings.savedModes) {
    const mode = PRIVATE_MODES.get(code);
    const save = `\x1b[?${code}s`;
    sequences += on === mode?.isSet?.(fresh) ? save : setMode('?', code, on) + save + setMode('?', code, !on);
  }
  // Some of these modes save the cursor, which DECSTR forgets.
  return sequences && `${sequences}\x1b[!p`;
}

/** Origin mode is left to `margins`, because setting it moves the cursor. */
function changedModes(table: ModeTable, prefix: string, state: TerminalState, fresh: TerminalState): string {
  let sequences = '';
  for (const [code, { isSet, isAction }] of table) {
    if (!isSet || isAction || code === ORIGIN_MODE) continue;
    if (isSet(state) !== isSet(fresh)) sequences += setMode(prefix, code, isSet(state));
  }
  return sequences;
}

function setMode(prefix: string, code: number, on: boolean): string {
  return `\x1b[${prefix}${code}${on ? 'h' : 'l'}`;
}

function tabStops(screen: Screen): string {
  const stops = screen.tabStops.columns().map((x) => `\x1b[${x + 1}G\x1bH`);
  return `\x1b[3g${stops.join('')}`;
}

function margins(screen: Screen): string {
  const sides = screen.hasSideMargins ? `\x1b[?69h\x1b[${screen.left + 1};${screen.right + 1}s` : '';
  return `\x1b[${screen.top + 1};${screen.bottom + 1}r${sides}${setMode('?', ORIGIN_MODE, screen.originMode)}`;
}

function charsets({ slots, active, singleShift }: Charsets): string {
  const designations = slots.map((charset, slot) => `\x1b${DESIGNATORS[slot]}${charset}`).join('');
  const shiftOnce = singleShift === 2 ? '\x1bN' : '\x1bO';
  return designations + LOCKING_SHIFTS[active] + (singleShift === 0 ? '' : shiftOnce);
}

function otherSettings({ settings, inputModes }: TerminalState): string {
  let sequences = `\x1b[${settings.cursorStyle} q\x1b[>4;${inputModes.modifyOtherKeys}m`;
  if (settings.exactAttributeExtent) sequences += '\x1b[2*x';
  if (settings.remoteHost) sequences += `\x1b]1337;RemoteHost=${settings.remoteHost}\x07`;
  return sequences;
}

function colors({ colors }: TerminalState): string {
  let sequences = '';
  for (const [index, color] of colors.palette) sequences += `\x1b]4;${index};${formatColor(color)}\x07`;
  for (const [code, name] of NAMED_COLOR_CODES) {
    const color = colors[name];
    if (color !== undefined) sequences += `\x1b]${code};${formatColor(color)}\x07`;
  }
  return sequences;
}

function titles({ title, settings }: TerminalState): string {
  if (title === '' && settings.titleStack.length === 0) return '';
  return [...settings.titleStack, title].map((text) => `\x1b]2;${withoutControls(text)}\x07`).join('\x1b[22t');
}
