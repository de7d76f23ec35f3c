import { describe, expect, test } from 'vitest';
import { isModifierKey, typedText } from '../../../src/vt/input/key.ts';
import { bindingNames, keyName, parseKeyName } from '../../../src/vt/input/key-names.ts';
import { keyOf, named, utf8 } from './wire.ts';

describe('keyName', () => {
  test.each([
    ['C-b', ['\x02', '\x1b[27;5;98~', '\x1b[98;5u']],
    ['C-b', ['\x1b[27;5;66~', '\x1b[98;69u', '\x1b[98;133u', '\x1b[98;197:2u']],
    ['C-b', ['\x1b[1080::98;5u', '\x1b[27;5;1080~', '\x1b[27;5;1048~']],
    ['C-j', ['\n', '\x1b[106::99;5u']],
    ['A', ['A', '\x1b[27;2;65~', '\x1b[97;2u', '\x1b[97:65;2;65u', '\x1b[97;65u', '\x1b[97;65;65u']],
    ['a', ['a', '\x1b[97;129u', '\x1b[97:65;66u', '\x1b[27;2;97~']],
    ['M-A', ['\x1bA', '\x1b[27;4;65~', '\x1b[27;3;65~', '\x1b[97:65;4u', '\x1b[97;67u']],
    ['%', ['%', '\x1b[27;2;37~', '\x1b[53:37;2u', '\x1b[53:37;66;37u']],
    ['1', ['1', '\x1b[38:49;2u', '\x1b[27;2;49~']],
    ['2', ['2', '\x1b[233:50;2u']],
    ['É', [utf8('É'), '\x1b[233:201;2u', '\x1b[233;65u']],
    ['C-Space', ['\0', '\x1b[27;5;32~', '\x1b[32;5u']],
    ['BTab', ['\x1b[Z', '\x1b[27;2;9~', '\x1b[9;2u']],
    ['M-Up', ['\x1b\x1b[A', '\x1b[1;3A', '\x1b[1;131A', '\x1b[57419;3u']],
  ])('is %s for each of %j', (name, wires) => {
    expect(wires.map((wire) => keyName(keyOf(wire)))).toEqual(wires.map(() => name));
  });
});

describe('parseKeyName', () => {
  test.each(
    Object.entries({
      'c-M': 'C-m',
      '^a': 'C-a',
      '^A': 'C-a',
      '^': '^',
      '^M-a': 'C-M-a',
      'C--': 'C--',
      's-m-c-Up': 'C-M-S-Up',
      'S-a': 'A',
      'C-S-A': 'C-S-a',
      'C-S-1': 'C-S-1',
      'S-Tab': 'BTab',
      'S-Space': 'S-Space',
      ' ': 'Space',
      PageUp: 'PPage',
      pgdn: 'NPage',
      Insert: 'IC',
      escape: 'Escape',
      'KP*': 'KP*',
      KP1: 'KP1',
      '0x41': 'A',
      '0xe9': 'é',
      '0x1b': 'Escape',
      '[ETX]': 'C-c',
      'super-k': 'Super-k',
    }),
  )('reads %j as %s', (spelling, name) => {
    expect(keyName(named(spelling))).toBe(name);
    expect(keyName(named(name))).toBe(name);
  });

  test.each(['', 'C-', 'X-a', 'ab', 'None', 'M-^a', '0x', '0xd800', '0x110000', '\x01', 'constructor'])(
    'rejects %j',
    (name) => {
      expect(parseKeyName(name)).toBeUndefined();
    },
  );
});

describe('bindingNames', () => {
  test.each([
    ['Enter C-m', ['\r', '\x1b[13u', '\x1b[109;5u', '\x1b[27;5;109~']],
    ['Tab C-i', ['\t', '\x1b[105;5u']],
    ['Escape C-[', ['\x1b', '\x1b[27u', '\x1b[91;5u']],
    ['C-Space C-@', ['\0', '\x1b[32;5u', '\x1b[50:64;6u', '\x1b[27;6;64~', '\x1b[50;5u']],
    ['C-_ C-/', ['\x1f', '\x1b[47;5u', '\x1b[45:95;6u']],
    ['M-Enter C-M-m', ['\x1b\r', '\x1b[109;7u']],
    ['C-^', ['\x1e', '\x1b[54;5u', '\x1b[54:94;6u']],
  ])('include %s for each of %j', (names, wires) => {
    for (const wire of wires) expect(bindingNames(keyOf(wire))).toEqual(expect.arrayContaining(names.split(' ')));
  });

  test.each([
    ['\x1b[109;5u', ['C-m', 'Enter']],
    ['\x7f', ['BSpace', 'C-?']],
    ['\b', ['C-h']],
    ['\n', ['C-j']],
    ['\x1b[13;2u', ['S-Enter']],
    ['\x1b[109:77;6u', ['C-S-m']],
    ['\x1b[51;5u', ['C-3']],
    ['\x1b[49:33;6u', ['C-!', 'C-S-1']],
    ['\x1b[32;2u', ['S-Space', 'Space']],
    ['\x1bOq', ['KP1', '1']],
    ['\x1b[57414;129u', ['KPEnter', 'Enter']],
    ['\x1b[1080::98;3u', ['M-и', 'M-b']],
    ['\x1b[1;9A', ['Super-Up', 'M-Up']],
  ])('of %j are exactly %j', (wire, names) => expect(bindingNames(keyOf(wire))).toEqual(names));
});

test.each([
  ['a', 'a'],
  ['\x1b[97:65;2u', 'A'],
  ['\x1b[32;2u', ' '],
  ['\x1b[57400;129u', '1'],
  ['\x1b[0;;26085:26412u', '日本'],
  ['\x1b[97;1:3u', undefined],
  ['\x1ba', undefined],
  ['\r', undefined],
  [utf8('\u009b'), undefined],
])('%j types %j', (wire, text) => expect(typedText(keyOf(wire))).toBe(text));

test('only modifier and lock keys are modifier keys', () => {
  const wires = ['\x1b[57441;2u', '\x1b[57358u', '\x1b[57440u', 'a'];
  expect(wires.map((wire) => isModifierKey(keyOf(wire)))).toEqual([true, true, false, false]);
});
