import { describe, expect, it, vi } from 'vitest';
import { DEFAULT_COLOR, PALETTE } from '../../../../src/vt/grid/cell.ts';
import { agent, board, request, stoppedClock } from '../../../support/board.ts';

const THREE = [
  agent(1, 'billing', 'waiting', 'Which colour?'),
  agent(2, 'docs', 'done', 'All green', { program: 'codex', mark: { state: 'done', unseen: true } }),
  agent(3, 'auth', 'working', 'Refactor the login flow, and then all of the other flows', { age: '31s' }),
];

describe('a request', () => {
  it('counts the lines that it has no room for, and scrolls to them', () => {
    const summary = Array.from({ length: 9 }, (_, at) => `step ${at}`).join('\n');
    const { shown } = board([THREE[0]], { cols: 45, lines: 12, requests: { '%1': [request({ summary })] } });
    expect(shown.text).toMatchInlineSnapshot(`
      "
       Agents › type to filter         ◆ 1 waiting
       ◆ billing waiting                        2m
         Which colour?
      ─ billing · claude · shop:1.0 · ~/shop ──────
       Bash
       step 0
       step 1
       step 2
       step 3
       … 5 lines not shown · Shift+↑↓
        Ctrl+y Allow    Ctrl+x Deny
       Space menu  Enter jumps  Esc closes
      "
    `);
    expect(shown.press('S-Down', 'S-Down').text).toMatch(/step 6\n step 7\n step 8\n … 5 lines/);
  });

  it.each([
    [5, 0],
    [12, 1],
  ])('is allowed only if the board has room to show it: in %i lines, %i times', (lines, times) => {
    const wait = stoppedClock();
    const answer = vi.fn();
    const { shown } = board([THREE[0]], { cols: 30, lines, requests: { '%1': [request({ answer })] } });
    wait(500);
    shown.redraw().press('C-y');
    expect([shown.text.includes('rm -r build'), answer.mock.calls.length]).toEqual([times === 1, times]);
  });

  it('is denied with a reason, from a click', () => {
    const answer = vi.fn();
    const { shown } = board([THREE[0]], { requests: { '%1': [request({ answer })] } });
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
    const { shown } = board([THREE[0]], { cols: 60, lines: 12, requests: { '%1': [request({ questions, answer })] } });
    expect(shown.press('C-y', 'Down', 'Space').type('teal').text).toMatchInlineSnapshot(`
      "
       Agents › type to filter                        ◆ 1 waiting
       ◆ billing waiting                                       2m
         Which colour?
      ─ billing · claude · shop:1.0 · ~/shop ─────────────────────
       Question
       Which colours?
       [ ] Red  warm
       [x] Blue  cool
       Other: teal
       ↑↓ choose  Space ticks  Enter answers  Esc cancels
      "
    `);
    shown.press('Enter');
    expect(answer.mock.calls[0][0].answers).toEqual([['Blue', 'teal']]);
  });

  it('is a diff if it is an edit, with the rest of a long line marked, under any path that leads outside', () => {
    const details = [
      ['old_string', 'const a = 1;\nconst b = 2;'],
      ['new_string', 'const a = 1;\nconst b = computeTheAnswerToEverything(x) - 1;'],
      ['replace_all', 'true'],
    ];
    const edit = request({ tool: 'Edit', summary: '../lib/a.js', details, outside: ['/srv/lib/a.js'] });
    expect(board([THREE[0]], { cols: 45, lines: 16, requests: { '%1': [edit] } }).shown.text).toMatchInlineSnapshot(`
      "
       Agents › type to filter         ◆ 1 waiting
       ◆ billing waiting                        2m
         Which colour?
      ─ billing · claude · shop:1.0 · ~/shop ──────
       Edit
       ! outside its directory: /srv/lib/a.js
       ../lib/a.js
       replace_all: true
         const a = 1;
       - const b = 2;
       + const b = computeTheAnswerToEverything(x)
       ↳  - 1;
        Ctrl+y Allow    Ctrl+x Deny


       Space menu  Enter jumps  Esc closes
      "
    `);
  });

  it('gives a diff its colours', () => {
    const details = Object.entries({ old_string: 'same\nold', new_string: 'same\nnew' });
    const { screen } = board([THREE[0]], { requests: { '%1': [request({ tool: 'Edit', details })] } }).shown;
    const colorOf = (line) => screen.frame.rows[screen.lines.indexOf(line)].styleAt(3).foreground;
    expect(['   same', ' - old', ' + new'].map(colorOf)).toEqual([DEFAULT_COLOR, PALETTE | 1, PALETTE | 2]);
  });
});

describe('after an answer', () => {
  function twoAsking(more = {}) {
    const wait = stoppedClock();
    const [first, second] = ['first', 'second'].map((summary) => request({ summary, ...more }));
    const requests = { '%1': [first], '%2': [request({ obstacle: () => 'answer it there' })], '%3': [second] };
    return { ...board(THREE, { lines: 20, requests }), wait, first, second, requests };
  }

  it.each([
    ['Ctrl+y', ['C-y'], 'allow'],
    ['the menu', ['Space', 'y'], 'allow'],
    ['Ctrl+x, where a key denies', ['C-x'], 'deny'],
  ])('by %s, the next request is selected, and takes no answer for 500 ms', async (_, keys, kind) => {
    const { shown, settled, wait, first, second } = twoAsking({ method: 'type' });
    wait(500);
    shown.press(...keys);
    expect(first.answer.mock.calls).toEqual([[{ kind }]]);
    expect((await settled()).text).toMatch(/─ auth .*second/s);
    wait(499);
    shown.press(...keys);
    expect(second.answer).not.toHaveBeenCalled();
    wait(1);
    shown.press(...keys);
    expect(second.answer.mock.calls).toEqual([[{ kind }]]);
  });

  it('the selection stays if that agent has another request, or if the answer failed', async () => {
    const { shown, settled, wait, first, requests } = twoAsking();
    first.answer.mockRejectedValueOnce(new Error('too late'));
    wait(500);
    shown.press('C-y');
    expect([(await settled()).text, shown.host.messages]).toEqual([expect.stringContaining('─ billing'), ['too late']]);
    requests['%1'].push(request({ summary: 'another' }));
    shown.press('C-y');
    expect((await settled()).text).toContain('─ billing');
  });

  it('the selection stays where the user has moved it meanwhile', async () => {
    const { shown, settled, wait } = twoAsking();
    wait(500);
    shown.press('C-y', 'Down');
    expect((await settled()).text).toContain('─ docs');
  });

  it('a request that takes the place of another under the open menu is not allowed at once', () => {
    const { shown, wait, second, requests } = twoAsking();
    wait(500);
    shown.press('Space');
    requests['%1'] = [second];
    shown.redraw().press('y');
    expect(second.answer).not.toHaveBeenCalled();
  });
});
