import { describe, expect, test } from 'vitest';
import { captureLines } from '../../src/vt/capture.ts';
import { PALETTE } from '../../src/vt/grid/cell.ts';
import { TestTerminal, terminalAfter } from '../support/vt.ts';

describe('scrollback', () => {
  test('keeps the newest lines, and follows a change of limit', () => {
    const terminal = new TestTerminal(4, 1, 3).feed([...'abcdef'].join('\r\n'));
    expect(terminal.history).toEqual(['c', 'd', 'e']);
    terminal.setHistoryLimit(1);
    expect(terminal.history).toEqual(['e']);
  });

  test('reads back right after its storage has been reused many times, and stays small', () => {
    const terminal = new TestTerminal(80, 1, 2000);
    const line = (n: number) => `\x1b[38;5;${16 + (n % 200)}m${n} o\u0308語\x1b[m ${'x'.repeat(n % 60)}.`;
    for (let n = 0; n < 20_000; n++) terminal.feed(`${line(n)}\r\n`);
    expect(captureLines(terminal, { start: -2000, end: -1, escapes: true })).toEqual(
      Array.from({ length: 2000 }, (_, n) => line(18_000 + n)),
    );
    expect(terminal.historyBytes / 2000).toBeLessThan(200);
  });

  test('is not fed by deleted lines or by a region with side margins', () => {
    expect(terminalAfter('a\x1b[H\x1b[Mb\x1b[?69h\x1b[1;5s\x1b[S').history).toEqual([]);
  });

  test('survives RIS', () => {
    expect(terminalAfter('a\r\nb\x1bc', 4, 1).history).toEqual(['a']);
  });
});

describe('reflow', () => {
  test('loses nothing when narrowing takes a full history past its limit', () => {
    const terminal = new TestTerminal(8, 1, 2).feed('abcdefgh\r\nijklmnop\r\n');
    expect(terminal.resized(2, 1).historySize).toBe(8);
    expect(terminal.resized(8, 1).history).toEqual(['abcdefgh', 'ijklmnop']);
  });

  test('keeps wide characters through a pane of one column', () => {
    const terminal = terminalAfter('a語b', 4, 3).resized(1, 3).resized(4, 3);
    expect([...terminal.history, ...terminal.lines].join('')).toBe('a語b');
  });

  test('does not wrap a background that only fills the rest of a row', () => {
    const terminal = terminalAfter('ab\x1b[44m\x1b[K\x1b[m\r\nc').resized(4, 3);
    expect(terminal.lines).toEqual(['ab', 'c', '']);
    expect(terminal.styleAt(3).background).toBe(PALETTE | 4);
  });

  test('does not bring back what was there before the screen was cleared', () => {
    expect(terminalAfter('a\r\nb\r\nc\x1b[H\x1b[2Jd\r\ne', 4, 2).resized(4, 3).lines).toEqual(['d', 'e', '']);
  });

  test('crops the alternate screen, and reflows the main one behind it', () => {
    const terminal = terminalAfter('abcdef\x1b[?1049h\x1b[Huvwxyz').resized(4, 3);
    expect(terminal.lines).toEqual(['uvwx', '', '']);
    expect(terminal.feed('\x1b[?1049l!').lines).toEqual(['abcd', 'ef!', '']);
  });
});

test.each([
  [{}, ['abcd', 'e', 'f']],
  [{ joinWrapped: true }, ['abcde ', 'f']],
  [{ escapes: true }, ['ab\x1b[1mcd\x1b[m', '\x1b[1me\x1b[m', 'f']],
])('captures with %j', (options, lines) => {
  const terminal = terminalAfter('ab\x1b[1mcde\x1b[m \r\nf', 4, 2);
  expect(captureLines(terminal, { start: -1, end: 1, ...options })).toEqual(lines);
});
