import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { UserError } from '../../../../src/os/errors.ts';
import { numbered, review, TestReview } from '../../../support/review.ts';

const OLD = numbered(30);
const NEW = OLD.replace('line 10\n', 'line ten\n');
const FILES = { 'a.txt': { old: OLD, new: NEW } };

async function noted(options: Parameters<typeof review>[1] = {}): Promise<TestReview> {
  const shown = await review(FILES, { size: [70, 24], ...options });
  await shown.find('line ten');
  return shown.note('Use digits');
}

async function sent(shown: TestReview): Promise<string | undefined> {
  await shown.press('S', 'Enter');
  return shown.prompts.at(-1)?.split('\n\n').slice(1).join('\n\n');
}

describe('writing', () => {
  it('takes several lines in place, and can edit, cancel, delete and bring back', async () => {
    const shown = await noted();
    await shown.press('c', 'C-j', 'o', 'k');
    expect(shown.shown.screen.lines[shown.shown.screen.cursor?.y ?? 0]).toBe('▌    ┃ ok');
    expect(shown.shown.screen.cursor).toMatchObject({ x: 9, visible: true });
    expect((await shown.press('Enter')).text).toMatch(/line ten\n.*Note on line 10\n.*Use digits\n.*ok\n/);
    expect((await shown.press('c', 'x', 'Escape')).text).not.toContain('okx');
    expect((await shown.press('d')).text).not.toContain('Use digits');
    expect((await shown.press('u')).text).toContain('Use digits');
  });

  it('keeps unfinished text as a draft, which is not sent, and drops an empty note', async () => {
    const shown = await noted();
    expect((await shown.press('j', 'c', 'Escape')).cursor).toBe('11   line 11');
    expect((await shown.press('c', 'h', 'm', 'Escape')).cursor).toContain('Note on line 11 · draft');
    expect(await sent(shown)).toBe('1. a.txt:10\n   > line ten\n   Use digits');
    expect(shown.noteFile.notes?.map(({ text }) => text)).toEqual(['hm']);
  });

  it('goes on a file, a removed line or a range that is chosen upwards', async () => {
    const shown = await review(FILES, { size: [70, 30] });
    await shown.note('Split it');
    await (await shown.press(']')).note('Keep this');
    await (await shown.find('line 13')).press('v', 'k', 'k');
    await shown.note('These\nthree');
    expect(await sent(shown)).toBe(
      [
        '1. a.txt\n   Split it',
        '2. a.txt:10 (removed lines, numbered as they were)\n   > line 10\n   Keep this',
        '3. a.txt:11-13\n   > line 11\n   > line 12\n   > line 13\n   These\n   three',
      ].join('\n\n'),
    );
  });

  it('is on all the changes when it starts on the task, and outlasts the review', async () => {
    const options = { agent: { task: 'Count to ten' } };
    const first = await review(FILES, options);
    await (await first.press('c')).type('needs tests');
    expect((await first.press('Enter')).text).toMatch(/Count to ten\n\n.*Note on all the changes\n.*needs tests\n/);
    expect(first.actions.edit).not.toHaveBeenCalled();
    await first.noteFile.save();
    const second = await review(FILES, { ...options, folder: first.folder });
    expect(second.text).toMatch(/Note on all the changes\n/);
    expect(await sent(second)).toBe('1. On the changes as a whole\n   needs tests');
  });

  it.each(['c', 'r', 'e'])('%s says that the changes are still being read, until they show', async (key) => {
    const opening = new TestReview(FILES, { size: [70, 24] });
    expect(opening.shown.press(key).text).toContain('the changes are still being read');
    expect((await opening.settle()).text).not.toContain('still being read');
  });

  it('quotes a file as text', async () => {
    const shown = await review({ 'a\n2. b': { new: '\x1b[201~\u202e\r/exit\n' } });
    await (await shown.press(']')).note('Why?');
    expect(await sent(shown)).toBe('1. a^J2. b:1\n   > ^[[201~<U+202E>^M/exit\n   Why?');
  });
});

describe('following its lines', () => {
  it('moves with them, also to where the diff has no hunk', async () => {
    const shown = await noted();
    shown.change({ 'a.txt': { old: NEW, new: `one\ntwo\n${NEW}` } });
    expect((await shown.press('R')).text).toMatch(/12 {3}line ten\n.*Note on line 12\n/);
    expect(await sent(shown)).toMatch(/^1\. a\.txt:12\n/);
  });

  it.each([
    ['that git knows of', { 'b.txt': { oldPath: 'a.txt', old: NEW, new: `one\n${NEW}` } }],
    ['of a file that git never had', { 'a.txt': { old: NEW }, 'b.txt': { new: `one\n${NEW}` } }],
  ])('moves through a rename %s', async (_, files) => {
    const shown = await noted();
    shown.change(files);
    expect(await sent(await shown.press('R'))).toMatch(/^1\. b\.txt:11\n/);
  });

  it('says that it is outdated once they have changed, and is current again if they come back', async () => {
    const shown = await noted();
    shown.change({ 'a.txt': { old: OLD, new: NEW.replace('ten', 'X') } });
    expect((await shown.press('R', 'g')).text).toMatch(/Note on line 10 · outdated\n.*> line ten\n.*Use digits/);
    expect((await shown.press('S')).text).toContain('1. a.txt:10 (these lines have changed since)');
    shown.change(FILES);
    expect((await shown.press('Escape', 'R')).text).not.toContain('outdated');
  });

  it('stays in view when its file is not in the diff', async () => {
    const shown = await noted();
    shown.change({ 'other.txt': { new: 'x\n' } });
    expect((await shown.press('R')).text).toMatch(/Notes on other files\n.*Note on a\.txt, line 10\n/);
  });
});

describe('keeping and sending', () => {
  it('a later server has the notes and the drafts, and none that was sent', async () => {
    const first = await noted();
    await first.press('j', 'c', 'h', 'm');
    await first.noteFile.save();
    const second = await review(FILES, { folder: first.folder, size: [70, 24] });
    expect(second.text).toMatch(/Use digits[\s\S]*draft\n.*hm/);
    await sent(second);
    expect((await second.press('S')).text).toContain('there is no finished note');
    expect((await review(FILES, { folder: first.folder })).text).not.toContain('Use digits');
  });

  it('keeps the notes if the queue refuses them', async () => {
    const shown = await noted({ recipient: { queue: () => Promise.reject(new UserError('no agent is there')) } });
    await sent(shown);
    expect(shown.text).toMatch(/Note on line 10\n[\s\S]*no agent is there/);
  });

  it.each([
    [true, /1 file left to review\.\n/],
    [false, /may have been sent/],
  ])('after a crash while sending, looks for the receipt (found: %s)', async (hasReceipt, expected) => {
    const { promise: queued, resolve } = withResolvers();
    const queue = (_prompt: string, id: string) => new Promise(() => resolve(id));
    const first = await noted({ recipient: { queue } });
    await first.press('S');
    first.shown.press('Enter');
    const id = await queued;
    const wasQueued = (asked: string): boolean => hasReceipt && asked === id;
    expect((await review(FILES, { folder: first.folder, size: [70, 24], recipient: { wasQueued } })).text).toMatch(
      expected,
    );
  });

  it('sends nothing that could not be marked on disk', async () => {
    const shown = await noted();
    await shown.noteFile.save();
    rmSync(join(shown.folder, 'notes'), { recursive: true });
    writeFileSync(join(shown.folder, 'notes'), '');
    expect(await sent(shown)).toBeUndefined();
    expect(shown.text).toContain('the notes cannot be saved');
  });

  it('leaves out the notes for another agent in the same checkout', async () => {
    const first = await noted();
    await first.noteFile.save();
    const recipient = { id: () => '%2', isAnother: (id: string) => id === '%1' };
    expect((await review(FILES, { folder: first.folder, recipient })).text).not.toContain('Use digits');
  });

  it('never writes over a file that it cannot understand', async () => {
    const first = await noted();
    await first.noteFile.save();
    const path = join(first.folder, 'notes', readdirSync(join(first.folder, 'notes'))[0]);
    writeFileSync(path, '{"version":2}');
    const second = await review(FILES, { folder: first.folder, size: [200, 24] });
    expect(second.text).toContain('are damaged, or from a later qtm');
    await second.press(']', 'c');
    await second.noteFile.save();
    expect(readFileSync(path, 'utf8')).toBe('{"version":2}');
  });
});

function withResolvers(): { promise: Promise<string>; resolve(value: string): void } {
  let resolve = (_value: string): void => {};
  const promise = new Promise<string>((given) => {
    resolve = given;
  });
  return { promise, resolve };
}
