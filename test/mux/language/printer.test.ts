import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { printCommands, quoteWord } from '../../../src/mux/language/printer.ts';
import type { ParsedCommand, Word } from '../../../src/mux/language/syntax.ts';
import { parse, shapeOf } from './parse.ts';

const raw = String.raw;

describe('quoteWord', () => {
  it.each([
    ['', "''"],
    ['C-b', 'C-b'],
    [';', raw`\;`],
    [' ', '" "'],
    ['~/x', raw`\~/x`],
    ['a"b', `'a"b'`],
    ['#{a} "b" $c $1', raw`"#{a} \"b\" \$c $1"`],
    ['\x1b\t\\é', raw`\033\t\\é`],
  ])('writes %j as %s', (text, quoted) => {
    expect(quoteWord(text)).toBe(quoted);
  });
});

describe('printCommands', () => {
  it('separates commands and chains as list-keys does in tmux 3.6a', () => {
    const commands = parse('a ; if 1 { b ; c\n d } {}\ne').lines.flat();
    expect(printCommands(commands)).toBe('a ; if 1 { b ; c ;; d } {  } ;; e');
    expect(printCommands(commands, '\\;')).toBe(raw`a \; if 1 { b ; c ;; d } {  } \;\; e`);
  });

  it('prints what parseScript reads back', () => {
    const awkward = fc.constantFrom(...' \t\n\r\x1b\x7f;{}"\'\\#$~%=-_a1é😀', '%if');
    const text = fc.oneof(fc.string({ unit: awkward }), fc.string({ unit: 'grapheme' }));
    const { commands } = fc.letrec<{ commands: ParsedCommand[]; word: Word }>((tie) => ({
      word: fc.oneof({ maxDepth: 3 }, text, text, tie('commands')),
      commands: fc.array(
        fc
          .tuple(fc.stringMatching(/^[a-z][a-z-]*$/), fc.array(tie('word'), { maxLength: 4 }), fc.nat(1))
          .map(([name, words, line]) => ({ words: [name, ...words], line })),
        { maxLength: 3 },
      ),
    }));
    fc.assert(
      fc.property(commands, (original) => {
        expect(parse(printCommands(original))).toMatchObject({ commands: original.map(shapeOf), errors: [] });
      }),
      { numRuns: 1000 },
    );
  });
});
