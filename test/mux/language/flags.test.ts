import { describe, expect, it } from 'vitest';
import { parseFlags, UsageError, UsageRequest } from '../../../src/mux/language/flags.ts';
import type { Word } from '../../../src/mux/language/syntax.ts';

const SPEC = { flags: 'dC::e:t:', min: 0, max: 2 };
const BLOCK: Word = [
  { words: ['a', 'b c'], line: 1 },
  { words: ['d'], line: 1 },
];

describe('parseFlags', () => {
  it.each([
    [['-dt', 'x'], 'x'],
    [['-dtfoo'], 'foo'],
    [['-t=name'], '=name'],
    [['-t', '-d'], '-d'],
    [['-t', '--'], '--'],
    [['-t', ''], ''],
    [['-t', 'a', '-tb'], 'b'],
  ])('reads the target of %j as %j', (words, target) => {
    const args = parseFlags(words, SPEC);
    expect([args.value('t'), args.positional]).toEqual([target, []]);
  });

  it('counts repeated flags and keeps all their values', () => {
    const args = parseFlags(['-dd', '-e', 'A=1', '-deB=2'], SPEC);
    expect([args.count('d'), args.values('e'), args.value('d'), args.has('t')]).toEqual([
      3,
      ['A=1', 'B=2'],
      undefined,
      false,
    ]);
  });

  it.each([
    [
      ['x', '-d'],
      ['x', '-d'],
    ],
    [
      ['--', '-d', '--'],
      ['-d', '--'],
    ],
    [
      ['-', '-d'],
      ['-', '-d'],
    ],
  ])('stops reading flags in %j', (words, positional) => {
    const args = parseFlags(words, SPEC);
    expect([args.has('d'), args.positional]).toEqual([false, positional]);
  });

  it('lets an optional value be left out', () => {
    const args = parseFlags(['-C', '-d', '-C', '-5', '-C'], SPEC);
    expect([args.count('C'), args.values('C'), args.has('d')]).toEqual([3, ['-5'], true]);
  });

  it('gives a block as the text of its commands', () => {
    const args = parseFlags(['x', BLOCK], SPEC);
    expect([0, 1, 2].map((index) => args.text(index))).toEqual(['x', 'a "b c" ; d', undefined]);
  });

  it.each([-1, Number.POSITIVE_INFINITY])('takes any number of arguments when max is %d', (max) => {
    expect(parseFlags(['a', 'b', 'c'], { ...SPEC, max }).positional).toHaveLength(3);
  });

  it.each<[Word[], string]>([
    [['-dz'], 'unknown flag -z'],
    [['--long'], 'invalid flag --'],
    [['-:'], 'invalid flag -:'],
    [['-t'], '-t expects an argument'],
    [['-t', BLOCK], '-t argument must be a string'],
    [['-d'], 'too few arguments (need at least 1)'],
    [['a', 'b'], 'too many arguments (need at most 1)'],
  ])('rejects %j in the words of tmux 3.6a', (words, message) => {
    expect(() => parseFlags(words, { ...SPEC, min: 1, max: 1 })).toThrow(new UsageError(message));
  });

  it('tells -? from a mistake', () => {
    expect(() => parseFlags(['-?'], SPEC)).toThrow(UsageRequest);
  });
});
