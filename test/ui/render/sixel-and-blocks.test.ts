import fc from 'fast-check';
import { decode } from 'sixel';
import { describe, expect, test } from 'vitest';
import { quantize } from '../../../src/ui/codec/quantize.ts';
import type { Recipe } from '../../../src/ui/codec/recipe.ts';
import { scale } from '../../../src/ui/codec/scale.ts';
import { Encoder } from '../../../src/ui/render/encoder/encoder.ts';
import { Frame } from '../../../src/ui/render/frame.ts';
import { BlockPainter } from '../../../src/ui/render/images/blocks-painter.ts';
import { SixelPainter } from '../../../src/ui/render/images/sixel-painter.ts';
import { type Capabilities, guessCapabilities } from '../../../src/ui/render/outer/capabilities.ts';
import { BACKGROUND, CELL_WORDS, DEFAULT_COLOR, PALETTE, RGB } from '../../../src/vt/grid/cell.ts';
import type { Image, Placement } from '../../../src/vt/images/image.ts';
import { putTile, tileAt } from '../../../src/vt/images/tiles.ts';
import { TestTerminal, terminalAfter } from '../../support/vt.ts';

/** The height is no multiple of a sixel's six. */
const CELL = { width: 4, height: 7 };
const ROOM = 8192;
/** A pixel, as the bytes R, G, B, A read in little-endian order. */
const pixel = (red: number, green: number, blue: number, alpha = 255): number =>
  ((alpha << 24) | (blue << 16) | (green << 8) | red) >>> 0;
const [RED, BLUE] = [pixel(255, 0, 0), pixel(0, 0, 255)];
/** Stands in a cell of the outer terminal for as long as its pixels have not been erased. */
const PAINTED = '#';

function placed(cols: number, rows: number, at: (x: number, y: number) => number, cell = CELL): Placement {
  const [width, height] = [cols * cell.width, rows * cell.height];
  const pixels = Uint32Array.from({ length: width * height }, (_, i) => at(i % width, Math.floor(i / width)));
  const image: Image = { format: 'rgba', width, height, bytes: new Uint8Array(pixels.buffer), isDeflated: false };
  return { image, cols, rows, crop: { x: 0, y: 0, width, height }, target: { x: 0, y: 0, width: cols, height: rows } };
}

/** 216 colours that sixel can state exactly, in no order. */
function noise(x: number, y: number): number {
  const n = (Math.imul(x * 7919 + y * 104_729 + 1, x + y + 2_654_435_761) >>> 8) % 216;
  return pixel(51 * (n % 6), 51 * (Math.floor(n / 6) % 6), 51 * Math.floor(n / 36));
}

/** A frame, its encoder, and a terminal with sixel. Conversions wait until the test lets them finish. */
class Stage {
  readonly frame: Frame;
  readonly outer: TestTerminal;
  readonly encoder: Encoder;
  readonly conversions: { finish(): void; signal?: AbortSignal }[] = [];
  /** By `x,y`. */
  private readonly cellPixels = new Map<string, Uint32Array>();
  private isFrameRequested = false;

  constructor(
    Painter: typeof SixelPainter | typeof BlockPainter,
    cols = 12,
    rows = 6,
    facts: Partial<Capabilities> = {},
  ) {
    const guess = guessCapabilities({ COLORTERM: 'truecolor' });
    const capabilities = { ...guess, cellWidth: CELL.width, cellHeight: CELL.height, ...facts };
    this.frame = new Frame(cols, rows);
    this.outer = new TestTerminal(cols, rows).feed('\x1b[?7l');
    this.encoder = new Encoder(capabilities);
    const convert = (image: Image, recipe: Recipe, signal?: AbortSignal) =>
      new Promise<Uint8Array | undefined>((resolve) => {
        const finish = () => {
          const pixels = image.format === 'rgba' ? scale({ ...image, data: image.bytes }, recipe) : undefined;
          resolve(pixels && (recipe.output === 'indexed' ? quantize(pixels, recipe) : pixels.data));
        };
        this.conversions.push({ finish, signal });
      });
    const requestFrame = () => {
      this.isFrameRequested = true;
    };
    this.encoder.paintWith(new Painter(capabilities, requestFrame, { convert }));
  }

  /** Clears the frame first. */
  place(placement: Placement, left = 0, top = 0): this {
    this.frame.clear();
    for (let row = Math.max(0, -top); row < placement.rows && top + row < this.frame.rows.length; row++)
      for (let column = 0; column < placement.cols && left + column < this.frame.cols; column++)
        putTile(this.frame.rows[top + row], left + column, { placement, row, column });
    return this;
  }

  cover(text: string, x: number, y: number): void {
    this.frame.drawRow(terminalAfter(text, text.length, 1).rowAt(0), 0, x, y, text.length);
  }

  draw(): string {
    if (this.isFrameRequested) this.encoder.repaintTiles();
    this.isFrameRequested = false;
    return this.receive(this.encoder.encode(this.frame));
  }

  sendPending(): string {
    return this.receive(this.encoder.encodePending(ROOM));
  }

  async finishConversions(count = this.conversions.length): Promise<void> {
    for (const { finish } of this.conversions.splice(0, count)) finish();
    await new Promise(setImmediate);
  }

  /** Returns what was sent between frames. */
  async settle(): Promise<string[]> {
    this.draw();
    await this.finishConversions();
    const turns: string[] = [];
    do {
      this.draw();
      turns.push(this.sendPending());
    } while (turns.at(-1));
    return turns.slice(0, -1);
  }

  pixelsAt(x: number, y: number): number[] {
    const pixels = this.outer.rowAt(y).textAt(x) === PAINTED && this.cellPixels.get(`${x},${y}`);
    return [...(pixels || new Uint32Array(CELL.width * CELL.height))];
  }

  /** Every cell above the last row has its tile's pixels, or none. */
  expectExact(): void {
    for (const [y, row] of this.frame.rows.slice(0, -1).entries()) {
      for (let x = 0; x < row.cols; x++) {
        const tile = tileAt(row, x);
        const source = tile && new Uint32Array(tile.placement.image.bytes.buffer);
        const expected = Array.from({ length: CELL.width * CELL.height }, (_, i) => {
          if (!source) return 0;
          const line = tile.row * CELL.height + Math.floor(i / CELL.width);
          return source[line * tile.placement.image.width + tile.column * CELL.width + (i % CELL.width)];
        });
        if (String(this.pixelsAt(x, y)) !== String(expected))
          expect(this.pixelsAt(x, y), `${x},${y}`).toEqual(expected);
      }
    }
  }

  private receive(bytes: Uint8Array): string {
    const text = Buffer.from(bytes).toString();
    for (const [index, part] of text.split(/\x1bP0;1;0q(.*?)\x1b\\/).entries()) {
      if (index % 2 === 0) this.outer.feed(part);
      else this.drawSixel(part);
    }
    return text;
  }

  private drawSixel(body: string): void {
    const { data32, width, height } = decode(body, { fillColor: 0 });
    const [left, top] = this.outer.cursor;
    expect(top + height / CELL.height, 'the row below a sixel').toBeLessThan(this.outer.rows);
    expect(this.outer.view().cursorVisible).toBe(false);
    for (let row = 0; row < height / CELL.height; row++) {
      for (let column = 0; column < width / CELL.width; column++) {
        const [x, y] = [left + column, top + row];
        const start = row * CELL.height * width + column * CELL.width;
        const over = (old: number, i: number) =>
          data32[start + Math.floor(i / CELL.width) * width + (i % CELL.width)] || old;
        this.cellPixels.set(`${x},${y}`, Uint32Array.from(this.pixelsAt(x, y), over));
        this.outer.feed(`\x1b[${y + 1};${x + 1}H${PAINTED}`);
      }
    }
  }
}

describe('sixel', () => {
  test('after any moves, swaps, covers and redraws, each cell shows exactly its part', async () => {
    const placements = [
      placed(6, 4, noise),
      placed(6, 4, (x, y) => ((x + y) % 5 ? 0 : RED)),
      placed(6, 4, (x, y) => (x > 9 && y % 2 ? 0 : BLUE)),
      placed(20, 9, (x, y) => noise(x >> 2, y >> 2)),
    ];
    const step = fc.record({
      placement: fc.constantFrom(0, 1, 2, 3),
      left: fc.constantFrom(0, 0, 1, 8),
      top: fc.constantFrom(0, 0, -1, 3),
      cover: fc.option(fc.tuple(fc.constantFrom('ab', '   '), fc.nat(8), fc.nat(5))),
      event: fc.constantFrom('settle', 'frame', 'convert one', 'redraw'),
    });
    const property = fc.asyncProperty(fc.array(step, { minLength: 1, maxLength: 8 }), async (steps) => {
      const stage = new Stage(SixelPainter);
      for (const { placement, left, top, cover, event } of steps) {
        stage.place(placements[placement], left, top);
        if (cover) stage.cover(...cover);
        if (event === 'redraw') stage.encoder.forget();
        stage.draw();
        if (event === 'convert one') await stage.finishConversions(1);
        stage.sendPending();
        if (event === 'settle') await stage.settle();
      }
      await stage.settle();
      stage.expectExact();
    });
    await fc.assert(property, { numRuns: 50 });
  });

  test("a large picture goes in turns that fit the room and the terminal's limit, and the cursor stays", async () => {
    const stage = new Stage(SixelPainter, 80, 12, { sixelMaxWidth: 100 });
    stage.place(placed(80, 11, (x, y) => (y < 30 ? RED : noise(x, y))));
    stage.frame.cursor = { x: 3, y: 11, visible: true };
    const turns = await stage.settle();
    expect(turns.length).toBeGreaterThan(4);
    expect(Math.max(...turns.map(({ length }) => length))).toBeLessThan(ROOM + 4200);
    expect(Math.max(...[...turns.join('').matchAll(/"1;1;(\d+)/g)].map((match) => Number(match[1])))).toBe(100);
    expect([stage.outer.cursor, stage.outer.view().cursorVisible]).toEqual([[3, 11], true]);
    stage.expectExact();
  });

  test('text beside a picture sends none of it again, and the cursor leaving it sends one cell', async () => {
    const stage = new Stage(SixelPainter).place(placed(6, 4, noise));
    stage.frame.cursor = { x: 1, y: 1, visible: true };
    await stage.settle();
    stage.cover('typed', 7, 1);
    expect(await stage.settle()).toEqual([]);
    stage.frame.cursor = { x: 9, y: 1, visible: true };
    expect(await stage.settle()).toEqual([expect.stringContaining('\x1b[2;2H\x1bP0;1;0q"1;1;4;7#')]);
  });

  test('a picture that goes is written over, since xterm keeps one that is only erased', async () => {
    const stage = new Stage(SixelPainter, 30).place(placed(10, 2, noise), 9);
    await stage.settle();
    const xterm = new TestTerminal(30, 6).feed(stage.outer.lines.slice(0, 2).join('\r\n'));
    expect(xterm.lines[1]).toContain(PAINTED);
    stage.frame.clear();
    stage.cover('x', 29, 0);
    xterm.feed(`\x1b[H${stage.draw().replace(/\x1b\[\d*[KX]/g, '')}`);
    expect(xterm.lines.join('').trim()).toBe('x');
  });

  test('the last row is drawn as half blocks', async () => {
    const stage = new Stage(SixelPainter).place(
      placed(2, 2, (_, y) => (y < 10 ? RED : BLUE)),
      0,
      4,
    );
    await stage.settle();
    expect(stage.outer.lines.slice(4)).toEqual(['##', '▀▀']);
    expect(stage.outer.styleAt(0, 5)).toMatchObject({ foreground: RGB | 0xff0000, background: RGB | 0x0000ff });
  });

  test('a moving picture is never blank, and shows a frame that came late', async () => {
    const stage = new Stage(SixelPainter).place(placed(2, 2, noise));
    await stage.settle();
    for (const color of [RED, BLUE]) expect(stage.place(placed(2, 2, () => color)).draw()).toBe('');
    expect(stage.conversions.map(({ signal }) => signal?.aborted)).toEqual([true, false]);
    await stage.finishConversions(1);
    expect(stage.draw()).toBe('');
    stage.sendPending();
    expect(stage.pixelsAt(1, 1)[0]).toBe(RED);
  });

  test('of many huge placements with little in view, only as many are scaled as there is room for', () => {
    const stage = new Stage(SixelPainter);
    const huge = { ...placed(1, 1, noise), cols: 770, rows: 770 };
    for (let x = 0; x < 12; x++) putTile(stage.frame.rows[0], x, { placement: { ...huge }, row: 0, column: 0 });
    stage.draw();
    expect(stage.conversions).toHaveLength(8);
  });

  test('a placement too large to scale whole is still drawn', async () => {
    const small = placed(2, 1, (x) => (x < CELL.width ? RED : BLUE));
    const huge = { ...small, cols: 990, rows: 700, target: { x: 0, y: 0, width: 8, height: 8 } };
    const stage = new Stage(SixelPainter).place(huge);
    await stage.settle();
    expect([3, 4, 8].map((x) => stage.pixelsAt(x, 2)[0])).toEqual([RED, BLUE, 0]);
  });
});

describe('half blocks', () => {
  const cells = (...columns: number[][]) => placed(columns.length, 1, (x, y) => columns[x][y], { width: 1, height: 2 });
  const shown = ({ outer }: Stage, x: number) => {
    const { foreground, background } = outer.styleAt(x);
    return [outer.rowAt(0).textAt(x), foreground, background];
  };

  test.each([
    ['true', RGB | 0xff0000, RGB | 0x0000ff],
    [256, PALETTE | 196, PALETTE | 21],
    [16, PALETTE | 9, PALETTE | 12],
  ] as const)('a cell shows two pixels in %s colours', async (colorDepth, upper, lower) => {
    const stage = new Stage(BlockPainter, 4, 2, { colorDepth }).place(cells([RED, BLUE]));
    await stage.settle();
    expect(shown(stage, 0)).toEqual(['▀', upper, lower]);
  });

  test("the cell's background shows through, or else the terminal's", async () => {
    const faint = pixel(255, 0, 0, 51);
    const stage = new Stage(BlockPainter, 6, 2, { background: 0xffffff });
    stage.place(cells([0, RED], [RED, 0], [0, 0], [faint, 0], [faint, 0]));
    for (const x of [0, 2, 3]) stage.frame.rows[0].cells[x * CELL_WORDS + BACKGROUND] = PALETTE | 21;
    await stage.settle();
    expect([0, 1, 2, 3, 4].map((x) => shown(stage, x))).toEqual([
      ['▄', RGB | 0xff0000, PALETTE | 21],
      ['▀', RGB | 0xff0000, DEFAULT_COLOR],
      [' ', DEFAULT_COLOR, PALETTE | 21],
      ['▀', RGB | 0x3300cc, PALETTE | 21],
      ['▀', RGB | 0xffcccc, DEFAULT_COLOR],
    ]);
  });
});

test.each([SixelPainter, BlockPainter])(
  'a damaged image is a labelled blank, and is asked for once',
  async (Painter) => {
    const placement = placed(13, 3, noise);
    const stage = new Stage(Painter, 14, 4).place({ ...placement, image: { ...placement.image, format: 'png' } });
    await stage.settle();
    expect(stage.outer.lines.map((line) => line.trimEnd())).toEqual(['', ' [bad image]', '', '']);
    expect(stage.conversions).toEqual([]);
  },
);
