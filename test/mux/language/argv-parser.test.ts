import { describe, expect, it } from 'vitest';
import { parseArgv } from '../../../src/mux/language/argv-parser.ts';
import { shapeOf } from './parse.ts';

describe('parseArgv', () => {
  it.each([
    ['at a lone ;', ['a', ';', 'b'], [['a'], ['b']]],
    ['at a ; that ends a word', ['a', 'x;', 'b'], [['a', 'x'], ['b']]],
    ['at only the last ; of a word', ['a', 'x;y;;', 'b'], [['a', 'x;y;'], ['b']]],
    ['nowhere for an escaped ;', ['a', '\\;', 'x\\;', '\\;y'], [['a', ';', 'x;', '\\;y']]],
    ['without making empty commands', [';', 'a', '', ';', ';'], [['a', '']]],
    ['nothing into nothing', [], []],
  ])('cuts %s', (_, argv, commands) => {
    expect(parseArgv(argv).map(shapeOf)).toEqual(commands);
  });

  it('passes blocks through', () => {
    expect(parseArgv(['if', [{ words: ['a', ';'], line: 3 }], ';', 'b']).map(shapeOf)).toEqual([
      ['if', [['a', ';']]],
      ['b'],
    ]);
  });
});
