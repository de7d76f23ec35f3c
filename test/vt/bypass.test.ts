import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { Bypass } from '../../src/vt/bypass.ts';
import { workloads } from '../bench/workloads.ts';
import { TestTerminal } from '../support/vt.ts';
import { runs } from './arbitraries.ts';
import { checkInvariants, snapshotOf } from './inspection.ts';

const PLAIN = [
  ...['a', 'word ', 'a longer stretch of text', '~', '\t', '\r\n', '\r\n', '\r\n', '\r\r\n', 'é', '漢字', '한'],
  ...['e\u0301', '\u0301', '🚀', '🏽', '👍', '❤', '\ufe0f', '\u200d', '💻', '1\ufe0f\u20e3', '🇯', '🇵'],
  ...['m', '1;31m', '38;5;200m', '38;2;1;2;3;4m', '44mx\x1b[49m', '7m', 'K'].map((rest) => `\x1b[${rest}`),
];
const OTHER = [
  ...[
    '\r',
    '\n',
    '\b',
    '\x7f',
    '\x07',
    '\0',
    '\x0e',
    '\u0085',
    '\u0301'.repeat(40),
    '\x1b7',
    '\x1b8',
    '\x1b]133;A\x07',
  ],
  ...['44m', '58;5;1m', '4:3m', '6n', '2b', '1K', '99999999m', '?7l', '?7h', '?2027l', '4h'].map(
    (rest) => `\x1b[${rest}`,
  ),
].map((text) => Buffer.from(text));
const MALFORMED = [
  [0xe2],
  [0xe2, 0x82],
  [0x80],
  [0xf4, 0x90, 0x80, 0x80],
  [0xf8, 0x90, 0x80, 0x80],
  [0xe2, 0x07],
  [0xc3, 0xa9, 0xe0, 0x83, 0xa9],
].map(Buffer.from);
const SETUPS = ['', '', '\x1b[?1049h', '\x1b[2;3r\x1b[3H', '\x1b[1;2r'];

const piece = fc.oneof(
  { weight: 150, arbitrary: fc.constantFrom(...PLAIN.map((text) => Buffer.from(text))) },
  { weight: 1, arbitrary: fc.constantFrom(...OTHER, ...MALFORMED) },
);

/** A byte at a time never begins the bypass. */
function byTheGrid(terminal: TestTerminal, bytes: Uint8Array): void {
  for (const byte of bytes) terminal.write(Uint8Array.of(byte));
}

function expectSame(fast: TestTerminal, slow: TestTerminal): void {
  expect(fast.events).toEqual(slow.events);
  expect(snapshotOf(fast)).toEqual(snapshotOf(slow));
}

test('a flood that goes round the grid leaves what the grid would have, however it is cut and whenever it is looked at', () => {
  const packing = vi.spyOn(Bypass.prototype, 'pack');
  const writes = fc.array(
    fc.tuple(fc.oneof(fc.integer({ min: 1, max: 9 }), fc.integer({ min: 256, max: 600 })), fc.nat(5)),
    { minLength: 1 },
  );
  const shape = fc.tuple(fc.integer({ min: 1, max: 40 }), fc.integer({ min: 1, max: 5 }), fc.constantFrom(0, 3, 1000));
  fc.assert(
    fc.property(
      shape,
      fc.constantFrom(...SETUPS),
      fc.array(piece, { minLength: 200, maxLength: 500 }),
      writes,
      (size, setup, pieces, cuts) => {
        const [fast, slow] = [0, 1].map(() => new TestTerminal(...size).feed(setup + '\n'.repeat(12)));
        const bytes = Buffer.concat(pieces);
        for (let [at, count] = [0, 0]; at < bytes.length; count++) {
          const [length, look] = cuts[count % cuts.length];
          fast.write(bytes.subarray(at, at + length));
          byTheGrid(slow, bytes.subarray(at, at + length));
          expect(fast.events.length).toBe(slow.events.length);
          if (look === 0) fast.view();
          at += length;
        }
        expectSame(fast, slow);
        checkInvariants(fast, size[2]);
        expectSame(fast.resized(17, 4), slow.resized(17, 4));
      },
    ),
    runs(300),
  );
  expect(packing.mock.calls.length).toBeGreaterThan(300);
});

test.each(['log', 'color', 'unicode', 'region'])('so does the %s workload, across chunks of history', (name) => {
  const bytes = workloads[name].generate(300_000, 90, 20);
  const [fast, slow] = [0, 1].map(() => new TestTerminal(90, 20, 1500));
  fast.write(bytes);
  byTheGrid(slow, bytes);
  expectSame(fast, slow);
});
