import { expect, test } from 'vitest';
import { asLegacyKey, bindingNames, keyName } from '../../../src/vt/input/key-names.ts';
import { isFromJcuken, withJcukenBase } from '../../../src/vt/input/layouts.ts';
import { keyOf, utf8 } from './wire.ts';

test.each([
  ['Russian с', '\x1b[1089::99;;1089u', ['с', 'c']],
  ['Russian с with Num Lock', '\x1b[1089::99;129;1089u', ['с', 'c']],
  ['Russian Ф', '\x1b[1092:1060:97;2;1060u', ['Ф', 'A']],
  ['Russian Э', '\x1b[1101:1069:39;2;1069u', ['Э', '"']],
  ['Russian Ж with no text', '\x1b[1078:1046:59;2u', ['Ж', ':']],
  ['Russian №', '\x1b[51:8470;2;8470u', ['№', '#']],
  ['Hebrew ב', '\x1b[1489::99u', ['ב', 'c']],
  ['Dvorak j', '\x1b[106::99;;106u', ['j']],
  ['German / on Shift+7', '\x1b[55:47;2;47u', ['/']],
  ['Option+5 where that types [', '\x1b[53;3;91u', ['M-[', 'M-5', '[']],
])('%s runs the binding of what it types, or else that of the US key', (_, wire, names) => {
  expect(bindingNames(keyOf(wire))).toEqual(names);
});

test('plain text gets a base key only from ЙЦУКЕН, which a Bulgarian prefix is not taken for', () => {
  expect(bindingNames(withJcukenBase(keyOf(utf8('Ж'))))).toEqual(['Ж', ':']);
  const prefixes = ['\x1b[1080::98;5u', '\x1b[1073::98;5u', '\x02'];
  expect(prefixes.map((wire) => isFromJcuken(keyOf(wire)))).toEqual([true, false, false]);
});

test.each([
  ['\x1b[91;5u', 'Escape'],
  ['\x1b[91;197u', 'Escape'],
  ['\x1b[27;5;91~', 'Escape'],
  ['\x1b[1093::91;5u', 'Escape'],
  ['\x1b[109;5u', 'Enter'],
  ['\x1b[105;5u', 'Tab'],
  ['\x1b[91;7u', 'C-M-['],
])('a dialog takes %j for %s', (wire, name) => {
  expect(keyName(asLegacyKey(keyOf(wire)))).toBe(name);
});
