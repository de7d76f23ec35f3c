/** xterm.js, the oracle that shares no code with qtm. */
import headless from '@xterm/headless';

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
