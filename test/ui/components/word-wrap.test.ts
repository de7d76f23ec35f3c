import fc from 'fast-check';
import { expect, it } from 'vitest';
import { typedRows, wrapWords } from '../../../src/ui/components/word-wrap.ts';

it('wraps a reply at words, under the text of its bullets, and cuts a word that is too long', () => {
  expect(wrapWords('- one two three\n\nabcdefghijkl\n', 10)).toEqual(['- one two', '  three', '', 'abcdefghij', 'kl']);
});

it('breaks typed text after a space', () => {
  expect(typedRows('one two three\nx', 10).map(({ text }) => text)).toEqual(['one two ', 'three', 'x']);
});

it('keeps every character of typed text at its place', () => {
  const typed = fc.array(fc.constantFrom('a', ' ', '\n', '語', '👩‍💻', '\u0301', '\u200b')).map((all) => all.join(''));
  fc.assert(
    fc.property(typed, fc.integer({ min: 0, max: 8 }), (whole, width) => {
      const rows = typedRows(whole, width);
      expect(rows.map(({ text }) => text).join('')).toBe(whole.replaceAll('\n', ''));
      for (const { text, start } of rows) expect(whole.slice(start, start + text.length)).toBe(text);
    }),
  );
});
