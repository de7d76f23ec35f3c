/** Replays real programs. At each marker the screen must be the one in the text file, and the one that xterm.js shows. */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { TestTerminal } from '../support/vt.ts';
import { openXterm, qtmCell, xtermCell } from './xterm.ts';

const FIXTURES = join(import.meta.dirname, '../fixtures');

/** The screens for which xterm.js is no judge. */
const BEYOND_XTERM_JS = [
  // It does not clear the screen on DECCOLM.
  'programs/vttest-cursor.cast: page 3',
  'programs/vttest-cursor.cast: page 4',
  // It has no side margins.
  'programs/tmux.cast: split, and scrolled on one side',
  // It reflows the cursor's line and the rows below it differently. tmux wraps these as qtm does.
  'programs/fish.cast: resized to 41x10',
  'programs/fish.cast: resized to 72x16',
  'programs/fish.cast: ran it',
  'programs/fzf.cast: resized to 41x12',
  'programs/fzf.cast: chosen',
];

function castsIn(folder: string): string[] {
  return readdirSync(join(FIXTURES, folder))
    .filter((file) => file.endsWith('.cast'))
    .map((file) => `${folder}/${file}`);
}

/** Plays a recording in both emulators, and stops after each event. */
async function* replay(cast: string) {
  const lines = readFileSync(join(FIXTURES, cast), 'utf8').trim().split('\n');
  const [{ width, height }, ...events] = lines.map((line) => JSON.parse(line));
  const terminal = new TestTerminal(width, height, 1000);
  const { xterm, write } = openXterm(width, height);

  const differences = async () => {
    await write('');
    const { baseY } = xterm.buffer.active;
    return terminal.lines.flatMap((text, y) => {
      const line = xterm.buffer.active.getLine(baseY + y);
      const cells = Array.from({ length: terminal.cols }, (_, x) => [
        qtmCell(terminal.rowAt(y), x),
        xtermCell(line.getCell(x)),
      ]);
      const x = cells.findIndex(([ours, theirs]) => ours !== theirs);
      return x < 0 ? [] : [`${x},${y} is ${cells[x].join(' rather than ')} in ${text}`];
    });
  };
  for (const [, kind, data] of events) {
    if (kind === 'o') {
      terminal.feed(data);
      xterm.write(data);
    } else if (kind === 'r') {
      const [cols, rows] = data.split('x').map(Number);
      await write('');
      terminal.resize(cols, rows);
      xterm.resize(cols, rows);
    }
    yield { kind, data, terminal, differences };
  }
  xterm.dispose();
}

test.each(castsIn('programs'))('%s', async (cast) => {
  let screens = '';
  for await (const { kind, data: label, terminal, differences } of replay(cast)) {
    if (kind !== 'm') continue;
    screens += `== ${label}, cursor at ${terminal.cursor}\n${terminal.lines.map((line) => `|${line}\n`).join('')}`;
    if (!BEYOND_XTERM_JS.includes(`${cast}: ${label}`)) expect.soft(await differences(), label).toEqual([]);
  }
  await expect(screens).toMatchFileSnapshot(join(FIXTURES, cast.replace(/cast$/, 'txt')));
});

test.each(castsIn('recordings'))('%s looks as it does in xterm.js', async (cast) => {
  let count = 0;
  for await (const { differences } of replay(cast)) {
    if (++count % 20 === 0) expect(await differences(), `event ${count}`).toEqual([]);
  }
  expect(count).toBeGreaterThan(20);
});
