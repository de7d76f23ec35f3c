import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { type Key, pressOf } from '../../../src/vt/input/key.ts';
import { encodeKey } from '../../../src/vt/input/key-encoder.ts';
import { keyName } from '../../../src/vt/input/key-names.ts';
import { ALL_NAMED_KEYS, NAMED_KEYS } from '../../../src/vt/input/named-keys.ts';
import type { InputModes } from '../../../src/vt/input-modes.ts';
import { decode, keyOf, modesWith, named, toWire, utf8 } from './wire.ts';

const encode = (key: Key, changes?: Partial<InputModes>): string => toWire(encodeKey(key, modesWith(changes)));

const PROTOCOLS: Partial<InputModes>[] = [{}, { modifyOtherKeys: 1 }, { modifyOtherKeys: 2 }, { kittyFlags: 1 }];

describe('in legacy, modifyOtherKeys 1, modifyOtherKeys 2 and kitty panes', () => {
  test.each([
    ['A', 'A', 'A', 'A', 'A'],
    ['Enter', '\r', '\r', '\r', '\r'],
    ['S-Enter', '\n', '\x1b[27;2;13~', '\x1b[27;2;13~', '\x1b[13;2u'],
    ['C-Enter', '\r', '\x1b[27;5;13~', '\x1b[27;5;13~', '\x1b[13;5u'],
    ['M-Enter', '\x1b\r', '\x1b\r', '\x1b[27;3;13~', '\x1b[13;3u'],
    ['Escape', '\x1b', '\x1b', '\x1b', '\x1b[27u'],
    ['BTab', '\x1b[Z', '\x1b[Z', '\x1b[Z', '\x1b[9;2u'],
    ['C-BSpace', '\b', '\b', '\x1b[27;5;127~', '\x1b[127;5u'],
    ['C-c', '\x03', '\x03', '\x1b[27;5;99~', '\x1b[99;5u'],
    ['C-S-c', '\x03', '\x03', '\x1b[27;6;67~', '\x1b[99;6u'],
    ['M-A', '\x1bA', '\x1bA', '\x1b[27;4;65~', '\x1b[97;4u'],
    ['C-;', ';', '\x1b[27;5;59~', '\x1b[27;5;59~', '\x1b[59;5u'],
    ['C-Space', '\0', '\0', '\x1b[27;5;32~', '\x1b[32;5u'],
    ['S-Space', ' ', ' ', '\x1b[27;2;32~', ' '],
    ['Super-k', '', '\x1b[27;9;107~', '\x1b[27;9;107~', '\x1b[107;9u'],
    ['F1', '\x1bOP', '\x1bOP', '\x1bOP', '\x1b[P'],
    ['S-F3', '\x1b[1;2R', '\x1b[1;2R', '\x1b[1;2R', '\x1b[13;2~'],
    ['F17', '\x1b[15;2~', '\x1b[15;2~', '\x1b[15;2~', '\x1b[57380u'],
    ['KP1', '1', '1', '1', '1'],
    ['KPEnter', '\r', '\r', '\r', '\x1b[57414u'],
    ['c-M', '\r', '\r', '\r', '\r'],
    ['C-i', '\t', '\t', '\t', '\t'],
    ['0x03', '\x03', '\x03', '\x03', '\x03'],
  ])('the key named %s', (name, ...expected) => {
    expect(PROTOCOLS.map((modes) => encode(named(name), modes))).toEqual(expected);
  });

  test.each(['\n', '\x1b\r', '\b', '\x1b\x1b', '\xe9'])('the bytes %j arrive unchanged', (wire) => {
    expect(PROTOCOLS.map((modes) => encode(keyOf(wire), modes))).toEqual(PROTOCOLS.map(() => wire));
  });

  test.each(['\x1b[97;1:3u', '\x1b[13;1:3u', '\x1b[57441;2u'])('%j sends nothing', (wire) => {
    expect(PROTOCOLS.map((modes) => encode(keyOf(wire), modes))).toEqual(['', '', '', '']);
  });
});

describe('a legacy pane', () => {
  test.each([
    '\x03',
    '\x1b[99;5u',
    '\x1b[99;197u',
    '\x1b[27;5;99~',
    '\x1b[27;5;67~',
    '\x1b[1089::99;5u',
    '\x1b[27;5;1089~',
  ])('gets Ctrl+C from %j as 0x03', (wire) => expect(encode(keyOf(wire))).toBe('\x03'));

  test.each<[string, Partial<InputModes>, string]>([
    ['\x1b[A', { applicationCursor: true }, '\x1bOA'],
    ['\x1b[1;129A', { applicationCursor: true }, '\x1bOA'],
    ['\x1b[1;5A', { applicationCursor: true }, '\x1b[1;5A'],
    ['\x1b[1~', {}, '\x1b[H'],
    ['\x1b[8~', { applicationCursor: true }, '\x1bOF'],
    ['\x1bOq', { applicationKeypad: true }, '\x1bOq'],
    ['\x1b[57400;129u', { applicationKeypad: true }, '1'],
    ['\x1b[57417u', {}, '\x1b[D'],
    ['\x7f', { backspaceSendsBs: true }, '\b'],
    ['\x1b[127;5u', { backspaceSendsBs: true }, '\x7f'],
    ['\r', { newlineMode: true }, '\r\n'],
    ['\x1b[109;5u', {}, '\r'],
    ['\x1b[97;1:2u', {}, 'a'],
    ['\x1b[1080::98;3u', {}, `\x1b${utf8('и')}`],
  ])('gets %j in modes %j as %j', (wire, modes, expected) => expect(encode(keyOf(wire), modes)).toBe(expected));

  test('gets every byte, alone or after ESC, as it came', () => {
    for (let byte = 0; byte < 256; byte++) {
      for (const wire of [String.fromCharCode(byte), `\x1b${String.fromCharCode(byte)}`]) {
        expect(relay(wire)).toBe(wire);
      }
    }
  });

  test('gets any text as it came, with or without Alt', () => {
    const text = fc.string({ unit: 'binary' }).filter((sample) => !sample.includes('\x1b'));
    fc.assert(
      fc.property(text, (sample) => void expect(relay(utf8(sample))).toBe(utf8(sample))),
      { seed: 1 },
    );
    for (const character of 'éÉßẞİıǅςΣµ') expect(relay(`\x1b${utf8(character)}`)).toBe(`\x1b${utf8(character)}`);
  });

  function relay(wire: string): string {
    return decode(wire)
      .events.map((event) => (event.type === 'key' ? encode(event.key) : '?'))
      .join('');
  }
});

describe('a kitty pane', () => {
  test.each([
    ['\x1b[97:65;6u', 1, '\x1b[97;6u'],
    ['\x1b[97:65;6u', 5, '\x1b[97:65;6u'],
    ['\x1b[1089::99;5u', 5, '\x1b[1089::99;5u'],
    ['\x1b[109;5u', 1, '\x1b[109;5u'],
    ['\x1b[13;129u', 1, '\r'],
    ['\x1b[1;1:2A', 1, '\x1b[A'],
    ['\x1b[1;1:2A', 3, '\x1b[1;1:2A'],
    ['\x1b[97;1:3u', 3, '\x1b[97;1:3u'],
    ['\x1b[13;1:3u', 3, ''],
    ['\x1b[13;1:3u', 11, '\x1b[13;1:3u'],
    ['\x1b[99;5u', 2, '\x03'],
    ['\x1b[99;5:3u', 2, '\x1b[99;5:3u'],
    ['\x1b[99;5u', 20, '\x03'],
    ['\r', 8, '\x1b[13u'],
    ['\x1b[57441;2u', 8, '\x1b[57441;2u'],
    ['a', 24, '\x1b[97;;97u'],
    ['A', 31, '\x1b[97:65;2;65u'],
    [utf8('\ue037'), 24, '\x1b[0;;57399u'],
  ])('gets %j under flags %d as %j', (wire, kittyFlags, expected) => {
    expect(encode(keyOf(wire), { kittyFlags, applicationCursor: true })).toBe(expected);
  });
});

describe('round trips', () => {
  const options = { seed: 1, numRuns: 1000 };
  const characters = fc.constantFrom(...Array.from("abcimz019-=[];',./ éи", (character) => character.charCodeAt(0)));

  test('the kitty protocol keeps every key, modifier and action', () => {
    const keys = fc.record({
      code: fc.oneof(characters, fc.constantFrom(...ALL_NAMED_KEYS)),
      modifiers: fc.nat(255),
      action: fc.constantFrom('press', 'repeat', 'release'),
    });
    fc.assert(
      fc.property(keys, (key) => void expect(keyOf(encode(key, { kittyFlags: 31 }))).toMatchObject(key)),
      options,
    );
  });

  test.each<Partial<InputModes>>([{ modifyOtherKeys: 2 }, { kittyFlags: 5 }])(
    '%j keeps the name of every chord',
    (modes) => {
      const words = fc.constantFrom(...'a m z é % @ Space Enter Tab BSpace Escape Up DC F3 F12'.split(' '));
      const names = fc
        .tuple(fc.subarray(['C-', 'M-', 'S-'], { minLength: 1 }), words)
        .map((parts) => parts.flat().join(''));
      fc.assert(
        fc.property(names, (name) => {
          // These two are sent as their plain bytes on purpose.
          fc.pre(name !== 'C-m' && name !== 'S-Space');
          expect(keyName(keyOf(encode(named(name), modes)))).toBe(keyName(named(name)));
        }),
        options,
      );
    },
  );

  test('the legacy encoding keeps cursor, editing and function keys', () => {
    const names = ALL_NAMED_KEYS.filter((name) => (NAMED_KEYS[name].letter ?? NAMED_KEYS[name].tilde) !== undefined);
    fc.assert(
      fc.property(fc.constantFrom(...names), fc.nat(15), fc.boolean(), (name, modifiers, applicationCursor) => {
        expect(keyOf(encode(pressOf(name, modifiers), { applicationCursor }))).toEqual(pressOf(name, modifiers));
      }),
      options,
    );
  });
});
