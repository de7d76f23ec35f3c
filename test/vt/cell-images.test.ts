import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readHeader } from '../../src/vt/images/headers.ts';
import { SixelMeter } from '../../src/vt/images/sixel-meter.ts';
import { MAX_IMAGE_SIDE, MAX_IMAGE_STRING_BYTES, MAX_STRING_BYTES } from '../../src/vt/limits.ts';
import { bytesOf } from '../../src/vt/parser/unfinished.ts';
import {
  bareTiff,
  inlineFile,
  inTmuxWrapper,
  multipartFile,
  picture,
  placementAt,
  pngOfSize,
  sixel,
} from '../support/cell-images.ts';
import { TestTerminal, terminalAfter } from '../support/vt.ts';
import { runs } from './arbitraries.ts';

const bands = (count: number, width = 30) => Array(count).fill(`!${width}~`).join('-');
const hex = (text: string) => Buffer.from(text.replaceAll(' ', ''), 'hex');

describe('a header', () => {
  const jpeg = hex('ffd8 ffe2000b ffc00011080001 0001 ffffc20011 08 0438 0780 03');

  test.each([
    ['png', pngOfSize(1920, 1080)],
    ['gif', hex('474946383961 8007 3804')],
    ['jpeg', jpeg],
  ])('gives the size of a %s, and nothing else when it is cut short', (format, file) => {
    const header = { format, width: 1920, height: 1080 };
    expect(readHeader(file)).toEqual(header);
    for (let length = 0; length < file.length; length++)
      expect([undefined, header]).toContainEqual(readHeader(file.subarray(0, length)));
  });

  test('gives nothing for an image with no pixels, or another kind of file', () => {
    expect(readHeader(pngOfSize(0, 5))).toBeUndefined();
    expect(readHeader(Buffer.from('%PDF-1.7 and then some more bytes'))).toBeUndefined();
  });
});

describe('sixel', () => {
  test.each([
    ['~~~', 3, 6],
    ['@', 1, 1],
    ['#1;2;100;0;0!12~$#2!20A-B', 20, 8],
    ['!1\r\n2~', 12, 6],
    ['!0~!~', 2, 6],
    ['~!50?--', 1, 6],
    ['"1;1;30;40', 30, 40],
    ['"1;1;2;2~~~-~', 3, 12],
    ['"2;1~', 1, 6],
  ])('%j is %i by %i pixels', (data, width, height) => {
    expect(placementAt(terminalAfter(sixel(data)))?.image).toMatchObject({ format: 'sixel', width, height });
  });

  test('is measured as the pixels that it sets, wherever it is split', () => {
    const run = fc.tuple(fc.integer({ min: 1, max: 30 }), fc.nat(63));
    const passes = fc.array(fc.array(run, { maxLength: 4 }), { maxLength: 3 });
    fc.assert(
      fc.property(fc.array(passes, { maxLength: 5 }), fc.nat(), (image, place) => {
        const expected = { width: 0, height: 0 };
        const spellPass = (pass: [number, number][], band: number) => {
          let x = 0;
          const columns = pass.map(([count, bits]) => {
            x += count;
            if (bits > 0) expected.width = Math.max(expected.width, x);
            if (bits > 0) expected.height = Math.max(expected.height, band * 6 + bits.toString(2).length);
            const column = String.fromCharCode(63 + bits);
            return count < 4 ? column.repeat(count) : `!${count}${column}`;
          });
          return `#12${columns.join('')}`;
        };
        const data = image.map((band, at) => band.map((pass) => spellPass(pass, at)).join('$')).join('-');
        const body = Buffer.from(`0;0;8q${data}`);
        const meter = new SixelMeter();
        meter.readAhead(body.subarray(0, place % body.length));
        meter.finish(body);
        expect(meter).toMatchObject(expected);
      }),
      runs(300),
    );
  });

  // What xterm 379 reported, on 80 by 24 cells of 6 by 13 pixels.
  test.each([
    ['two bands', sixel(bands(2)), '3;5'],
    ['empty bands at the end', sixel(`${bands(2)}---`), '3;5'],
    ['a pixel that just fits the row', sixel(`${bands(2)}-@`), '3;5'],
    ['a pixel in the next row', sixel(`${bands(2)}-A`), '4;5'],
    ['a whole number of rows', sixel(bands(13)), '8;5'],
    ['a stated size', sixel(`"1;1;30;40${bands(1)}`, '0;1'), '6;5'],
    ['more than the stated size', sixel(`"1;1;30;6${bands(5)}`), '5;5'],
    ['an aspect ratio', sixel(bands(5), '2'), '5;5'],
    ['an image on the last row', `\x1b[24;5H${sixel(bands(5))}`, '24;5'],
    ['DECSDM', `\x1b[?80h${sixel(bands(5))}`, '3;5'],
    ['mode 8452', `\x1b[?8452h${sixel(bands(5))}`, '5;10'],
    ['mode 8452 at the right edge', `\x1b[3;78H\x1b[?8452h${sixel(bands(5))}`, '6;1'],
  ])('leaves the cursor where xterm does after %s', (_, input, position) => {
    const terminal = new TestTerminal(80, 24);
    terminal.cellPixels = { width: 6, height: 13 };
    expect(terminal.ask(`\x1b[3;5H${input}\x1b[6n`)).toBe(`\x1b[${position}R`);
  });

  test('scrolls into history, is cut at the right edge, and is erased by text', () => {
    const terminal = terminalAfter(`a\r\n\x1b[8G${sixel(bands(9, 100))}x`);
    expect(picture(terminal, -2)).toEqual(['a', '       000', '       111', '       222', '       x33']);
    expect(placementAt(terminal, 7)).toMatchObject({ cols: 13, rows: 4, target: { width: 12.5, height: 3.375 } });
  });

  test('scrolls only its region', () => {
    const terminal = terminalAfter(`a\x1b[4Hz\x1b[2;3r\x1b[2H${sixel(bands(8, 8))}`, 10, 4);
    expect(picture(terminal)).toEqual(['a', '1', '2', 'z']);
  });

  test('goes at the top left under DECSDM, and does not scroll', () => {
    const terminal = terminalAfter(`\x1b[3;5Hz\x1b[?80h${sixel(bands(20, 8))}`);
    expect(picture(terminal, -terminal.historySize)).toEqual(['0', '1', '2   z']);
  });

  test.each([
    ['0;1', ['abc0e', 'fghij']],
    ['0;0', ['00000', '11111']],
  ])('with the parameters %s covers %j', (parameters, expected) => {
    const terminal = terminalAfter(`abcde\r\nfghij\x1b[H${sixel('"1;1;40;32!24?!8~', parameters)}`, 10, 2);
    expect(picture(terminal)).toEqual(expected);
  });

  test.each(['', '#1;2;3;4;5', `!${MAX_IMAGE_SIDE + 1}~`, '"1;1;9000;9000', '!99999999999~'.repeat(9)])(
    'ignores %j, which is empty or too large',
    (data) => expect(picture(terminalAfter(`a${sixel(data)}b`))).toEqual(['ab', '', '']),
  );

  test('ends a slice, since a few bytes can fill many screens', () => {
    const image = sixel('"1;1;2000;16000');
    const bytes = Buffer.from(image.repeat(50));
    expect(new TestTerminal().writeSlice(bytes, 0, bytes.length)).toBe(image.length);
  });
});

describe('OSC 1337 File', () => {
  // The pane has 40 by 20 cells of 8 by 16 pixels.
  test.each([
    ['', [10, 2], [0, 0, 10, 2]],
    ['width=auto;height=auto', [10, 2], [0, 0, 10, 2]],
    ['width=-3;height=0', [10, 2], [0, 0, 10, 2]],
    ['width=20', [20, 4], [0, 0, 20, 4]],
    ['height=1', [5, 1], [0, 0, 5, 1]],
    ['width=20px', [3, 1], [0, 0, 2.5, 0.5]],
    ['width=50%', [20, 4], [0, 0, 20, 4]],
    ['height=25%', [25, 5], [0, 0, 25, 5]],
    ['width=10;height=10', [10, 10], [0, 4, 10, 2]],
    ['width=10;height=10;preserveAspectRatio=0', [10, 10], [0, 0, 10, 10]],
    ['width=5;preserveAspectRatio=0', [5, 2], [0, 0, 5, 2]],
    ['width=400', [40, 8], [0, 0, 40, 8]],
  ])('lays out 80 by 32 pixels with %j', (args, [cols, rows], [x, y, width, height]) => {
    const terminal = terminalAfter(inlineFile(pngOfSize(80, 32), args), 40, 20);
    expect(placementAt(terminal)).toMatchObject({ cols, rows, target: { x, y, width, height } });
  });

  test('leaves the cursor to the right of its last row, or where it was', () => {
    const file = pngOfSize(16, 32);
    expect(picture(terminalAfter(`\n\na${inlineFile(file)}b`))).toEqual(['', 'a00', ' 11b']);
    expect(picture(terminalAfter(`\n\na${inlineFile(file, 'doNotMoveCursor=1')}b`))).toEqual(['', '', 'ab0']);
  });

  test("takes chafa's TIFF as bare pixels", () => {
    const pixels = Buffer.from('rgbaRGBA');
    const { image } = placementAt(terminalAfter(inlineFile(bareTiff(2, 1, pixels))));
    expect(image).toMatchObject({ format: 'rgba', width: 2, height: 1, bytes: new Uint8Array(pixels) });
  });

  test.each([
    ['a download', inlineFile(pngOfSize(8, 8)).replace('inline=1', 'name=YQ==')],
    ['a download in parts', multipartFile(pngOfSize(8, 8), 8, 'inline=0')],
    ['parts with no start', multipartFile(pngOfSize(8, 8), 8).replace('MultipartFile', 'Other')],
    ['a file that is no image', inlineFile(Buffer.from('#!/bin/sh'))],
    ['too many pixels', inlineFile(pngOfSize(2 ** 32 - 1, 2 ** 32 - 1))],
    ['a compressed TIFF', inlineFile(bareTiff(2, 1, Buffer.alloc(8), 5))],
    ['a TIFF that lacks pixels', inlineFile(bareTiff(2, 2, Buffer.alloc(8)))],
  ])('does nothing with %s', (_, input) => {
    const terminal = terminalAfter(`a${input}b`);
    expect([picture(terminal), terminal.events]).toEqual([['ab', '', ''], []]);
  });
});

describe('a long image', () => {
  const file = pngOfSize(8, 16, 5 * MAX_STRING_BYTES);
  const data = '~$'.repeat(3 * MAX_STRING_BYTES);
  const inWrappers = (text: string) =>
    text
      .match(/.{1,30000}/gs)
      .map(inTmuxWrapper)
      .join('');

  test.each([
    ['sixel', sixel(data), Buffer.from(`q${data}`)],
    ['a file', inlineFile(file), file],
    ['a file in lines', inlineFile(file).replace(/(?<=.{30})\w{75}/g, '$&\r\n'), file],
    ['a file in parts', multipartFile(file, 199), file],
    ['a file in a tmux wrapper', inTmuxWrapper(inlineFile(file)), file],
    ['sixel in several tmux wrappers', inWrappers(sixel(data)), Buffer.from(`q${data}`)],
  ])('arrives whole as %s, even if another terminal takes over half way', (_, input, expected) => {
    const bytes = Buffer.from(`${input}\r\nafter`);
    const nearEnds = [...input.matchAll(/\x1b\\/g)].flatMap(({ index }) => [index, index + 1, index + 2, index + 5]);
    for (const cut of [0, 3, MAX_STRING_BYTES + 2, MAX_STRING_BYTES + 3, 70_000, input.length - 1, ...nearEnds]) {
      if (cut >= input.length - (input.endsWith('\x07') ? 0 : 2)) continue;
      const first = new TestTerminal().feed(bytes.subarray(0, cut));
      for (const terminal of [terminalAfter(bytesOf(first.unfinished())), first]) {
        expect(picture(terminal.feed(bytes.subarray(cut))), `cut at ${cut}`).toEqual(['0', 'after', '']);
        expect(expected.equals(placementAt(terminal).image.bytes)).toBe(true);
      }
    }
  });

  test('is dropped past its limit, and what follows is shown', () => {
    const terminal = terminalAfter(`a${inlineFile(file).slice(0, -1)}`).feed(Buffer.alloc(MAX_IMAGE_STRING_BYTES, 'A'));
    expect(bytesOf(terminal.unfinished()).length).toBeLessThan(2 * MAX_STRING_BYTES);
    expect(picture(terminal.feed('\x1b\\b'))).toEqual(['ab', '', '']);
  });

  test.each(['P$q', '_X', ']2;', ']1337;CurrentDir=', ']1337;File=inline=0:', '^'])(
    'gives no more room to %j',
    (start) => {
      const terminal = terminalAfter(`\x1b${start}${'a'.repeat(4 * MAX_STRING_BYTES)}`);
      expect(bytesOf(terminal.unfinished()).length).toBeLessThan(2 * MAX_STRING_BYTES);
    },
  );
});

test.each([
  ['\x1b[?1;1;0S', '\x1b[?1;0;256S'],
  ['\x1b[?1;3;1024S', '\x1b[?1;0;256S'],
  ['\x1b[?2;1;0S', '\x1b[?2;0;90;60S'],
  ['\x1b[?2;1S', '\x1b[?2;0;90;60S'],
  ['\x1b[?2;4;0S', '\x1b[?2;0;5792;5792S'],
  ['\x1b[?3;1;0S', '\x1b[?3;1S'],
  ['\x1b[?1;5;0S', '\x1b[?1;2S'],
  ['\x1b[14t', '\x1b[4;60;90t'],
  ['\x1b[16t', '\x1b[6;20;9t'],
  ['\x1b]1337;ReportCellSize\x07', '\x1b]1337;ReportCellSize=20.0;9.0;1.0\x1b\\'],
])('%j is answered with %j, and an echo of that is not', (query, reply) => {
  const terminal = new TestTerminal();
  terminal.cellPixels = { width: 9, height: 20 };
  expect(terminal.ask(query)).toBe(reply);
  expect(terminal.ask(reply)).toBe('');
});
