import { expect, it, vi } from 'vitest';
import type { Attempt } from '../../../src/ui/dialogs/attempts/attempt.ts';
import { AttemptsDialog } from '../../../src/ui/dialogs/attempts/attempts.ts';
import { Shown } from '../../support/drawn.ts';

const OUTPUT = Array.from({ length: 50 }, (_, line) => `test ${line + 1}\x1b]0;title\x07`).join('\n');

function attempt(number: number, more: Partial<Attempt>): Attempt {
  return {
    branch: `cache-${number}`,
    path: `/srv/cache-${number}`,
    pane: `%${number}`,
    name: `cache-${number}`,
    agent: 'claude',
    state: 'done',
    task: 'Cache the search results',
    reply: null,
    message: null,
    changes: { files: 2, insertions: 41, deletions: 7, paths: ['src/cache.ts', 'src/search.ts'] },
    error: null,
    check: null,
    ...more,
  };
}

function view(cols: number, rows: number) {
  const check = { command: 'npm test', status: 0, out_of_date: false, duration_ms: 12_000, output: OUTPUT };
  const attempts = [
    attempt(1, { reply: 'I added a cache that holds 500 queries.', check: { ...check, state: 'passed' } }),
    attempt(2, {
      agent: 'codex',
      state: 'working',
      check: { ...check, state: 'failed', status: 1, out_of_date: true },
    }),
    attempt(3, { pane: null, agent: null, state: null, changes: { files: 0, insertions: 0, deletions: 0, paths: [] } }),
  ];
  const names = ['review', 'goToAgent', 'check', 'stopChecks', 'merge', 'discard'] as const;
  const actions = Object.fromEntries(names.map((name) => [name, vi.fn()])) as Record<
    (typeof names)[number],
    () => void
  >;
  const dialog = new AttemptsDialog({ attempts: () => [...attempts], actions, allowsPrefix: true });
  return { attempts, actions, shown: new Shown(dialog, cols, rows) };
}

it('shows each attempt on one line when wide', () => {
  expect(view(110, 11).shown.text).toMatchInlineSnapshot(`
    "
     Attempts  Cache the search results
     ✓ cache-1  claude done    +41 -7 in 2 files  check passed         I added a cache that holds 500 queries.
     ● cache-2  codex working  +41 -7 in 2 files  failed, out of date
       cache-3  no pane        no change          not checked
    ─ cache-1: reply ─────────────────────────────────────────────────────────────────────────────────────────────
     I added a cache that holds 500 queries.

     Files: src/cache.ts, src/search.ts

    ──────────────────────────────────────────────────────────────────────────────────────────────────────────────
     c check all  Tab output  v review  m merge  x discard  X others  Enter agent  q close  r check this
    "
  `);
});

it("at 45 columns keeps every fact and key, and opens a check's output at its end", () => {
  const { shown } = view(45, 18);
  expect(shown.press('Down', 'Tab').text).toMatchInlineSnapshot(`
    "
     Attempts  Cache the search results
     ✓ cache-1  claude done
       +41 -7 in 2 files  check passed
     ● cache-2  codex working
       +41 -7 in 2 files  failed, out of date
       cache-3  no pane
       no change          not checked
    ─ cache-2: out of date; failed with status 1…
     test 44]0;title
     test 45]0;title
     test 46]0;title
     test 47]0;title
     test 48]0;title
     test 49]0;title
     test 50]0;title
    ─ 44-50/50; Space and b scroll ──────────────
     c check all  Tab reply  v review  q close
     m merge  x discard  X others  Enter agent
    "
  `);
  expect(shown.press('g').text).toMatch(/^ test 1]0;title$/m);
});

it('its keys act on the selected attempt, which stays selected when another goes', () => {
  const { shown, attempts, actions } = view(80, 24);
  const [first, second, third] = attempts;
  shown.click('cache-2').press('v', 'm', 'X', 'c');
  expect([actions.review, actions.merge].map((action) => vi.mocked(action).mock.calls)).toEqual([
    [[second]],
    [[second]],
  ]);
  expect(actions.discard).toHaveBeenLastCalledWith([first, third]);
  expect(actions.check).toHaveBeenLastCalledWith([first, second, third]);
  attempts.shift();
  shown.redraw().press('x');
  expect(actions.discard).toHaveBeenLastCalledWith([second]);
  expect(shown.press('Down', 'Enter').isOpen).toBe(true);
  expect(shown.press('Up', 'Enter').isOpen).toBe(false);
  expect(actions.goToAgent).toHaveBeenCalledExactlyOnceWith(second);
});

it('says so when no attempt is left, and then acts on none', () => {
  const { shown, attempts, actions } = view(45, 10);
  attempts.length = 0;
  expect(shown.redraw().press('m', 'Down', 'x').text).toContain('No attempt is left.');
  expect(actions.discard).not.toHaveBeenCalled();
});
