import { describe, expect, test } from 'vitest';
import { capturePaneText } from '../../src/vt/capture.ts';
import { hexColor, namedColor } from '../../src/vt/color-names.ts';
import { terminalAfter } from '../support/vt.ts';

function captured(output: string, flags = ''): string {
  return capturePaneText(terminalAfter(output, 10, 3), {
    start: 0,
    end: 1,
    escapes: flags.includes('e'),
    joinWrapped: flags.includes('J'),
    keepTrailingSpaces: flags.includes('N'),
    writtenCellsOnly: flags.includes('T'),
  }).replaceAll('\x1b', '^');
}

describe("capture-pane gives tmux's bytes", () => {
  test.each([
    ['an SGR for the attributes and one for each colour', '\x1b[31;42;1;3ma', 'e', '^[1;3m^[31m^[42ma^[0m\n'],
    ['a reset when an attribute ends', '\x1b[1;4;31ma\x1b[22mb', 'e', '^[1;4m^[31ma^[0;4m^[31mb^[0m\n'],
    ['a coloured space at the end', '\x1b[44mb \x1b[m  ', 'e', '^[44mb ^[49m\n'],
    ['other colours', '\x1b[91;48;2;1;2;3ma', 'e', '^[91m^[48;2;1;2;3ma^[39m^[49m\n'],
    ['underlines', '\x1b[4:3;58:5:9ma\x1b[59mb', 'e', '^[4:3m^[58;5;9ma^[0;4:3mb^[0m\n'],
    ['a style that goes on in the next row', '\x1b[31m0123456789a', 'e', '^[31m0123456789\na^[39m'],
    ['joined rows, which leave the style on', '\x1b[31m0123456789a ', 'eJ', '^[31m0123456789a '],
    ['a link', '\x1b]8;;x:y\x07a\x1b]8;;\x07b', 'e', '^]8;;x:y^\\a^]8;;^\\b\n'],
    ['an erased background', 'a\x1b[44m\x1b[K', 'eN', 'a^[44m         \n^[49m'],
    ['no erased background with -T', 'a\x1b[44m\x1b[K', 'eNT', 'a\n'],
    ['written spaces with -N', 'a \r\nb', 'N', 'a \nb'],
    ['a no-break space at the end', 'a\u00a0 ', '', 'a\u00a0\n'],
  ])('%s', (_, output, flags, expected) => {
    expect(captured(output, flags)).toBe(expected);
  });
});

describe('a new width', () => {
  test('keeps the blank row under text that has scrolled', () => {
    const terminal = terminalAfter('one\r\ntwo\r\nabcdef\r\n', 6, 3);
    expect(terminal.resized(3, 3).lines).toEqual(['abc', 'def', '']);
    expect(terminalAfter('one\r\ntwo\r\nabcdef\r\n\x1b[A', 6, 3).resized(3, 3).lines).toEqual(['abc', 'def', '']);
    expect(terminalAfter('one\r\ntwo\r\nabcdef\r\n\x1b[A', 3, 3).resized(6, 3).lines).toEqual(['two', 'abcdef', '']);
  });

  test('wraps into the blank rows while nothing has scrolled', () => {
    expect(terminalAfter('abcdef\r\n', 6, 3).resized(3, 3).lines).toEqual(['abc', 'def', '']);
  });
});

describe('colours', () => {
  test.each([
    ['DodgerBlue4', '#104e8b'],
    [' slate Grey ', '#708090'],
    ['grey', '#bebebe'],
    ['gray50', '#7f7f7f'],
    ['green3', '#00cd00'],
    ['16,78,139', '#104e8b'],
    ['cmy:0/0.5/1', '#ff7f00'],
    ['cmyk:0/0/1/0.5', '#7f7f00'],
  ])('OSC 11 takes %j', (written, hex) => {
    expect(hexColor(terminalAfter(`\x1b]11;${written}\x07`).colors.background)).toBe(hex);
  });

  test.each(['256,0,0', 'cmy:0/0/0/0', 'cmy:2/0/0', 'cmy:./0/0', 'grey101', 'red5'])('OSC 11 ignores %j', (written) => {
    expect(terminalAfter(`\x1b]11;${written}\x07`).colors.background).toBeUndefined();
  });

  test("an object's property is no colour", () => {
    expect(namedColor('constructor')).toBeUndefined();
  });
});
