import { describe, expect, it, vi } from 'vitest';
import { INVERSE } from '../../../../src/vt/grid/cell.ts';
import { agent, board, request } from '../../../support/board.ts';

const THREE = [
  agent(1, 'billing', 'waiting', 'Which colour?'),
  agent(2, 'docs', 'done', 'All green', { program: 'codex', mark: { state: 'done', unseen: true } }),
  agent(3, 'auth', 'working', 'Refactor the login flow, and then all of the other flows', { age: '31s' }),
];

describe('the list', () => {
  it('has a line for each agent, above a preview', () => {
    const { shown } = board(THREE, { lines: 9 });
    expect(shown.text).toMatchInlineSnapshot(`
      "
       Agents › type to filter                     ◆ 1 waiting  ● 1 working  ✓ 1 done
       ◆ billing   2m  Which colour?                                 claude  shop:1.0
       ✓ docs      2m  All green                                     codex   shop:2.0
       ● auth     31s  Refactor the login flow, and then all of th…  claude  shop:3.0
      ─ billing · answer in its pane · claude · shop:1.0 · ~/shop ────────────────────
      $ claude


       Space menu  Enter jumps  Esc closes  ↑↓ choose  Tab types here
      "
    `);
    expect(shown.screen.cursor).toEqual({ x: 10, y: 0, visible: true });
  });

  it('has two lines for each when narrow, and wraps a long message at words', () => {
    expect(board(THREE, { cols: 45, lines: 15 }).shown.press('Down', 'Down').text).toMatchInlineSnapshot(`
      "
       Agents › type to filter         ◆ 1 waiting
       ◆ billing waiting                        2m
         Which colour?
       ✓ docs done                              2m
         All green
       ● auth working                          31s
         Refactor the login flow, and then all of…
      ─ auth · claude · shop:3.0 · ~/shop ─────────
       Status Refactor the login flow, and then
              all of the other flows
      ─────────────────────────────────────────────
      $ claude


       Space menu  Enter jumps  Esc closes
      "
    `);
  });

  it('keeps a heading above the rows of a repository as they scroll', () => {
    const rows = Array.from({ length: 50 }, (_, at) =>
      agent(at, `fix-${at}`, 'working', '', { repository: at < 25 ? 'shop' : 'docs', branch: `fix-${at}` }),
    );
    const { shown } = board(rows, { lines: 11 });
    expect(shown.press('C-r', ...Array(26).fill('Down')).text).toMatchInlineSnapshot(`
      "
       Agents › type to filter                                           ● 50 working
       shop
       ● fix-24   2m  working                                       claude  shop:24.0
       docs
       ● fix-25   2m  working                                       claude  shop:25.0
       ● fix-26   2m  working                                       claude  shop:26.0
      ─ fix-26 · claude · shop:26.0 · docs (fix-26) ──────────────────────────────────
      $ claude


       Space menu  Enter jumps  Esc closes  ↑↓ choose  Tab types here           27/50
      "
    `);
  });

  it('tells an agent on another machine from the local pane of the same number', () => {
    const id = { kind: 'remote', host: 'far', pane: '%1' };
    const { shown, actions } = board([THREE[0], agent(1, 'docs', 'done', 'Elsewhere', { id })]);
    expect(shown.press('Down').text).toContain('Enter opens through ssh');
    shown.click('Elsewhere').press('g');
    expect(actions.jumpTo.mock.calls).toEqual([[id]]);
  });

  it('holds the selected row in place when its agent goes', () => {
    const rows = [...THREE];
    const { shown } = board(rows);
    rows.shift();
    expect(shown.redraw().text).toMatch(/billing +closed.*\n.*All green/);
  });

  it('lifts an agent that begins to wait above the selection, which stays on its agent', () => {
    const rows = [THREE[1], THREE[2]];
    const asked = request();
    const requests = {};
    const { shown } = board(rows, { requests });
    rows.splice(0, 2, agent(3, 'auth', 'waiting', 'May I?'), THREE[1]);
    requests['%3'] = [asked];
    expect(shown.redraw().text).toMatch(/◆ auth.*\n ✓ docs.*\n─ docs/);
    shown.press('C-y');
    expect([shown.host.messages, asked.answer.mock.calls]).toEqual([
      ['docs has no request to answer; auth is waiting'],
      [],
    ]);
  });

  it('lifts it no further than an earlier wait, or the top of its group', () => {
    const rows = THREE.map((row, at) => ({ ...row, repository: at === 0 ? 'shop' : 'site' }));
    const [plain, grouped] = [board(rows).shown.press('Down'), board(rows).shown.press('C-r', 'Down')];
    rows[2] = { ...rows[2], mark: { state: 'waiting' } };
    expect(plain.redraw().text).toMatch(/◆ billing.*\n ◆ auth.*\n ✓ docs.*\n─ docs/);
    rows[0] = { ...rows[0], mark: { state: 'idle' } };
    expect(grouped.redraw().text).toMatch(/billing.*\n site\n ◆ auth.*\n ✓ docs.*\n─ docs/);
  });

  it.each([
    ['C-y', {}, 'billing has no request on the board; answer in its pane'],
    ['C-x', { requests: { '%1': [request({ obstacle: () => 'answer it there' })] } }, 'answer it there'],
    ['C-y', { readOnly: true, requests: { '%1': [request()] } }, 'this client is read-only'],
    ['C-r', {}, 'no agent is in a repository'],
  ])('says why %s does nothing', (key, options, message) => {
    expect(board(THREE, options).shown.press(key).host.messages).toEqual([message]);
  });

  it('says that the menu takes two spaces after a word of the filter', () => {
    const { shown } = board(THREE);
    expect(shown.type('doc').screen.lines.at(-1)).toMatch(/^ Space twice for the menu {2}Enter jumps {2}Esc clears/);
    expect(shown.type(' ').screen.lines.at(-1)).toMatch(/^ Space menu/);
  });

  it('shows escape sequences from an agent as text', () => {
    const { shown } = board([agent(1, 'docs', 'done', 'a\x1b[2Jb\u202ec\nd')]);
    expect(shown.text).toContain('a[2Jbc d');
  });

  it('keeps its columns when wide characters are cut', () => {
    for (const cols of [80, 81]) {
      const { shown } = board([agent(1, 'docs', 'done', '語'.repeat(60), { flags: [{ text: 'new' }] })], { cols });
      expect(shown.screen.lines[1]).toMatch(/語… +· new +claude +shop:1\.0$/);
    }
  });

  it('highlights the whole of the selected row, and no other', () => {
    const { rows } = board(THREE).shown.press('Down').screen.frame;
    const inverseCells = (y: number) =>
      Array.from({ length: 80 }, (_, x) => rows[y].styleAt(x)).filter(({ attributes }) => attributes & INVERSE).length;
    expect([1, 2, 3].map(inverseCells)).toEqual([0, 80, 0]);
  });

  it('lists by urgency across repositories, until Ctrl+r groups them', () => {
    const rows = THREE.map((row, at) => ({ ...row, repository: at === 1 ? 'site' : 'shop' }));
    const { shown } = board(rows);
    expect(shown.text).toMatch(/◆ billing.*\n ✓ docs.*\n ● auth/);
    expect(shown.press('C-r').text).toMatch(/ shop\n ◆ billing.*\n ● auth.*\n site\n ✓ docs/);
  });

  it.each([
    ['a task', 'invoice', 'billing'],
    ['a reply', 'snapshots', 'docs'],
    ['a flag', 'queued', 'auth'],
    ['two words', 'flow login', 'auth'],
  ])('is filtered by %s', (_, query, name) => {
    const more = [{ task: 'Fix the invoice' }, { reply: 'New\nsnapshots' }, { flags: [{ text: '2 queued' }] }];
    const { shown } = board(THREE.map((row, at) => ({ ...row, ...more[at] })));
    expect(shown.type(query).screen.lines.slice(1, 3)).toEqual([
      expect.stringContaining(name),
      expect.stringMatching(/^─/),
    ]);
  });

  it('leaves a question 30 characters at 80 columns, however long the rest is', () => {
    const long = 'x'.repeat(60);
    const flags = [{ text: 'outside its directory', short: 'outside', isWarning: true }, { text: '12 queued' }];
    const rest = { program: long, address: long, repository: long, changes: '+1000 -1000', flags };
    const { shown } = board([agent(1, long, 'waiting', 'Q'.repeat(90), rest)]);
    expect(shown.screen.lines[1]).toMatch(/ Q{30,}… {2}! outside$/);
  });

  it('scrolls a reply that is too long, and shows its control characters as nothing', () => {
    const reply = Array.from({ length: 30 }, (_, at) => `\x1b[2Jline ${at}`).join('\n');
    const { shown } = board([agent(1, 'docs', 'done', 'line 0', { reply })]);
    expect(shown.text).toMatch(/Reply {2}\[2Jline 0\n.*… 21 lines not shown/s);
    expect(shown.press(...Array(5).fill('S-Down')).text).toContain('line 29');
  });

  it('says that it is looking for conflicts, until it knows', () => {
    const textWhile = (isLooking: boolean) => board(THREE, { isLookingForConflicts: () => isLooking }).shown.text;
    expect(textWhile(true)).toMatch(/Space menu.*looking for conflicts…/);
    expect(textWhile(false)).not.toContain('looking');
  });

  it('says how to get tasks and replies on one board only', () => {
    const takeTurnsHint = vi.fn().mockReturnValueOnce(true);
    const rows = [agent(1, 'docs', 'done', '', { lacksTurnsLayer: true })];
    const texts = [THREE, rows, rows].map((each) => board(each, { takeTurnsHint }).shown.press('Down').text);
    expect(texts.map((text) => text.includes('qtm integrations install'))).toEqual([false, true, false]);
  });

  it.each([
    [1, 1],
    [2, 30],
    [3, 3],
    [9, 5],
    [100, 2],
  ])('can be drawn in every mode at %ix%i', (cols, lines) => {
    const asked = request({ questions: [{ text: 'Why?', options: [], allowsSeveral: false }], outside: ['/etc'] });
    const rows = THREE.map((row) => ({ ...row, task: 'Do it', queue: { length: 1 } }));
    const { shown } = board(rows, { cols, lines, requests: { '%1': [asked] }, queues: { '%1': [] } });
    for (const key of 'nprxus') shown.press('Space', key, 'Escape');
    expect(shown.press('Down', 'Tab').screen.lines).toHaveLength(lines);
  });
});
