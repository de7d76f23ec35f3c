import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { UserError } from '../../../../src/os/errors.ts';
import { parseKeyName } from '../../../../src/vt/input/key-names.ts';
import { LOGIN_TURN, numbered, review } from '../../../support/review.ts';

const HUNDRED = numbered(100);
const TWO_HUNKS = {
  old: HUNDRED,
  new: HUNDRED.replace('line 10\n', 'line ten\n').replace('line 90\n', 'line ninety\n'),
};
const FILES = { 'a.txt': TWO_HUNKS, 'b.txt': { new: 'alpha\nbeta\n' } };

describe('moving', () => {
  it('goes by hunk across files, and says when there is no other', async () => {
    const shown = await review(FILES);
    const stops: string[] = [];
    for (const key of ']]]][[') stops.push((await shown.press(key)).cursor);
    expect(stops).toEqual(['10 - line 10', '90 - line 90', '1 + alpha', '1 + alpha', '90 - line 90', '10 - line 10']);
    expect((await shown.press('[')).text).toContain('No earlier hunk');
  });

  it('goes by file, and back to the top of this file first', async () => {
    const shown = await review(FILES);
    expect((await shown.press('J', 'J')).cursor).toContain('b.txt');
    expect((await shown.press('j', 'K')).cursor).toContain('b.txt');
    expect((await shown.press('K')).cursor).toContain('a.txt');
    expect((await shown.press('f', 'b', 'Enter')).cursor).toContain('b.txt');
  });

  it('pages through every line, under the heading of its file', async () => {
    const shown = await review({ 'long.txt': { new: HUNDRED } });
    const seen = new Set<string>();
    for (let page = 0; page < 10; page++) {
      for (const [line] of shown.text.matchAll(/line \d+/g)) seen.add(line);
      await shown.press('Space');
    }
    expect(seen.size).toBe(100);
    expect(shown.shown.screen.lines[1]).toContain('long.txt');
  });

  it('scrolls through a line that is taller than the screen before it leaves it', async () => {
    const shown = await review({ 'a.txt': { new: `${'word '.repeat(150)}END\nnext\n` } }, { size: [45, 12] });
    await shown.press(']');
    while (!shown.text.includes('END')) expect((await shown.press('j')).cursor).toContain('word');
    expect((await shown.press('j')).cursor).toBe('2 + next');
  });

  it('shows unchanged lines on request, from both ends of the gap', async () => {
    const shown = await review({ 'a.txt': TWO_HUNKS }, { size: [60, 70] });
    await shown.find('line 13');
    expect((await shown.press('j')).cursor).toContain('73 lines');
    expect((await shown.press('Enter')).cursor).toContain('43 lines');
    expect(shown.text).toMatch(/28 {3}line 28\n.*43 lines\n +72 {3}line 72/);
  });

  it('keeps the cursor in view, whatever keys are pressed', async () => {
    const keys = fc.array(fc.constantFrom(...'jk][JKbgG|r', 'Space', 'C-d', 'C-u'), { maxLength: 15, size: 'max' });
    const property = fc.asyncProperty(keys, async (names) => {
      const shown = await review(LOGIN_TURN.files, { agent: LOGIN_TURN.agent, size: [45, 10] });
      for (const name of names) expect((await shown.press(name)).text).toContain('▌');
    });
    await fc.assert(property, { numRuns: 12 });
  });

  it('has keys wait for the files that a new page shows', async () => {
    const many = Object.fromEntries(Array.from({ length: 30 }, (_, at) => [`f${at}.txt`, { new: `only in ${at}\n` }]));
    const shown = await review(many, { size: [60, 40] });
    shown.dialog.key(parseKeyName('Space'));
    await Promise.all(shown.held);
    expect(shown.shown.redraw().text).not.toContain('Reading…');
  });

  it('reads only the files near the view', async () => {
    const many = Object.fromEntries(Array.from({ length: 200 }, (_, at) => [`f${at}.txt`, { new: numbered(20) }]));
    const shown = await review(many);
    await shown.press('G');
    expect(shown.reads.length).toBeLessThan(16);
    expect(shown.text).toContain('200 files left to review');
  });
});

describe('searching', () => {
  it('opens a folded file that has a match, goes round, and says when there is none', async () => {
    const shown = await review({ 'a.txt': { new: 'one needle\n' }, 'yarn.lock': { new: 'other\nNeedle two\n' } });
    await shown.type('/needle');
    expect((await shown.press('Enter')).cursor).toBe('1 + one needle');
    expect((await shown.press('n')).cursor).toBe('2 + Needle two');
    expect((await shown.press('n')).text).toContain('Went on from the top');
    expect((await shown.type('/(.*')).text).toContain('No match for (.*');
  });

  it('goes back to where it started when it is cancelled', async () => {
    const shown = await review(FILES);
    const before = (await shown.press(']')).text;
    expect((await shown.type('/beta')).cursor).toBe('2 + beta');
    expect((await shown.press('Escape')).text).toBe(before);
  });
});

describe('the mouse', () => {
  it('moves the cursor, chooses a range by dragging, and changes the scope and the file', async () => {
    const shown = await review({ 'b.txt': FILES['b.txt'], 'a.txt': TWO_HUNKS }, { size: [130, 20] });
    shown.shown.click('alpha').click('beta', 'move').click('beta', 'release');
    expect(shown.cursor).toBe('1 + alpha\n2 + beta');
    shown.shown.click('branch');
    expect((await shown.settle()).text).toContain('since main');
    shown.shown.click('M a.txt');
    expect(shown.cursor).toContain('a.txt');
    shown.shown.click('6 lines').click('6 lines', 'release');
    expect(shown.text).toContain('line 1\n');
  });
});

describe('marks', () => {
  it('fold the file and go on to the next, and end when the file changes again', async () => {
    const shown = await review(FILES);
    expect((await shown.press('J', 'r')).cursor).toContain('b.txt');
    expect((await shown.press('r')).cursor).toContain('All is reviewed');
    expect(shown.text).not.toContain('alpha');
    shown.change({ ...FILES, 'b.txt': { new: 'alpha\ngamma\n' } });
    expect((await shown.press('R')).text).toContain('1/2 ✓');
    expect(shown.text).toContain('gamma');
  });
});

describe('when the files change meanwhile', () => {
  it('says so and moves nothing, and R keeps the cursor on its line and its row', async () => {
    const shown = await review(FILES);
    await shown.find('ninety');
    const rowOfCursor = () => shown.shown.screen.lines.findIndex((line) => line.includes('▌'));
    const [before, row] = [shown.shown.screen.lines.slice(0, -2), rowOfCursor()];
    shown.change({ ...FILES, 'a.txt': { old: HUNDRED, new: `first\nsecond\n${TWO_HUNKS.new}` } });
    await shown.look?.();
    expect((await shown.settle()).text).toContain('1 file changed meanwhile; R reloads');
    expect(shown.shown.screen.lines.slice(0, -2)).toEqual(before);
    expect((await shown.press('R')).cursor).toBe('92 + line ninety');
    expect(rowOfCursor()).toBe(row);
    expect(shown.text).not.toContain('meanwhile');
  });

  it('fills an empty page at once, and stops watching when it is closed', async () => {
    const shown = await review({});
    expect(shown.text).toContain('No file changed in turn 3.');
    shown.change(FILES);
    await shown.look?.();
    expect((await shown.settle()).text).toContain('a.txt');
    await shown.press('q');
    expect(shown.look).toBeUndefined();
    expect(shown.actions.goBack).toHaveBeenCalledOnce();
  });
});

it('says what was left out, who else worked there, and why there is nothing to show', async () => {
  const leftOut = [{ path: 'dump\x1b.sql', reason: 'too-large' as const }];
  const { text } = await review(FILES, {
    comparison: { leftOut, notes: ['billing worked here too.'] },
    size: [80, 16],
  });
  expect(text).toContain('! billing worked here too.');
  expect(text).toContain('! Left out: dump^[.sql: larger than snapshot-file-limit');
  const compare = () => Promise.reject(new UserError('no turn has been saved'));
  const empty = await review({}, { source: { compare }, agent: { task: 'Say hello' } });
  expect(empty.text).toMatch(/Say hello\n\n Nothing to show: no turn has been saved/);
});

it('opens the editor at the nearest line that the file has', async () => {
  const shown = await review(FILES);
  await shown.press(']', ']', 'e');
  expect(shown.actions.edit).toHaveBeenCalledWith(
    expect.objectContaining({ path: 'a.txt' }),
    expect.objectContaining({ line: 90, quote: ['line ninety'] }),
  );
});

it('lets a read-only client look and nothing else', async () => {
  const shown = await review(FILES, { source: { readOnly: true } });
  await shown.press(']');
  for (const key of 'cvdurSemUo') expect((await shown.press(key)).text).toContain('this client is read-only');
  await shown.press('Enter');
  expect(shown.noteFile.notes).toEqual([]);
  expect(shown.text).toContain('0/2');
  expect(shown.actions.edit).not.toHaveBeenCalled();
  expect(shown.actions.merge).not.toHaveBeenCalled();
});
