import stringWidth from 'string-width';
import { describe, expect, test } from 'vitest';
import * as cell from '../../src/vt/grid/cell.ts';
import { textWidth } from '../../src/vt/unicode/width.ts';
import { restoredCopy, terminalAfter } from '../support/vt.ts';
import { snapshotOf } from './inspection.ts';

const FULL = 'abcde\r\nfghij\r\nklmno\x1b[H';
const SIDES = '\x1b[?69h\x1b[2;4s';

// Rows of a 5x3 screen, joined by bars.
test.each([
  ['CNL and CPL', 'a\x1b[2Eb\x1b[Fc', 'a|c|b'],
  ['HPA, HPR, VPA and VPR', '\x1b[2`a\x1b[ab\x1b[2d\x1b[Gc\x1b[ed', ' a b|c| d'],
  ['LNM', '\x1b[20ha\nb', 'a|b|'],
  ['reverse wrap', '\x1b[?45habcdef\b\bX', 'abcdX|f|'],
  ['a tab with a wrap pending', 'abcde\tf\x1b[?41hghij\tk', 'abcde|fghij|    k'],
  ['G1 to G3', '\x1b)0\x1b*A\x1b+0\x0eq\x0f\x1bN##\x1boxx', '─£#││||'],
  ['wrapping at side margins', `${SIDES}\x1b[1;2Habcd`, ' abc| d|'],
  ['scrolling inside side margins', `${FULL}${SIDES}\x1b[S`, 'aghie|flmnj|k   o'],
  ['IL inside side margins', `${FULL}${SIDES}\x1b[2;2H\x1b[L`, 'abcde|f   j|kghio'],
  ['DCH inside side margins', `${FULL}${SIDES}\x1b[1;2H\x1b[P`, 'acd e|fghij|klmno'],
  ['DECIC', `${FULL}\x1b[2G\x1b[2'}`, 'a  bc|f  gh|k  lm'],
  ['DECDC', `${FULL}\x1b[2G\x1b['~`, 'acde|fhij|kmno'],
  ['DECBI', `${FULL}\x1b6`, ' abcd| fghi| klmn'],
  ['DECFI', `${FULL}\x1b[5G\x1b9`, 'bcde|ghij|lmno'],
  ['SL and SR', `${FULL}\x1b[2 @\x1b[ A`, ' cde| hij| mno'],
  ['DECCRA onto itself', `${FULL}\x1b[1;1;2;3;1;2;2;1$v`, 'abcde|fabcj|kfgho'],
  ['DECFRA', '\x1b[42;2;2;9;3$x', '| **| **'],
  ['DECERA', `${FULL}\x1b[1;2;2;4$z`, 'a   e|f   j|klmno'],
  ['DECSCA under selective erases', 'a\x1b[1"qb\x1b[0"qc\x1b[?2K\x1b[?2J\x1b[${', ' b||'],
  ['DECSCA under an ordinary erase', '\x1b[1"qab\x1b[2K', '||'],
  ['SPA', 'a\x1bVb\x1bWc\x1b[2J', ' b||'],
  ['SPA after DECSTR', 'a\x1bVb\x1bWc\x1b[!p\x1b[2J', '||'],
  ['DECALN', '\x1b[2;3r\x1b[2;2H\x1b#8x', 'xEEEE|EEEEE|EEEEE'],
  ['DECCOLM without mode 40', 'a\x1b[?3hb', 'ab||'],
  ['DECCOLM with mode 40', 'a\x1b[2;3r\x1b[?40;6;3hb', 'b||'],
  ['mode 47, which keeps its screen', '\x1b[?47ha\x1b[?47lb\x1b[?47h', 'a||'],
  ['mode 1047, which clears it on leaving', '\x1b[?1047ha\x1b[?1047lb\x1b[?1047h', '||'],
  ['mode 1048', 'a\x1b[?1048h\r\nb\x1b[?1048lc', 'ac|b|'],
  ['an emoji that widens at the margin', 'abcd❤\ufe0fe', 'abcd|❤\ufe0fe|'],
  ['a skin tone with no room to widen', '\x1b[?7labcd☝🏽', 'abcd☝||'],
  ['three regional indicators', '🇯🇵🇯\x1b[5Gx', '🇯🇵🇯 x||'],
  ['clusters turned off', '\x1b[?2027l👍🏽xy', '👍🏽x|y|'],
  ['a C1 control in UTF-8', 'a\u009b2Jb', 'a2Jb||'],
])('%s', (_, output, rows) => {
  expect(terminalAfter(output, 5, 3).lines.join('|')).toBe(rows);
});

test('a run of malformed bytes is one replacement character', () => {
  expect(terminalAfter(Buffer.from('a\xff\xc0\xaf\xed\xa0\x80b\xe2\x82', 'latin1')).feed('c').lines[0]).toBe(
    'a\ufffdb\ufffdc',
  );
});

describe('styles', () => {
  const underline = (kind: number) => kind << cell.UNDERLINE_SHIFT;

  test.each([
    ['1;2;3;5', { attributes: cell.BOLD | cell.DIM | cell.ITALIC | cell.BLINK }],
    ['7;8;9;53', { attributes: cell.INVERSE | cell.HIDDEN | cell.STRIKE | cell.OVERLINE }],
    ['1;2;3;4;5;7;8;9;53;31;41;58;5;1;22;23;24;25;27;28;29;55;39;49;59', {}],
    ['21', { attributes: underline(2) }],
    ['4:5', { attributes: underline(5) }],
    ['4;4:0', {}],
    ['91;102', { foreground: cell.PALETTE | 9, background: cell.PALETTE | 10 }],
    ['38:5:200;48;2;1;2;3', { foreground: cell.PALETTE | 200, background: cell.RGB | 0x010203 }],
    ['38;5;256;48;2;1;2', {}],
    ['58:2::1:2:3', { attributes: cell.HAS_EXTRAS, extras: { underlineColor: cell.RGB | 0x010203 } }],
  ])('SGR %s', (codes, style) => {
    expect(terminalAfter(`\x1b[${codes}mx`).styleAt(0)).toEqual({ ...cell.defaultStyle(), ...style });
  });

  test('DECCARA changes a stream or a rectangle, and DECRARA reverses', () => {
    const bold = (output: string) => {
      const terminal = terminalAfter(FULL + output, 5, 3);
      return [0, 1].map((y) => [0, 1, 2, 3, 4].map((x) => terminal.styleAt(x, y).attributes & cell.BOLD).join(''));
    };
    expect(bold('\x1b[1;2;2;3;1$r')).toEqual(['01111', '11100']);
    expect(bold('\x1b[2*x\x1b[1;2;2;3;1$r')).toEqual(['01100', '01100']);
    expect(bold('\x1b[2*x\x1b[1;2;2;3;1$r\x1b[1;1;1;2;1$t')).toEqual(['10100', '01100']);
  });
});

test("widths are string-width's, which Ink lays text out with", () => {
  const samples = ['❤\ufe0f', '👩‍🔬', '👨‍👩‍👧‍👦', '👍🏽', '🇯🇵', '1\ufe0f\u20e3', 'o\u0308', '\u1112\u1161\u11ab'];
  for (let codePoint = 0xae; codePoint < 0x20100; codePoint += 7) {
    const character = String.fromCodePoint(codePoint);
    // A spacing mark has a column here, as in the C library, and jamo have a width only in sequence.
    if (!/[\p{Mc}\p{C}\u1100-\u11ff\ud7b0-\ud7ff]/u.test(character)) samples.push(character);
  }
  expect(samples.filter((text) => textWidth(text) !== stringWidth(text))).toEqual([]);
});

test.each([
  ['a wrap pending on a blank', 'abcde\x1b[?47h'],
  ['a saved wrap whose character has scrolled away', 'abcde\x1b7\n\n\n'],
  ['a saved wrap at a side margin', `${SIDES}abcd\x1b7`],
  ['saved screen modes', '\x1b[?47s\x1b[?1049h\x1b[?1049s\x1b[?1049l\x1b[?1048s'],
])('serialising keeps %s', (_, output) => {
  const original = terminalAfter(output, 5, 3);
  const copy = restoredCopy(original);
  const probe = '\x1b[?47lx\x1b[?69h\x1b[2;4s\x1b8y\x1b[?1049r';
  expect(snapshotOf(copy.feed(probe))).toEqual(snapshotOf(original.feed(probe)));
});
