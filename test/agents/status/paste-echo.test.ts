import { expect, it } from 'vitest';
import { hasEchoed, submittable } from '../../../src/agents/status/paste-echo.ts';

/** The cursor is at the `^`. */
const screen = (text: string) => ({ whole: text.replace('^', ''), beforeCursor: text.split('^')[0] });

it.each([
  ['> ^', '> fix the login test^', true],
  ['^│ > │', '^│ > fix the log│\n│ in test │', true],
  ['> ^', '> [Pasted text #1 +40 lines]^', true],
  ['fix the login test\n> ^', '> fix the login test^', true],
  ['fix the login test\n^1. Opus', 'fix the login test\n^1. Opus  tip of the day', false],
  ['[Pasted text #1]\n^Trust?', '[Pasted text #1]\n^Trust? ', false],
])('from %j to %j, the prompt has appeared: %s', (before, after, expected) => {
  expect(hasEchoed('fix the login test', screen(before), screen(after))).toBe(expected);
});

it.each(['in C:\\dir\\', 'look at @', 'read @src/a.ts', 'use $skill'])('%j gets a space before Enter', (prompt) => {
  expect(submittable(prompt)).toBe(`${prompt} `);
});

it.each(['/model', 'mail a@example.com', '@a then more', 'a \\ b'])('%j is left as it is', (prompt) => {
  expect(submittable(prompt)).toBe(prompt);
});
