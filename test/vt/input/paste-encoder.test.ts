import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MAX_HELD_PASTE_BYTES, PasteEncoder } from '../../../src/vt/input/paste-encoder.ts';
import { modesWith, toBytes, toWire } from './wire.ts';

const MARKER = /\x1b\[20[01]~/;

function paste(slices: string[], bracketedPaste = false): string {
  const encoder = new PasteEncoder(modesWith({ bracketedPaste }));
  return [encoder.start(), ...slices.map((slice) => encoder.write(toBytes(slice))), encoder.end()].map(toWire).join('');
}

test('adds markers only for mode 2004, and leaves other bytes alone', () => {
  expect(paste(['a\r\n\xff\x1b[A\x1b[20'])).toBe('a\r\n\xff\x1b[A\x1b[20');
  expect(paste(['a'], true)).toBe('\x1b[200~a\x1b[201~');
});

test('closes a paste that it opened, even if the mode changed meanwhile', () => {
  const modes = modesWith({ bracketedPaste: true });
  const encoder = new PasteEncoder(modes);
  encoder.start();
  modes.bracketedPaste = false;
  expect(toWire(encoder.end())).toBe('\x1b[201~');
});

test('streams all but what may be a marker', () => {
  expect(toWire(new PasteEncoder(modesWith()).write(toBytes('text\x1b[2')))).toBe('text');
});

test('strips split and nested markers as repeated removal would', () => {
  const pieces = fc.constantFrom('\x1b', '[', '20', '0~', '1~', '\x1b[20', '\x1b[201~', 'a');
  fc.assert(
    fc.property(fc.array(pieces, { maxLength: 30, size: 'max' }), (slices) => {
      let expected = slices.join('');
      while (MARKER.test(expected)) expected = expected.replace(MARKER, '');
      expect([paste(slices), paste([slices.join('')])]).toEqual([expected, expected]);
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test('lets no marker through when nesting is deeper than it holds back', () => {
  const opened = Array(MAX_HELD_PASTE_BYTES).fill('\x1b[20');
  const output = paste([...opened, ...opened.map(() => '1~'), 'end']);
  expect(output).not.toMatch(MARKER);
  expect(output).toMatch(/^\x1b\[20.*end$/);
});
