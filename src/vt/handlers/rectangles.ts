import { BLINK, BOLD, INVERSE, UNDERLINE_MASK } from '../grid/cell.ts';
import type { Params } from '../parser/params.ts';
import {
  changeAttributes,
  checksumRectangle,
  copyRectangle,
  eraseRectangle,
  fillRectangle,
  type Rectangle,
} from '../screen/rectangles.ts';
import type { Screen } from '../screen/screen.ts';
import type { TerminalState } from '../terminal-state.ts';
import { codePointWidth } from '../unicode/width.ts';
import type { CsiHandler, Sequence } from './sequence.ts';
import { applyAttributeCode } from './sgr.ts';

export const RECTANGLE_SEQUENCES: readonly Sequence<CsiHandler>[] = [
  ['$v', 'DECCRA', copyArea],
  ['$x', 'DECFRA', fillArea],
  ['$z', 'DECERA', ({ screen }, params) => eraseRectangle(screen, readRectangle(screen, params, 0), false)],
  ['${', 'DECSERA', ({ screen }, params) => eraseRectangle(screen, readRectangle(screen, params, 0), true)],
  ['$r', 'DECCARA', (state, params) => changeArea(state, params, setAttribute)],
  ['$t', 'DECRARA', (state, params) => changeArea(state, params, reverseAttribute)],
  ['*x', 'DECSACE', selectAttributeExtent],
  ['*y', 'DECRQCRA', reportChecksum],
];

/** The SGR codes that 0 stands for in DECRARA. */
const REVERSIBLE_CODES = [1, 4, 5, 7];

/** Reads top, left, bottom and right, which count from the origin and default to the whole screen. */
function readRectangle(screen: Screen, params: Params, first: number): Rectangle {
  const { originX, originY, cols, rows } = screen;
  return {
    top: originY + params.get(first, 1) - 1,
    left: originX + params.get(first + 1, 1) - 1,
    bottom: Math.min(originY + params.get(first + 2, rows), rows) - 1,
    right: Math.min(originX + params.get(first + 3, cols), cols) - 1,
  };
}

function copyArea({ screen }: TerminalState, params: Params): void {
  const target = readRectangle(screen, params, 5);
  copyRectangle(screen, readRectangle(screen, params, 0), target.left, target.top);
}

function fillArea({ screen }: TerminalState, params: Params): void {
  const codePoint = params.get(0);
  if (codePoint > 0xff || codePointWidth(codePoint) !== 1) return;
  fillRectangle(screen, readRectangle(screen, params, 1), String.fromCodePoint(codePoint), screen.pen);
}

function changeArea(
  { screen, settings }: TerminalState,
  params: Params,
  apply: (attributes: number, code: number) => number,
): void {
  const codes = params.length > 4 ? params.toArray().slice(4) : [0];
  const area = readRectangle(screen, params, 0);
  changeAttributes(screen, area, settings.exactAttributeExtent, (attributes) => codes.reduce(apply, attributes));
}

function setAttribute(attributes: number, code: number): number {
  return code === 0 ? attributes & ~(BOLD | UNDERLINE_MASK | BLINK | INVERSE) : applyAttributeCode(attributes, code);
}

function reverseAttribute(attributes: number, code: number): number {
  if (code === 0) return REVERSIBLE_CODES.reduce(reverseAttribute, attributes);
  if (code === 4 && attributes & UNDERLINE_MASK) return attributes & ~UNDERLINE_MASK;
  return REVERSIBLE_CODES.includes(code) ? attributes ^ applyAttributeCode(0, code) : attributes;
}

function selectAttributeExtent({ settings }: TerminalState, params: Params): void {
  if (params.get(0) <= 2) settings.exactAttributeExtent = params.get(0) === 2;
}

function reportChecksum(state: TerminalState, params: Params): void {
  if (!state.allowChecksum) return;
  const sum = checksumRectangle(state.screen, readRectangle(state.screen, params, 2));
  state.reply(`\x1bP${params.get(0)}!~${sum.toString(16).toUpperCase().padStart(4, '0')}\x1b\\`);
}
