/**
 * Rows as `capture-pane -e` prints them. Scripts parse these bytes, so they are tmux's and not the shortest: one SGR for the
 * attributes and one for each colour, and a full reset whenever an attribute ends. The style carries over from row to row.
 */

import {
  BLINK,
  BOLD,
  COLOR_VALUE_MASK,
  type Color,
  DEFAULT_COLOR,
  DIM,
  defaultStyle,
  HIDDEN,
  type Hyperlink,
  INVERSE,
  ITALIC,
  OVERLINE,
  RGB,
  STRIKE,
  type Style,
  UNDERLINE_MASK,
  UNDERLINE_SHIFT,
} from './grid/cell.ts';
import type { Row } from './grid/row.ts';
import { colorParameters, linkTransition, underlineColorOf } from './sgr-writer.ts';

const PLAIN = defaultStyle();

function underline(kind: number, code: string): [number, number, string] {
  return [UNDERLINE_MASK, kind << UNDERLINE_SHIFT, code];
}

/** In the order in which they are written. */
const ATTRIBUTE_CODES: readonly (readonly [mask: number, value: number, code: string])[] = [
  [BOLD, BOLD, '1'],
  [DIM, DIM, '2'],
  [ITALIC, ITALIC, '3'],
  underline(1, '4'),
  [BLINK, BLINK, '5'],
  [INVERSE, INVERSE, '7'],
  [HIDDEN, HIDDEN, '8'],
  [STRIKE, STRIKE, '9'],
  ...[2, 3, 4, 5].map((kind) => underline(kind, `4:${kind}`)),
  [OVERLINE, OVERLINE, '53'],
];

function attributeCodes({ attributes }: Style): string[] {
  return ATTRIBUTE_CODES.filter(([mask, value]) => (attributes & mask) === value).map(([, , code]) => code);
}

function underlineColorParameters(color: Color): string {
  const value = color & COLOR_VALUE_MASK;
  return color & RGB ? `58;2;${value >> 16};${(value >> 8) & 0xff};${value & 0xff}` : `58;5;${value}`;
}

function styleChange(from: Style, to: Style): string {
  const [had, wanted] = [attributeCodes(from), attributeCodes(to)];
  const losesUnderlineColor = underlineColorOf(from) !== DEFAULT_COLOR && underlineColorOf(to) === DEFAULT_COLOR;
  const resets = losesUnderlineColor || had.some((code) => !wanted.includes(code));
  const base = resets ? PLAIN : from;
  const attributes = resets ? ['0', ...wanted] : wanted.filter((code) => !had.includes(code));
  const sequences = attributes.length > 0 ? [attributes.join(';')] : [];
  if (to.foreground !== base.foreground) sequences.push(colorParameters(to.foreground, 30));
  if (to.background !== base.background) sequences.push(colorParameters(to.background, 40));
  if (underlineColorOf(to) !== underlineColorOf(base)) sequences.push(underlineColorParameters(underlineColorOf(to)));
  return sequences.map((parameters) => `\x1b[${parameters}m`).join('');
}

export class EscapeWriter {
  private pen: Style = PLAIN;

  /** The first `length` cells. With `endsInBlanks`, unwritten cells follow them, and so the style goes back to the default. */
  write(row: Row, length: number, { endsInBlanks }: { endsInBlanks: boolean }): string {
    let text = '';
    let link: Hyperlink | undefined;
    for (let x = 0; x < length; x++) {
      if (x === 0 || !row.hasStyleAt(x, this.pen)) {
        const style = row.styleAt(x);
        text += this.changeTo(style) + linkTransition(link, style.extras?.link);
        link = style.extras?.link;
      }
      text += row.textAt(x);
    }
    return text + (endsInBlanks ? this.changeTo(PLAIN) : '') + linkTransition(link, undefined);
  }

  private changeTo(style: Style): string {
    const change = styleChange(this.pen, style);
    this.pen = style;
    return change;
  }
}
