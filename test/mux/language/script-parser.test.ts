// biome-ignore-all lint/suspicious/noTemplateCurlyInString: `${NAME}` is the syntax under test
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { MAX_NESTING_DEPTH } from '../../../src/mux/language/script-grammar.ts';
import { parseScript } from '../../../src/mux/language/script-parser.ts';
import { parse, shapeOf } from './parse.ts';

const raw = String.raw;

describe('words', () => {
  it.each([
    [`a"b c"'d e'`, 'ab cd e'],
    ['""', ''],
    [raw`'\n $USER ~'`, raw`\n $USER ~`],
    [raw`"\e\t\s\q\"\\"`, '\x1b\t q"\\'],
    [raw`\101\342\224\202\u00e9\U0001F600`, 'A│é😀'],
    [raw`a\000b`, 'a'],
    ['$USER/${USER}s$UNSET', 'ada/adas'],
    [raw`"$ $1 \$USER"`, '$ $1 $USER'],
    ['~/bin', '/home/ada/bin'],
    ['"~root/x"', '/root/x'],
    ['a~', 'a~'],
    ['a#b{', 'a#b{'],
    ['%12', '%12'],
    [raw`\;`, ';'],
    ['"one\n   two\n  # comment\n  #{three}"', 'one\ntwo\n\n#{three}'],
    ["'one \\\n two'", 'one  two'],
  ])('reads %j as %j', (source, word) => {
    expect(parse(`echo ${source}`)).toMatchObject({ commands: [['echo', word]], errors: [] });
  });
});

describe('lines', () => {
  it('keeps each chain together, under the line on which it starts', () => {
    expect(parse('# comment\na 1; b \\\n  2 ; c # more\n\nd;').lines).toEqual([
      [
        { words: ['a', '1'], line: 2 },
        { words: ['b', '2'], line: 2 },
        { words: ['c'], line: 2 },
      ],
      [{ words: ['d'], line: 5 }],
    ]);
  });

  it('does not continue a line that ends in an escaped backslash', () => {
    expect(parse('a \\\\\nb').commands).toEqual([['a', '\\'], ['b']]);
  });

  it('reads blocks, nested and over several lines', () => {
    expect(parse('bind x {\n  if 1 { a; b %1} {}\n  c\n} after').commands).toEqual([
      ['bind', 'x', [['if', '1', [['a'], ['b', '%1']], []], ['c']], 'after'],
    ]);
  });

  it('is not changed by CRLF, a BOM or a missing last newline', () => {
    const text = 'a \\\n "b\nc"\n%if 1\nd { e\n}\n%endif\nbad \\u1\nf \\\n';
    expect(parse(text).commands).toHaveLength(3);
    for (const variant of [text.replaceAll('\n', '\r\n'), `\ufeff${text}`, text.slice(0, -1)]) {
      expect(parse(variant)).toEqual(parse(text));
    }
  });
});

describe('assignments', () => {
  it('are seen by everything after them', () => {
    expect(parse('A=1\n%hidden B="$A 2"\nC=3 echo $B $C D=4')).toMatchObject({
      commands: [['echo', '1 2', '3', 'D=4']],
      assigned: ['A=1', 'hidden B=1 2', 'C=3'],
    });
  });

  it('are not made in a branch that is not taken, or on a bad line', () => {
    expect(parse('%if 0\nA=1\n%endif\nB=2 }').assigned).toEqual([]);
  });
});

describe('conditionals', () => {
  it.each([
    ['1', '1', 'first'],
    ['0', '1', 'second'],
    ['0', '$UNSET', 'third'],
  ])('with conditions %s and %s take the %s branch', (first, second, taken) => {
    const lines = [`%if ${first}`, 'first', `%elif ${second}`, 'second', '%else', 'third', '%endif'];
    expect(parse(lines.join('\n')).commands).toEqual([[taken]]);
    expect(parse(`a ; ${lines.join(' ')} ; b`).commands).toEqual([['a'], [taken], ['b']]);
  });

  it('nest, also in blocks', () => {
    expect(parse('a {\n%if 1\n%if 0\nb\n%else\nc\n%endif\n%endif\n}').commands).toEqual([['a', [['c']]]]);
  });

  it('hand over a bare format whole, and only the conditions that matter', () => {
    const asked: string[] = [];
    const text = '%if #{==:#{host},a b#}} # why\na\n%elif #{unasked}\nb\n%endif';
    const isTrue = (format: string) => asked.push(format) > 0;
    const { lines } = parseScript(text, { variable: () => undefined, assign: () => {}, isTrue, home: '' });
    expect(lines.flat().map(shapeOf)).toEqual([['a']]);
    expect(asked).toEqual(['#{==:#{host},a b#}}']);
  });
});

describe('a bad line', () => {
  it.each([
    [raw`a \400 "b }"`, 'invalid octal escape'],
    [raw`a "\u12"`, raw`invalid \u argument`],
    [raw`a \ud800`, raw`invalid \u argument`],
    [raw`a \U00110000`, raw`invalid \U argument`],
    ['a ${b-c}', 'invalid environment variable'],
    ['a ~nobody', 'syntax error: unknown user in ~nobody'],
    ['a ; b }', 'syntax error: unexpected }'],
    ['; a', 'syntax error: unexpected ;'],
    ['{ a }', 'syntax error: unexpected {'],
    ['%endif', 'syntax error: unexpected %endif'],
    ['%iff 1', 'syntax error: unknown directive %iff'],
    ['%if 1 a %else b %else c %endif', 'syntax error: unexpected %else'],
    ['%hidden a', 'syntax error: %hidden needs NAME=value'],
    ['A=1 B=2', 'syntax error: expected a command after the assignment'],
    ['a "b', 'syntax error: unclosed quote'],
    ["a don't", 'syntax error: unclosed quote'],
    ['a { b', 'syntax error: unclosed {'],
    ['a { b "c }', 'syntax error: unclosed quote'],
    ['bind x {\n  kill-server\n\n# note\n  kill-server', 'syntax error: unclosed {'],
    ['bind x "a\n  kill-server', 'syntax error: unclosed quote'],
  ])('%j is reported while the others apply', (line, message) => {
    expect(parse(`before\n${line}\nafter "#[bold] #S" 'x y' { z }\nlast\n`)).toMatchObject({
      commands: [['before'], ['after', '#[bold] #S', 'x y', [['z']]], ['last']],
      errors: [{ line: 2, message }],
    });
  });

  it('in a block takes the whole statement with it', () => {
    expect(parse('bind x {\nkill-server\nb \\400\nkill-server\n}\nafter')).toMatchObject({
      commands: [['after']],
      errors: [{ line: 3, message: 'invalid octal escape' }],
    });
  });

  it('that opens a block is blamed for it, though a later block is closed', () => {
    expect(parse('a {\n  b\nc {\n  d\n}\n')).toMatchObject({ commands: [['c', [['d']]]], errors: [{ line: 1 }] });
  });

  it('in a conditional leaves the rest of its branch', () => {
    expect(parse('%if 1\na }\nb\n%else\nc\n%endif')).toMatchObject({ commands: [['b']], errors: [{ line: 2 }] });
  });

  it.each(['%if', '%if 1 2', '%if #{open'])('%j, as a condition, lets no branch run', (head) => {
    expect(parse(`${head}\na\n%else\nb\n%endif\nc`)).toMatchObject({ commands: [['c']], errors: [{ line: 1 }] });
  });

  it('without its %endif still decides the lines below', () => {
    expect(parse('a\n%if 0\nb\n%else\nc')).toMatchObject({
      commands: [['a'], ['c']],
      errors: [{ line: 2, message: 'syntax error: %if without %endif' }],
    });
  });
});

describe('limits', () => {
  const blocks = (depth: number) => `${'a { '.repeat(depth)}${'}'.repeat(depth)}\nafter`;
  const tooDeep = `nested too deeply (at most ${MAX_NESTING_DEPTH} levels)`;

  it('bound the nesting of blocks', () => {
    expect(parse(blocks(MAX_NESTING_DEPTH)).errors).toEqual([]);
    expect(parse(blocks(50_000))).toMatchObject({ commands: [['after']], errors: [{ line: 1, message: tooDeep }] });
  });

  it('bound the nesting of conditionals, without running what is too deep', () => {
    const depth = MAX_NESTING_DEPTH;
    const text = `${'%if 1\n'.repeat(depth)}${'%if 0\n'.repeat(5000)}hidden\n${'%endif\n'.repeat(depth + 5000)}after`;
    expect(parse(text)).toMatchObject({ commands: [['after']], errors: [{ line: depth + 1, message: tooDeep }] });
  });

  it('give up on a text that is not a script at all', () => {
    const { commands, errors } = parse(`before\n${'a {\n'.repeat(2000)}`);
    expect(commands).toEqual([['before']]);
    expect(errors.length).toBeLessThan(200);
    expect(errors.at(-1)?.message).toBe('too many errors, the rest is ignored');
  });

  it('hold for any text: no exception, no empty command, no error outside the text', () => {
    const pieces = [...' \n\r;{}"\'\\#$~%=a0u', '#{', '${', '%if ', '%elif ', '%else', '%endif', '%hidden ', ' b '];
    fc.assert(
      fc.property(fc.string({ unit: fc.constantFrom(...pieces), maxLength: 40, size: 'max' }), (text) => {
        const { commands, errors } = parse(text);
        const lineCount = text.split(/\r\n?|\n/).length;
        expect(commands.filter((words) => words.length === 0)).toEqual([]);
        expect(errors.filter(({ line }) => line < 1 || line > lineCount)).toEqual([]);
      }),
      { numRuns: 3000 },
    );
  });
});
