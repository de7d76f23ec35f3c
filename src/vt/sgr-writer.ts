/** Styles as escape sequences: the inverse of handlers/sgr.ts and of OSC 8. */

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
  RENDITION_MASK,
  RGB,
  STRIKE,
  type Style,
  UNDERLINE_MASK,
  UNDERLINE_SHIFT,
} from './grid/cell.ts';

const PLAIN = defaultStyle();

const SWITCHES: readonly (readonly [attribute: number, on: string, off: string])[] = [
  [ITALIC, ';3', ';23'],
  [BLINK, ';5', ';25'],
  [INVERSE, ';7', ';27'],
  [HIDDEN, ';8', ';28'],
  [STRIKE, ';9', ';29'],
  [OVERLINE, ';53', ';55'],
];

/** The SGR that changes one style into the other, or nothing if they look the same. Links are left alone. */
export function styleTransition(from: Style, to: Style): string {
  const changes = changeCodes(from, to);
  if (changes === '') return '';
  // Starting again can be shorter only if something has to be turned off.
  if (!turnsSomethingOff(from, to)) return `\x1b[${changes.slice(1)}m`;
  const afresh = changeCodes(PLAIN, to);
  if (afresh === '') return '\x1b[m';
  return afresh.length + 2 < changes.length ? `\x1b[0${afresh}m` : `\x1b[${changes.slice(1)}m`;
}

/** The OSC 8 that changes one link into the other, or nothing if they are equal. */
export function linkTransition(from: Hyperlink | undefined, to: Hyperlink | undefined): string {
  if (from?.uri === to?.uri && from?.id === to?.id) return '';
  return `\x1b]8;${to?.id ? `id=${to.id}` : ''};${to?.uri ?? ''}\x1b\\`;
}

/** The SGR parameters that reset the pen and then give it a style. */
export function renditionParameters(style: Style): string {
  return `0${changeCodes(PLAIN, style)}`;
}

/** Each code comes with a semicolon before it. */
function changeCodes(from: Style, to: Style): string {
  let codes = attributeCodes(from.attributes & RENDITION_MASK, to.attributes & RENDITION_MASK);
  if (from.foreground !== to.foreground) codes += `;${colorParameters(to.foreground, 30)}`;
  if (from.background !== to.background) codes += `;${colorParameters(to.background, 40)}`;
  if (underlineColorOf(from) !== underlineColorOf(to)) codes += underlineColorCode(underlineColorOf(to));
  return codes;
}

function turnsSomethingOff(from: Style, to: Style): boolean {
  return (
    (from.attributes & ~to.attributes & RENDITION_MASK) !== 0 ||
    (to.foreground === DEFAULT_COLOR && from.foreground !== DEFAULT_COLOR) ||
    (to.background === DEFAULT_COLOR && from.background !== DEFAULT_COLOR) ||
    (underlineColorOf(to) === DEFAULT_COLOR && underlineColorOf(from) !== DEFAULT_COLOR)
  );
}

function attributeCodes(from: number, to: number): string {
  const changed = from ^ to;
  if (changed === 0) return '';
  // One code turns off both bold and dim, so the one that stays must be turned on again.
  const losesIntensity = (from & ~to & (BOLD | DIM)) !== 0;
  const gained = losesIntensity ? to : to & ~from;
  let codes = losesIntensity ? ';22' : '';
  if (gained & BOLD) codes += ';1';
  if (gained & DIM) codes += ';2';
  if (changed & UNDERLINE_MASK) codes += underlineCode((to & UNDERLINE_MASK) >> UNDERLINE_SHIFT);
  for (const [attribute, on, off] of SWITCHES) {
    if (changed & attribute) codes += to & attribute ? on : off;
  }
  return codes;
}

function underlineCode(style: number): string {
  if (style === 0) return ';24';
  return style === 1 ? ';4' : `;4:${style}`;
}

/** The SGR parameters for a colour. `base` is 30 for the foreground and 40 for the background. */
export function colorParameters(color: Color, base: number): string {
  if (color === DEFAULT_COLOR) return `${base + 9}`;
  const value = color & COLOR_VALUE_MASK;
  if (color & RGB) return `${base + 8};2;${channels(value, ';')}`;
  if (value < 8) return `${base + value}`;
  return value < 16 ? `${base + 60 + value - 8}` : `${base + 8};5;${value}`;
}

/** With colons, so that a terminal that lacks SGR 58 does not read its arguments as attributes. */
function underlineColorCode(color: Color): string {
  if (color === DEFAULT_COLOR) return ';59';
  const value = color & COLOR_VALUE_MASK;
  return color & RGB ? `;58:2::${channels(value, ':')}` : `;58:5:${value}`;
}

function channels(rgb: number, separator: string): string {
  return `${rgb >> 16}${separator}${(rgb >> 8) & 0xff}${separator}${rgb & 0xff}`;
}

export function underlineColorOf(style: Style): Color {
  return style.extras?.underlineColor ?? DEFAULT_COLOR;
}
