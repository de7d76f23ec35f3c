import {
  BLINK,
  BOLD,
  type Color,
  DEFAULT_COLOR,
  DIM,
  HIDDEN,
  INVERSE,
  ITALIC,
  OVERLINE,
  PALETTE,
  RENDITION_MASK,
  RGB,
  STRIKE,
  type Style,
  setExtras,
  UNDERLINE_MASK,
  UNDERLINE_SHIFT,
} from '../grid/cell.ts';
import type { Params } from '../parser/params.ts';
import type { TerminalState } from '../terminal-state.ts';

const enum ColorSpace {
  Rgb = 2,
  Palette = 5,
}

const INVALID_COLOR = -1;
const LAST_UNDERLINE_STYLE = 5;

/** The attributes that each code clears, and then those that it sets. */
const ATTRIBUTE_CODES: readonly (readonly [code: number, clears: number, sets: number])[] = [
  [1, 0, BOLD],
  [2, 0, DIM],
  [3, 0, ITALIC],
  [4, UNDERLINE_MASK, 1 << UNDERLINE_SHIFT],
  [5, 0, BLINK],
  [6, 0, BLINK],
  [7, 0, INVERSE],
  [8, 0, HIDDEN],
  [9, 0, STRIKE],
  [21, UNDERLINE_MASK, 2 << UNDERLINE_SHIFT],
  [22, BOLD | DIM, 0],
  [23, ITALIC, 0],
  [24, UNDERLINE_MASK, 0],
  [25, BLINK, 0],
  [27, INVERSE, 0],
  [28, HIDDEN, 0],
  [29, STRIKE, 0],
  [53, 0, OVERLINE],
  [55, OVERLINE, 0],
];

const CODE_COUNT = 56;
const clearedBy = new Int32Array(CODE_COUNT);
const setBy = new Int32Array(CODE_COUNT);
for (const [code, clears, sets] of ATTRIBUTE_CODES) {
  clearedBy[code] = clears;
  setBy[code] = sets;
}

/** SGR. */
export function selectGraphicRendition({ screen: { pen } }: TerminalState, params: Params): void {
  const { values, length } = params;
  for (let i = 0; i < length; i++) {
    const code = values[i];
    if (params.colons !== 0 && params.isSubParameter(i + 1)) {
      i = applyWithSubParameters(pen, params, i);
    } else if (code === 38 || code === 48 || code === 58) {
      if (i + 1 === length) return;
      const space = values[i + 1];
      const first = i + 2;
      i += space === ColorSpace.Rgb ? 4 : 2;
      if (i < length) setColor(pen, code, readColor(space, values, first));
    } else {
      applyCode(pen, code);
    }
  }
}

/** What an SGR code does to a cell's attributes. */
export function applyAttributeCode(attributes: number, code: number): number {
  return code < CODE_COUNT ? (attributes & ~clearedBy[code]) | setBy[code] : attributes;
}

function applyCode(pen: Style, code: number): void {
  if (code === 0) resetRendition(pen);
  else if (code >= 30 && code <= 37) pen.foreground = PALETTE | (code - 30);
  else if (code === 39) pen.foreground = DEFAULT_COLOR;
  else if (code >= 40 && code <= 47) pen.background = PALETTE | (code - 40);
  else if (code === 49) pen.background = DEFAULT_COLOR;
  else if (code >= 90 && code <= 97) pen.foreground = PALETTE | (code - 90 + 8);
  else if (code >= 100 && code <= 107) pen.background = PALETTE | (code - 100 + 8);
  else if (code === 59) setUnderlineColor(pen, DEFAULT_COLOR);
  else pen.attributes = applyAttributeCode(pen.attributes, code);
}

/** The link and the protection of the pen are not renditions, and stay. */
function resetRendition(pen: Style): void {
  pen.foreground = DEFAULT_COLOR;
  pen.background = DEFAULT_COLOR;
  pen.attributes &= ~RENDITION_MASK;
  if (pen.extras !== undefined) setUnderlineColor(pen, DEFAULT_COLOR);
}

/** Applies the code at `start`, and returns the index of its last sub-parameter. */
function applyWithSubParameters(pen: Style, params: Params, start: number): number {
  const { values } = params;
  let last = start + 1;
  while (params.isSubParameter(last + 1)) last++;
  const code = values[start];
  const kind = values[start + 1];
  if (code === 4 && kind <= LAST_UNDERLINE_STYLE) {
    pen.attributes = (pen.attributes & ~UNDERLINE_MASK) | (kind << UNDERLINE_SHIFT);
  } else if (code === 38 || code === 48 || code === 58) {
    const given = last - start - 1;
    const needed = kind === ColorSpace.Rgb ? 3 : 1;
    // ITU T.416 puts the id of a colour space before the channels, and many programs leave it out.
    const first = kind === ColorSpace.Rgb && given > needed ? start + 3 : start + 2;
    if (given >= needed) setColor(pen, code, readColor(kind, values, first));
  }
  return last;
}

function readColor(space: number, values: Int32Array, at: number): Color {
  if (space === ColorSpace.Palette) return values[at] > 0xff ? INVALID_COLOR : PALETTE | values[at];
  if (space !== ColorSpace.Rgb || (values[at] | values[at + 1] | values[at + 2]) > 0xff) return INVALID_COLOR;
  return RGB | (values[at] << 16) | (values[at + 1] << 8) | values[at + 2];
}

function setColor(pen: Style, code: number, color: Color): void {
  if (color === INVALID_COLOR) return;
  if (code === 38) pen.foreground = color;
  else if (code === 48) pen.background = color;
  else setUnderlineColor(pen, color);
}

function setUnderlineColor(pen: Style, color: Color): void {
  if (color !== (pen.extras?.underlineColor ?? DEFAULT_COLOR)) setExtras(pen, color, pen.extras?.link);
}
