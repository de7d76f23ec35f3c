/**
 * A pane, a frame, an encoder and an outer terminal, joined as in a client's screen. The outer terminal is qtm's own
 * emulator. A picture is compared as one letter for each cell: the colour in its middle, or a dot.
 */
import { resolve } from 'node:path';
import { crc32, deflateSync } from 'node:zlib';
import { expect, onTestFinished } from 'vitest';
import type { Rect } from '../../../src/layout/tree.ts';
import { ScreenImages } from '../../../src/mux/client/screen-images.ts';
import { Codec } from '../../../src/ui/codec/codec.ts';
import { placementView } from '../../../src/ui/codec/recipe.ts';
import { Encoder } from '../../../src/ui/render/encoder/encoder.ts';
import { Frame } from '../../../src/ui/render/frame.ts';
import { type Capabilities, guessCapabilities } from '../../../src/ui/render/outer/capabilities.ts';
import type { ImageProtocol } from '../../../src/ui/render/outer/image-protocol.ts';
import { ENTER_SCREEN } from '../../../src/ui/render/outer/screen-modes.ts';
import { PaneDrawer } from '../../../src/ui/render/pane-drawer.ts';
import type { PaneScene } from '../../../src/ui/scene.ts';
import { COLOR_KIND_MASK, RGB } from '../../../src/vt/grid/cell.ts';
import { tileAt } from '../../../src/vt/images/tiles.ts';
import { TestTerminal, terminalAfter } from '../../support/vt.ts';

export const CELL = { width: 8, height: 16 };
export const COLORS = { R: [255, 0, 0], G: [0, 255, 0], B: [0, 0, 255], Y: [255, 255, 0] };
const ROOM_BYTES = 24 * 1024;

export const codec = new Codec({ script: () => resolve('dist/image-codec.cjs') });

/** RGB pixels. `letters` are the colours of the quadrants, across and then down. */
export function quadrants(width: number, height: number, letters = 'RGBY'): Buffer {
  const pixels = Buffer.alloc(width * height * 3);
  for (let y = 0; y < height; y++)
    for (let x = 0; x < width; x++)
      pixels.set(COLORS[letters[(y < height / 2 ? 0 : 2) + (x < width / 2 ? 0 : 1)]], 3 * (y * width + x));
  return pixels;
}

/** At level 0 the file is as large as its pixels. */
export function quadrantsPng(width: number, height: number, letters = 'RGBY', level = 6): Buffer {
  const word = (value: number) => Buffer.from(Uint32Array.of(value).buffer).reverse();
  const chunk = (type: string, ...data: Buffer[]) => {
    const body = Buffer.concat([Buffer.from(type), ...data]);
    return Buffer.concat([word(body.length - 4), body, word(crc32(body))]);
  };
  const pixels = quadrants(width, height, letters);
  const lines = Array.from({ length: height }, (_, y) => [
    Buffer.of(0),
    pixels.subarray(3 * width * y, 3 * width * (y + 1)),
  ]);
  return Buffer.concat([
    Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'),
    chunk('IHDR', word(width), word(height), Buffer.of(8, 2, 0, 0, 0)),
    chunk('IDAT', deflateSync(Buffer.concat(lines.flat()), { level })),
    chunk('IEND'),
  ]);
}

export function kitty(keys: string, data?: Buffer): string {
  return `\x1b_G${keys},q=2;${data?.toString('base64') ?? ''}\x1b\\`;
}

function letterOf(channels: ArrayLike<number>): string {
  const near = Object.entries(COLORS).find(([, color]) =>
    color.every((value, at) => Math.abs(value - channels[at]) < 80),
  );
  return near?.[0] ?? '?';
}

async function letterAt(terminal: TestTerminal, x: number, y: number): Promise<string> {
  const row = terminal.shownRowAt(y);
  const tile = tileAt(row, x);
  if (tile) {
    const view = placementView(tile.placement, { width: 3, height: 3 });
    const pixels = await codec.convert(tile.placement.image, { ...view, output: 'rgba' });
    if (!pixels) return '!';
    const at = 4 * ((3 * tile.row + 1) * view.width + 3 * tile.column + 1);
    if (pixels[at + 3] > 127) return letterOf(pixels.subarray(at));
  }
  const text = row.textAt(x);
  const { foreground, background } = row.styleAt(x);
  const color = '▀▄█'.includes(text) ? foreground : background;
  if ((color & COLOR_KIND_MASK) === RGB) return letterOf([(color >> 16) & 255, (color >> 8) & 255, color & 255]);
  return text.trim() || '.';
}

export async function lettersOn(terminal: TestTerminal): Promise<string[]> {
  const lines: string[] = [];
  for (let y = 0; y < terminal.rows; y++) {
    let line = '';
    for (let x = 0; x < terminal.cols; x++) line += await letterAt(terminal, x, y);
    lines.push(line.replace(/\.+$/, ''));
  }
  while (lines.at(-1) === '') lines.pop();
  return lines;
}

/** The pane starts in the third column and the second row, and has a column and a row to spare after it. */
export class ImageStage {
  readonly pane: TestTerminal;
  readonly outer: TestTerminal;
  readonly encoder: Encoder;
  readonly images: ScreenImages;
  /** All that the outer terminal has been sent. */
  sent = '';
  cleanup = '';
  /** Is filled with `#`, as a dialog would cover it. */
  cover: Rect | undefined;
  isPaneShown = true;
  private readonly frame: Frame;

  constructor(protocol: ImageProtocol | 'off', { cols = 10, rows = 6, known = {} as Partial<Capabilities> } = {}) {
    this.pane = new TestTerminal(cols, rows);
    this.outer = terminalAfter(ENTER_SCREEN, cols + 3, rows + 2);
    this.pane.cellPixels = this.outer.cellPixels = CELL;
    this.frame = new Frame(cols + 3, rows + 2);
    const guessed = guessCapabilities({ COLORTERM: 'truecolor' });
    const capabilities = { ...guessed, cellWidth: CELL.width, cellHeight: CELL.height, ...known };
    this.encoder = new Encoder(capabilities);
    const output = {
      requestFrame: () => this.encoder.repaintTiles(),
      sendNow: (sequence: string) => this.send(Buffer.from(sequence)),
      cleanupChanged: (cleanup: string) => {
        this.cleanup = cleanup;
      },
    };
    this.images = new ScreenImages(this.encoder, capabilities, output, codec);
    this.images.use(protocol);
    onTestFinished(() => void this.images.close());
  }

  /** One frame, and one window of what goes between frames. Returns what was sent. */
  draw(): string {
    const { frame, pane, cover } = this;
    const rect = { x: 2, y: 1, width: pane.cols, height: pane.rows };
    frame.clear();
    if (this.isPaneShown) new PaneDrawer({ terminal: pane } as unknown as PaneScene, rect, frame.bounds).draw(frame);
    if (cover) frame.draw(terminalAfter('#'.repeat(cover.width * cover.height), cover.width, cover.height), cover);
    return this.send(this.encoder.encode(frame)) + this.send(this.encoder.encodePending(ROOM_BYTES));
  }

  /** The outer terminal from the pane's first cell on. Anything to the left of the pane or above it fails the test. */
  async letters(): Promise<string[]> {
    const [above = '', ...lines] = await lettersOn(this.outer);
    expect(above + lines.map((line) => line.slice(0, 2)).join('')).toMatch(/^\.*$/);
    return lines.map((line) => line.slice(2));
  }

  /** Draws until the outer terminal shows these lines. */
  async shows(...lines: string[]): Promise<void> {
    const drawn = () => {
      this.draw();
      return this.letters();
    };
    await expect.poll(drawn, { interval: 1 }).toEqual(lines);
  }

  count(pattern: RegExp): number {
    return this.sent.match(new RegExp(pattern, 'g'))?.length ?? 0;
  }

  private send(bytes: Uint8Array): string {
    const text = Buffer.from(bytes).toString();
    this.outer.feed(text);
    this.sent += text;
    return text;
  }
}
