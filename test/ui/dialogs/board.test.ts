import { describe, expect, it, vi } from 'vitest';
import { countStates } from '../../../src/agents/status/state.ts';
import { BoardDialog } from '../../../src/ui/dialogs/board/board.ts';
import { INVERSE } from '../../../src/vt/grid/cell.ts';
import { Terminal } from '../../../src/vt/terminal.ts';
import { FakeHost, Shown } from '../../support/drawn.ts';

function agent(paneId: number, state: string, summary: string, more = {}) {
  const id = { kind: 'local', paneId };
  return {
    id,
    mark: { state },
    age: '2m',
    agent: 'claude',
    place: `shop:${paneId}.0`,
    where: '~/shop',
    summary,
    subtasks: [],
    ...more,
  };
}

const THREE = [
  agent(1, 'waiting', 'Which colour?'),
  agent(2, 'done', 'All green', { agent: 'codex', mark: { state: 'done', unseen: true } }),
  agent(3, 'working', 'Refactor the login flow, and then all of the other flows', { age: '31s' }),
];

function board(rows, { cols = 80, lines = 14, request = undefined, run = async (_words) => {} } = {}) {
  const terminal = new Terminal({ cols: 80, rows: 5, historyLimit: 0, version: '' });
  terminal.write(Buffer.from('$ claude'));
  const data = {
    rows: () => rows,
    totals: () => countStates(rows.map(({ mark }) => mark.state)),
    unreachableHosts: () => [],
    requestsOf: () =>
      request ? [{ identity: 'a', method: 'race', details: [], obstacle: () => undefined, ...request }] : [],
    previewOf: (id) => (id.kind === 'local' ? { paneId: id.paneId, terminal } : undefined),
    leaveKey: () => 'C-b',
    startDefaults: () => ({ programs: ['claude', 'pi'], directory: '/srv/shop' }),
  };
  const actions = {
    isAlone: false,
    jumpTo: vi.fn(),
    focusChanged: vi.fn(),
    redraw: vi.fn(),
    reportFailedStart: vi.fn(),
    run,
  };
  const host = new FakeHost();
  return { shown: new Shown(new BoardDialog(host, data, actions), cols, lines, host), actions };
}

describe('the list', () => {
  it('has a line for each agent, above a preview', () => {
    const { shown } = board(THREE, { lines: 9 });
    expect(shown.text).toMatchInlineSnapshot(`
      "
       Agents › type to filter                     ◆ 1 waiting  ● 1 working  ✓ 1 done
       ◆ waiting    2m  claude  shop:1.0  ~/shop  Which colour?
       ✓ done       2m  codex   shop:2.0  ~/shop  All green                       new
       ● working   31s  claude  shop:3.0  ~/shop  Refactor the login flow, and then a…
      ─ shop:1.0 · answer in its pane · ~/shop ───────────────────────────────────────
      $ claude


       Enter jumps  Tab types here  Esc closes  ↑↓ choose  Ctrl+t new  Ctrl+s sidebar
      "
    `);
    expect(shown.screen.cursor).toEqual({ x: 10, y: 0, visible: true });
  });

  it('has two lines for each when narrow, and wraps a long message at words', () => {
    expect(board(THREE, { cols: 45, lines: 15 }).shown.press('Down', 'Down').text).toMatchInlineSnapshot(`
      "
       Agents › type to filter         ◆ 1 waiting
       ◆ waiting claude shop:1.0                2m
         Which colour?
       ✓ done    codex shop:2.0                 2m
         All green                             new
       ● working claude shop:3.0               31s
         Refactor the login flow, and then all of …
      ─ shop:3.0 · ~/shop ─────────────────────────
       Refactor the login flow, and then all of
       the other flows
      ─────────────────────────────────────────────
      $ claude


       Enter jumps  Tab types here  Esc closes
      "
    `);
  });

  it('keeps a heading above the rows of a repository as they scroll', () => {
    const rows = Array.from({ length: 50 }, (_, at) =>
      agent(at, 'working', '', { repository: at < 25 ? 'shop' : 'docs', branch: `fix-${at}` }),
    );
    const { shown } = board(rows, { lines: 11 });
    expect(shown.press(...Array(26).fill('Down')).text).toMatchInlineSnapshot(`
      "
       Agents › type to filter                                           ● 50 working
       shop
       ● working    2m  claude  shop:24.0  fix-24
       docs
       ● working    2m  claude  shop:25.0  fix-25
       ● working    2m  claude  shop:26.0  fix-26
      ─ shop:26.0 · ~/shop ───────────────────────────────────────────────────────────
      $ claude


       Enter jumps  Tab types here  Esc closes  ↑↓ choose  Ctrl+t new           27/50
      "
    `);
  });

  it('tells an agent on another machine from the local pane of the same number', () => {
    const id = { kind: 'remote', host: 'far', pane: '%1' };
    const { shown, actions } = board([THREE[0], agent(1, 'done', 'Elsewhere', { id })]);
    expect(shown.press('Down').text).toContain('Enter opens through ssh');
    shown.click('Elsewhere');
    expect(actions.jumpTo.mock.calls).toEqual([[id]]);
  });

  it('holds the selected row in place when its agent goes', () => {
    const rows = [...THREE];
    const { shown } = board(rows);
    rows.shift();
    expect(shown.redraw().text).toMatch(/closed +claude +shop:1\.0.*\n.*All green/);
  });

  it('shows escape sequences from an agent as text', () => {
    const { shown } = board([agent(1, 'done', 'a\x1b[2Jb\u202ec\nd')]);
    expect(shown.text).toContain('a[2Jbc d');
  });

  it('keeps its columns when wide characters are cut', () => {
    for (const cols of [80, 81]) {
      const { shown } = board([agent(1, 'done', '語'.repeat(60), { mark: { state: 'done', unseen: true } })], { cols });
      expect(shown.screen.lines[1]).toMatch(/語… *new$/);
    }
  });

  it('highlights the whole of the selected row, and no other', () => {
    const { rows } = board(THREE).shown.press('Down').screen.frame;
    const inverseCells = (y: number) =>
      Array.from({ length: 80 }, (_, x) => rows[y].styleAt(x)).filter(({ attributes }) => attributes & INVERSE).length;
    expect([1, 2, 3].map(inverseCells)).toEqual([0, 80, 0]);
  });

  it('can be drawn at any size', () => {
    const request = { tool: 'Bash', summary: 'ls', questions: [{ text: 'Why?', options: [], allowsSeveral: false }] };
    for (const [cols, lines] of [
      [1, 1],
      [2, 30],
      [3, 3],
      [9, 5],
      [100, 2],
    ]) {
      const { shown } = board(THREE, { cols, lines, request });
      expect(shown.press('C-x', 'Escape', 'C-t', 'Escape', 'Tab').screen.lines).toHaveLength(lines);
    }
  });
});

describe('a request', () => {
  it('counts the lines that it has no room for, and scrolls to them', () => {
    const summary = Array.from({ length: 9 }, (_, at) => `step ${at}`).join('\n');
    const { shown } = board([THREE[0]], { cols: 45, lines: 12, request: { tool: 'Bash', summary } });
    expect(shown.text).toMatchInlineSnapshot(`
      "
       Agents › type to filter         ◆ 1 waiting
       ◆ waiting claude shop:1.0                2m
         Which colour?
      ─ shop:1.0 · ~/shop ─────────────────────────
       Bash
       step 0
       step 1
       step 2
       … 6 lines not shown · Shift+↑↓
        Ctrl+y Allow    Ctrl+x Deny
      ─────────────────────────────────────────────
       Enter jumps  Tab types here  Esc closes
      "
    `);
    expect(shown.press('S-Down', 'S-Down').text).toMatch(/step 6\n step 7\n step 8\n … 6 lines/);
  });

  it.each([
    [5, 0],
    [12, 1],
  ])('is allowed only if the board has room to show it: in %i lines, %i times', (lines, times) => {
    const answer = vi.fn();
    const { shown } = board([THREE[0]], { cols: 30, lines, request: { tool: 'Bash', summary: 'rm -r build', answer } });
    const [seconds] = process.hrtime();
    const later = vi.spyOn(process, 'hrtime').mockReturnValue([seconds + 2, 0]);
    shown.redraw().press('C-y');
    later.mockRestore();
    expect([shown.text.includes('rm -r build'), answer.mock.calls.length]).toEqual([times === 1, times]);
  });

  it('is denied with a reason, from a click', () => {
    const answer = vi.fn();
    const { shown } = board([THREE[0]], { request: { tool: 'Bash', summary: 'rm -r build', answer } });
    shown.click('Ctrl+x Deny').type('not now');
    const { x, y } = shown.screen.cursor;
    expect(shown.screen.lines[y].slice(0, x)).toBe(' Deny  reason, if any: not now');
    shown.press('Enter');
    expect(answer.mock.calls).toEqual([[{ kind: 'deny', reason: 'not now' }]]);
  });

  it('with a question takes several options and typed text', () => {
    const answer = vi.fn();
    const options = [
      { label: 'Red', description: 'warm' },
      { label: 'Blue', description: 'cool' },
    ];
    const questions = [{ text: 'Which colours?', options, allowsSeveral: true }];
    const { shown } = board([THREE[0]], { cols: 60, lines: 12, request: { questions, answer } });
    expect(shown.press('C-y', 'Down', 'Space').type('teal').text).toMatchInlineSnapshot(`
      "
       Agents › type to filter                        ◆ 1 waiting
       ◆ waiting claude shop:1.0                               2m
         Which colour?
      ─ shop:1.0 · ~/shop ────────────────────────────────────────
       Question
       Which colours?
       [ ] Red  warm
       [x] Blue  cool
       Other: teal
       ↑↓ choose  Space ticks  Enter answers  Esc cancels
      ────────────────────────────────────────────────────────────
       Enter jumps  Tab types here  Esc closes  ↑↓ choose
      "
    `);
    shown.press('Enter');
    expect(answer.mock.calls[0][0].answers).toEqual([['Blue', 'teal']]);
  });
});

describe('the start form', () => {
  it('takes its room from the list, and shows why a start failed', async () => {
    const run = vi.fn().mockRejectedValue(new Error('that branch is taken'));
    const { shown, actions } = board(THREE, { lines: 11, run });
    shown.press('C-t', 'Tab', 'Tab').type('fix').press('Enter');
    await vi.waitFor(() => expect(actions.redraw).toHaveBeenCalled());
    expect(run.mock.calls[0][0].join(' ')).toBe('agent start --no-wait -c /srv/shop --worktree=fix -- claude');
    expect(shown.redraw().text).toMatchInlineSnapshot(`
      "
       Agents › type to filter                     ◆ 1 waiting  ● 1 working  ✓ 1 done
       Start an agent
       Agent      claude  (on PATH: claude, pi)
       Directory  /srv/shop
       Worktree   fix
       Name       optional
       Prompt     optional; Ctrl+j adds a line

       that branch is taken

       Enter starts  Tab next field  Esc cancels
      "
    `);
  });

  it('keeps the lines and tabs of a pasted prompt, and says if it is cut', () => {
    const run = vi.fn(async () => {});
    const { shown } = board(THREE, { run });
    shown.press('C-t', 'BTab').host.dialog.paste('one\r\n\ttwo\r\rthree');
    shown.press('Enter');
    expect(run.mock.calls[0][0]).toContain('--prompt=one\n\ttwo\n\nthree');
    const long = board(THREE).shown.press('C-t', 'BTab');
    long.host.dialog.paste('x'.repeat(70_000));
    expect(long.redraw().text).toContain('the paste was cut at 65536 characters');
  });

  it.each([4, 6, 9, 17])('keeps the focused field in view in %i lines', (lines) => {
    const { screen } = board(THREE, { lines }).shown.press('C-t', 'BTab').type('Do it');
    expect(screen.lines[screen.cursor.y]).toMatch(/Prompt +Do it/);
  });

  it('hands its prompt on if the start fails after it has closed', async () => {
    const { shown, actions } = board(THREE, { run: () => Promise.reject(new Error('no')) });
    shown.press('C-t', 'BTab').type('Do it').press('Enter', 'Escape');
    await vi.waitFor(() =>
      expect(actions.reportFailedStart).toHaveBeenCalledWith(expect.stringContaining('no'), 'Do it'),
    );
  });
});
