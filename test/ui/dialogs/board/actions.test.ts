import { describe, expect, it, vi } from 'vitest';
import { Drafts } from '../../../../src/ui/dialogs/board/drafts.ts';
import { agent, board, request, stoppedClock } from '../../../support/board.ts';

const THREE = [
  agent(1, 'billing', 'waiting', 'Which colour?'),
  agent(2, 'docs', 'done', 'All green', { program: 'codex', mark: { state: 'done', unseen: true } }),
  agent(3, 'auth', 'working', 'Refactor the login flow, and then all of the other flows', { age: '31s' }),
];

describe('the menu', () => {
  it.each([
    ['interrupts', ['Down', 'Down', 'Space', 'i'], ['interrupt', '%3']],
    ['keeps a result', ['Down', 'Space', 'l'], ['keep', '%2']],
    ['closes once that is confirmed', ['Space', 'x', 'n', 'Down', 'Space', 'x', 'y'], ['close', '%2']],
    ['renames', ['Space', 'r', '-', 'a', 'Enter'], ['rename', '%1', '--', '-a']],
    ['runs what the arrows chose', ['Space', ...Array(5).fill('Down'), 'Enter'], ['interrupt', '%1']],
  ])('%s', (_, keys, command) => {
    const { shown, commands } = board(THREE, { lines: 24 });
    shown.press(...keys);
    expect(commands).toEqual([command]);
  });

  it('offers only what applies, and does nothing for another key', () => {
    const { shown, commands } = board(THREE, { lines: 24 });
    const { text } = shown.press('Down', 'Space', 'i', 'y', 'n', 'u');
    expect([text, commands]).toEqual([expect.stringContaining('l  Keep for later'), []]);
    expect(text).not.toMatch(/Interrupt|Allow|Deny|Queue/);
  });

  it('opens on a second space after a filter, for the row that was selected', () => {
    const { shown } = board(THREE, { lines: 24 });
    expect(shown.type('claude').press('Down', 'Space').text).not.toContain('Rename');
    expect(shown.press('Space', 'r').text).toContain('Rename auth');
  });

  it('opens on a click, takes one, and goes to the agent on a second click on its row', () => {
    const { shown, actions } = board(THREE, { lines: 24 });
    shown.click('All green').click('Conversation');
    expect([actions.openDialog.mock.calls, shown.isOpen]).toEqual([
      [[['view-conversation', '-t', `%${THREE[1].id.paneId}`]]],
      true,
    ]);
    shown.click('Refactor').click('Refactor');
    expect([actions.jumpTo.mock.calls, shown.isOpen]).toEqual([[[THREE[2].id]], false]);
  });

  it('does not allow on the second half of a double click', () => {
    const wait = stoppedClock();
    const asked = request();
    const { shown } = board(THREE, { lines: 24, requests: { '%1': [asked] } });
    wait(5000);
    shown.click('Which colour?').click('Allow');
    expect(asked.answer).not.toHaveBeenCalled();
  });

  it('changes nothing for a read-only client', () => {
    const { shown } = board(THREE, { lines: 24, readOnly: true, requests: { '%1': [request()] } });
    expect(shown.press('Space').text.match(/\b[a-z](?= {2}[A-Z])/g)).toEqual(['g', 'c', 't', 'b']);
  });

  it('says why a command failed', async () => {
    const { shown, settled } = board(THREE, { run: () => Promise.reject(new Error('no such pane')) });
    shown.press('Space', 'i');
    expect((await settled()).host.messages).toEqual(['no such pane']);
  });
});

describe('a prompt', () => {
  const queued = (pane: string, text: string) => ['prompt', pane, '--queue', '--json', '--', text];

  it('takes lines from Ctrl+j, from a backslash before Enter and from a paste', async () => {
    const { shown, commands, settled } = board(THREE, { lines: 20 });
    shown.press('Space', 'p', 'Enter').type('--one').press('C-j').type('two\\').press('Enter');
    shown.host.dialog.paste('three\r\n\tfour;');
    expect(shown.redraw().text).toMatchInlineSnapshot(`
      "
       Agents › type to filter                     ◆ 1 waiting  ● 1 working  ✓ 1 done
       ◆ billing   2m  Which colour?                                 claude  shop:1.0
       ✓ docs      2m  All green                                     codex   shop:2.0
       ● auth     31s  Refactor the login flow, and then all of th…  claude  shop:3.0
      ─ billing · answer in its pane · claude · shop:1.0 · ~/shop ────────────────────
      $ claude








      ─ Prompt for billing ───────────────────────────────────────────────────────────
       --one
       two
       three
        four;
       Enter sends  \\ Enter adds a line  Esc keeps the draft
      "
    `);
    shown.press('Enter', 'Enter');
    expect(commands).toEqual([queued('%1', '--one\ntwo\nthree\n\tfour;')]);
    expect((await settled()).press('Space', 'p').text).not.toContain('three');
  });

  it("is there again after Escape, also on the next board, and is not another agent's", () => {
    const drafts = new Drafts();
    board(THREE, { drafts }).shown.press('Space', 'p').type('Half a thought').press('Escape', 'Escape');
    const { shown } = board(THREE, { drafts });
    expect(shown.press('Space', 'p').text).toContain('Half a thought');
    expect(shown.press('Escape', 'Down', 'Space', 'p').text).not.toContain('Half a thought');
    expect([drafts.takeOrphans(THREE), drafts.takeOrphans(THREE.slice(1))]).toEqual([[], ['Half a thought']]);
  });

  it('goes to the marked agents, and after a failure only to those that lack it', async () => {
    const run = vi.fn().mockResolvedValueOnce('').mockRejectedValueOnce(new Error('its queue is full'));
    const { shown, commands, settled } = board(THREE, { lines: 20, run });
    shown.press('Space', 'm', 'Down', 'Down', 'Space', 'm', 'Up', 'Space', 'p').type('Rebase').press('Enter');
    expect((await settled()).text).toMatchInlineSnapshot(`
      "
       Agents › type to filter                     ◆ 1 waiting  ● 1 working  ✓ 1 done
       ◆ billing   2m  Which colour?                                 claude  shop:1.0
       ✓ docs      2m  All green                                     codex   shop:2.0
      »● auth     31s  Refactor the login flow, and then all of th…  claude  shop:3.0
      ─ docs · codex · shop:2.0 · ~/shop ─────────────────────────────────────────────
      $ claude








      ─ Prompt for auth ──────────────────────────────────────────────────────────────
       Rebase


       Queued for billing; auth: its queue is full
       Enter sends  \\ Enter adds a line  Esc keeps the draft
      "
    `);
    shown.press('Enter');
    expect(commands).toEqual(['%1', '%3', '%3'].map((pane) => queued(pane, 'Rebase')));
    expect((await settled()).text).not.toContain('»');
  });

  it('is handed on if it fails after its form has closed', async () => {
    const { shown, actions, settled } = board(THREE, { run: () => Promise.reject(new Error('no')) });
    shown.press('Space', 'p').type('Do it').press('Enter', 'Escape');
    await settled();
    expect(actions.rescueText.mock.calls).toEqual([['Do it', 'billing: no']]);
  });
});

describe('a queue', () => {
  async function opened(options = {}) {
    const prompts = [
      { id: 4, text: 'Add tests\nfor the parser', state: 'in-doubt' },
      { id: 7, text: 'Update the docs', state: 'queued' },
    ];
    const rows = [agent(1, 'auth', 'error', 'Overloaded', { queue: { length: 2, pause: 'the turn failed' } })];
    const made = board(rows, { cols: 60, queues: { '%1': prompts }, ...options });
    made.shown.press('Space', 'u');
    await made.settled();
    return { ...made, prompts, rows };
  }

  it('is listed with the reason for its pause', async () => {
    expect((await opened()).shown.text).toMatchInlineSnapshot(`
      "
       Agents › type to filter                          ✗ 1 error
      ─ auth · claude · shop:1.0 · ~/shop ────────────────────────
       Queue  paused: the turn failed
      ────────────────────────────────────────────────────────────
      $ claude


      ─ Queue of auth · paused: the turn failed ──────────────────
       1  Add tests ↵ for the parser           may have been sent
       2  Update the docs

       e  Edit            r  Send it again
       d  Drop            p  Add a prompt
       ↑↓ choose  Esc goes back
      "
    `);
  });

  it.each([
    ['sends again what is in doubt', ['r'], ['--resume', '--id=4']],
    ['resumes', ['Down', 'r'], ['--resume']],
    ['drops', ['Down', 'd'], ['--drop', '--id=7']],
    ['edits', ['Down', 'e', '!', 'Enter'], ['--edit', '--id=7', '--', 'Update the docs!']],
  ])('%s', async (_, keys, words) => {
    const { shown, commands, settled } = await opened();
    shown.press(...keys);
    expect([commands, (await settled()).text]).toEqual([
      [['queue', '%1', ...words]],
      expect.stringContaining('Queue of'),
    ]);
  });

  it('does not drop the prompt that takes the place of one that was delivered', async () => {
    const { shown, commands, settled, prompts, rows } = await opened();
    prompts.shift();
    rows[0].queue = { length: 1 };
    shown.redraw();
    expect((await settled()).press('d').text).not.toContain('Add tests');
    expect(commands).toEqual([]);
  });

  it('hands on an edit that comes too late', async () => {
    const { shown, actions, settled } = await opened({ run: () => Promise.reject(new Error('it has gone')) });
    shown.press('Down', 'e', '!', 'Enter');
    expect((await settled()).text).toContain('it has gone');
    expect(actions.rescueText).toHaveBeenCalledWith('Update the docs!', expect.any(String));
  });
});

describe('the start form', () => {
  it('takes its room from the list, and shows why a start failed', async () => {
    const run = vi.fn().mockRejectedValue(new Error('that branch is taken'));
    const { shown, settled } = board(THREE, { lines: 11, run });
    shown.press('C-t', 'Tab', 'Tab').type('fix').press('Enter');
    await settled();
    expect(run.mock.calls[0][0].join(' ')).toBe('agent start --no-wait -c /srv/shop --worktree=fix -- claude');
    expect(shown.redraw().text).toMatchInlineSnapshot(`
      "
       Agents › type to filter                     ◆ 1 waiting  ● 1 working  ✓ 1 done

      ─ Start an agent ───────────────────────────────────────────────────────────────
       Agent      claude  (on PATH: claude, pi)
       Directory  /srv/shop
       Worktree   fix
       Base       by default the directory's branch
       Attempts   1; more get a worktree each
       Name       optional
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

  it('has its prompt again after Escape', () => {
    const { shown } = board(THREE);
    expect(shown.press('C-t', 'BTab').type('Do it').press('Escape', 'Space', 's').text).toMatch(/Prompt +Do it/);
  });

  it('hands its prompt on if the start fails after it has closed', async () => {
    const { shown, actions } = board(THREE, { run: () => Promise.reject(new Error('no')) });
    shown.press('C-t', 'BTab').type('Do it').press('Enter', 'Escape');
    await vi.waitFor(() => expect(actions.rescueText).toHaveBeenCalledWith('Do it', 'no'));
  });
});
