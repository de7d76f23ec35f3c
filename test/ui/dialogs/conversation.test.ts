import fc from 'fast-check';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { ConversationDialog } from '../../../src/ui/dialogs/conversation/conversation.ts';
import { GAP, Rows, TAB } from '../../../src/ui/dialogs/conversation/rows.ts';
import { textWidth } from '../../../src/vt/unicode/width.ts';
import { Shown } from '../../support/drawn.ts';

const numbered = (said: string[][]) => said.map(([role, text], id) => ({ id, role, text }));
const steps = (count: number) => numbered(Array.from({ length: count }, (_, at) => ['agent', `step ${at + 1}.`]));

/** `messages` can be added to. They are given 100 at a time. */
async function opened(messages, { cols = 45, rows = 9, ...options } = {}) {
  const source = { pagesRead: 0, fault: undefined, copied: [] };
  const partBefore = (end: number) => ({
    path: 'file',
    messages: messages.slice(Math.max(0, end - 100), end),
    earlier: end > 100 ? async () => ++source.pagesRead && partBefore(end - 100) : undefined,
  });
  const latest = async () => (source.fault ? Promise.reject(new Error(source.fault)) : partBefore(messages.length));
  const dialog = new ConversationDialog({
    title: 'billing',
    conversation: { latest },
    followMs: 5,
    allowsPrefix: true,
    redraw: () => shown.redraw(),
    copy: (text) => source.copied.push(text),
    ...options,
  });
  onTestFinished(() => dialog.cancel());
  const shown = new Shown(dialog, cols, rows);
  const shows = (text: string) => expect.poll(() => shown.text, { interval: 5 }).toContain(text);
  await expect.poll(() => shown.text, { interval: 5 }).not.toContain('Reading');
  return { shown, source, shows };
}

const TALK = numbered([
  ['user', 'Make the login test pass, and tell me what was wrong'],
  ['agent', 'I will run it first.'],
  ['tool', 'Bash npx vitest run test/login.test.ts --reporter verbose'],
  ['tool', 'Edit src/login.ts'],
  ['note', 'The conversation was compacted'],
  ['agent', 'Two things were wrong:\n\n- The token was read before the session had been opened.\n\tread(#{token})'],
]);

describe('the view of a conversation', () => {
  it('tells prompts, replies, calls and notes apart by shape at 45 columns', async () => {
    const { shown } = await opened(TALK, { rows: 18 });
    expect(shown.text).toMatchInlineSnapshot(`
      "
       billing  conversation
       › Make the login test pass, and tell me
       › what was wrong

         I will run it first.
       · Bash npx vitest run test/login.test.ts -…
       · Edit src/login.ts

       ─ The conversation was compacted

      ▌  Two things were wrong:
      ▌
      ▌  - The token was read before the session
      ▌    had been opened.
      ▌      read(#{token})

      ─────────────────────────────────────────────
       q closes  / finds  y copies  ←→ message
      "
    `);
  });

  it('opens at the end, and reads earlier parts only as they come near', async () => {
    const { shown, source, shows } = await opened(steps(1000));
    expect([shown.text.includes('step 1000.'), source.pagesRead]).toEqual([true, 0]);
    shown.press(...Array(25).fill('PPage'));
    await expect.poll(() => source.pagesRead).toBe(1);
    await shows('step 937.');
    shown.press('g');
    await shows('step 1.');
    expect(shown.press('G').text).toContain('step 1000.');
  });

  it('follows the end, and stays where it is once the user has scrolled up', async () => {
    const messages = steps(20);
    const { shown, shows } = await opened(messages);
    messages.push({ id: 20, role: 'agent', text: 'news' });
    await shows('news');
    const before = shown.press('Up', 'Up').text;
    messages.push({ id: 21, role: 'agent', text: 'more news' });
    await expect.poll(() => shown.host.dialog.loaded.messages.length).toBe(22);
    expect(shown.redraw().text).toBe(before);
    expect(shown.press('NPage').text).toContain('more news');
  });

  it('finds text in parts that it has not read yet, and goes from match to match', async () => {
    const { shown, shows } = await opened(steps(400));
    shown.type('/17.').press('Enter');
    for (const step of [317, 217, 117, 17]) {
      await shows(`▌  step ${step}.`);
      shown.press('n');
    }
    await shows('No older match');
    shown.press('N');
    await shows('▌  step 117.');
  });

  it('opens at a match far up in a long message', async () => {
    const text = Array.from({ length: 300 }, (_, at) => `line ${at}.`).join('\n');
    const messages = steps(400).with(5, { id: 5, role: 'agent', text });
    const found = { messageId: 5, offset: text.indexOf('line 150.'), query: 'line 150' };
    await (await opened(messages, { found })).shows('line 150.');
  });

  it('copies the whole of the marked message, without its wrapping', async () => {
    const { shown, source } = await opened(TALK, { rows: 18 });
    expect(shown.press('y').text).toContain('Copied 4 lines');
    shown.click('Edit src').press('Left', 'y');
    expect(source.copied).toEqual([TALK[5].text, TALK[2].text]);
  });

  it('says why it cannot read, keeps what it has, and recovers', async () => {
    const { shown, source, shows } = await opened(steps(2));
    source.fault = 'file: Not a regular file';
    await shows('Not a regular file');
    expect(shown.text).toContain('step 2.');
    source.fault = undefined;
    await expect.poll(() => shown.text).not.toContain('regular');
  });

  it('goes back to where it was opened from', async () => {
    const goBack = vi.fn();
    const { shown } = await opened([], { goBack });
    expect(shown.text).toContain('Nothing has been said yet.');
    expect(shown.press('/', 'Escape').isOpen).toBe(true);
    expect([shown.press('q').isOpen, goBack.mock.calls.length]).toEqual([false, 1]);
  });
});

it('rows hold all the text once, fit their width, and are the same up and down', () => {
  const piece = fc.constantFrom('a', 'word ', ' ', '\n', '\t', '- ', '語', '👩‍💻', 'é', 'x'.repeat(2047));
  const text = fc.array(piece, { minLength: 1, maxLength: 12 }).map((pieces) => pieces.join(''));
  fc.assert(
    fc.property(text, fc.integer({ min: 8, max: 60 }), (written, width) => {
      const rows = new Rows(
        numbered([
          ['user', 'first'],
          ['agent', written],
        ]),
        width,
      );
      const first = rows.at(0, 0);
      const down = [first, ...rows.from(first, 10_000)];
      expect([rows.last(), ...rows.from(rows.last(), -10_000)].reverse()).toEqual(down);
      const own = down.filter(({ index, start }) => index === 1 && start !== GAP);
      expect(own.map(({ start, end }) => written.slice(start, end)).join('')).toBe(written.replaceAll('\n', ''));
      const widths = own.map(
        ({ start, end, indent }) => indent + textWidth(written.slice(start, end).trimEnd().replaceAll('\t', TAB)),
      );
      expect(Math.max(...widths)).toBeLessThanOrEqual(width);
    }),
    { numRuns: 60 },
  );
});
