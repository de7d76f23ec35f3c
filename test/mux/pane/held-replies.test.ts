import { expect, test } from 'vitest';
import { HeldReplies } from '../../../src/mux/pane/held-replies.ts';
import { Terminal } from '../../../src/vt/terminal.ts';

/** Resolves to what the program is told when the wait is given up, by which time the terminal is known to be light. */
function answersTo(queries: string, waitMs: number): Promise<string> {
  return new Promise((resolve) => {
    const held = new HeldReplies(() => resolve(held.take({ scheme: 'light' })));
    const terminal = new Terminal({
      ...{ cols: 10, rows: 2, historyLimit: 0, version: '0' },
      listener: (event) => event.type === 'reply' && held.add(event.restate ?? event.data),
    });
    held.holdFor(waitMs);
    terminal.write(Buffer.from(queries));
  });
}

test("answers keep their order, and have the terminal's later colours but not the program's", async () => {
  const queries = '\x1b]11;?\x07\x1b[5n\x1b]11;#123456\x07\x1b]21;background=?;foreground=?\x07\x1b[?996n';
  expect((await answersTo(queries, 1)).split('\x1b')).toEqual([
    '',
    ']11;rgb:ffff/ffff/ffff\x07',
    '[0n',
    ']21;background=rgb:1212/3434/5656;foreground=rgb:0000/0000/0000\x07',
    '[?997;2n',
  ]);
});

test('a flood of queries ends the wait', async () => {
  expect(await answersTo('\x1b[5n'.repeat(4096), 3_600_000)).toBe('\x1b[0n'.repeat(4096));
});
