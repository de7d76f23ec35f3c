import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { HistoryCompressor } from '../../../src/mux/pane/history-compressor.ts';
import { histories } from '../../bench/workloads.ts';
import { TestTerminal } from '../../support/vt.ts';

vi.mock('../../../src/os/young-garbage.ts');

const TEXT = histories.palette.generate(2_000_000, 200, 50);

beforeEach(() => void vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] }));
afterEach(() => void vi.useRealTimers());

test('leaves a flooding pane alone, compresses it afterwards, and then sets no timer', async () => {
  const terminal = new TestTerminal(200, 50, 10_000).feed(TEXT);
  const { history } = terminal.state.screen;
  const compressor = new HistoryCompressor((error) => expect.fail(String(error)));
  compressor.note(history);
  const plainBytes = terminal.feed(TEXT).historyBytes;
  await vi.advanceTimersToNextTimerAsync();
  expect(terminal.historyBytes).toBe(plainBytes);

  await vi.advanceTimersToNextTimerAsync();
  await vi.waitUntil(() => !history.canCompress, { timeout: 10_000 });
  expect(terminal.historyBytes).toBeLessThan(plainBytes / 2);
  compressor.note(history);
  expect(vi.getTimerCount()).toBe(0);
});
