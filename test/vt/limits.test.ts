/** At each limit a sequence works; past it, the pane goes on without it. */
import { expect, test } from 'vitest';
import { BOLD } from '../../src/vt/grid/cell.ts';
import * as limitsModule from '../../src/vt/limits.ts';
import { TestTerminal, terminalAfter } from '../support/vt.ts';

const limits = { ...limitsModule };
const osc = (body: string) => `\x1b]${body}\x07`;
const wrap = (text: string, depth: number) =>
  depth === 0 ? text : wrap(`\x1bPtmux;${text.replaceAll('\x1b', '\x1b\x1b')}\x1b\\`, depth - 1);
const causesEvent = (terminal: TestTerminal) => terminal.events.length > 0;

test.each<[keyof typeof limits, (size: number) => string, (terminal: TestTerminal) => boolean]>([
  ['MAX_PARAMETERS', (size) => `\x1b[${';'.repeat(size - 1)}1m`, (terminal) => terminal.styleAt(0).attributes === BOLD],
  ['MAX_STRING_BYTES', (size) => osc('9;'.padEnd(size, 'a')), causesEvent],
  ['MAX_STRING_BYTES', (size) => `\x1bP${'$q'.padEnd(size, 'a')}\x1b\\`, causesEvent],
  ['MAX_CLIPBOARD_BYTES', (size) => osc('52;;'.padEnd(size, 'A')), causesEvent],
  ['MAX_TITLE_LENGTH', (size) => osc(`2;${'a'.repeat(size)}`), causesEvent],
  ['MAX_PASSTHROUGH_DEPTH', (size) => wrap('\x07', size), causesEvent],
  [
    'MAX_LINK_LENGTH',
    (size) => osc('8;;before') + osc(`8;${';'.padEnd(size, 'a')}`),
    (terminal) => terminal.styleAt(0).extras !== undefined,
  ],
])('%s', (name, sequenceOf, worked) => {
  const [within, past] = [0, 1].map((excess) => terminalAfter(`${sequenceOf(limits[name] + excess)}ok`));
  expect([worked(within), worked(past)]).toEqual([true, false]);
  expect([within.lines[0], past.lines[0]]).toEqual(['ok', 'ok']);
});

test('a huge count is cut to MAX_PARAMETER_VALUE', () => {
  const terminal = new TestTerminal(1000, 100).feed('a\x1b[99999999999999999999b');
  expect(terminal.lines.join('')).toHaveLength(1 + limits.MAX_PARAMETER_VALUE);
});

test('REP prints at most a screenful', () => {
  const terminal = terminalAfter('a\x1b[65535b', 3, 2);
  expect([terminal.history, terminal.lines]).toEqual([['aaa'], ['aaa', 'a']]);
});

test('a cell takes no marks past MAX_CLUSTER_LENGTH', () => {
  expect(terminalAfter(`a${'\u0301'.repeat(1000)}b`).lines[0]).toBe(
    `${'a'.padEnd(limits.MAX_CLUSTER_LENGTH, '\u0301')}b`,
  );
});

test('the title stack forgets its oldest entries', () => {
  const terminal = new TestTerminal();
  for (let count = 1; count <= 50; count++) terminal.feed(`${osc(`2;${count}`)}\x1b[22t`);
  expect(terminal.eventsOf('\x1b[23t'.repeat(50))).toHaveLength(limits.MAX_TITLE_STACK);
  expect(terminal.title).toBe(`${51 - limits.MAX_TITLE_STACK}`);
});

test('the keyboard stack forgets its oldest entries', () => {
  const terminal = terminalAfter('\x1b[>1u'.repeat(100));
  expect(terminal.ask(`\x1b[<${limits.MAX_KEYBOARD_STACK}u\x1b[?u\x1b[<u\x1b[?u`)).toBe('\x1b[?1u\x1b[?0u');
});

test('a clipboard sent in parts is refused past MAX_CLIPBOARD_BYTES', () => {
  const part = osc(
    `5522;type=wdata:mime=${btoa('text/plain')};${btoa('a'.repeat(limits.MAX_CLIPBOARD_BYTES / 2 + 1))}`,
  );
  expect(new TestTerminal().eventsOf(osc('5522;type=write') + part + part + osc('5522;type=wdata'))).toEqual([
    { type: 'reply', data: osc('5522;type=write:status=EINVAL') },
  ]);
});

test('a row takes its text into history, but links only up to MAX_HISTORY_ROW_LINK_LENGTH', () => {
  const links = [...'abcdef'].map(
    (letter) => osc(`8;;${letter.repeat(limits.MAX_HISTORY_ROW_LINK_LENGTH / 4)}`) + letter,
  );
  const row = terminalAfter(`${links.join('')}\n`, 10, 1).rowAt(-1);
  expect(row.toText()).toBe('abcdef');
  expect(links.map((_, x) => row.styleAt(x).extras?.link?.uri[0] ?? '-').join('')).toBe('abcd--');
});

test('sizes are kept between 1 and MAX_SCREEN_SIZE', () => {
  const terminal = new TestTerminal(0, Number.NaN);
  expect([terminal.cols, terminal.rows]).toEqual([1, 1]);
  expect(terminal.resized(1e9, -1).cols).toBe(limits.MAX_SCREEN_SIZE);
});

test('history stops at MAX_HISTORY_LINES whatever limit is asked for', () => {
  const terminal = new TestTerminal(1, 1, Number.POSITIVE_INFINITY).feed('\n'.repeat(limits.MAX_HISTORY_LINES + 9));
  expect(terminal.historySize).toBe(limits.MAX_HISTORY_LINES);
});
