import { expect, test } from 'vitest';
import { segment } from '../../../src/ui/chrome/ink-segmenter.ts';

const pairsOf = (segments: Iterable<{ segment: string; index: number }>) =>
  Array.from(segments, ({ segment, index }) => `${index} ${segment}`).join();

test('it divides text as Intl.Segmenter does, whichever character is in it', () => {
  const segmenter = new Intl.Segmenter();
  const texts = Array.from({ length: 0x3100 }, (_, code) => `${String.fromCharCode(code).repeat(2)}\n`);
  expect(texts.filter((text) => pairsOf(segment(text)) !== pairsOf(segmenter.segment(text)))).toEqual([]);
});

test('it finds the grapheme at an index', () => {
  expect(segment('a─b').containing(1)).toMatchObject({ segment: '─', index: 1 });
  expect(segment('ae\u0301').containing(2)).toMatchObject({ segment: 'e\u0301', index: 1 });
  expect(segment('a').containing(1)).toBeUndefined();
});
