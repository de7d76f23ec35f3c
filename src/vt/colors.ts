/** The colours that a pane sees: its own overrides, then the outer terminal's, then xterm's. All are 0xrrggbb. */

export type ColorScheme = 'dark' | 'light';

/** What is known about the terminal that shows the pane. Cell sizes are in pixels. */
export interface OuterTerminal {
  foreground?: number;
  background?: number;
  cursor?: number;
  palette?: (number | null | undefined)[];
  scheme?: ColorScheme;
  cellWidth?: number;
  cellHeight?: number;
}

export type NamedColor = 'foreground' | 'background' | 'cursor' | 'selectionForeground' | 'selectionBackground';
/** A named colour, or an index into the palette. */
export type ColorSlot = NamedColor | number;

export const PALETTE_SIZE = 256;

/** The OSC that sets each named colour; 100 more resets it. */
export const NAMED_COLOR_CODES: ReadonlyMap<number, NamedColor> = new Map([
  [10, 'foreground'],
  [11, 'background'],
  [12, 'cursor'],
  [17, 'selectionBackground'],
  [19, 'selectionForeground'],
]);

const XTERM_ANSI_COLORS = [
  0x000000, 0xcd0000, 0x00cd00, 0xcdcd00, 0x0000ee, 0xcd00cd, 0x00cdcd, 0xe5e5e5, 0x7f7f7f, 0xff0000, 0x00ff00,
  0xffff00, 0x5c5cff, 0xff00ff, 0x00ffff, 0xffffff,
];

/** The colours that the program in a pane has changed. */
export class ColorOverrides {
  foreground: number | undefined = undefined;
  background: number | undefined = undefined;
  cursor: number | undefined = undefined;
  selectionForeground: number | undefined = undefined;
  selectionBackground: number | undefined = undefined;
  readonly palette = new Map<number, number>();

  /** Whether any colour is overridden now. */
  get changed(): boolean {
    const named =
      this.foreground ?? this.background ?? this.cursor ?? this.selectionForeground ?? this.selectionBackground;
    return named !== undefined || this.palette.size > 0;
  }

  set(slot: ColorSlot, color: number | undefined): void {
    if (typeof slot === 'string') this[slot] = color;
    else if (color === undefined) this.palette.delete(slot);
    else this.palette.set(slot, color);
  }

  clear(): void {
    for (const name of NAMED_COLOR_CODES.values()) this[name] = undefined;
    this.palette.clear();
  }
}

/** The colour in a slot, by the pane's overrides as they are now, for an outer terminal that may be known only later. */
export function colorResolver(slot: ColorSlot, overrides: ColorOverrides): (outer: OuterTerminal) => number {
  const own = typeof slot === 'number' ? overrides.palette.get(slot) : overrides[slot];
  if (own !== undefined) return () => own;
  if (typeof slot === 'number') return (outer) => outer.palette?.[slot] ?? xtermColor(slot);
  const { foreground: ownForeground, background: ownBackground } = overrides;
  return (outer) => {
    const isLight = schemeOf(outer) === 'light';
    const foreground = ownForeground ?? outer.foreground ?? (isLight ? 0x000000 : 0xe5e5e5);
    const background = ownBackground ?? outer.background ?? (isLight ? 0xffffff : 0x000000);
    const defaults = {
      foreground,
      background,
      cursor: outer.cursor ?? foreground,
      selectionForeground: background,
      selectionBackground: foreground,
    };
    return defaults[slot];
  };
}

/** The scheme that the outer terminal declared, or else the one that its background suggests. */
export function schemeOf({ scheme, background = 0 }: OuterTerminal): ColorScheme {
  const luma = 0.299 * (background >> 16) + 0.587 * ((background >> 8) & 0xff) + 0.114 * (background & 0xff);
  return scheme ?? (luma >= 128 ? 'light' : 'dark');
}

/** Reads `#rgb` to `#rrrrggggbbbb`, and `rgb:r/g/b` with one to four digits each. */
export function parseColor(text: string): number | undefined {
  if (/^#(?:[\da-f]{3}){1,4}$/i.test(text)) {
    const size = (text.length - 1) / 3;
    // In this form digits are the high bits of a channel, and are not scaled.
    const channels = [0, 1, 2].map((i) => text.slice(1 + i * size, 1 + (i + 1) * size).padEnd(2, '0'));
    return Number.parseInt(channels.map((digits) => digits.slice(0, 2)).join(''), 16);
  }
  return /^rgb:([\da-f]{1,4})\/([\da-f]{1,4})\/([\da-f]{1,4})$/i
    .exec(text)
    ?.slice(1)
    .reduce((color, digits) => (color << 8) | Number.parseInt(digits.repeat(2).slice(0, 2), 16), 0);
}

/** The `rgb:rrrr/gggg/bbbb` of xterm's replies. */
export function formatColor(color: number): string {
  const channels = [16, 8, 0].map((shift) => (((color >> shift) & 0xff) * 0x101).toString(16).padStart(4, '0'));
  return `rgb:${channels.join('/')}`;
}

function xtermColor(index: number): number {
  if (index < 16) return XTERM_ANSI_COLORS[index];
  if (index >= 232) return (8 + 10 * (index - 232)) * 0x010101;
  const steps = [36, 6, 1].map((place) => Math.floor((index - 16) / place) % 6);
  return steps.reduce((color, step) => (color << 8) | (step === 0 ? 0 : 55 + 40 * step), 0);
}
