import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { beforeEach, expect, it, onTestFinished, vi } from 'vitest';
import { ProgressKeeper } from '../../../src/mux/client/input-progress.ts';
import { type InputProgress, isClientMessage, type SentInput } from '../../../src/mux/protocol/messages.ts';
import { checkpointFolder } from '../../../src/mux/protocol/socket-path.ts';
import { rewriteInputRecords } from '../../../src/mux/survival/input-record.ts';
import { NO_BYTES } from '../../../src/vt/input/bytes.ts';

const socketPath = '/nowhere/default';
const REQUEST = { type: 'command' as const, argv: [], cwd: '/', environment: {}, clientId: 'one' };
let told: InputProgress | undefined;

beforeEach(() => {
  const folder = mkdtempSync(join(tmpdir(), 'qtm-'));
  vi.stubEnv('QTM_TMPDIR', folder);
  told = undefined;
  return () => rmSync(folder, { recursive: true });
});

/** With `sent`, it is the next server's. */
function keeper(sent?: Partial<SentInput>): ProgressKeeper {
  const sentInput = sent && { byteCount: 10, confirmedCount: 0, keptFrom: 0, unfinishedMarker: '', ...sent };
  const request = { ...REQUEST, sentInput, resumes: sent && { session: 0, input: told } };
  const made = new ProgressKeeper({ socketPath, followsCrash: true }, request, {
    facts: () => ({ clientPid: 1, panes: [] }),
    decoder: () => ({ isPasting: false, held: NO_BYTES, expired: NO_BYTES }),
    tell: (progress) => {
      told = progress;
    },
  });
  made.save({ tells: false });
  onTestFinished(() => made.close({ mayReturn: true }));
  return made;
}

/** Finishes a read of 4 bytes, and gets as far as the third event of the next, which has had no effect yet. */
function stoppedInRead(): void {
  const first = keeper();
  first.beginRead();
  first.endRead(4);
  first.save({ tells: false });
  first.beginRead();
  for (let count = 0; count < 2; count++) {
    first.beginEvent();
    first.recordEvent();
  }
  first.beginEvent();
}

function expectToGoOn(next: ProgressKeeper): void {
  next.beginRead();
  expect([next.byteCount, next.beginEvent(), next.beginEvent(), next.beginEvent()]).toEqual([
    4,
    'done',
    'in-doubt',
    'new',
  ]);
}

it('goes on in the middle of a read, however many servers die before the client sends it again', () => {
  stoppedInRead();
  keeper({});
  expectToGoOn(keeper({}));
  expect(told).toBeUndefined();
});

it('tells the client instead when no record can be written', () => {
  vi.stubEnv('QTM_TMPDIR', '/dev/null');
  stoppedInRead();
  expectToGoOn(keeper({}));
});

it('writes a deleted record again when asked', () => {
  const first = keeper();
  first.endRead(4);
  first.save({ tells: false });
  rmSync(checkpointFolder(socketPath), { recursive: true });
  rewriteInputRecords();
  expect(keeper({}).byteCount).toBe(4);
});

it.each([
  ['is gone', true, {}, true],
  ['is gone, with every key confirmed', true, { confirmedCount: 10, keptFrom: 10 }, false],
  ['is older than what the client still has', false, { keptFrom: 8 }, true],
])('repeats nothing if the record %s', (_, isDeleted, sent, mayHaveLostKeys) => {
  stoppedInRead();
  if (isDeleted) rmSync(checkpointFolder(socketPath), { recursive: true });
  const { byteCount, start } = keeper(sent);
  expect([byteCount, start.mayHaveLostKeys]).toEqual([10, mayHaveLostKeys]);
});

it('takes no client id that could name another file', () => {
  expect(['one', '../x', ''].map((clientId) => isClientMessage({ ...REQUEST, clientId }))).toEqual([
    true,
    false,
    false,
  ]);
});
