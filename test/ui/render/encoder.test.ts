import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { reduceColor } from '../../../src/ui/render/encoder/color-reduction.ts';
import { Encoder } from '../../../src/ui/render/encoder/encoder.ts';
import { Frame } from '../../../src/ui/render/frame.ts';
import { type Capabilities, guessCapabilities } from '../../../src/ui/render/outer/capabilities.ts';
import { ENTER_SCREEN } from '../../../src/ui/render/outer/screen-modes.ts';
import * as cell from '../../../src/vt/grid/cell.ts';
import type { Row } from '../../../src/vt/grid/row.ts';
import { TestTerminal, terminalAfter } from '../../support/vt.ts';
import { CLUSTERS, csi, joined, link, rendition, runs } from '../../vt/arbitraries.ts';
import { describeCell } from '../../vt/inspection.ts';
import { openXterm, qtmCell, widenSymbols, xtermCell } from '../../vt/xterm.ts';

const MODERN = { ...guessCapabilities({ COLORTERM: 'truecolor' }), synchronizedOutput: true };

/** Panes side by side with a border between them, and the encoder that shows them. */
class Stage {
  readonly panes: TestTerminal[];
  readonly frame: Frame;
  readonly encoder: Encoder;

  constructor(widths: number[], height: number, capabilities: Partial<Capabilities> = {}) {
    this.panes = widths.map((width) => new TestTerminal(width, height));
    this.frame = new Frame(
      widths.reduce((sum, width) => sum + width + 1, -1),
      height,
    );
    this.encoder = new Encoder({ ...MODERN, ...capabilities });
    const border = terminalAfter('│'.repeat(height), 1, height);
    this.frame.draw(border, { x: widths[0], y: 0, width: 1, height });
  }

  /** What the outer terminal is sent after a pane's output. */
  show(text: string, index = 0): string {
    const pane = this.panes[index].feed(text);
    const x = index === 0 ? 0 : this.panes[0].cols + 1;
    this.frame.draw(pane, { x, y: 0, width: pane.cols, height: pane.rows });
    this.frame.cursor = { x: x + pane.cursorX, y: pane.cursorY, visible: pane.view().cursorVisible };
    return Buffer.from(this.encoder.encode(this.frame)).toString();
  }
}

function xtermFor({ cols, rows }: Frame, clusters: boolean) {
  const outer = openXterm(cols, rows.length, clusters);
  outer.xterm.write(ENTER_SCREEN);
  return outer;
}

function mapCells<Value>(frame: Frame, read: (row: Row, x: number, y: number) => Value): Value[][] {
  return frame.rows.map((row, y) => Array.from({ length: frame.cols }, (_, x) => read(row, x, y)));
}

const text = fc.oneof(fc.string({ unit: fc.constantFrom(...'abcdefg '), minLength: 1 }), fc.constantFrom(...CLUSTERS));
const drawing = joined(
  fc.oneof(
    { arbitrary: text, weight: 5 },
    { arbitrary: rendition, weight: 2 },
    link,
    fc.constantFrom('\r\n', '\r\n', '\r', '\x1bM', '\x1b[?25l', '\x1b[?25h', ' '.repeat(9)),
    fc.tuple(fc.constantFrom(...'HHrKJXP@'), fc.nat(2), fc.nat(20)).map(([form, ...values]) => csi(form, values)),
  ),
  14,
);
const scrolling = fc.tuple(fc.constantFrom(...'STLM'), fc.nat(3)).map(([form, count]) => csi(form, [count]));
const page = fc.array(text, { minLength: 9, maxLength: 9 }).map((lines) => `\x1b[H${lines.join('\r\n')}`);
const session = fc.record({
  widths: fc.array(fc.integer({ min: 2, max: 20 }), { minLength: 1, maxLength: 2 }),
  height: fc.integer({ min: 1, max: 9 }),
  steps: fc.array(fc.tuple(fc.oneof(drawing, drawing, scrolling, page), fc.nat(1)), { minLength: 2, maxLength: 10 }),
});
const capabilities = fc.record({
  colorDepth: fc.constantFrom('true', 256, 16),
  styledUnderlines: fc.boolean(),
  backgroundErase: fc.boolean(),
  synchronizedOutput: fc.boolean(),
});

describe('after every frame', () => {
  test('xterm.js shows the frame', async () => {
    let scrolls = 0;
    await fc.assert(
      fc.asyncProperty(session, capabilities, async ({ widths, height, steps }, known) => {
        const stage = new Stage(widths, height, known);
        const { frame } = stage;
        const { xterm, write } = xtermFor(frame, true);
        for (const [output, pane] of steps) {
          const sent = stage.show(output, pane % widths.length);
          if (sent.includes('\x1b[r')) scrolls++;
          await write(sent);
          const screen = xterm.buffer.active;
          expect(mapCells(frame, (_, x, y) => xtermCell(screen.getLine(y).getCell(x)))).toEqual(
            mapCells(frame, (row, x) => qtmCell(row, x, (color) => reduceColor(color, known.colorDepth))),
          );
          expect([screen.cursorX, screen.cursorY]).toEqual([frame.cursor.x, frame.cursor.y]);
        }
        xterm.dispose();
      }),
      runs(200),
    );
    expect(scrolls).toBeGreaterThan(5);
  });

  test("qtm's own emulator shows it too, with its links, underlines and cursor", () => {
    const visible = (row: Row, x: number) =>
      row.textAt(x) === ' ' && row.styleAt(x).attributes === 0 ? row.styleAt(x).background : describeCell(row, x);
    fc.assert(
      fc.property(session, ({ widths, height, steps }) => {
        const stage = new Stage(widths, height);
        const outer = terminalAfter(ENTER_SCREEN, stage.frame.cols, height);
        for (const [output, pane] of steps) {
          outer.feed(stage.show(output, pane % widths.length));
          expect(mapCells(stage.frame, (_, x, y) => visible(outer.rowAt(y), x))).toEqual(
            mapCells(stage.frame, visible),
          );
          expect(outer.view().cursorVisible).toBe(stage.frame.cursor.visible);
          expect(outer.synchronized).toBe(false);
        }
      }),
      runs(250),
    );
  });

  test.each(['narrower', 'wider'])(
    'a terminal with %s symbols keeps other text in place, and nothing stale',
    async (kind) => {
      await fc.assert(
        fc.asyncProperty(session, async ({ widths, height, steps }) => {
          const stage = new Stage(widths, height);
          const { xterm, write } = xtermFor(stage.frame, false);
          if (kind === 'wider') widenSymbols(xterm);
          for (const [output, pane] of steps) {
            await write(stage.show(output, pane % widths.length));
            const misplaced = mapCells(stage.frame, (row, x, y) => {
              const shown = xterm.buffer.active.getLine(y).getCell(x).getChars() || ' ';
              const wanted = row.textAt(row.contentAt(x) & cell.WIDE_TAIL ? x - 1 : x);
              const fits = /^[ -~│─]$/.test(wanted)
                ? shown === wanted
                : shown === ' ' || wanted.includes([...shown][0]);
              return fits ? [] : [{ x, y, shown, wanted }];
            });
            expect(misplaced.flat(2)).toEqual([]);
          }
          xterm.dispose();
        }),
        runs(100),
      );
    },
  );
});

describe('what is sent', () => {
  function settled(content: string, known: Partial<Capabilities> = {}): Stage {
    const stage = new Stage([20], 6, known);
    stage.show(content);
    return stage;
  }

  test('is nothing for an unchanged frame, and one byte for an echoed key', () => {
    const stage = settled('$ ');
    expect([stage.show(''), stage.show('l')]).toEqual(['', 'l']);
  });

  test('is only the new line when the screen scrolls', () => {
    const sent = settled('one\r\ntwo\r\nthree\r\nfour\r\nfive\r\nsix').show('\r\nseven');
    expect(sent.match(/[a-z]{3,}/g)).toEqual(['seven']);
  });

  test('clears the last column for a symbol, which a terminal that finds it wide will not draw', async () => {
    const stage = new Stage([3], 1);
    const { xterm, write } = xtermFor(stage.frame, false);
    widenSymbols(xterm);
    await write(stage.show('abc') + stage.show('\rab…'));
    expect(xterm.buffer.active.getLine(0).translateToString()).toBe('ab ');
  });

  test('erases both halves of a wide character that a symbol replaces', () => {
    expect(settled('漢').show('\r…a')).toBe('\r\x1b[2X…\x1b[2Ga');
  });

  test('is everything again after forget', () => {
    const stage = settled('one\r\ntwo');
    stage.encoder.forget();
    expect(terminalAfter(`junk junk${stage.show('')}`, 20, 2).lines).toEqual(['one', 'two']);
  });

  test('is one synchronized update where the terminal has them, and otherwise hides the cursor meanwhile', () => {
    expect(settled('').show('a\r\nb')).toBe('\x1b[?2026ha\r\nb\x1b[?2026l');
    expect(settled('', { synchronizedOutput: false }).show('a\r\nb')).toBe('\x1b[?25la\r\nb\x1b[?25h');
  });

  test.each<[Partial<Capabilities>, string, string]>([
    [{}, '\x1b[4:3;58:5:9mx', '\x1b[4:3;58:5:9mx\x1b[m'],
    [{ styledUnderlines: false }, '\x1b[4:3;58:5:9mx', '\x1b[4mx\x1b[m'],
    [{}, '\x1b]8;;https://a.test\x07x', '\x1b]8;;https://a.test\x1b\\x\x1b]8;;\x1b\\'],
    [{ links: false }, '\x1b]8;;https://a.test\x07x', 'x'],
    [{ colorDepth: 256 }, '\x1b[38;2;255;0;0mx', '\x1b[38;5;196mx\x1b[m'],
    [{ colorDepth: 16 }, '\x1b[38;5;196mx', '\x1b[91mx\x1b[m'],
    [{}, '\x1b[44m\x1b[K', '\x1b[44m\x1b[K\x1b[m'],
    [{ backgroundErase: false }, '\x1b[44m\x1b[K', `\x1b[44m${' '.repeat(20)}\x1b[m\r`],
  ])('suits a terminal with %j', (known, output, expected) => {
    expect(settled('', known).show(output)).toBe(expected);
  });
});

describe('colour reduction', () => {
  test("gives back each of xterm's 240 fixed colours exactly", () => {
    const terminal = new TestTerminal();
    for (let index = 16; index < 256; index++) {
      const [, ...channels] = /rgb:(..)..\/(..)..\/(..)/.exec(terminal.ask(`\x1b]4;${index};?\x07`));
      expect(reduceColor(cell.RGB | Number.parseInt(channels.join(''), 16), 256)).toBe(cell.PALETTE | index);
    }
  });

  test.each([
    [0x000000, 0],
    [0xffffff, 15],
    [0x808080, 8],
    [0x5a2a2a, 1],
    [0x22502a, 2],
    [0xffd700, 11],
    [0x3b78ff, 12],
  ])('keeps the hue of %i in 16 colours', (rgb, index) => {
    expect(reduceColor(cell.RGB | rgb, 16)).toBe(cell.PALETTE | index);
  });

  test("leaves the default and the user's own 16 colours alone", () => {
    const colors = [cell.DEFAULT_COLOR, cell.PALETTE, cell.PALETTE | 15];
    expect(colors.map((color) => reduceColor(color, 16))).toEqual(colors);
  });
});
