/** Where images go as a pane scrolls, is erased and changes size, and when their bytes are freed. */
import { deflateSync, inflateSync } from 'node:zlib';
import fc from 'fast-check';
import { afterEach, describe, expect, test } from 'vitest';
import { Row } from '../../src/vt/grid/row.ts';
import { putInCells } from '../../src/vt/images/placing.ts';
import { loadImages, saveImages } from '../../src/vt/images/saved.ts';
import { tileAt } from '../../src/vt/images/tiles.ts';
import * as limits from '../../src/vt/limits.ts';
import { Snapshot } from '../../src/vt/snapshot.ts';
import { kitty, kittyInChunks, pngStart, randomKittyCommand } from '../support/kitty-commands.ts';
import { drawn, drawnHistory, drawnRow, show } from '../support/tiles.ts';
import { restoredCopy, TestTerminal, terminalAfter } from '../support/vt.ts';
import { joined, output, runs, size } from './arbitraries.ts';
import { checkInvariants } from './inspection.ts';

/** As a sixel would be put. */
function inCells(terminal: TestTerminal, cols: number, rows: number, bytes = new Uint8Array(3)): TestTerminal {
  const image = { format: 'rgb' as const, width: 1, height: 1, bytes, isDeflated: false };
  const crop = { x: 0, y: 0, width: 1, height: 1 };
  putInCells(
    terminal.state,
    { image, crop, cols, rows, target: { ...crop, width: cols, height: rows } },
    { scrolls: true },
  );
  return terminal;
}

function imageCount(terminal: TestTerminal): number {
  return terminal.state.images.images().length;
}

const KINDS: [string, (terminal: TestTerminal, cols: number, rows: number) => TestTerminal][] = [
  ['in cells', inCells],
  ['placed by kitty', (terminal, cols, rows) => terminal.feed(`${show(`c=${cols},r=${rows}`)}\x1b[${cols}D`)],
];

describe.each(KINDS)('an image %s', (_, put) => {
  test('scrolls into history with its text, through a flood and compression', () => {
    const terminal = put(new TestTerminal(10, 3, 100_000).feed(`${'x\r\n'.repeat(5)}>`), 2, 2);
    terminal.feed(`\r\n${'a flood\r\n'.repeat(12_000)}`);
    const { history } = terminal.state.screen;
    expect(history.canCompress).toBe(true);
    while (history.canCompress) history.compressChunk({ compress: deflateSync, expand: (bytes) => inflateSync(bytes) });
    terminal.state.images.sweep();
    const rows = [4, 5, 6, 7].map((y) => drawnRow(terminal.shownRowAt(y - terminal.historySize)));
    expect(rows).toEqual(['x', '>AA', ' BB', 'a flood']);
  });

  test('scrolls with a region, and is cut off at its edge', () => {
    const terminal = put(terminalAfter('top\r\n', 10, 4), 1, 2).feed('\x1b[2;3r');
    expect(drawn(terminal.feed('\x1b[S'))).toEqual(['top', 'B', '', '']);
    expect(drawn(terminal.feed('\x1b[T'))).toEqual(['top', '', 'B', '']);
    expect(drawn(terminal.feed('\x1b[T'))).toEqual(['top', '', '', '']);
  });

  test('is cut off by a narrow pane and does not wrap, and is whole again in a wide one', () => {
    const terminal = put(terminalAfter('>'), 8, 4).feed('\r\nend');
    const everything = (): string => [...drawnHistory(terminal), ...drawn(terminal)].join('|');
    terminal.resize(4, 3);
    expect(everything()).toBe('>AAA| BBB| CCC| DDD|end');
    terminal.feed('\r\n').resize(12, 6);
    expect(everything()).toBe('>AAAAAAAA| BBBBBBBB| CCCCCCCC| DDDDDDDD|end|');
  });

  test.each(['\x1b[2J', '\x1bc'])('is freed by %j, unless part of it is in history', (clear) => {
    expect(imageCount(put(new TestTerminal(), 2, 2).feed(clear))).toBe(0);
    const terminal = put(new TestTerminal(), 2, 4).feed(clear);
    expect([drawnHistory(terminal), drawn(terminal)]).toEqual([['AA'], ['', '', '']]);
    terminal.clearHistory();
    expect(imageCount(terminal)).toBe(0);
  });

  test('waits behind the alternate screen, whose own images go when it is next entered', () => {
    const terminal = put(new TestTerminal(), 2, 1).feed('\x1b[?1049h');
    expect(drawn(put(terminal, 3, 1))[0]).toBe('AAA');
    expect(drawn(terminal.feed(`${kitty('a=d,d=A')}\x1b[?1049l`))[0]).toBe('AA');
    expect(drawn(put(terminal.feed('\x1b[?1049h'), 3, 1).feed('\x1b[?1049l\x1b[?1049h'))[0]).toBe('');
  });

  test('stays in a synchronized update and in copy mode, though it is cleared and freed meanwhile', () => {
    const terminal = put(new TestTerminal(), 2, 1);
    const snapshot = new Snapshot(terminal);
    put(terminal.feed('\x1b[?2026h\x1b[2J\n'), 3, 1);
    expect([drawn(terminal), imageCount(terminal)]).toEqual([['AA', '', ''], 1]);
    expect(drawn(terminal.feed('\x1b[?2026l'))).toEqual(['', 'AAA', '']);
    expect(drawnRow(snapshot.images.apply(snapshot.row(0)))).toBe('AA');
  });

  test('comes back from a checkpoint; without its bytes it is blank, and no later image takes its place', () => {
    const terminal = put(new TestTerminal(), 2, 4);
    const copy = restoredCopy(terminal);
    expect([drawnHistory(copy), drawn(copy)]).toEqual([['AA'], ['BB', 'CC', 'DD']]);
    loadImages(copy.state, saveImages(terminal.state).outline, []);
    expect(drawnHistory(put(copy, 2, 1))).toEqual(['']);
  });
});

test('text and EL erase an image in cells, and leave one that kitty placed', () => {
  const [cells, placed] = KINDS.map(([, put]) => drawn(put(new TestTerminal(), 3, 2).feed('\x1b[K\x1b[1;2Hx\u0308')));
  expect([cells, placed]).toEqual([
    ['Ax\u0308A', '', ''],
    ['AAA', 'BBB', ''],
  ]);
});

test('a combining mark after a tile is dropped', () => {
  expect(drawn(inCells(new TestTerminal(), 2, 1).feed('\x1b[3G\u0308x'))[0]).toBe('AAx');
});

test('a placement that hangs over the bottom comes into view by scrolling, in a flood too, or in a taller pane', () => {
  const hanging = (): TestTerminal => terminalAfter(`${'\r\n'.repeat(2)}${show('c=1,r=12,C=1')}`);
  expect(drawn(hanging().resized(10, 5))).toEqual(['', '', 'A', 'B', 'C']);
  const flooded = hanging();
  flooded.setHistoryLimit(1000);
  expect(drawnHistory(flooded.feed('\r\n'.repeat(5)).feed('\r\n'.repeat(200))).join('')).toBe('ABCDEFGHIJKL');
});

test('a full-screen program has ids of its own', () => {
  const terminal = terminalAfter(`${show('i=1,c=2,r=1')}\x1b[?1049h${show('i=1,c=1,r=1')}${kitty('a=d,d=I,i=1')}`);
  expect(drawn(terminal.feed('\x1b[?1049l'))[0]).toBe('AA');
});

test('an upload goes on after a checkpoint', () => {
  const commands = kittyInChunks('a=T,f=100', pngStart(16, 16), 12);
  const cut = commands.lastIndexOf('\x1b_G');
  expect(drawn(restoredCopy(terminalAfter(commands.slice(0, cut))).feed(commands.slice(cut)))[0]).toBe('AA');
});

test('a row that is drawn over keeps no image alive', () => {
  const row = new Row(10);
  row.assign(terminalAfter(show('c=4,r=1')).shownRowAt(0));
  expect(row.extras.some(Boolean)).toBe(true);
  row.assign(new Row(10));
  expect(row.extras.some(Boolean)).toBe(false);
});

describe('limits', () => {
  // The store never reads the bytes, so these take no memory.
  const large = new Uint8Array(limits.MAX_IMAGE_BYTES);
  const terminals = Array.from({ length: 5 }, () => new TestTerminal());
  afterEach(() => {
    for (const terminal of terminals) terminal.feed('\x1bc');
  });

  test('frames of a video that replace each other do not pile up', () => {
    for (let frame = 0; frame < 20; frame++) inCells(terminals[0].feed('\x1b[H'), 4, 2, large.subarray(0, 2 ** 20));
    expect(imageCount(terminals[0])).toBe(2);
  });

  test('nor do kitty frames with no id, while one that could show again is kept', () => {
    const frames = (keys: string): string => show(`C=1,r=2,${keys}`).repeat(5);
    expect(imageCount(terminals[0].feed(frames('c=4')))).toBe(1);
    expect(imageCount(terminals[0].feed(frames('c=3') + frames('c=4,z=1') + frames('c=4,i=1')))).toBe(4);
  });

  test('the oldest go first, in a pane and across panes', () => {
    const put = (terminal: TestTerminal): TestTerminal => inCells(terminal, 1, 1, large).feed('\x1b[C');
    expect(drawn(put(put(put(terminals[0]))))[0]).toBe(' AA');
    for (const terminal of terminals.slice(1, 4)) put(put(terminal));
    put(terminals[4]);
    expect(terminals.map((terminal) => drawn(terminal)[0])).toEqual(['  A', 'AA', 'AA', 'AA', 'A']);
  });

  test('an image over the limit is refused, and evicts nothing', () => {
    inCells(inCells(terminals[0], 1, 1), 2, 1, new Uint8Array(limits.MAX_IMAGE_BYTES + 1));
    expect(drawn(terminals[0])[0]).toBe('A');
  });

  test('images, placements and the placements over one row are counted', () => {
    const terminal = new TestTerminal();
    const { images } = terminal.state;
    for (let id = 1; id <= limits.MAX_PANE_IMAGES + 1; id++) terminal.feed(show(`i=${id},C=1`));
    expect([imageCount(terminal), images.withId(1, 'main')]).toEqual([limits.MAX_PANE_IMAGES, undefined]);
    expect(terminal.rowAt(0).strips).toHaveLength(limits.MAX_ROW_PLACEMENTS);
    expect(terminal.feed('\n\n\n').rowAt(-1).strips).toHaveLength(limits.MAX_HISTORY_ROW_PLACEMENTS);
    for (let at = 0; at < limits.MAX_PANE_PLACEMENTS + 99; at++)
      terminal.feed(kitty(`a=p,U=1,i=${2 + (at % 1000)},p=${at + 1}`));
    expect(images.placements()).toHaveLength(limits.MAX_PANE_PLACEMENTS);
  });
});

describe('any kitty commands among other output', () => {
  const command = fc.array(fc.noBias(fc.nat(999)), { minLength: 64, maxLength: 64 }).map((choices) => {
    let next = 0;
    return randomKittyCommand((limit) => choices[next++ % choices.length] % limit);
  });
  const shortOutput = output.map((text) => (text.length < 60 ? text : '\r\n'));
  const stream = joined(fc.oneof({ arbitrary: command, weight: 2 }, shortOutput), 16).map(
    (text) => `${text}\x1b[?2026l`,
  );

  /** Every tile, checked to be one that an encoder can draw. */
  function tilesOf(terminal: TestTerminal): string[] {
    const tiles: string[] = [];
    for (let y = -terminal.historySize; y < terminal.rows; y++) {
      const row = terminal.shownRowAt(y);
      for (let x = 0; x < row.cols; x++) {
        const tile = tileAt(row, x);
        if (!tile && (row.contentAt(x) & 0x1fffff) >= 0x10eeee) expect.fail('a placeholder or a key is left');
        if (!tile) continue;
        const { image, crop, target, cols, rows } = tile.placement;
        const isInBlock =
          tile.row < rows &&
          tile.column < cols &&
          target.x + target.width <= cols + 1e-6 &&
          target.y + target.height <= rows + 1e-6;
        const isInImage = crop.x + crop.width <= image.width && crop.y + crop.height <= image.height;
        const description = JSON.stringify([x, y, tile.row, tile.column, crop, target, image.format]);
        if (!isInBlock || !isInImage || !(Math.min(crop.width, crop.height, target.width, target.height) > 0))
          expect.fail(description);
        tiles.push(description);
      }
    }
    return tiles;
  }

  test('give the same tiles and replies however they are split, swept and resized', () => {
    let withTiles = 0;
    fc.assert(
      fc.property(size, stream, fc.integer({ min: 1, max: 40 }), size, (first, text, step, later) => {
        const bytes = Buffer.from(text);
        const [whole, split] = [new TestTerminal(...first, 20).feed(bytes), new TestTerminal(...first, 20)];
        for (let at = 0; at < bytes.length; at += step) split.feed(bytes.subarray(at, at + step)).state.images.sweep();
        if (tilesOf(whole).length > 0) withTiles++;
        expect(tilesOf(split)).toEqual(tilesOf(whole));
        expect(split.events).toEqual(whole.events);
        expect(tilesOf(split.resized(...later))).toEqual(tilesOf(whole.resized(...later)));
        checkInvariants(whole, 20);
      }),
      runs(200),
    );
    expect(withTiles).toBeGreaterThan(40);
  });

  test('go on from a checkpoint as if there had been none', () => {
    fc.assert(
      fc.property(size, stream, joined(command, 4), ([cols, rows], text, more) => {
        const original = new TestTerminal(cols, rows, 20).feed(text);
        const copy = restoredCopy(original, 20);
        // Loading joins history's wrapped lines again, as a change of width does.
        for (const width of [cols + 1, cols]) original.state.screen.history.setWidth(width);
        expect(copy.ask(more)).toBe(original.ask(more));
        expect(tilesOf(copy)).toEqual(tilesOf(original));
      }),
      runs(150),
    );
  });
});
