/**
 * How the chrome looks on one terminal. When the terminal has told its background, shades are mixed from it. Otherwise
 * only styles that can be read on both dark and light are used.
 */

import type { AgentState } from '../agents/status/state.ts';
import { hexColor } from '../vt/color-names.ts';
import { BOLD, DIM, defaultStyle, PALETTE, RGB, type Style } from '../vt/grid/cell.ts';
import type { Capabilities } from './render/outer/capabilities.ts';
import type { TokenKind } from './syntax/tokens.ts';

/** Props of Ink's `Text`. */
export interface TextStyle {
  color?: string;
  backgroundColor?: string;
  bold?: boolean;
  dimColor?: boolean;
  inverse?: boolean;
  italic?: boolean;
  underline?: boolean;
  strikethrough?: boolean;
}

/** An added or removed line of code, under its syntax colours. */
export interface ChangeStyles {
  /** Its number and its sign. */
  gutter: TextStyle;
  line: TextStyle;
  /** The words that differ from the other side. */
  words: TextStyle;
}

export interface Theme {
  /** The background of the status line and of panels. */
  surface?: string;
  muted: TextStyle;
  accent: TextStyle;
  /** The current tab, or the chosen row of a list. */
  selected: TextStyle;
  /** Selected and found text in copy mode. */
  selection: TextStyle;
  match: TextStyle;
  /** Calls for a key: the waiting count, a pressed prefix, a question. */
  alert: TextStyle;
  states: Record<AgentState, TextStyle>;
  /** The changed lines of a diff. */
  diff: Record<'added' | 'removed', TextStyle>;
  code: Record<'added' | 'removed', ChangeStyles>;
  syntax: Partial<Record<TokenKind, TextStyle>>;
  /** Rules and line numbers, which recede further than muted text. */
  faint: TextStyle;
  /** The user's own notes on a diff. */
  note: TextStyle;
  border: Style;
  activeBorder: Style;
}

/** Shapes differ as well as colours, and all are in ordinary fonts. */
export const STATE_MARKS: Record<AgentState, string> = {
  waiting: '◆',
  error: '✗',
  done: '✓',
  working: '●',
  idle: '○',
  unknown: '?',
};

const INKS = {
  dark: { accent: 0x7aa7f0, waiting: 0xf0b649, error: 0xf58080, done: 0x86cf8b, working: 0x6fb8e8, text: 0xffffff },
  light: { accent: 0x1d55b8, waiting: 0x9c5400, error: 0xb82020, done: 0x17692b, working: 0x10609e, text: 0x000000 },
};

const SYNTAX_INKS = {
  dark: { keyword: 0xc9a0f0, string: 0xa5cfa0, constant: 0xeeb080, type: 0x7fcfd4, name: 0x8ab6f5, property: 0xdcc890 },
  light: {
    keyword: 0x7c35b5,
    string: 0x1f6a30,
    constant: 0xa04700,
    type: 0x08666e,
    name: 0x1d55b8,
    property: 0x6f5500,
  },
};

/**
 * The backgrounds of a changed line's gutter, its text and its changed words, in 256 colours. A faint tint would be rounded
 * to grey there, and even the darkest red and green are too strong to lie under a page of code.
 */
const PALETTE_TINTS = {
  dark: { added: [0x005f00, 0x262626, 0x005f00], removed: [0x5f0000, 0x262626, 0x5f0000] },
  light: { added: [0xd7ffd7, 0xd7ffd7, 0xafffaf], removed: [0xffd7d7, 0xffd7d7, 0xffafaf] },
};
const TINTS = { added: 0x2ebd59, removed: 0xf5484f };

function mix(from: number, to: number, share: number): number {
  const channel = (shift: number): number =>
    Math.round(((from >> shift) & 0xff) * (1 - share) + ((to >> shift) & 0xff) * share) << shift;
  return channel(16) | channel(8) | channel(0);
}

const MONOCHROME: Theme = {
  muted: { dimColor: true },
  accent: { bold: true },
  selected: { inverse: true },
  selection: { inverse: true },
  match: { underline: true, bold: true },
  alert: { inverse: true, bold: true },
  states: {
    waiting: { bold: true },
    error: { bold: true },
    done: {},
    working: {},
    idle: { dimColor: true },
    unknown: { dimColor: true },
  },
  diff: { added: { bold: true }, removed: {} },
  code: {
    added: { gutter: { bold: true }, line: { bold: true }, words: { inverse: true } },
    removed: { gutter: {}, line: { dimColor: true }, words: { inverse: true } },
  },
  syntax: {},
  faint: { dimColor: true },
  note: { bold: true },
  border: { ...defaultStyle(), attributes: DIM },
  activeBorder: { ...defaultStyle(), attributes: BOLD },
};

/** Yellow text cannot be read on white, nor blue on black, so what waits gets a background and what works no colour. */
const BASIC: Theme = {
  ...MONOCHROME,
  match: { color: 'black', backgroundColor: 'cyan' },
  alert: { color: 'black', backgroundColor: 'yellow' },
  states: {
    ...MONOCHROME.states,
    waiting: { color: 'black', backgroundColor: 'yellow' },
    error: { color: 'red' },
  },
  diff: { added: { color: 'green' }, removed: { color: 'red' } },
  code: {
    // Many terminals draw bold green as bright green, which cannot be read on white.
    added: { gutter: { color: 'green' }, line: { color: 'green', bold: false }, words: { inverse: true } },
    removed: { gutter: { color: 'red' }, line: { color: 'red', bold: false }, words: { inverse: true } },
  },
  // Colour is all that tells a changed line from the others here, so syntax leaves it alone.
  syntax: { keyword: { bold: true }, comment: { italic: true } },
  note: { color: 'magenta', bold: true },
  activeBorder: { ...defaultStyle(), foreground: PALETTE | 2 },
};

function shaded(background: number, scheme: 'dark' | 'light', { hasPalette }: { hasPalette: boolean }): Theme {
  const inks = INKS[scheme];
  const shade = (share: number): number => mix(background, inks.text, share);
  const muted = { color: hexColor(shade(0.62)) };
  const change = (kind: 'added' | 'removed', ink: number): ChangeStyles => {
    const tints = [0.13, 0.13, 0.34].map((share) => mix(background, TINTS[kind], share));
    const [gutter, line, words] = (hasPalette ? PALETTE_TINTS[scheme][kind] : tints).map(hexColor);
    return {
      gutter: { color: hexColor(ink), backgroundColor: gutter },
      line: { backgroundColor: line },
      words: { color: hexColor(shade(0.95)), backgroundColor: words },
    };
  };
  const syntax = Object.entries(SYNTAX_INKS[scheme]).map(([kind, ink]) => [kind, { color: hexColor(ink) }]);
  return {
    surface: hexColor(shade(scheme === 'dark' ? 0.11 : 0.07)),
    muted,
    accent: { color: hexColor(inks.accent), bold: true },
    selected: {
      color: hexColor(shade(0.95)),
      backgroundColor: hexColor(shade(scheme === 'dark' ? 0.25 : 0.18)),
      bold: true,
    },
    selection: {
      color: hexColor(inks.text),
      backgroundColor: hexColor(mix(background, inks.accent, scheme === 'dark' ? 0.45 : 0.3)),
    },
    match: { color: hexColor(inks.text), backgroundColor: hexColor(mix(background, INKS.dark.waiting, 0.4)) },
    alert: { color: '#1c1400', backgroundColor: hexColor(INKS.dark.waiting), bold: true },
    states: {
      waiting: { color: hexColor(inks.waiting), bold: true },
      error: { color: hexColor(inks.error) },
      done: { color: hexColor(inks.done) },
      working: { color: hexColor(inks.working) },
      idle: muted,
      unknown: muted,
    },
    diff: {
      added: { color: hexColor(inks.done), backgroundColor: hexColor(mix(background, inks.done, 0.1)) },
      removed: { color: hexColor(inks.error), backgroundColor: hexColor(mix(background, inks.error, 0.1)) },
    },
    code: { added: change('added', inks.done), removed: change('removed', inks.error) },
    syntax: { ...Object.fromEntries(syntax), comment: { color: hexColor(shade(0.56)), italic: true } },
    faint: { color: hexColor(shade(0.42)) },
    note: { color: hexColor(inks.waiting), bold: true },
    border: { ...defaultStyle(), foreground: RGB | shade(0.3) },
    activeBorder: { ...defaultStyle(), foreground: RGB | inks.accent },
  };
}

export function themeFor({ noColor, colorDepth, background, scheme }: Partial<Capabilities>): Theme {
  if (noColor) return MONOCHROME;
  if (colorDepth === 16 || background === undefined || !scheme) return BASIC;
  return shaded(background, scheme, { hasPalette: colorDepth === 256 });
}

/** `style` on a selected row. Inverse video would turn a colour into a background, so there the row's style wins. */
export function onSelected(theme: Theme, style: TextStyle): TextStyle {
  return theme.selected.inverse && !style.backgroundColor
    ? theme.selected
    : { ...theme.selected, inverse: false, ...style };
}

/** A result is bright until it has been seen, and then recedes. */
export function markStyle(theme: Theme, { state, unseen }: { state: AgentState; unseen?: boolean }): TextStyle {
  if (unseen) return { ...theme.states[state === 'idle' ? 'done' : state], bold: true };
  return state === 'done' ? theme.muted : theme.states[state];
}
