import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Encoder } from '../../../src/ui/render/encoder/encoder.ts';
import { Frame } from '../../../src/ui/render/frame.ts';
import { guessCapabilities } from '../../../src/ui/render/outer/capabilities.ts';
import { ENTER_SCREEN } from '../../../src/ui/render/outer/screen-modes.ts';
import { PaneDrawer } from '../../../src/ui/render/pane-drawer.ts';
import type { PaneScene } from '../../../src/ui/scene.ts';
import { TestTerminal, terminalAfter } from '../../support/vt.ts';
import { CLUSTERS, csi, joined, rendition, runs } from '../../vt/arbitraries.ts';
import { openXterm, qtmCell, xtermCell } from '../../vt/xterm.ts';

/** One pane at the left of a screen that is `spare` columns wider, with a row left for a status line. */
class Stage {
  readonly pane: TestTerminal;
  readonly frame: Frame;
  readonly encoder = new Encoder(guessCapabilities({ COLORTERM: 'truecolor' }));
  private readonly drawer: PaneDrawer;

  constructor(width: number, height: number, spare = 0) {
    const rect = { x: 0, y: 0, width, height };
    this.pane = new TestTerminal(width, height);
    this.frame = new Frame(width + spare, height + 1);
    this.drawer = new PaneDrawer({ terminal: this.pane } as unknown as PaneScene, rect, rect);
  }

  show(output: string): string {
    this.pane.feed(output);
    this.drawer.draw(this.frame);
    this.frame.cursor = { x: this.pane.cursorX, y: this.pane.cursorY, visible: true };
    return Buffer.from(this.encoder.encode(this.frame)).toString();
  }
}

const text = fc.oneof(
  {
    arbitrary: fc.string({ unit: fc.constantFrom(...'abcdefg 漢'), minLength: 1, maxLength: 30, size: 'max' }),
    weight: 4,
  },
  fc.constantFrom(...CLUSTERS),
);
const output = joined(
  fc.oneof(
    { arbitrary: text, weight: 5 },
    rendition,
    fc.constantFrom('\r\n', '\r\n', '\r', '\x1bM', '\x1b[?1049h', '\x1b[?1049l', '\x1b[?5h'),
    fc.tuple(fc.constantFrom(...'HHKJXP@STLM'), fc.nat(3), fc.nat(9)).map(([form, ...values]) => csi(form, values)),
  ),
  5,
);

test('after every frame, the outer terminal has the cells of the pane and joins exactly the rows that it joins', async () => {
  let scrollsWithWraps = 0;
  const steps = fc.array(output, { minLength: 4, maxLength: 14 });
  await fc.assert(
    fc.asyncProperty(
      fc.integer({ min: 2, max: 12 }),
      fc.integer({ min: 2, max: 8 }),
      steps,
      async (cols, rows, all) => {
        const stage = new Stage(cols, rows);
        // One keeps the mark on the lower row, and the other on the upper.
        const { xterm, write } = openXterm(cols, rows + 1, true);
        const own = terminalAfter(ENTER_SCREEN, cols, rows + 1);
        await write(ENTER_SCREEN);
        const eachRow = <Value>(read: (y: number) => Value) => Array.from({ length: rows }, (_, y) => read(y));
        const eachCell = <Value>(read: (x: number, y: number) => Value) =>
          eachRow((y) => Array.from({ length: cols }, (_, x) => read(x, y)));
        for (const step of all) {
          const sent = stage.show(step);
          await write(sent);
          own.feed(sent);
          const screen = xterm.buffer.active;
          const wraps = eachRow((y) => y < rows - 1 && stage.pane.rowAt(y).wrapped);
          if (sent.includes('\x1b[r') && wraps.includes(true)) scrollsWithWraps++;
          expect(eachRow((y) => screen.getLine(y + 1).isWrapped)).toEqual(wraps);
          expect(eachRow((y) => own.rowAt(y).wrapped)).toEqual(wraps);
          expect(eachCell((x, y) => xtermCell(screen.getLine(y).getCell(x)))).toEqual(
            eachCell((x, y) => qtmCell(stage.frame.rows[y], x, (color) => color)),
          );
          expect(xterm.modes.wraparoundMode).toBe(false);
        }
        xterm.dispose();
      },
    ),
    runs(100),
  );
  expect(scrollsWithWraps).toBeGreaterThan(5);
});

const wrapsAfter = (sent: string, cols: number): boolean[] => {
  const outer = terminalAfter(ENTER_SCREEN + sent, cols, 4);
  return [0, 1].map((y) => outer.rowAt(y).wrapped);
};

test('a key typed on the second row of a line costs one byte', () => {
  const stage = new Stage(5, 3);
  stage.show('abcdefg');
  expect(stage.show('h')).toBe('h');
});

test('the same text in separate lines is parted, although no cell changes', () => {
  const stage = new Stage(5, 3);
  const first = stage.show('abcdefg');
  expect(wrapsAfter(first, 5)).toEqual([true, false]);
  expect(wrapsAfter(first + stage.show('\x1b[H\x1b[Jabcde\r\nfg'), 5)).toEqual([false, false]);
});

test('nothing is joined in a narrower pane, or to a row that something covers', () => {
  expect(wrapsAfter(new Stage(5, 3, 1).show('abcdefghijkl'), 6)).toEqual([false, false]);
  const stage = new Stage(5, 3);
  const first = stage.show('abcdefghijkl');
  stage.frame.draw(terminalAfter('X'), { x: 3, y: 2, width: 1, height: 1 });
  expect(wrapsAfter(first + stage.show(''), 5)).toEqual([true, false]);
});
