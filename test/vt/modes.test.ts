import { describe, expect, test } from 'vitest';
import { defaultInputModes } from '../../src/vt/input-modes.ts';
import { TestTerminal, terminalAfter } from '../support/vt.ts';
import { snapshotOf } from './inspection.ts';

const EVERY_INPUT_MODE = '\x1b[?1;66;67;1003;1004;1006;1007;2004;2031h\x1b[20h\x1b[>4;2m\x1b[>5u';

test.each([
  ['\x1b[?1h\x1b=', { applicationCursor: true, applicationKeypad: true }],
  ['\x1b[?66;67h\x1b>', { backspaceSendsBs: true }],
  ['\x1b[?1004;1007;2004h', { focusEvents: true, alternateScroll: true, bracketedPaste: true }],
  ['\x1b[?1000;1002;1003;1006h', { mouseTracking: 'motion', mouseEncoding: 'sgr' }],
  ['\x1b[?1003;1006h\x1b[?1000;1005l', { mouseEncoding: 'sgr' }],
  ['\x1b[>4;1m', { modifyOtherKeys: 1 }],
  ['\x1b[>4;2m\x1b[>4m', {}],
  ['\x1b[>4;2m\x1b[>4n', {}],
  ['\x1b[>1u\x1b[>7u\x1b[<u', { kittyFlags: 1 }],
  ['\x1b[=1u\x1b[=6;2u\x1b[=2;3u', { kittyFlags: 5 }],
  ['\x1b[>1u\x1b[<9u\x1b[<u', {}],
  ['\x1b[>1u\x1b[?1049h', {}],
  ['\x1b[>1u\x1b[?1049h\x1b[>7u\x1b[?1049l', { kittyFlags: 1 }],
  ['\x1b[?2004h\x1b[?1;2004s\x1b[?1h\x1b[?2004l\x1b[?1;2004r', { bracketedPaste: true }],
  ['\x1b[?1;66;2004h\x1b[!p', { bracketedPaste: true }],
])('%j leaves the input modes at %j', (output, modes) => {
  expect(terminalAfter(output).inputModes).toEqual({ ...defaultInputModes(), ...modes });
});

test('the input modes of a dead program can be turned off', () => {
  const terminal = terminalAfter(EVERY_INPUT_MODE);
  terminal.resetInputModes();
  expect(snapshotOf(terminal)).toEqual(snapshotOf(new TestTerminal()));
});

test('RIS gives a fresh terminal', () => {
  const terminal = terminalAfter(
    `a\x1b[?1049;5;6;69h\x1b[2;3r\x1b[3g\x1b(0\x1b[1mb\x1b]11;#123\x07${EVERY_INPUT_MODE}`,
  );
  expect(terminal.eventsOf('\x1bc')).toEqual([{ type: 'reset' }]);
  expect(snapshotOf(terminal)).toEqual(snapshotOf(new TestTerminal()));
});

test("the view carries the cursor's shape and visibility, and reverse video", () => {
  expect(terminalAfter('\x1b[4 q\x1b[9 q\x1b[?25l\x1b[?5h').view()).toMatchObject({
    cursorStyle: 4,
    cursorVisible: false,
    reverseVideo: true,
  });
});

describe('a synchronized update', () => {
  const begun = () => terminalAfter('old\x1b[?2026h\rnew');
  const shown = (terminal: TestTerminal) => terminal.view().rowAt(0).toText();

  test('is announced once, and answers queries meanwhile', () => {
    const terminal = begun().feed('\x1b[?2026h\x1b[6n');
    expect(terminal.events).toEqual([
      { type: 'synchronized', active: true },
      { type: 'reply', data: '\x1b[1;4R' },
    ]);
    expect(shown(terminal)).toBe('old');
  });

  test.each<[string, (terminal: TestTerminal) => void, string]>([
    ['the program', (terminal) => terminal.feed('\x1b[?2026l'), 'new'],
    ['a time-out', (terminal) => terminal.releaseSynchronized(), 'new'],
    ['a resize', (terminal) => terminal.resize(5, 5), 'new'],
    ['RIS', (terminal) => terminal.feed('\x1bc'), ''],
  ])('is ended by %s', (_, end, text) => {
    const terminal = begun();
    end(terminal);
    expect(shown(terminal)).toBe(text);
    expect(terminal.events).toContainEqual({ type: 'synchronized', active: false });
  });

  test('shows the last whole frame when the next begins in the same read', () => {
    expect(shown(begun().feed('\x1b[?2026l\x1b[?2026h\rhalf'))).toBe('new');
  });
});
