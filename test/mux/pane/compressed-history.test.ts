import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { DEFLATE } from '../../../src/mux/pane/history-compressor.ts';
import { captureAll } from '../../../src/vt/capture.ts';
import { Snapshot } from '../../../src/vt/snapshot.ts';
import { histories, workloads } from '../../bench/workloads.ts';
import { restoredCopy, TestTerminal } from '../../support/vt.ts';
import { output, runs } from '../../vt/arbitraries.ts';
import { checkInvariants, snapshotOf } from '../../vt/inspection.ts';

// Small chunks, so that a short run fills many and the cache turns over.
vi.mock('../../../src/vt/history/sizes.ts', () => ({ CHUNK_BYTES: 700 }));

const historyOf = (terminal: TestTerminal) => terminal.state.screen.history;

function compress(terminal: TestTerminal, chunks = Number.POSITIVE_INFINITY, codec = DEFLATE): number {
  let count = 0;
  for (; count < chunks && historyOf(terminal).canCompress; count++) historyOf(terminal).compressChunk(codec);
  return count;
}

const rowsOf = (snapshot: Snapshot) => Array.from({ length: snapshot.rowCount }, (_, y) => snapshot.row(y).toText());

const FLOODS = ['log', 'color', 'unicode'].map((name) => workloads[name].generate(2500, 40, 5));
const step = fc.oneof(
  { weight: 4, arbitrary: fc.record({ feed: fc.oneof(output, fc.constantFrom(...FLOODS)) }) },
  { weight: 3, arbitrary: fc.record({ chunks: fc.integer({ min: 1, max: 30 }) }) },
  {
    weight: 2,
    arbitrary: fc.record({ size: fc.tuple(fc.integer({ min: 1, max: 40 }), fc.integer({ min: 1, max: 30 })) }),
  },
  { weight: 1, arbitrary: fc.constant({ freezes: true }) },
);

test('no reader can tell which chunks are compressed, whatever follows', () => {
  let compressed = 0;
  fc.assert(
    fc.property(fc.constantFrom(2, 40, 150), fc.array(step, { minLength: 6, maxLength: 12 }), (limit, steps) => {
      const [terminal, plain] = [0, 1].map(() => new TestTerminal(30, 5, limit).feed(FLOODS[2]));
      const frozen: [Snapshot, string[]][] = [];
      for (const each of steps) {
        if ('chunks' in each) compressed += compress(terminal, each.chunks);
        if ('freezes' in each) frozen.push([new Snapshot(terminal), rowsOf(new Snapshot(plain))]);
        for (const one of [terminal, plain]) {
          if ('feed' in each) one.feed(each.feed);
          if ('size' in each) one.resize(...each.size);
        }
      }
      const expected = snapshotOf(plain);
      expect(snapshotOf(terminal)).toEqual(expected);
      expect(snapshotOf(restoredCopy(terminal, limit)).history).toEqual(snapshotOf(restoredCopy(plain, limit)).history);
      expect(captureAll(terminal)).toBe(captureAll(plain));
      checkInvariants(terminal, limit);
      for (const [snapshot, rows] of frozen) expect(rowsOf(snapshot)).toEqual(rows);
    }),
    runs(40),
  );
  expect(compressed).toBeGreaterThan(60);
});

test('a snapshot wraps lines rightly that were dropped from a chunk before it was compressed', () => {
  const [terminal, plain] = [0, 1].map(() => new TestTerminal(20, 2, 30).feed('語語語語\r\n'.repeat(40)));
  const snapshots = [terminal, plain].map((each) => new Snapshot(each));
  expect(compress(terminal.feed('語\r\n'.repeat(3)))).toBeGreaterThan(0);
  for (const snapshot of snapshots) snapshot.rewrap(3, []);
  expect(rowsOf(snapshots[0])).toEqual(rowsOf(snapshots[1]));
});

test('a change of width expands only the chunks that come back on the screen', () => {
  const terminal = new TestTerminal(30, 2, 1000).feed(workloads.unicode.generate(40_000, 30, 2));
  const expand = vi.fn(DEFLATE.expand);
  expect(compress(terminal, 1000, { ...DEFLATE, expand })).toBeGreaterThan(50);
  terminal.resize(7, 2);
  expect(expand.mock.calls.length).toBeLessThan(2);
});

test('a checkpoint keeps its lines while the history is compressed and overwritten', () => {
  const terminal = new TestTerminal(30, 2, 100).feed(FLOODS[0]).feed(FLOODS[2]);
  const expected = terminal.history;
  const { outline, blocks } = historyOf(terminal).save(() => true);
  compress(terminal, 2);
  terminal.feed(histories.rgb.generate(30_000, 30, 2));
  const copy = new TestTerminal(30, 2, 100);
  historyOf(copy).load(
    outline,
    blocks.map(({ name, encode }) => ({ name, bytes: Buffer.from(encode()) })),
  );
  expect(copy.history).toEqual(expected);
});

test('compressing changes no name of a block, so a checkpoint writes nothing again', () => {
  const terminal = new TestTerminal(30, 2, 100).feed(FLOODS[0]);
  const { names } = historyOf(terminal).save(() => false);
  compress(terminal);
  expect(historyOf(terminal).save((name) => !names.includes(name))).toMatchObject({ names, blocks: [] });
});
