import { deflateSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { placeholderText } from '../../../src/ui/render/images/kitty-marks.ts';
import { guessCapabilities } from '../../../src/ui/render/outer/capabilities.ts';
import { imageProtocolOf, imageQueries } from '../../../src/ui/render/outer/image-protocol.ts';
import { ImageStage, kitty, quadrants, quadrantsPng } from './image-stage.ts';

/** Four cells by four. */
const PNG = quadrantsPng(32, 64);
const WHOLE = ['RRGG', 'RRGG', 'BBYY', 'BBYY'];
const PLACEHOLDER = /\u{10eeee}/u;
const UPLOAD = /_Ga=t,/;

function sixelQuadrants(): string {
  const band = (top: number, [left, right]: number[], from: number, to: number) => {
    const bits = [0, 1, 2, 3, 4, 5].reduce(
      (all, bit) => (top + bit >= from && top + bit < to ? all | (1 << bit) : all),
      0,
    );
    const run = `!16${String.fromCharCode(63 + bits)}`;
    return `#${left}${run}#${right}${run}$`;
  };
  const bands = Array.from({ length: 11 }, (_, at) => band(6 * at, [1, 2], 0, 32) + band(6 * at, [3, 4], 32, 64));
  return `\x1bP0;1q"1;1;32;64#1;2;100;0;0#2;2;0;100;0#3;2;0;0;100#4;2;100;100;0${bands.join('-')}\x1b\\`;
}

const placeholderRows = [0, 1, 2, 3].map((row) => [0, 1, 2, 3].map((column) => placeholderText(row, column)).join(''));

/** Each draws the same picture at the cursor. */
const PROGRAMS = {
  'a kitty PNG': kitty('a=T,f=100', PNG),
  'compressed kitty pixels': kitty('a=T,f=24,s=32,v=64,o=z', deflateSync(quadrants(32, 64))),
  'kitty placeholders': `${kitty('a=T,f=100,U=1,i=7,c=4,r=4', PNG)}\x1b[38;5;7m${placeholderRows.join('\x1b[4D\x1b[B')}\x1b[m`,
  sixel: sixelQuadrants(),
  'OSC 1337': `\x1b]1337;File=inline=1:${PNG.toString('base64')}\x07`,
};

/** What each kind of terminal is sent, and what it must never be sent. */
const SIGNS = {
  placeholders: [PLACEHOLDER, /\x1bP|C=1/],
  placements: [/a=p,.*C=1/, /\x1bP|\u{10eeee}/u],
  sixel: [/\x1bP[\d;]*q/, /\x1b_|\u{10eeee}/u],
  blocks: [/[34]8;2;/, /\x1b[_P]|\u{10eeee}/u],
};

describe.each(['placeholders', 'placements', 'sixel', 'blocks'] as const)('on a terminal that takes %s', (protocol) => {
  test.each(Object.entries(PROGRAMS))('%s is shown, covered, scrolled, hidden and cleared', async (_, output) => {
    const stage = new ImageStage(protocol);
    stage.pane.feed(output);
    await stage.shows(...WHOLE);
    stage.cover = { x: 3, y: 2, width: 2, height: 2 };
    await stage.shows('RRGG', 'R##G', 'B##Y', 'BBYY');
    stage.cover = undefined;
    stage.pane.feed('\x1b[6H\nend');
    const scrolled = [...WHOLE.slice(1), '', '', 'end'];
    await stage.shows(...scrolled);
    stage.isPaneShown = false;
    await stage.shows();
    stage.isPaneShown = true;
    stage.encoder.forget();
    await stage.shows(...scrolled);
    stage.pane.feed('\x1b[2J');
    await stage.shows();
    const [expected, forbidden] = SIGNS[protocol];
    expect(stage.sent).toMatch(expected);
    expect(stage.sent).not.toMatch(forbidden);
    expect(stage.count(UPLOAD)).toBe(protocol.startsWith('place') ? 1 : 0);
  });

  test.each([
    [
      'is cut off at the edge of its pane',
      `\x1b[8G${kitty('a=T,f=100', PNG)}`,
      ['RRG', 'RRG', 'BBY', 'BBY'].map((line) => `.......${line}`),
    ],
    ['is cropped', kitty('a=T,f=100,x=8,y=16,w=24,h=32', PNG), ['RGG', 'BYY']],
    ['is stretched', kitty('a=T,f=100,c=8,r=2', PNG), ['RRRRGGGG', 'BBBBYYYY']],
    [
      'has two sizes at once',
      `${kitty('a=T,f=100,i=1,C=1', PNG)}\x1b[6G${kitty('a=p,i=1,c=2,r=2')}`,
      ['RRGG.RG', 'RRGG.BY', 'BBYY', 'BBYY'],
    ],
  ])('an image %s', async (_, output, lines) => {
    const stage = new ImageStage(protocol);
    stage.pane.feed(output);
    await stage.shows(...lines);
  });
});

test('with images off, they are blanks', async () => {
  const stage = new ImageStage('off');
  stage.pane.feed(`${PROGRAMS['a kitty PNG']}\x1b[5Hend`);
  await stage.shows('', '', '', '', 'end');
  expect(stage.sent).not.toMatch(/\x1b[_P]/);
});

test('placeholders keep their colour on a terminal that is taken to have 16', async () => {
  const stage = new ImageStage('placeholders', { known: { colorDepth: 16 } });
  stage.pane.feed(PROGRAMS['a kitty PNG']);
  await stage.shows(...WHOLE);
});

test('an image of more columns than placeholders can count is shown whole', async () => {
  const stage = new ImageStage('placeholders', { cols: 300, rows: 2 });
  stage.pane.feed(kitty('a=T,f=100,C=1', quadrantsPng(2400, 32)));
  await stage.shows('R'.repeat(150) + 'G'.repeat(150), 'B'.repeat(150) + 'Y'.repeat(150));
});

describe.each(['placeholders', 'placements'] as const)('uploads for %s', (protocol) => {
  /** About 400 KB, which is over twenty windows. */
  const large = (letters: string) => `\x1b[H${kitty('a=T,f=100,i=1,c=4,r=4,C=1', quadrantsPng(256, 512, letters, 0))}`;
  const held = (stage: ImageStage) => stage.outer.state.images.images().map(({ image }) => Buffer.from(image.bytes));

  test('a PNG goes as it is, and is deleted when its pane deletes it', async () => {
    const stage = new ImageStage(protocol);
    stage.pane.feed(kitty('a=T,f=100,i=1', PNG));
    await stage.shows(...WHOLE);
    expect(held(stage)).toEqual([PNG]);
    stage.pane.feed(kitty('a=d,d=I,i=1'));
    await expect.poll(() => [stage.draw(), held(stage)]).toEqual(['', []]);
  });

  test('text goes out between the chunks of a large image', async () => {
    const stage = new ImageStage(protocol);
    stage.pane.feed(large('RGBY'));
    expect(stage.draw().length).toBeLessThan(32 * 1024);
    stage.pane.feed('\x1b[5Hkey');
    expect(stage.draw()).toMatch(/^[^_]*key.*m=1,q=2;[^_]*$/s);
    await stage.shows(...WHOLE, 'key');
    expect(stage.count(UPLOAD)).toBe(1);
  });

  test('a stream that outruns the terminal skips images, keeps moving and never goes blank', async () => {
    const stage = new ImageStage(protocol);
    const frames = ['RRRR', 'GGGG', 'BBBB'].map(large);
    stage.pane.feed(large('YYYY'));
    await stage.shows('YYYY', 'YYYY', 'YYYY', 'YYYY');
    const seen = new Set<string>();
    for (let turn = 0; turn < 72; turn++) {
      if (turn % 4 === 0) stage.pane.feed(frames[Math.floor(turn / 24)]);
      stage.draw();
      const letters = (await stage.letters()).join('');
      expect(letters).toMatch(/^([RGBY])\1{15}$/);
      seen.add(letters);
    }
    expect(seen.size).toBeGreaterThan(2);
    // Of 19 images.
    expect(stage.count(UPLOAD)).toBeLessThan(6);
    expect(held(stage).length).toBeLessThan(3);
    stage.pane.feed(large('RGBY'));
    await stage.shows(...WHOLE);
  });

  test('a dialog cuts an image back while another is on its way', async () => {
    const stage = new ImageStage(protocol);
    stage.pane.feed(`\x1b[6G${PROGRAMS['a kitty PNG']}`);
    await stage.shows(...WHOLE.map((line) => `.....${line}`));
    stage.pane.feed(large('RGBY'));
    stage.draw();
    stage.cover = { x: 9, y: 1, width: 2, height: 4 };
    stage.draw();
    expect(await stage.letters()).toEqual(['.....RR##', '.....RR##', '.....BB##', '.....BB##']);
    await stage.shows('RRGG.RR##', 'RRGG.RR##', 'BBYY.BB##', 'BBYY.BB##');
  });

  test("the client's cleanup deletes qtm's images and no others, even in the middle of an upload", async () => {
    const stage = new ImageStage(protocol);
    const foreign = quadrantsPng(2, 2);
    stage.outer.feed(kitty('a=t,f=100,i=1', foreign));
    stage.pane.feed(`\x1b[6G${PROGRAMS['a kitty PNG']}`);
    await stage.shows(...WHOLE.map((line) => `.....${line}`));
    stage.pane.feed(large('RGBY'));
    stage.draw();
    expect(stage.outer.ask(stage.cleanup)).toBe('');
    expect(held(stage)).toEqual([foreign]);
  });

  test('an image that cannot be decoded holds up no other', async () => {
    const stage = new ImageStage(protocol);
    const jpeg = Buffer.from('ffd8ffc0001108001000080301220002110103110100', 'hex');
    stage.pane.feed(`\x1b[5H\x1b]1337;File=inline=1:${jpeg.toString('base64')}\x07`);
    stage.draw();
    stage.pane.feed(`\x1b[H${PROGRAMS['a kitty PNG']}`);
    await stage.shows(...WHOLE, '?');
    expect(stage.count(UPLOAD)).toBe(1);
  });
});

describe('what a terminal is asked and gets', () => {
  const cell = { cellWidth: 8, cellHeight: 16 };
  test.each([
    ['kitty', { version: 'kitty(0.41.1)', kittyGraphics: true }, 'kitty', 'placeholders'],
    ['an old kitty', { version: 'kitty(0.26.5)', kittyGraphics: true }, 'kitty', 'placements'],
    ['Ghostty', { version: 'ghostty 1.2.0', kittyGraphics: true }, 'kitty', 'placeholders'],
    ['Ghostty with images off', { version: 'ghostty 1.2.0' }, 'kitty', 'blocks'],
    [
      'WezTerm',
      { version: 'WezTerm 20240203', kittyGraphics: true, sixel: true, ...cell },
      'kitty sixel',
      'placements',
    ],
    ['xterm', { version: 'XTerm(379)', sixel: true, ...cell }, 'kitty sixel', 'sixel'],
    ['sixel without a cell size', { sixel: true }, 'sixel', 'blocks'],
    ['tmux', { version: 'tmux 3.6a', sixel: true, ...cell }, '', 'blocks'],
    ['Terminal.app and mosh', {}, '', 'blocks'],
  ])('%s', (_, answers, asked, protocol) => {
    const known = { ...guessCapabilities({ TERM: 'xterm-kitty' }), ...answers };
    const queries = imageQueries(known);
    expect(
      [queries.includes('\x1b_G') && 'kitty', /\x1b\[\?[\d;]+S/.test(queries) && 'sixel'].filter(Boolean).join(' '),
    ).toBe(asked);
    expect(imageProtocolOf(known)).toBe(protocol);
  });
});
