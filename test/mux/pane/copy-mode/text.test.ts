import { describe, expect, it } from 'vitest';
import { withoutGutter } from '../../../../src/mux/pane/copy-mode/gutter.ts';
import { Snapshot } from '../../../../src/vt/snapshot.ts';
import { Terminal } from '../../../../src/vt/terminal.ts';

describe('copying without the gutter', () => {
  it.each([
    ['an indent', '    a\n      b', 0, 'a\n  b'],
    ['a selection that starts after the indent', 'a\n      b\n    c', 4, 'a\n  b\nc'],
    ['a result', '  ⎿  one\n     two', 0, 'one\ntwo'],
    ['a bar', '┃  a\n┃\n┃    b', 0, 'a\n\n  b'],
    ['a selection that starts inside a bar', 'a\n│   b', 2, 'a\n  b'],
    ['a box', '╭──────╮\n│ a    │\n│  b   │\n╰──────╯', 0, 'a\n b'],
    ["nothing, from code's own pipes and dashes", '| a |\n- b', 0, '| a |\n- b'],
  ])('removes %s', (_, text, column, expected) => {
    expect(withoutGutter(text, column)).toBe(expected);
  });
});

describe('a snapshot', () => {
  const line = 'a\x1b[1;38;2;1;2;3m世界\x1b]8;;x:y\x07👩‍🔬e\u0301\x1b]8;;\x07\x1b[m😀 end';
  const plain = 'a世界👩‍🔬e\u0301😀 end';

  it('reads cells that were never written as spaces, among styled ASCII', () => {
    const terminal = new Terminal({ cols: 20, rows: 2, historyLimit: 100, version: '' });
    terminal.write(Buffer.from('a\tb\x1b[31m\x1b[3C~!\r\né\r\n\x1b[2Cz'));
    expect(new Snapshot(terminal).text).toBe('a       b   ~!\né\n  z\n');
  });

  it('stays as it was while the history is rewound, and turns over', () => {
    const terminal = new Terminal({ cols: 100, rows: 2, historyLimit: 3000, version: '' });
    const lines = (mark: string) => Array.from({ length: 3000 }, (_, at) => `${mark.repeat(80)}${at}`);
    terminal.write(Buffer.from(lines('a').join('\r\n')));
    const snapshot = new Snapshot(terminal);
    terminal.resize(100, 1500);
    terminal.write(Buffer.from(`\x1b[H${[...lines('b'), ...lines('c')].join('\r\n')}`));
    expect(snapshot.text).toBe(`${lines('a').join('\n')}\n`);
  });

  it.each([4, 5, 7, 40])('at %i columns has the joined text, and every offset leads to its cell', (cols) => {
    const terminal = new Terminal({ cols, rows: 2, historyLimit: 100, version: '' });
    terminal.write(Buffer.from(`${line}\r\n`.repeat(3)));
    const snapshot = new Snapshot(terminal);
    terminal.write(Buffer.from('\x1b[3Jlater'));
    expect(snapshot.text).toBe(`${`${plain}\n`.repeat(3)}\n`);
    for (const { index, segment } of new Intl.Segmenter().segment(snapshot.text)) {
      const position = snapshot.positionAt(index);
      expect(snapshot.offsetOf(position)).toBe(index);
      if (segment !== '\n') expect(snapshot.row(position.y).textAt(position.x)).toBe(segment);
    }
  });
});
