import { describe, expect, it } from 'vitest';
import { countStates } from '../../../src/agents/status/state.ts';
import { splitPane } from '../../../src/layout/split.ts';
import { paneRects, singlePane } from '../../../src/layout/tree.ts';
import { titleSpans } from '../../../src/ui/chrome/pane-title.ts';
import { spansWidth } from '../../../src/ui/chrome/text.ts';
import { Compositor } from '../../../src/ui/render/compositor.ts';
import { themeFor } from '../../../src/ui/theme.ts';
import { Terminal } from '../../../src/vt/terminal.ts';
import { rethrow } from '../../support/drawn.ts';

const THEME = themeFor({});
const AGENTS = [
  { name: 'auth', state: 'working', age: '4m', message: 'Refactor the login flow', program: 'claude-code' },
  { name: 'billing', state: 'waiting', message: 'Which colour should the buttons have?', program: 'claude-code' },
  { name: 'search', state: 'idle', program: 'pi' },
  { name: 'docs', state: 'done', unseen: true, message: '2 tests still fail. Shall I update them?', program: 'codex' },
];
const SPLITS = {
  grid: [
    [0, 'horizontal'],
    [0, 'vertical'],
    [1, 'vertical'],
  ],
  sideBySide: [[0, 'horizontal']],
};
const FINISHED = { state: 'done', headline: 'docs finished', text: AGENTS[3].message };

/** The screen, with each run of rows that are alike given once. */
function drawn(shape: keyof typeof SPLITS, cols: number, rows: number, more = {}): string {
  const area = { x: 0, y: 0, width: cols, height: rows - 1 };
  const layout = SPLITS[shape].reduce(
    (tree, [pane, axis], index) => splitPane(tree, pane, index + 1, { axis, status: 'top' }),
    singlePane(0, cols, rows - 1),
  );
  const panes = [...paneRects(layout, 'top')]
    .sort(([a], [b]) => a - b)
    .map(([id, rect]) => ({
      id,
      rect,
      terminal: new Terminal({ cols: rect.width, rows: rect.height }),
      label: { index: id, title: 'sh', active: id === 0, agent: AGENTS[id] },
    }));
  const agents = AGENTS.slice(0, panes.length);
  const tab = { isNamedByUser: false, zoomed: false, alerts: '' };
  const compositor = new Compositor(rethrow);
  compositor.show(
    {
      cols,
      rows,
      area,
      fullArea: area,
      window: { layout, borderStatus: 'top', borderLines: 'single', panes, active: panes[0] },
      statusRow: rows - 1,
      status: {
        session: 'shop',
        note: '',
        tabs: [
          { ...tab, index: 1, name: 'auth', current: true, agents },
          { ...tab, index: 2, name: 'zsh', current: false, agents: [] },
        ],
        totals: countStates(agents.map(({ state }) => state)),
        hints: { jump: 'C-b a' },
      },
      ...more,
    },
    THEME,
  );
  const lines = compositor.frame.rows.map((row) => row.toText(0, cols).trimEnd());
  return `\n${lines.filter((line, y) => line !== lines[y - 1]).join('\n')}\n`;
}

describe('a window of agents', () => {
  it('as a grid, at 200x50', () => {
    expect(drawn('grid', 200, 50)).toMatchInlineSnapshot(`
      "
      ─ auth ● working 4m  Refactor the login flow  claude-code ──────────────────────────────────────────┬─ billing  ◆ waiting  Which colour should the buttons have?  claude-code ──────────────────────────
                                                                                                          │
      ─ search ○ idle  pi ────────────────────────────────────────────────────────────────────────────────┼─ docs ✓ done  2 tests still fail. Shall I update them?  codex ────────────────────────────────────
                                                                                                          │
       shop   1 auth ●  billing ◆  search ○  docs ✓  2 zsh                                                                                                         ◆ 1 waiting · C-b a  ● 1 working  ✓ 1 done
      "
    `);
  });

  it('as a grid, at 80x24', () => {
    expect(drawn('grid', 80, 24)).toMatchInlineSnapshot(`
      "
      ─ auth ● working 4m  Refactor the log… ─┬─ billing  ◆ waiting  Which colour s… ─
                                              │
      ─ search ○ idle  pi ────────────────────┼─ docs ✓ done  2 tests still fail. S… ─
                                              │
       shop   1 auth ●  billing ◆  search ○  docs ✓  2 zsh   ◆ 1 waiting · C-b a  ✓ 1
      "
    `);
  });

  it('as a grid, at 45x25', () => {
    expect(drawn('grid', 45, 25)).toMatchInlineSnapshot(`
      "
      ─ auth ● working 4m ──┬─ billing  ◆ waiting ─
                            │
      ─ search ○ idle  pi ──┼─ docs ✓ done ────────
                            │
       shop   1 billing ◆  +1     ◆ 1 waiting  ✓ 1
      "
    `);
  });

  it('side by side, at 80x24', () => {
    expect(drawn('sideBySide', 80, 24)).toMatchInlineSnapshot(`
      "
      ─ auth ● working 4m  Refactor the log… ─┬─ billing  ◆ waiting  Which colour s… ─
                                              │
       shop   1 auth ●  billing ◆  2 zsh             ◆ 1 waiting · C-b a  ● 1 working
      "
    `);
  });

  it('side by side, at 45x25', () => {
    expect(drawn('sideBySide', 45, 25)).toMatchInlineSnapshot(`
      "
      ─ auth ● working 4m ──┬─ billing  ◆ waiting ─
                            │
       shop   1 billing ◆  2   ◆ 1 waiting · C-b a
      "
    `);
  });
});

describe('a title', () => {
  const label = (agent, more = {}) => ({ index: 0, title: 'sh', active: false, agent, ...more });
  const textOf = (spans) => spans.map(({ text }) => text).join('');

  it('fits any room, and keeps its mark', () => {
    const long = { ...AGENTS[1], name: '支払い'.repeat(20) };
    for (const custom of [undefined, [{ kind: 'text', text: ' a title of the user’s own ' }]]) {
      for (let room = 1; room < 120; room++) {
        const spans = titleSpans(label(long, { custom }), THEME, room);
        expect(spansWidth(spans)).toBeLessThanOrEqual(room);
        expect(textOf(spans)).toContain('◆');
      }
    }
  });

  it('does not take the colour of a dim border', () => {
    const borderStyle = { color: '#303030' };
    for (const agent of [AGENTS[0], undefined])
      expect(titleSpans(label(agent, { borderStyle }), THEME, 60)).toEqual(titleSpans(label(agent), THEME, 60));
  });

  it("of the user's own is followed by what it does not say", () => {
    const custom = [{ kind: 'text', text: ' [auth]' }];
    expect(textOf(titleSpans(label(AGENTS[0], { custom }), THEME, 60))).toBe(
      ' [auth] ● working 4m  Refactor the login flow ',
    );
  });
});

describe('notices', () => {
  const notices = { items: [FINISHED], jumpKeys: 'C-b a', boardKeys: 'C-b A' };

  it('leave the tabs as they are, at every width', () => {
    for (let cols = 50; cols <= 200; cols += 10) {
      const [tabs] = /^.* 2( zsh)?/.exec(drawn('sideBySide', cols, 12).split('\n').at(-2));
      const screen = drawn('sideBySide', cols, 12, { notices });
      expect(screen.split('\n').at(-2).slice(0, tabs.length)).toBe(tabs);
      expect(screen).toContain('✓ docs finished');
    }
  });

  it('go beside the tabs where there is room, and otherwise above them', () => {
    expect(drawn('sideBySide', 140, 12, { notices })).toMatchInlineSnapshot(`
      "
      ─ auth ● working 4m  Refactor the login flow  claude-code ────────────┬─ billing  ◆ waiting  Which colour should the buttons have? ─────────
                                                                            │
       shop   1 auth ●  billing ◆  2 zsh                           ✓ docs finished: 2 tests still fail. Shall I update them?  ◆ 1 waiting · C-b a
      "
    `);
    expect(drawn('sideBySide', 80, 12, { notices })).toMatchInlineSnapshot(`
      "
      ─ auth ● working 4m  Refactor the log… ─┬─ billing  ◆ waiting  Which colour s… ─
                                              │
                    ✓ docs finished: 2 tests still fail. Shall I update them? · C-b a
       shop   1 auth ●  billing ◆  2 zsh             ◆ 1 waiting · C-b a  ● 1 working
      "
    `);
  });

  it('of a time away can all be read on a phone', () => {
    const items = [
      { state: 'waiting', headline: 'billing is waiting', text: AGENTS[1].message },
      { state: 'error', headline: 'perf failed', text: 'overloaded' },
      { ...FINISHED, text: `\x1b[31m${FINISHED.text} They cover the checkout page.` },
    ];
    expect(
      drawn('sideBySide', 45, 25, { notices: { ...notices, items, heading: 'While you were away' } }),
    ).toMatchInlineSnapshot(`
      "
      ─ auth ● working 4m ──┬─ billing  ◆ waiting ─
                            │
       ╭─ While you were away ────────────────────╮
       │ ◆ billing is waiting                     │
       │   Which colour should the buttons have?  │
       │ ✗ perf failed: overloaded                │
       │ ✓ docs finished                          │
       │   [31m2 tests still fail. Shall I update │
       │   them? They cover the checkout page.    │
       ╰─ C-b a visits each ──────────────────────╯
       shop   1 billing ◆  2   ◆ 1 waiting · C-b a
      "
    `);
  });

  it('that are too many for the screen are counted', () => {
    const items = Array.from({ length: 40 }, (_, index) => ({ ...FINISHED, headline: `job-${index} finished` }));
    expect(drawn('sideBySide', 80, 12, { notices: { ...notices, items } })).toMatch(
      /job-7 finished.*\n.*and 32 more · C-b A lists them/,
    );
  });
});
