/** No pattern can hold up the server. Without their guards, the patterns here would run for years. */
import { setImmediate as nextTurn } from 'node:timers/promises';
import fc from 'fast-check';
import { beforeEach, describe, expect, it } from 'vitest';
import { expandSegments, expandShownText, expandText } from '../../../../src/mux/language/formats/expand.ts';
import { linearFinder } from '../../../../src/mux/language/formats/linear-regex.ts';
import { compileRegex, matches } from '../../../../src/mux/language/formats/patterns.ts';
import { withoutGutter } from '../../../../src/mux/pane/copy-mode/gutter.ts';
import { Search } from '../../../../src/mux/pane/copy-mode/search.ts';

const TITLE = 'Refactor the authentication middleware and update the integration tests.';
const WORDS = '^([A-Za-z]+ ?)+$';
const scope = {
  lookup: (name: string) => (name === 'title' ? { text: TITLE, literal: true } : undefined),
  each: () => [],
  paneLines: () => [TITLE, TITLE.slice(0, -1)],
};

beforeEach(() => nextTurn());

describe('a pattern that backtracks without end', () => {
  it.each([
    [`#{m/r:${WORDS},#{title}}`, '0'],
    [`#{m/ri:^([a-z]+\\s?)+!|TESTS\\.$,#{title}}`, '1'],
    [`#{C/r:${WORDS}}`, '2'],
    ['#{s/([a-z]+ ?)+!|(t)(e)sts/<\\3\\2>/:title}', TITLE.replace('tests', '<et>')],
    [`#{m/r:${'.*'.repeat(30)}!,#{title}}`, '0'],
    [`#{m/r:${'(.|.)'.repeat(60)}!,#{title}}`, '0'],
  ])('still gives its answer: %s', (format, expected) => {
    expect(expandText(format, scope)).toBe(expected);
  });

  it('still finds its matches in copy mode', () => {
    const text = `${TITLE}\nonly words here\n${TITLE}`;
    const found = new Search(WORDS, { isRegex: true }).matches(text, 0, text.length);
    expect(found.map(({ start, end }) => text.slice(start, end))).toEqual(['only words here']);
  });

  it('fails a command if it has a back reference, and is explained where it is only shown', () => {
    const pattern = '^(([A-Za-z]+) ?)+\\2$';
    const format = `a #{?#{m/r:${pattern},#{title}},yes,no} b`;
    const message = `matching took too long (the limit is 250 ms): ${pattern}`;
    expect(() => expandText(format, scope)).toThrow(message);
    expect(expandShownText(format, scope)).toBe(`a <${message}> b`);
    expect(expandSegments(format, scope)).toEqual([{ kind: 'text', text: `a <${message}> b` }]);
    // Each of these would take the whole limit, were the pattern not made to wait for more time.
    for (let frame = 0; frame < 1000; frame++) expandShownText(format, scope);
    expect(expandText('#{m/r:^(a+)b\\1$,aabaa}', scope)).toBe('1');
  });

  it('fails a search if it has a back reference, and marks nothing in view', () => {
    const search = new Search('^(([a-z]+) ?)+\\2$', { isRegex: true });
    expect(search.visibleMatches(TITLE, 0, TITLE.length)).toEqual([]);
    expect(() => search.matches(TITLE, 0, TITLE.length)).toThrow('the search took too long (the limit is 1 s)');
  });
});

it('a glob of many stars is quick, and a pattern that is too long is refused', () => {
  expect(matches(`${'*a'.repeat(500)}*b`, 'a'.repeat(10_000), '')).toBe(false);
  for (const flags of ['', 'r'])
    expect(() => matches('a'.repeat(4097), 'a', flags)).toThrow('a pattern has 4097 characters, and the limit is 4096');
  expect(() => matches('.?'.repeat(65), 'a', 'ri')).toThrow('has 65 sets of characters, and the limit is 64');
});

it("qtm's own patterns take linear time on a long run of one character", () => {
  const spaces = ' '.repeat(1_000_000);
  expect(withoutGutter(`│ a${spaces}b\n│ c`)).toBe(`a${spaces}b\nc`);
});

it('both engines find the same matches and groups', () => {
  const atom = fc.constantFrom(
    ...'a b é 😀 . \\. / \\w \\W \\s \\S [^a] []a\\] [[:alpha:]] [[:space:]b] [[:upper:]] (a|ab) (b|.)'.split(' '),
  );
  const piece = fc.tuple(atom, fc.constantFrom('', '', '*', '+', '?', '{2}', '{,2}')).map((parts) => parts.join(''));
  const pattern = fc.array(fc.oneof(piece, piece, fc.constantFrom('^', '$', '\\b', '|')), {
    minLength: 1,
    maxLength: 5,
  });
  const text = fc.array(fc.constantFrom(...'aabAÉé😀./]\\ \u00a0\n'), { maxLength: 12 });
  fc.assert(
    fc.property(pattern, text, fc.constantFrom('ds', 'dsi', 'dm'), (pieces, characters, flags) => {
      const [regex, subject] = [compileRegex(pieces.join(''), flags), characters.join('')];
      const from = characters.slice(0, 1).join('').length;
      const spans = (find) => [0, from].map((offset) => [...(find(subject, offset)?.groups ?? [])]);
      expect(spans(linearFinder(regex.regex))).toEqual(regex.run({ length: subject.length }, spans));
    }),
    { numRuns: 500 },
  );
});
