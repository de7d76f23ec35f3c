/** Six agents in two repositories, from their facts to the screen. The expected screens are the text files in `screens`. */
import { createElement } from 'react';
import { describe, expect, it } from 'vitest';
import { agentRows } from '../../../../src/mux/client/agent-rows.ts';
import { Sidebar } from '../../../../src/ui/chrome/sidebar.tsx';
import { SIDEBAR_WIDTH } from '../../../../src/ui/scene.ts';
import { board, request } from '../../../support/board.ts';
import { draw } from '../../../support/drawn.ts';

function facts(pane: number, name: string, state: string | null, more = {}) {
  return {
    host: null,
    pane: `%${pane}`,
    name: null,
    display_name: name,
    target: `work:${pane}.0`,
    agent: 'claude-code',
    state,
    seen: true,
    kept: false,
    since: '2026-01-01T00:00:00Z',
    progress: null,
    directory: `/srv/shop.worktrees/${name}`,
    repository: 'shop',
    branch: name,
    subtasks: [],
    requests: [],
    conflicts: [],
    queued: 0,
    queue_paused: null,
    binding: 'active',
    binding_note: null,
    ...more,
  };
}

function rowsOf(agents) {
  const ages = ['2m', '31s', '9m', '32s', '4m', '1h'];
  return agentRows({ state: { panes: new Map() }, attention: { listing: { everyAgent: () => agents } } }, () =>
    ages.shift(),
  );
}

const EDIT = {
  tool: 'Edit',
  summary: '../auth/src/token.js',
  directory: '/srv/shop.worktrees/perf',
  outside: ['/srv/shop.worktrees/auth/src/token.js'],
};
const CHANGE = {
  old_string: 'export function token(user) {\n  return sign(user);\n}',
  new_string: 'export function token(user) {\n  cache[user.id] ??= sign(user);\n  return cache[user.id];\n}',
};
const SITE = { repository: 'site', directory: '/srv/site' };
const SIX = [
  facts(1, 'perf', 'waiting', {
    task: 'Make the checkout page load faster',
    requests: [{ ...EDIT, kind: 'permission', details: CHANGE, obstacle: null }],
  }),
  facts(2, 'billing', 'waiting', { message: 'Which colour should the buttons have?', agent: 'pi' }),
  facts(3, 'deps', 'error', {
    ...SITE,
    agent: 'gemini',
    message: 'The API is overloaded',
    seen: false,
    queued: 1,
    queue_paused: 'the turn failed',
  }),
  facts(4, 'docs', 'done', {
    ...SITE,
    agent: 'codex',
    kept: true,
    changes: { files: 3, insertions: 41, deletions: 7 },
    task: 'Bring the guide up to date with the new checkout, and run the tests',
    reply:
      'I rewrote the guide for the new checkout.\n\n- The section on payments now covers saved cards and refunds, with an example of each.\n- The old screenshots are gone.\n\n2 tests still fail. Shall I update the snapshots?',
    model: 'gpt-6',
    context: { tokens: 68_000, percent: 34 },
  }),
  facts(5, 'auth', 'working', {
    task: 'Refactor the login flow',
    queued: 2,
    changes: { files: 9, insertions: 120, deletions: 33 },
  }),
  facts(6, 'search', 'idle', { agent: 'opencode' }),
];

describe.each([
  [200, 50],
  [80, 24],
  [45, 25],
])('at %ix%i', (cols, lines) => {
  const requests = { '%1': [request({ ...EDIT, details: Object.entries(CHANGE) })] };

  it.each([
    ['request', []],
    ['menu', ['Space']],
    ['reply', ['Down', 'Down', 'Down']],
  ])('the board shows a %s', async (name, keys) => {
    const { text } = board(rowsOf(SIX), { cols, lines, requests }).shown.press(...keys);
    await expect(text).toMatchFileSnapshot(`screens/${name}-${cols}x${lines}.txt`);
  });
});

it.each([50, 24, 9])('the sidebar says who needs what in %i lines', async (height) => {
  const rect = { x: 0, y: 0, width: SIDEBAR_WIDTH, height };
  const sidebar = createElement(Sidebar, { rect, rows: rowsOf(SIX), activePaneId: 5 });
  const { text } = draw((renderer) => renderer.addView(rect, sidebar), SIDEBAR_WIDTH, height);
  await expect(text).toMatchFileSnapshot(`screens/sidebar-${height}.txt`);
});

describe('a row', () => {
  it.each([
    ['active', []],
    ['unverified', ['resume unverified']],
    ['failed', ['not running']],
  ])('whose session is %s has the flags %j', (binding, flags) => {
    expect(rowsOf([facts(1, 'a', null, { binding })])[0].flags.map(({ text }) => text)).toEqual(flags);
  });

  it('from an older host, which sends no display name, goes by its branch', () => {
    expect(rowsOf([facts(1, '', 'idle', { host: 'box', branch: 'fix' })])[0].name).toBe('box/fix');
  });

  it('counts a kept result as unseen', () => {
    expect(rowsOf([SIX[3]])[0].mark.unseen).toBe(true);
  });
});
