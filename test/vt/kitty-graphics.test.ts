import { deflateSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { captureAll, capturePaneText } from '../../src/vt/capture.ts';
import { PLACEHOLDER_MARKS } from '../../src/vt/images/kitty/marks.ts';
import { tileAt } from '../../src/vt/images/tiles.ts';
import { Snapshot } from '../../src/vt/snapshot.ts';
import { kitty, kittyInChunks, placeholder, pngStart } from '../support/kitty-commands.ts';
import { drawn, drawnRow, show } from '../support/tiles.ts';
import { TestTerminal, terminalAfter } from '../support/vt.ts';

const PIXEL = Buffer.from([1, 2, 3]);
const ONE_PIXEL = 'f=24,s=1,v=1';

function storedIds(terminal: TestTerminal): number[] {
  return terminal.state.images.images().map(({ id }) => id);
}

function placementOf(keys: string) {
  const { image: _, ...layout } = tileAt(
    terminalAfter(kitty(`a=T,f=100,${keys}`, pngStart(32, 32)), 40, 20).shownRowAt(0),
    0,
  ).placement;
  return layout;
}

describe('transmission', () => {
  const pixels = Buffer.from(Array.from({ length: 24 }, (_, at) => at));
  const png = pngStart(4, 2);

  test.each([
    ['f=24,s=4,v=2', pixels, { format: 'rgb', width: 4, height: 2, isDeflated: false }],
    ['s=3,v=2', pixels, { format: 'rgba', width: 3, height: 2, isDeflated: false }],
    ['f=32,s=3,v=2,o=z', deflateSync(pixels), { format: 'rgba', width: 3, height: 2, isDeflated: true }],
    ['f=100', png, { format: 'png', width: 4, height: 2, isDeflated: false }],
    ['f=100,o=z,S=33', deflateSync(png), { format: 'png', width: 4, height: 2, isDeflated: true }],
  ])('%s is kept as it was sent, in chunks of any size, and answered once', (keys, bytes, header) => {
    for (const chunkBytes of [1, 2, 3, 7, 3072]) {
      const terminal = new TestTerminal();
      expect(terminal.ask(kittyInChunks(`i=7,${keys}`, bytes, chunkBytes))).toBe('\x1b_Gi=7;OK\x1b\\');
      const { image } = terminal.state.images.withId(7, 'main');
      expect(image).toEqual({ ...header, bytes: new Uint8Array(bytes) });
      expect(image.bytes.buffer.byteLength).toBe(bytes.length);
    }
  });

  test('chunks may be empty, repeat their keys, and have text between them; the last decides the place', () => {
    const keys = 'a=T,f=24,s=2,v=1,c=1,r=1';
    expect(
      drawn(terminalAfter(`${kitty(`${keys},m=1`)}x${kitty('m=1', PIXEL)}${kitty('m=1', PIXEL)}y${kitty('m=0')}`))[0],
    ).toBe('xyA');
    expect(drawn(terminalAfter(kitty(`${keys},m=1`, PIXEL) + kitty(`${keys},m=0`, PIXEL)))[0]).toBe('A');
  });

  test('an upload that was cut short does not spoil the next, even one of the same file', () => {
    const whole = kittyInChunks('a=T,f=100,i=1', pngStart(8, 16), 12);
    const cut = whole.slice(0, whole.lastIndexOf('\x1b_G'));
    expect(terminalAfter(cut + whole).state.images.withId(1, 'main').image.bytes).toHaveLength(33);
    expect(drawn(terminalAfter(cut + show('c=2,r=1')))[0]).toBe('AA');
  });

  test('a number is given a free id, and names the newest image that has it', () => {
    const terminal = terminalAfter(kitty(`i=1,${ONE_PIXEL}`, PIXEL));
    expect(terminal.ask(kitty(`I=9,${ONE_PIXEL}`, PIXEL).repeat(2))).toBe(
      '\x1b_Gi=2,I=9;OK\x1b\\\x1b_Gi=3,I=9;OK\x1b\\',
    );
    expect(terminal.ask(kitty('a=p,I=9,p=4'))).toBe('\x1b_Gi=3,I=9,p=4;OK\x1b\\');
  });

  test('sending an id again replaces the image and removes its placements, unless the new one is damaged', () => {
    const terminal = terminalAfter(show('i=1,c=2,r=1') + kitty('i=1,f=100', 'not a PNG'));
    expect(drawn(terminal)[0]).toBe('AA');
    expect(drawn(terminal.feed(kitty(`i=1,${ONE_PIXEL}`, PIXEL)))[0]).toBe('');
    expect(terminal.state.images.byteSize).toBe(3);
  });
});

describe('answers', () => {
  test('a query is answered in order with other replies, and stores and replaces nothing', () => {
    const terminal = terminalAfter(show('i=31,c=1,r=1,C=1'));
    const query = kitty(`a=q,i=31,t=d,${ONE_PIXEL}`, PIXEL);
    expect(terminal.ask(`\x1b[5n${query}\x1b[6n`)).toBe('\x1b[0n\x1b_Gi=31;OK\x1b\\\x1b[1;1R');
    expect(drawn(terminal)[0]).toBe('A');
  });

  test.each([
    ...[...'fts'].map((medium) => [`a=q,t=${medium},${ONE_PIXEL}`, '/tmp/picture', 'ENOTSUP']),
    ['a=T,t=f,f=100', '/tmp/picture', 'ENOTSUP'],
    ...[...'fc'].map((action) => [`a=${action}`, '', 'ENOTSUP']),
    [`a=T,P=2,${ONE_PIXEL}`, 'abc', 'ENOTSUP'],
    ['a=p', '', 'ENOENT'],
    ['a=k', '', 'EINVAL'],
    [`I=2,${ONE_PIXEL}`, 'abc', 'EINVAL'],
    [`c=-1,${ONE_PIXEL}`, 'abc', 'EINVAL'],
    ['f=8,s=1,v=1', 'a', 'EINVAL'],
    ['f=24', 'abc', 'EINVAL'],
    [`o=z,${ONE_PIXEL}`, 'no zlib at all', 'EINVAL'],
    ['f=24,s=2,v=1', 'abc', 'ENODATA'],
    ['f=100', 'GIF89a\x01\0\x01\0\0\0\0', 'EBADPNG'],
    ['f=100', pngStart(16_385, 1), 'EFBIG'],
    ['f=100,o=z', deflateSync(pngStart(6000, 6000)), 'EFBIG'],
    ['f=100,o=z,S=100000000', deflateSync(pngStart(1, 1)), 'EFBIG'],
    ['s=6000,v=6000,o=z', deflateSync('a'), 'EFBIG'],
    ['s=5000,v=5000', 'a', 'EFBIG'],
  ])('%s is refused, and nothing else changes (%#)', (keys, payload, code) => {
    const terminal = new TestTerminal();
    expect(terminal.ask(`${kitty(`i=5,${keys}`, payload)}ok`)).toMatch(
      new RegExp(`^\x1b_Gi=5(,I=2)?;${code}:[ -~]+\x1b\\\\$`),
    );
    expect([drawn(terminal), storedIds(terminal)]).toEqual([['ok', '', ''], []]);
  });

  test('the animation controls that kitten icat sends get no answer, which the shell would read', () => {
    const terminal = terminalAfter(show('I=7,c=1,r=1'));
    expect([terminal.ask(kitty('a=a,I=7,s=3,v=1')), drawn(terminal)[0]]).toEqual(['', 'A']);
  });

  test('q=1 silences success, q=2 errors too, and a command that names no image is never answered', () => {
    const isAnswered = (keys: string): boolean[] =>
      ['abc', 'a'].map((payload) => new TestTerminal().ask(kitty(`${keys},${ONE_PIXEL}`, payload)) !== '');
    expect(['i=1', 'i=1,q=1', 'i=1,q=2', 'a=T'].map(isAnswered)).toEqual([
      [true, true],
      [false, true],
      [false, false],
      [false, false],
    ]);
  });
});

describe('placements', () => {
  const whole = { x: 0, y: 0, width: 32, height: 32 };

  test.each([
    ['q=2', 4, 2, whole, [0, 0, 4, 2]],
    ['c=3,r=5', 3, 5, whole, [0, 0, 3, 5]],
    ['c=5', 5, 3, whole, [0, 0, 5, 2.5]],
    ['r=1', 2, 1, whole, [0, 0, 2, 1]],
    ['X=4,Y=4', 5, 3, whole, [0.5, 0.25, 4, 2]],
    ['X=4,c=2,r=1', 2, 1, whole, [0.5, 0, 1.5, 1]],
    ['x=8,y=16,w=12,h=99', 2, 1, { x: 8, y: 16, width: 12, height: 16 }, [0, 0, 1.5, 1]],
    ['c=1980,r=1', 990, 1, { ...whole, width: 16 }, [0, 0, 990, 1]],
  ])('%s lays 32 by 32 pixels over %i by %i cells', (keys, cols, rows, crop, [x, y, width, height]) => {
    expect(placementOf(keys)).toEqual({ cols, rows, crop, target: { x, y, width, height } });
  });

  test('the cursor goes to the cell after the last, scrolling if it must, or stays with C=1', () => {
    const placed = terminalAfter(`\r\n\r\nab${show('c=2,r=2')}c`);
    expect([drawn(placed), placed.historySize]).toEqual([['', 'abAA', '  BBc'], 1]);
    expect(terminalAfter(show('c=10,r=1')).cursor).toEqual([0, 1]);
    expect(terminalAfter(`ab${show('c=2,r=9,C=1')}`).cursor).toEqual([2, 0]);
  });

  test('a placement with an id moves, keeping its identity, and one without is added', () => {
    const terminal = terminalAfter(show('i=1,p=1,c=1,r=1'));
    const { placement } = tileAt(terminal.shownRowAt(0), 0);
    terminal.feed(`\r\n${kitty('a=p,i=1,p=1,c=1,r=1')}\r\n${kitty('a=p,i=1,c=1,r=1').repeat(2)}`);
    expect(drawn(terminal)).toEqual(['', 'A', 'AA']);
    expect(tileAt(terminal.shownRowAt(1), 0).placement).toBe(placement);
  });

  test('it covers text, or with a negative z lies under it, and far below zero under backgrounds too', () => {
    const over = (z: number): string => drawn(terminalAfter(`${show(`c=6,r=1,C=1,z=${z}`)}a 語\x1b[41m `))[0];
    expect([0, -1, -(2 ** 30) - 1].map(over)).toEqual(['AAAAAA', 'aA語AA', 'aA語 A']);
  });

  test('the higher z is on top, and then the higher id', () => {
    const topWidth = (first: string, second: string): number =>
      tileAt(terminalAfter(show(`${first},c=1,r=1,C=1`) + show(`${second},c=2,r=1`)).shownRowAt(0), 0).placement.cols;
    expect([topWidth('i=1,z=1', 'i=2'), topWidth('i=2', 'i=1'), topWidth('i=1', 'i=2')]).toEqual([1, 1, 2]);
  });
});

describe('placeholders', () => {
  const virtual = (keys: string): string => kitty(`a=T,U=1,f=100,${keys}`, pngStart(16, 32));
  const places = (terminal: TestTerminal): string[] =>
    [0, 1, 2, 3]
      .map((x) => tileAt(terminal.shownRowAt(0), x))
      .map((tile) => (tile ? `${tile.row},${tile.column}` : '-'));

  test('each of the 297 marks stays in its placeholder’s cell', () => {
    expect(PLACEHOLDER_MARKS).toHaveLength(297);
    const terminal = terminalAfter(`${virtual('i=1,c=297,r=297')}\x1b[38;5;1m`, 1, 1);
    for (let x = 0; x < 297; x++) {
      expect(tileAt(terminal.feed(`\r${placeholder(x, x, 0)}`).shownRowAt(0), 0)).toMatchObject({ row: x, column: x });
    }
  });

  test('marks that are left out come from the cell to the left', () => {
    const placesOf = (cells: string): string[] =>
      places(terminalAfter(`${virtual('i=1,c=3,r=2')}\x1b[38;5;1m${cells}`));
    expect(placesOf(placeholder(1) + placeholder().repeat(3))).toEqual(['1,0', '1,1', '1,2', '-']);
    expect(placesOf(`${placeholder(1, 1)}${placeholder(1)}${placeholder(0)}x`)).toEqual(['1,1', '1,2', '0,0', '-']);
  });

  test('the colour and the third mark name the image, and the underline colour the placement', () => {
    const id = 0x02010203;
    const terminal = terminalAfter(virtual(`i=${id},p=1,c=4,r=1`) + kitty(`a=p,U=1,i=${id},p=2,c=2,r=2`));
    terminal.feed(`\x1b[38;2;1;2;3m${placeholder(0, 0)}\x1b[58;5;1m${placeholder(0, 0, 2)}${placeholder()}`);
    expect(places(terminal)).toEqual(['-', '0,0', '0,1', '-']);
    expect(tileAt(terminal.shownRowAt(0), 1).placement.target).toEqual({ x: 1.5, y: 0, width: 1, height: 1 });
  });

  test('they are blank until their image comes, and again once it is deleted', () => {
    const terminal = terminalAfter(`\x1b[38;5;1m${placeholder(0, 0)}x`);
    expect(terminal.view().rowAt(0).contentAt(0)).toBe(0);
    expect(drawn(terminal.feed(virtual('i=1') + kitty('a=d,d=A')))[0]).toBe('Ax');
    expect(drawn(terminal.feed(kitty('a=d,d=i,i=1')))[0]).toBe(' x');
  });

  test('copying, searching and capturing see blanks, on the screen and in history', () => {
    const line = `a${placeholder(0, 0)}${placeholder()}o\u0308\r\n`;
    const terminal = terminalAfter(virtual('i=1') + show('c=9,r=3,C=1') + line.repeat(4));
    const text = 'a  o\u0308\n'.repeat(4);
    expect(`${captureAll(terminal)}\n`).toBe(text);
    expect(capturePaneText(terminal, { start: -2, end: 2, escapes: true })).toBe(text);
    expect(new Snapshot(terminal).text).toBe(`${text}\n`);
  });
});

describe('deletion', () => {
  const scene = [
    show('i=1,p=1,c=2,r=1'),
    `\x1b[1;5H${kitty('a=p,i=1,p=2,c=1,r=1')}`,
    `\x1b[2;2H${show('I=8,c=1,r=2,z=3')}`,
    kitty(`i=3,${ONE_PIXEL}`, PIXEL),
    '\x1b[3;2H',
  ].join('');

  test.each([
    ['a', '', '||', [3]],
    ['i', 'i=1', '| A| B', [2, 3]],
    ['i', 'i=1,p=2', 'AA| A| B', [1, 2, 3]],
    ['i', 'i=3', 'AA  A| A| B', [1, 2]],
    ['n', 'I=8', 'AA  A||', [1, 3]],
    ['c', '', 'AA  A||', [1, 3]],
    ['p', 'x=2,y=1', '    A| A| B', [1, 2, 3]],
    ['q', 'x=2,y=2,z=3', 'AA  A||', [1, 3]],
    ['q', 'x=2,y=2,z=0', 'AA  A| A| B', [1, 2, 3]],
    ['r', 'x=2,y=3', 'AA  A||', [1]],
    ['x', 'x=2', '    A||', [1, 3]],
    ['y', 'y=1', '| A| B', [2, 3]],
    ['z', 'z=3', 'AA  A||', [1, 3]],
  ])('d=%s with %j leaves %j, and only the capital frees images', (letter, keys, screen, keptIds) => {
    const outcome = (deletion: string) => {
      const terminal = terminalAfter(scene);
      expect(terminal.ask(kitty(`a=d,d=${deletion},${keys}`))).toBe('');
      return [drawn(terminal).join('|'), storedIds(terminal)];
    };
    expect(outcome(letter)).toEqual([screen, [1, 2, 3]]);
    expect(outcome(letter.toUpperCase())).toEqual([screen, keptIds]);
  });

  test('deleting all spares history, and deleting by id does not', () => {
    const terminal = terminalAfter(`${show('i=1,c=1,r=1')}\n\n\n${kitty('a=d,d=A')}`);
    expect(drawnRow(terminal.shownRowAt(-1))).toBe('A');
    expect(drawnRow(terminal.feed(kitty('a=d,d=I,i=1')).shownRowAt(-1))).toBe('');
  });
});
