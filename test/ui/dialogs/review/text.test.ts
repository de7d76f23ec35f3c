/** The rules for showing a line: characters, changed words, syntax and endings. */
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { anchorAt, findAnchor } from '../../../../src/git/diff/line-anchor.ts';
import { editorCommand } from '../../../../src/mux/commands/review-editor.ts';
import { changedWords, pairLines } from '../../../../src/ui/dialogs/review/changed-words.ts';
import { glyphsOf, withNothingHidden, wrapGlyphs } from '../../../../src/ui/dialogs/review/glyphs.ts';
import { OPERATIONS } from '../../../../src/ui/syntax/highlight.ts';
import { decodeRuns, TOKEN_KINDS } from '../../../../src/ui/syntax/tokens.ts';
import { textWidth } from '../../../../src/vt/unicode/width.ts';
import { numbered, review } from '../../../support/review.ts';

describe('characters', () => {
  it.each([
    ['\x1b]52;c;eA==\x07\x7f', '^[]52;c;eA==^G^?'],
    ['\u009b2J', '<U+009B>2J'],
    ['if\u202e admin\u2066', 'if<U+202E> admin<U+2066>'],
    ['a\u200bb\u200dc\u00a0d\u00ad', 'a<U+200B>b<U+200D>c<U+00A0>d<U+00AD>'],
    ['\ufeffx\u3164\ufe0f\u{e0041}\u2028', '<U+FEFF>x<U+3164><U+FE0F><U+E0041><U+2028>'],
    ['\u0301e\u0301', '<U+0301>e\u0301'],
    ['👩‍💻 ❤️ 1️⃣ 日本\u3000語', '👩‍💻 ❤️ 1️⃣ 日本\u3000語'],
  ])('text %# is shown as it should be', (text, shown) => {
    expect(withNothingHidden(text)).toBe(shown);
  });

  it('a tab goes to the next stop', () => {
    expect(glyphsOf('\ta\t日\tb').reduce((text, glyph) => text + glyph.text, '')).toBe('    a   日  b');
  });

  it('no character is dropped, none is a control, and every row fits', () => {
    const unit = fc.oneof(
      fc.string({ unit: 'binary', maxLength: 1 }),
      fc.constantFrom(...' a\t\u0301\u200d\ufe0f日👩'),
    );
    const property = fc.property(fc.string({ unit, maxLength: 60 }), fc.integer({ min: 4, max: 30 }), (line, width) => {
      const glyphs = glyphsOf(line);
      const starts = [...new Set(glyphs.map(({ offset }) => offset))];
      const parts = starts.map((start, at) => line.slice(start, starts[at + 1]));
      expect(parts.join('')).toBe(line);
      for (const [at, part] of parts.entries()) {
        const glyph = glyphs.find(({ offset }) => offset === starts[at]);
        if (glyph?.isSpelled || part === '\t') expect([...part]).toHaveLength(1);
        else expect(glyph).toMatchObject({ text: part, width: textWidth(part) });
      }
      expect(glyphs.map(({ text }) => text).join('')).not.toMatch(/[\p{Cc}\p{Bidi_Control}]/u);
      const rows = wrapGlyphs(glyphs, width);
      expect(rows.flatMap((row) => row.glyphs)).toEqual(glyphs);
      for (const row of rows)
        expect(row.glyphs.reduce((used, glyph) => used + glyph.width, row.indent)).toBeLessThanOrEqual(width);
    });
    fc.assert(property);
  });
});

describe('changed words', () => {
  it.each([
    ['a = f(x, 10);', 'a = g(x, 25);', ['g', '25']],
    ['return the old value now', 'return the brand new value now', ['brand new ']],
    ['done();', 'done();  ', ['  ']],
    ['\tgo();', '    go();', ['    ']],
    ['import fs from "fs";', 'while (true) tick();', []],
  ])('from %j to %j', (before, after, marked) => {
    expect(changedWords(before, after).new.map((extent) => after.slice(...extent))).toEqual(marked);
  });

  it('a line is set beside its likeness, past one that was put in', () => {
    expect(pairLines(['if (a < b) stop();', 'gone'], ['// why', 'if (a <= b) stop();'])).toEqual([
      [undefined, 0],
      [0, 1],
      [1, undefined],
    ]);
  });
});

describe('syntax', () => {
  async function kindAt(path: string, text: string, word: string) {
    const at = text.split('\n').findIndex((line) => line.includes(word));
    const line = text.split('\n')[at];
    const runs = (await OPERATIONS.highlight({ path, text })).split('\n')[at] ?? '';
    return TOKEN_KINDS[decodeRuns(runs, line.length)[line.indexOf(word)]];
  }

  it.each([
    ['a.ts', '/* one\nreturn two */', 'return', 'comment'],
    ['a.tsx', 'a < b && "<😀>" ? null : 1;\r\n', 'null', 'constant'],
    ['bin/tool', '#!/usr/bin/env python3\ndef go(): pass', 'def', 'keyword'],
    ['Dockerfile.dev', 'FROM node', 'FROM', 'keyword'],
    ['a.unknown', 'return 1', 'return', 'plain'],
    ['constructor', 'return 1', 'return', 'plain'],
  ])('in %s', async (path, text, word, kind) => {
    expect(await kindAt(path, text, word)).toBe(kind);
  });
});

describe('line endings', () => {
  const crlf = (text: string): string => text.replaceAll('\n', '\r\n');

  it('are not shown in a file that has one kind', async () => {
    expect((await review({ a: { old: crlf('a\nb\n'), new: crlf('a\nc\n') } })).text).toMatch(/2 - b\n +2 \+ c\n/);
  });

  it('are shown where they are mixed', async () => {
    expect((await review({ a: { old: crlf('a\nb\n'), new: 'a\r\nb\n' } })).text).toMatch(/2 - b\^M\n +2 \+ b\n/);
  });

  it('are named, and the file folded, only if nothing else changed', async () => {
    const text = numbered(3);
    const alone = await review({ a: { old: crlf(text), new: text } });
    expect(alone.text).toMatch(/line endings CRLF → LF.*\n Only the line endings changed/);
    expect((await review({ a: { old: crlf(text), new: `${text}more\n` } })).text).toContain('4 + more');
  });

  it('a missing last newline is said', async () => {
    expect((await review({ a: { old: 'a\n', new: 'a' } })).text).toMatch(
      /1 - a\n +1 \+ a\n +\+ \\ no newline at the end/,
    );
  });
});

it('a very long line is shown from its change, from a match, and a part at a time', async () => {
  const [start, end] = ['x'.repeat(50_000), `${'y'.repeat(5000)}needle`];
  const shown = await review({ a: { old: `${start} 1 ${end}\n`, new: `${start} 2 ${end}\n` } }, { size: [130, 50] });
  expect(shown.text).toMatch(/after 49,961 characters\n.*x 2 y[\s\S]*Enter shows 3,048 more/);
  expect((await shown.press(']', 'Enter')).cursor).toContain('Enter shows 1,048 more');
  expect((await shown.find('needle')).cursor).toContain('yneedle');
});

describe('an anchor', () => {
  const lines = ['one() {', '  a;', '}', 'two() {', '  b;', '}', 'three() {', '  c;', '}', 'end'];

  it('finds a common line beside its neighbours, and one that was indented anew', () => {
    expect(findAnchor(anchorAt(lines, 6), ['}', '}', '}', ...lines])).toBe(9);
    expect(findAnchor(anchorAt(lines, 5), ['x', '\t\tb;\r'])).toBe(2);
  });

  it('takes no other line for a common one that has gone', () => {
    expect(findAnchor(anchorAt(lines, 6), ['one() {', '  a;', '}', 'end'])).toBeUndefined();
    expect(findAnchor(anchorAt(lines, 6), lines.toSpliced(3, 3).toSpliced(3, 0, 'other'))).toBeUndefined();
  });
});

it.each([
  ['vim', ['+7', '/r/a b']],
  ['code --wait', ['--goto', '/r/a b:7']],
  ['"/opt/My Tools/subl" -w', ['/r/a b:7']],
])('the editor %s is told the line in its own way', (editor, words) => {
  expect(editorCommand(editor, '/r/a b', 7).slice(4)).toEqual(words);
});
