import { describe, expect, test } from 'vitest';
import {
  BOLD,
  COLOR_VALUE_MASK,
  type Color,
  DEFAULT_COLOR,
  INVERSE,
  RGB,
  UNDERLINE_MASK,
} from '../../src/vt/grid/cell.ts';
import cases from '../fixtures/screen-cases.json' with { type: 'json' };
import { TestTerminal } from '../support/vt.ts';

type ScreenCase = (typeof cases)[number];

function describeColor(color: Color): number | string | null {
  if (color === DEFAULT_COLOR) return null;
  const value = color & COLOR_VALUE_MASK;
  return color & RGB ? `#${value.toString(16).padStart(6, '0')}` : value;
}

function check(screenCase: ScreenCase, pieces: Uint8Array[]): void {
  const terminal = new TestTerminal(screenCase.cols, screenCase.rows);
  for (const piece of pieces) terminal.feed(piece);
  for (const [cols, rows] of screenCase.resize ?? []) terminal.resize(cols, rows);

  expect(terminal.lines).toEqual(screenCase.expect_lines);
  expect(terminal.cursor).toEqual(screenCase.expect_cursor);
  if (screenCase.expect_scrollback) expect(terminal.history).toEqual(screenCase.expect_scrollback);
  for (const { x, y, ...expected } of screenCase.expect_cells ?? []) {
    const { foreground, background, attributes } = terminal.styleAt(x, y);
    expect({
      fg: describeColor(foreground),
      bg: describeColor(background),
      bold: (attributes & BOLD) !== 0,
      underline: (attributes & UNDERLINE_MASK) !== 0,
      inverse: (attributes & INVERSE) !== 0,
    }).toMatchObject(expected);
  }
}

describe.each(cases)('$name', (screenCase) => {
  const bytes = screenCase.input_hex ? Buffer.from(screenCase.input_hex, 'hex') : Buffer.from(screenCase.input ?? '');

  test('whole', () => check(screenCase, [bytes]));

  test('a byte at a time', () => {
    const pieces = Array.from(bytes, (byte) => Uint8Array.of(byte));
    check(screenCase, pieces);
  });

  test('split at every position', () => {
    for (let at = 1; at < bytes.length; at++) check(screenCase, [bytes.subarray(0, at), bytes.subarray(at)]);
  });
});
