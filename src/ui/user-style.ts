/** Styles as tmux writes them: `fg=red,bg=#202020,bold`, with the words that lay out a status line. */
import { hexColor, namedColor } from '../vt/color-names.ts';
import {
  BOLD,
  type Color,
  DEFAULT_COLOR,
  DIM,
  INVERSE,
  ITALIC,
  PALETTE,
  RGB,
  STRIKE,
  type Style,
  UNDERLINE_SHIFT,
} from '../vt/grid/cell.ts';
import type { TextStyle } from './theme.ts';

const COLOR_NAMES = ['black', 'red', 'green', 'yellow', 'blue', 'magenta', 'cyan', 'white'];

type Attribute = 'bold' | 'dimColor' | 'inverse' | 'italic' | 'underline' | 'strikethrough';

const ATTRIBUTES: Record<string, Attribute | undefined> = {
  bold: 'bold',
  bright: 'bold',
  dim: 'dimColor',
  reverse: 'inverse',
  italics: 'italic',
  strikethrough: 'strikethrough',
  underscore: 'underline',
  'double-underscore': 'underline',
  'curly-underscore': 'underline',
  'dotted-underscore': 'underline',
  'dashed-underscore': 'underline',
  blink: undefined,
  hidden: undefined,
  overline: undefined,
  acs: undefined,
};

const ATTRIBUTE_BITS: Record<Attribute, number> = {
  bold: BOLD,
  dimColor: DIM,
  inverse: INVERSE,
  italic: ITALIC,
  underline: 1 << UNDERLINE_SHIFT,
  strikethrough: STRIKE,
};

const LAYOUT_WORD = /^((align|list|range|fill|width|pad)=.*|no(align|list|range)|(push|pop|set)-default|(no)?ignore)$/;

/** As Ink takes it. `default` gives an empty string, and something that is no colour gives undefined. */
export function parseColor(written: string): string | undefined {
  const name = written.toLowerCase();
  if (name === 'default' || name === 'terminal') return '';
  if (/^#[\da-f]{6}$/.test(name)) return name;
  const basic = COLOR_NAMES.indexOf(name.replace(/^bright/, ''));
  if (basic >= 0) return COLOR_NAMES[basic] + (name.startsWith('bright') ? 'Bright' : '');
  const index = /^9[0-7]$/.test(name)
    ? Number(name) - 82
    : Number(/^(?:colou?r(\d+)|([0-7]))$/.exec(name)?.slice(1).join(''));
  if (index <= 255) return `ansi256(${index})`;
  const rgb = namedColor(name);
  return rgb === undefined ? undefined : hexColor(rgb);
}

export function styleWords(text: string): string[] {
  return text.split(/[\s,]+/).filter(Boolean);
}

/** `style` after one word. `base` is what `default` goes back to. Undefined for a word that is no part of a style. */
function withWord(style: TextStyle, written: string, base: TextStyle): TextStyle | undefined {
  const word = written.toLowerCase();
  if (word === 'default') return base;
  if (word === 'none' || word === 'noattr') return { color: style.color, backgroundColor: style.backgroundColor };
  const [, layer, name] = /^(fg|bg|us)=(.*)$/.exec(word) ?? [];
  if (layer) {
    const color = parseColor(name);
    const field = layer === 'fg' ? 'color' : 'backgroundColor';
    if (color === undefined) return undefined;
    return layer === 'us' ? style : { ...style, [field]: name === 'default' ? base[field] : color || undefined };
  }
  const attribute = word.replace(/^no/, '');
  if (!Object.hasOwn(ATTRIBUTES, attribute)) return LAYOUT_WORD.test(word) ? style : undefined;
  const field = ATTRIBUTES[attribute];
  return field ? { ...style, [field]: attribute === word } : style;
}

export function parseStyle(text: string, from: TextStyle = {}, base: TextStyle = from): TextStyle | undefined {
  return styleWords(text).reduce<TextStyle | undefined>((style, word) => style && withWord(style, word, base), from);
}

function cellColor(color: string | undefined): Color {
  if (!color) return DEFAULT_COLOR;
  if (color.startsWith('#')) return RGB | Number.parseInt(color.slice(1), 16);
  const basic = COLOR_NAMES.indexOf(color.replace('Bright', ''));
  return PALETTE | (basic < 0 ? Number(/\((\d+)/.exec(color)?.[1]) : basic + (color.endsWith('Bright') ? 8 : 0));
}

/** For what is drawn in cells rather than by Ink. */
export function cellStyle(style: TextStyle): Style {
  const attributes = Object.entries(ATTRIBUTE_BITS).reduce(
    (bits, [field, bit]) => (style[field as Attribute] ? bits | bit : bits),
    0,
  );
  return {
    foreground: cellColor(style.color),
    background: cellColor(style.backgroundColor),
    attributes,
    extras: undefined,
  };
}
