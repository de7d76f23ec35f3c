/**
 * What the outer terminal can do. The first frame is drawn from a guess by its environment; its answers to `PROBE`
 * correct the guess as they arrive. Colours are 0xrrggbb.
 */
import { type ColorScheme, type OuterTerminal, schemeOf } from '../../../vt/colors.ts';
import type { TerminalReply } from '../../../vt/input/events.ts';

export type ColorDepth = 16 | 256 | 'true';

export interface Capabilities {
  colorDepth: ColorDepth;
  /** `NO_COLOR` is set. It governs qtm's own chrome; programs in panes decide for themselves. */
  noColor: boolean;
  styledUnderlines: boolean;
  links: boolean;
  /** Erased cells take the current background. */
  backgroundErase: boolean;
  synchronizedOutput: boolean;
  kittyKeyboard: boolean;
  /** It answered the query of OSC 99. */
  notifications?: boolean;
  /** Its DA1 lists OSC 52. */
  writesClipboard?: boolean;
  /** From XTVERSION. */
  version?: string;
  foreground?: number;
  background?: number;
  cursor?: number;
  palette: (number | undefined)[];
  scheme?: 'dark' | 'light';
  cellWidth?: number;
  cellHeight?: number;
  /** It accepted a query of kitty's graphics protocol. */
  kittyGraphics?: boolean;
  /** Its DA1 lists sixel. The limits are from XTSMGRAPHICS. */
  sixel?: boolean;
  sixelColors?: number;
  sixelMaxWidth?: number;
  sixelMaxHeight?: number;
}

const query = (body: string): string => `\x1b]${body};?\x1b\\`;

const COLOR_QUERIES = ['10', '11', '12', ...Array.from({ length: 16 }, (_, index) => `4;${index}`)].map(query).join('');

export const COLOR_PROBE = `${COLOR_QUERIES}\x1b[16t\x1b[c`;

/** DA1 is last: every terminal answers it, so its answer says that the others have come or never will. */
export const PROBE: string = [
  '\x1b[>0q\x1b[?u\x1b[?2026$p',
  // Set a 24-bit colour and a curly underline, then ask what stuck.
  '\x1b[0;38;2;1;2;3m\x1b[4:3m\x1bP$qm\x1b\\\x1b[m',
  `\x1bP+q${Buffer.from('RGB').toString('hex')}\x1b\\`,
  COLOR_QUERIES,
  '\x1b]99;i=1:p=?;\x1b\\',
  '\x1b[?2031h\x1b[16t\x1b[c',
].join('');

/** These print the payload of a string that they do not know, and cannot answer anyway. */
const BARE_CONSOLES = /^(linux|vt\d+|cons\d+|dumb)/;

export function canBeProbed(environment: Record<string, string>): boolean {
  return !BARE_CONSOLES.test(environment.TERM ?? '');
}

function guessColorDepth({ TERM = '', COLORTERM = '' }: Record<string, string>): ColorDepth {
  if (/^(truecolor|24bit)$/.test(COLORTERM) || /direct|kitty|ghostty|alacritty|foot|wezterm/.test(TERM)) return 'true';
  return TERM.includes('256') ? 256 : 16;
}

/** rxvt, Konsole and iTerm2 end `COLORFGBG` with the number of the ANSI colour that is nearest to their background. */
function guessScheme({ COLORFGBG = '' }: Record<string, string>): ColorScheme | undefined {
  if (!/;\d+$/.test(COLORFGBG)) return undefined;
  return /;(7|15)$/.test(COLORFGBG) ? 'light' : 'dark';
}

/** What panes are told of the terminal. Undefined if it has given no sign of anything. */
export function factsForPanes(known: Capabilities, environment: Record<string, string>): OuterTerminal | undefined {
  const { foreground, background, cursor, palette, cellWidth, cellHeight } = known;
  const scheme = known.scheme ?? guessScheme(environment);
  if (scheme === undefined && cellWidth === undefined) return undefined;
  // The terminal has announced another scheme, and has not given its new colours.
  const isOutdated = background !== undefined && schemeOf({ background }) !== scheme;
  return { ...(!isOutdated && { foreground, background, cursor, palette }), scheme, cellWidth, cellHeight };
}

export function guessCapabilities(environment: Record<string, string>): Capabilities {
  const colorDepth = guessColorDepth(environment);
  return {
    colorDepth,
    noColor: Boolean(environment.NO_COLOR),
    styledUnderlines: colorDepth === 'true',
    links: canBeProbed(environment),
    backgroundErase: !environment.STY,
    synchronizedOutput: false,
    kittyKeyboard: false,
    palette: [],
  };
}

function factsFromStyleReport(style: string): Partial<Capabilities> {
  // Some terminals answer with the default style whatever is set, which says nothing.
  if (!/\b38[:;]/.test(style)) return {};
  const styledUnderlines = /\b4:3(?!\d)/.test(style);
  return { styledUnderlines, colorDepth: /\b38[:;]2[:;](\d*:)?1[:;]2[:;]3(?!\d)/.test(style) ? 'true' : 256 };
}

/** What one reply says about the terminal. */
export function factsFrom(reply: TerminalReply, known: Capabilities): Partial<Capabilities> {
  switch (reply.kind) {
    case 'primary-attributes':
      return { writesClipboard: reply.parameters.includes(52, 1), sixel: reply.parameters.includes(4, 1) };
    case 'kitty-graphics':
      return { kittyGraphics: reply.isOk };
    case 'graphics-attribute':
      if (reply.item === 1) return { sixelColors: reply.values[0] };
      return reply.item === 2 ? { sixelMaxWidth: reply.values[0], sixelMaxHeight: reply.values[1] } : {};
    case 'version':
      return { version: reply.text };
    case 'notification':
      return /(^|:)p=\?/.test(reply.metadata) ? { notifications: true } : {};
    case 'kitty-flags':
      return { kittyKeyboard: true };
    case 'mode':
      return reply.isPrivate && reply.mode === 2026
        ? { synchronizedOutput: reply.value === 1 || reply.value === 2 }
        : {};
    case 'setting':
      return factsFromStyleReport(reply.value ?? '');
    case 'capability':
      return reply.name === 'RGB' && reply.value !== undefined ? { colorDepth: 'true' } : {};
    case 'color':
      if (reply.target !== 'background') return { [reply.target]: reply.rgb };
      return { background: reply.rgb, scheme: schemeOf({ background: reply.rgb }) };
    case 'palette-color':
      return reply.index < 16 ? { palette: Object.assign([...known.palette], { [reply.index]: reply.rgb }) } : {};
    case 'color-scheme':
      return { scheme: reply.scheme };
    case 'cell-pixels':
      return reply.width > 0 && reply.height > 0 ? { cellWidth: reply.width, cellHeight: reply.height } : {};
    default:
      return {};
  }
}
