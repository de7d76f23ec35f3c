import { setImmediate as nextTurn } from 'node:timers/promises';
import { describe, expect, it, vi } from 'vitest';
import { MergeDialog, type MergeSource } from '../../../src/ui/dialogs/merge/merge.ts';
import { PlanDialog } from '../../../src/ui/dialogs/plan/plan.ts';
import { FakeHost, Shown } from '../../support/drawn.ts';

describe('a plan', () => {
  const show = () => {
    const heard: unknown[] = [];
    const lines = Array.from({ length: 30 }, (_, index) => `- file \x1b[31m${index}`);
    const dialog = new PlanDialog({
      title: 'Discard fix',
      lines,
      answer: (isYes) => heard.push(isYes),
      goBack: () => heard.push('back'),
    });
    return { heard, shown: new Shown(dialog, 45, 25) };
  };

  it('scrolls, stays text, and is approved by y alone', () => {
    const { heard, shown } = show();
    expect(shown.press('Enter', 'Space', 'NPage').text).toMatch(/Discard fix\?.*file \[31m29/s);
    expect(heard).toEqual([]);
    shown.press('y');
    expect(heard).toEqual(['back', true]);
  });

  it('is declined by Escape, and by another dialog, which then stays', () => {
    const [escaped, covered] = [show(), show()];
    escaped.shown.press('Escape');
    covered.shown.host.open(undefined);
    expect([escaped.heard, covered.heard]).toEqual([['back', false], [false]]);
  });
});

describe('the merge dialog', () => {
  function show(more: Partial<MergeSource<never>> = {}) {
    const plans: (() => void)[] = [];
    const merge = vi.fn(
      (_plan, _message, signal: AbortSignal) =>
        new Promise<string>((_, reject) => signal.addEventListener('abort', () => reject(signal.reason))),
    );
    const host = new FakeHost();
    const dialog = new MergeDialog(host, {
      name: 'fix',
      draft: 'Half a',
      keepDraft: () => {},
      plan: ({ squashes }) =>
        new Promise((resolve) =>
          plans.push(() => resolve({ title: 'Merge fix', lines: [`squash is ${squashes}`], defaultMessage: 'Work' })),
        ),
      merge,
      describeFailure: (error: Error) => ({ message: error.message, output: '' }),
      redraw: () => {},
      ...more,
    });
    return { plans, merge, shown: new Shown(dialog, 45, 24, host) };
  }

  it('merges only by the plan that it shows, which is that of the latest choices', async () => {
    const { plans, merge, shown } = show();
    shown.type(' thought').click('Squash').press('Enter');
    expect(merge).not.toHaveBeenCalled();
    for (const answer of plans.reverse()) answer();
    await nextTurn();
    expect(shown.redraw().text).toMatch(/\[x\] into one commit.*squash is true/s);
    shown.press('Enter', 'Enter');
    expect(merge.mock.calls).toMatchObject([
      [{ lines: ['squash is true'] }, 'Half a thought', {}, expect.any(Function)],
    ]);
  });

  it('stays open when Escape stops a merge, to say how that ended', async () => {
    const { plans, shown } = show();
    plans[0]();
    await nextTurn();
    expect(shown.press('Enter', 'Escape').text).toContain('stopping…');
    await nextTurn();
    expect(shown.redraw().text).toContain('the merge was stopped');
    expect(shown.press('Escape').isOpen).toBe(false);
  });
});
