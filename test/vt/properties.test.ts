import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bytesOf } from '../../src/vt/parser/unfinished.ts';
import { restoredCopy, TestTerminal } from '../support/vt.ts';
import { joined, link, output, rendition, runs, size, word } from './arbitraries.ts';
import { checkInvariants, describeCell, snapshotOf } from './inspection.ts';

const ROOMY = 100_000;

test('any split of the input gives the same screen and events', () => {
  const noise = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { maxLength: 4 });
  const readLengths = fc.array(fc.integer({ min: 1, max: 7 }), { minLength: 1 });
  fc.assert(
    fc.property(size, output, noise, readLengths, ([cols, rows], text, damage, lengths) => {
      const bytes = Buffer.from(text);
      for (const [at, byte] of damage) bytes[at % bytes.length] = byte;
      const whole = new TestTerminal(cols, rows).feed(bytes);
      const split = new TestTerminal(cols, rows);
      for (let at = 0, read = 0; at < bytes.length; read++) {
        const length = lengths[read % lengths.length];
        split.feed(bytes.subarray(at, at + length));
        at += length;
      }
      expect(snapshotOf(split)).toEqual(snapshotOf(whole));
      expect(split.events).toEqual(whole.events);
    }),
    runs(500),
  );
});

test('what is unfinished at any byte lets another parser go on from there', () => {
  const odd = fc.constantFrom(
    '\x1bPtmux;\x1b\x1b]2;in\x07\x1b\\',
    '\x1bPtm\x1b\\',
    '\x1b_x\x07y\x1b\\',
    '\x1b[1 !!m',
    '\x1b[4:3;0m',
  );
  fc.assert(
    fc.property(size, joined(fc.oneof(output, odd), 3), fc.nat(), ([cols, rows], text, place) => {
      const bytes = Buffer.from(text);
      const cut = place % (bytes.length + 1);
      const whole = new TestTerminal(cols, rows).feed(bytes);
      const carried = new TestTerminal(cols, rows).feed(bytes.subarray(0, cut));
      const unfinished = bytesOf(carried.unfinished());
      carried.parser.reset();
      carried.feed(unfinished).feed(bytes.subarray(cut));
      expect(snapshotOf(carried)).toEqual(snapshotOf(whole));
      expect(carried.events).toEqual(whole.events);
    }),
    runs(700),
  );
});

test.each(['\x1bc', '\x1b#8', 'x\x1b[H\x1b[2J', 'x\x1b[9999b', '\x1b[?69h\x1b[2;9s\n\n\n\n'])(
  'a slice holds a bounded number of %j, even after a flood, and fewer on a larger screen',
  (text) => {
    const floodBytes = 3600;
    const bytes = Buffer.from(`${'line\r\n'.repeat(floodBytes / 6)}${text.repeat(5000)}`);
    const mostInASlice = (terminal: TestTerminal) => {
      const ends = [0];
      while (ends.at(-1) < floodBytes + 900) ends.push(terminal.writeSlice(bytes, ends.at(-1), bytes.length));
      const costly = ends.map((end) => Math.max(end, floodBytes));
      return Math.max(...costly.slice(1).map((end, at) => end - costly[at])) / text.length;
    };
    expect(mostInASlice(new TestTerminal(200, 50))).toBeLessThan(110);
    expect(mostInASlice(new TestTerminal(400, 200))).toBeLessThan(16);
  },
);

test('slices give the same screen and events as one write', () => {
  fc.assert(
    fc.property(output, (text) => {
      const bytes = Buffer.from(text);
      const [whole, sliced] = [new TestTerminal(9, 4).feed(bytes), new TestTerminal(9, 4)];
      for (let at = 0; at < bytes.length; ) {
        sliced.dispatcher.allowance = 1;
        at = sliced.bypass.write(bytes, at, bytes.length, 16);
      }
      expect(snapshotOf(sliced)).toEqual(snapshotOf(whole));
      expect(sliced.events).toEqual(whole.events);
    }),
    runs(300),
  );
});

/** The cells of each line, however it is wrapped, without the blank lines at the end. */
function logicalLines(terminal: TestTerminal): string[] {
  const lines = [''];
  for (let y = -terminal.historySize; y < terminal.rows; y++) {
    const row = terminal.rowAt(y);
    for (let x = 0; x < row.lineLength(); x++) lines[lines.length - 1] += `${describeCell(row, x)}|`;
    if (!row.wrapped) lines.push('');
  }
  while (lines.at(-1) === '') lines.pop();
  return lines;
}

const transcript = joined(fc.oneof({ arbitrary: word, weight: 5 }, fc.constantFrom('\r\n', '\t'), rendition, link), 40);
const wideEnough = size.filter(([cols]) => cols > 1);

test('narrowing and widening loses no text, style or line break', () => {
  fc.assert(
    fc.property(wideEnough, transcript, fc.array(size, { maxLength: 4 }), wideEnough, (first, text, sizes, last) => {
      const terminal = new TestTerminal(...first, ROOMY).feed(text);
      const before = logicalLines(terminal);
      for (const [cols, rows] of [...sizes, last]) checkInvariants(terminal.resized(cols, rows), ROOMY);
      expect(logicalLines(terminal)).toEqual(before);
    }),
    runs(500),
  );
});

test('text printed between resizes carries on where it left off', () => {
  const plain = joined(fc.oneof({ arbitrary: word, weight: 5 }, fc.constant('\r\n')), 12);
  fc.assert(
    fc.property(fc.array(fc.tuple(wideEnough, plain), { maxLength: 5 }), (steps) => {
      const resized = new TestTerminal(5, 3, ROOMY);
      const steady = new TestTerminal(200, 3, ROOMY);
      for (const [[cols, rows], text] of steps) {
        resized.resized(cols, rows).feed(text);
        steady.feed(text);
      }
      expect(logicalLines(resized)).toEqual(logicalLines(steady));
    }),
    runs(500),
  );
});

/** Without what a replay leaves out: the character that REP repeats, and a hint that only speeds up erasing. */
function lastingState(terminal: TestTerminal) {
  const snapshot = snapshotOf(terminal);
  return { ...snapshot, drawing: { ...snapshot.drawing, lastPrinted: 0, hasGuardedCells: false } };
}

test('a serialised pane replays to the same pane, without asking anything', () => {
  fc.assert(
    fc.property(size, output, fc.option(fc.tuple(size, output), { freq: 2 }), (first, text, later) => {
      const original = new TestTerminal(...first, ROOMY).feed(text);
      if (later) original.resized(...later[0]).feed(later[1]);
      const copy = restoredCopy(original, ROOMY);
      expect(copy.events.filter(({ type }) => type === 'reply')).toEqual([]);
      // Loading joins history's wrapped lines again, as a change of width does.
      for (const width of [original.cols + 1, original.cols]) original.state.screen.history.setWidth(width);
      expect(lastingState(copy)).toEqual(lastingState(original));
    }),
    runs(700),
  );
});

test('a synchronized update hides every change until it ends', () => {
  const shown = (terminal: TestTerminal) => {
    const { rowAt, ...cursor } = terminal.view();
    const cells = terminal.lines.map((_, y) =>
      Array.from({ length: terminal.cols }, (_, x) => describeCell(rowAt(y), x)),
    );
    return { cells, cursor };
  };
  const insideUpdate = output.map((text) => text.replaceAll(/\x1bc|\x1b\[\?2026./g, ''));
  fc.assert(
    fc.property(size, insideUpdate, insideUpdate, ([cols, rows], first, second) => {
      const held = new TestTerminal(cols, rows).feed(first);
      const before = shown(held);
      expect(shown(held.feed(`\x1b[?2026h${second}`))).toEqual(before);
      expect(shown(held.feed('\x1b[?2026l'))).toEqual(shown(new TestTerminal(cols, rows).feed(first + second)));
    }),
    runs(200),
  );
});
