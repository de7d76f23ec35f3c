/** xterm.js, the oracle that shares no code with qtm. */
import headless, { type IBufferCell } from '@xterm/headless';
import * as cell from '../../src/vt/grid/cell.ts';
import type { Row } from '../../src/vt/grid/row.ts';

// The add-on reads its table from the start of a Buffer's backing store, so that Buffer must not come from the pool.
const { poolSize } = Buffer;
Buffer.poolSize = 0;
const { UnicodeGraphemesAddon } = await import('@xterm/addon-unicode-graphemes');
Buffer.poolSize = poolSize;

/** Without `clusters` it has the widths of Unicode 6, and so disagrees with qtm about most emoji. */
export function openXterm(cols: number, rows: number, clusters = true) {
  const xterm = new headless.Terminal({ cols, rows, allowProposedApi: true });
  if (clusters) xterm.loadAddon(new UnicodeGraphemesAddon());
  return { xterm, write: (text: string) => new Promise<void>((resolve) => xterm.write(text, resolve)) };
}

/** Makes it a terminal that does not cluster, and gives two cells to every symbol but box drawing. */
export function widenSymbols({ unicode }: headless.Terminal): void {
  const wcwidth = (codePoint: number) => {
    if (/[\p{M}\p{Cf}]/u.test(String.fromCodePoint(codePoint))) return 0;
    return codePoint < 0x2000 || codePoint >> 8 === 0x25 ? 1 : 2;
  };
  // Bit 0 joins a code point to the cell before it, and the next two hold that cell's width.
  const charProperties = (codePoint: number, before: number) => wcwidth(codePoint) << 1 || (before & 6) | 1;
  unicode.register({ version: 'wide', wcwidth, charProperties });
  unicode.activeVersion = 'wide';
}

const SWITCHES = {
  isBold: cell.BOLD,
  isDim: cell.DIM,
  isItalic: cell.ITALIC,
  isBlink: cell.BLINK,
  isInverse: cell.INVERSE,
  isInvisible: cell.HIDDEN,
  isStrikethrough: cell.STRIKE,
  isOverline: cell.OVERLINE,
  isUnderline: cell.UNDERLINE_MASK,
};

/** A plain space shows no foreground, so it equals an erased cell. */
function spell(text: string, foreground: number, background: number, switches: string[]): string {
  return `${text}${[text === ' ' && switches.length === 0 ? 0 : foreground, background, ...switches]}`;
}

export function xtermCell(shown: IBufferCell): string {
  const kind = (isRgb: boolean, isPalette: boolean) => (isRgb ? cell.RGB : isPalette ? cell.PALETTE : 0);
  const foreground = kind(shown.isFgRGB(), shown.isFgPalette()) | Math.max(shown.getFgColor(), 0);
  const background = kind(shown.isBgRGB(), shown.isBgPalette()) | Math.max(shown.getBgColor(), 0);
  const switches = Object.keys(SWITCHES).filter((name) => shown[name]());
  return shown.getWidth() === 0 ? '' : spell(shown.getChars() || ' ', foreground, background, switches);
}

/** A cell as `xtermCell` would give it. */
export function qtmCell(row: Row, x: number, reduce = (color: number) => color): string {
  const { foreground, background, attributes, extras } = row.styleAt(x);
  // xterm.js reports a link as underlined.
  const shown = extras?.link ? attributes | cell.UNDERLINE_MASK : attributes;
  const switches = Object.keys(SWITCHES).filter((name) => shown & SWITCHES[name]);
  return row.textAt(x) && spell(row.textAt(x), reduce(foreground), reduce(background), switches);
}
