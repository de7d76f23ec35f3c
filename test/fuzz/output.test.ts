import { expect, test } from 'vitest';
import { fuzzOutput } from './output.ts';

test('a short fuzz run of the output parser holds every invariant', () => {
  expect(() => fuzzOutput(1, 8000)).not.toThrow();
});
