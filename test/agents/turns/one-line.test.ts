import { describe, expect, it } from 'vitest';
import { replyLine, taskLine } from '../../../src/agents/turns/one-line.ts';
import { keptText, MAX_REPLY_LENGTH } from '../../../src/agents/turns/text.ts';

const WORK = 'I moved the token check into the middleware and rewrote the three tests that depended on it.';

describe('a reply as one line', () => {
  it.each([
    ['keeps a short reply whole', 'Done.\n\nAnything else?', 'Done. Anything else?'],
    [
      'starts at a closing question, after its short reason',
      `## Summary\n\n${WORK}\n\n2 tests still fail. Shall I update the snapshots?`,
      '2 tests still fail. Shall I update the snapshots?',
    ],
    ['takes the reason from the paragraph before', `${WORK} One fails.\n\nFix it?`, 'One fails. Fix it?'],
    ['leaves out a long reason', `${WORK} Shall I go on? It takes a minute.`, 'Shall I go on? It takes a minute.'],
    ['keeps the choices after a question', `${WORK}\n\nWhich one?\n\n1. Red\n2. Blue`, 'Which one? Red; Blue'],
    ['ignores a question further up', `Why did it fail? A race.\n\n${WORK}`, `Why did it fail? A race. ${WORK}`],
    [
      'leaves out headings, code, tables and rules',
      '# Done\n**Changes:**\nFixed it:\n\n```ts\nconst a = b ?\n\n  c : d;\n```\n---\n| a | b |\n|---|---|\n- [x] one\n- two',
      'Fixed it: one; two',
    ],
    [
      'drops markup, and keeps what only looks like it',
      '**Fixed `a*b*c`** in [the docs](http://x/y), *not* in snake_case_name, src/**/*.ts or 2 * 3 * 4',
      'Fixed a*b*c in the docs, not in snake_case_name, src/**/*.ts or 2 * 3 * 4',
    ],
    ['joins the lines of a paragraph', '> It is\n> wrapped.', 'It is wrapped.'],
    ['shows code if there is nothing else', '```sh\nnpm test\n```', 'npm test'],
    ['finds a question in Japanese', `${'直しました。'.repeat(20)}続けますか？`, '直しました。 続けますか？'],
  ])('%s', (_, reply, line) => expect(replyLine(reply)).toBe(line));

  it.each(['*', '**a ', '[', '[a](', '`', ' ', '\n', '- ', '*`a`', '. '])('cuts a huge reply made of %j', (piece) => {
    const reply = `Start ${piece.repeat(MAX_REPLY_LENGTH / piece.length)} ${'end '.repeat(200)}`;
    expect(replyLine(reply)).toMatch(/^Start.{394}…$/);
  });
});

it('a task as one line keeps its markup', () => {
  expect(taskLine('Fix **this**:\n\n\t- and that')).toBe('Fix **this**: - and that');
});

describe('kept text', () => {
  it('has line breaks and tabs, and no other control characters', () => {
    expect(keptText(' a\r\nb\rc\t\x1b]52;c;x\x07\x9b\0d\ud800 \n', 100)).toBe('a\nb\nc\t]52;c;xd');
    expect(keptText('\x1b \n', 100)).toBeUndefined();
  });

  it('loses its middle, and no half of a character stays', () => {
    expect(keptText(`ab${'😀'.repeat(50)}y?`, 17)).toBe('ab😀\n\n[…]\n\n😀y?');
  });
});
