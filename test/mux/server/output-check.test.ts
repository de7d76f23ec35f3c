import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { OutputRun } from '../../../src/mux/pane/output-run.ts';
import { OutputCheck } from '../../../src/mux/server/output-check.ts';
import { monotonicMs } from '../../../src/os/clock.ts';

beforeEach(() => {
  vi.useFakeTimers();
  vi.advanceTimersByTime(10_000);
});
afterEach(() => vi.useRealTimers());

function spinning() {
  const pane = { id: 1, window: {} };
  const live = { pane, outputRun: new OutputRun(), lastInputAt: 0, updateCommand() {} };
  const [review, activity] = [vi.fn(), vi.fn()];
  const check = new OutputCheck({
    panes: { find: () => live, fitted: () => live },
    attention: { watchOf: () => ({ review }) },
    alerts: { activity },
    hooks: { check() {} },
    reporter: { guard: (_, work) => work() },
  });
  const spinFor = (milliseconds: number) => {
    for (let spent = 0; spent < milliseconds; spent += 50) {
      live.outputRun.noteOutput(monotonicMs());
      check.schedule(pane);
      vi.advanceTimersByTime(50);
    }
  };
  spinFor(6000);
  for (const before = review.mock.calls.length; review.mock.calls.length === before; ) spinFor(50);
  review.mockClear();
  activity.mockClear();
  return { live, review, activity, spinFor };
}

describe('a pane that keeps printing', () => {
  it('has its processes looked at once a second, and counts as active all the time', () => {
    const { review, activity, spinFor } = spinning();
    spinFor(3150);
    expect([review.mock.calls.length, activity.mock.calls.length]).toEqual([3, 21]);
  });

  it('is looked at as soon as it stops, and then no more', () => {
    const { review, activity, spinFor } = spinning();
    spinFor(150);
    expect(review).not.toHaveBeenCalled();
    vi.advanceTimersByTime(150);
    expect([review.mock.calls.length, activity.mock.calls.length, vi.getTimerCount()]).toEqual([1, 1, 0]);
  });

  it('is looked at soon after input', () => {
    const { live, review, spinFor } = spinning();
    live.lastInputAt = monotonicMs();
    spinFor(150);
    expect(review).toHaveBeenCalledOnce();
  });
});
