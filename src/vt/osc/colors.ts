/** Setting and asking for colours. Changes stay inside the pane. */

import { namedColor, numericColor } from '../color-names.ts';
import {
  type ColorSlot,
  colorResolver,
  formatColor,
  NAMED_COLOR_CODES,
  type NamedColor,
  type OuterTerminal,
  PALETTE_SIZE,
  parseColor,
} from '../colors.ts';
import type { StringTerminator } from '../parser/target.ts';
import type { TerminalState } from '../terminal-state.ts';
import { splitOnce } from './fields.ts';

const KITTY_COLOR_NAMES: ReadonlyMap<string, NamedColor> = new Map([
  ['foreground', 'foreground'],
  ['background', 'background'],
  ['cursor', 'cursor'],
  ['selection_foreground', 'selectionForeground'],
  ['selection_background', 'selectionBackground'],
]);

/** OSC 4: pairs of an index and a colour. */
export function changePalette(state: TerminalState, body: string, terminator: StringTerminator): void {
  const fields = body.split(';');
  for (let i = 0; i + 1 < fields.length; i += 2) {
    const index = parsePaletteIndex(fields[i]);
    if (index === undefined) continue;
    if (fields[i + 1] === '?') reportColor(state, `4;${index}`, index, terminator);
    else setColor(state, index, fields[i + 1]);
  }
}

/** OSC 104: the listed indexes, or all. */
export function resetPalette({ colors }: TerminalState, body: string): void {
  if (body === '') colors.palette.clear();
  for (const index of body.split(';').map(parsePaletteIndex)) {
    if (index !== undefined) colors.set(index, undefined);
  }
}

/** OSC 10 to 19: each further colour in the body goes to the next code. */
export function changeNamedColors(
  state: TerminalState,
  firstCode: number,
  body: string,
  terminator: StringTerminator,
): void {
  for (const [offset, value] of body.split(';').entries()) {
    const code = firstCode + offset;
    const name = NAMED_COLOR_CODES.get(code);
    if (name === undefined) continue;
    if (value === '?') reportColor(state, `${code}`, name, terminator);
    else setColor(state, name, value);
  }
}

/** OSC 21: `name=colour` sets, `name=?` asks, and a name with no colour resets. */
export function changeColorsByName(state: TerminalState, body: string, terminator: StringTerminator): void {
  const asked: [key: string, resolve: (outer: OuterTerminal) => number][] = [];
  for (const field of body.split(';')) {
    const [key, value] = splitOnce(field, '=');
    const slot = KITTY_COLOR_NAMES.get(key) ?? parsePaletteIndex(key);
    if (slot === undefined) continue;
    if (value === '?') asked.push([key, colorResolver(slot, state.colors)]);
    else if (value === '') state.colors.set(slot, undefined);
    else setColor(state, slot, value);
  }
  if (asked.length === 0) return;
  state.replyAboutOuter((outer) => {
    const answers = asked.map(([key, resolve]) => `${key}=${formatColor(resolve(outer))}`);
    return `\x1b]21;${answers.join(';')}${terminator}`;
  });
}

function parsePaletteIndex(text: string): number | undefined {
  return /^\d{1,3}$/.test(text) && Number(text) < PALETTE_SIZE ? Number(text) : undefined;
}

function reportColor(state: TerminalState, head: string, slot: ColorSlot, terminator: StringTerminator): void {
  const resolve = colorResolver(slot, state.colors);
  state.replyAboutOuter((outer) => `\x1b]${head};${formatColor(resolve(outer))}${terminator}`);
}

function setColor({ colors }: TerminalState, slot: ColorSlot, text: string): void {
  const color = parseColor(text) ?? numericColor(text) ?? namedColor(text);
  if (color !== undefined) colors.set(slot, color);
}
