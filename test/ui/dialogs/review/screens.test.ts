/** The review of one turn at three sizes. The expected screens are the text files in `screens`. */
import { describe, expect, it } from 'vitest';
import { themeFor } from '../../../../src/ui/theme.ts';
import { cellStyle } from '../../../../src/ui/user-style.ts';
import { INVERSE } from '../../../../src/vt/grid/cell.ts';
import { LOGIN_TURN, review, type TestReview } from '../../../support/review.ts';

const { files, agent } = LOGIN_TURN;

describe.each([
  [200, 50],
  [80, 24],
  [45, 25],
])('at %ix%i', (cols, rows) => {
  it('shows the turn, a note, the prompt, the files and the keys', async () => {
    const shown = await review(files, { agent, size: [cols, rows], source: { nextName: () => 'billing' } });
    const expectScreen = (name: string) =>
      expect(shown.text).toMatchFileSnapshot(`screens/${name}-${cols}x${rows}.txt`);
    await expectScreen('opening');
    await shown.press('J', 'r');
    await shown.find('15 * 60');
    await shown.note('Make this an option.\nFive minutes is enough for the admin pages.');
    await shown.find('lifetime = ');
    await shown.press('v', 'j', 'c');
    await shown.type('Reject a negative lifetime');
    await expectScreen('note');
    await shown.press('Enter', 'S');
    await expectScreen('send');
    await shown.press('Escape', 'f');
    await expectScreen('files');
    await shown.press('Escape', '?');
    await expectScreen('keys');
  });
});

it('draws in any size, however small', async () => {
  for (const size of [
    [1, 1],
    [4, 4],
    [12, 5],
    [30, 3],
  ] as [number, number][]) {
    const shown = await review(files, { agent, size });
    await shown.press(']', '|', 'c', 'x', 'Enter', 'j', 'Space', 'S', 'Enter');
    expect(shown.prompts).toHaveLength(1);
  }
});

describe('colours', () => {
  function styleAt({ shown: { screen } }: TestReview, line: string, word: string) {
    const y = screen.lines.findIndex((each) => each.includes(line));
    return screen.frame.rows[y].styleAt(screen.lines[y].indexOf(word));
  }
  const changed = { 'a.ts': { old: 'const size = 10;\n', new: 'const size = 25;\n' } };

  it.each([
    ['dark', 0x16161e],
    ['light', 0xffffff],
  ] as const)(
    'on a %s terminal, syntax lies over the tint, and a changed word has its own',
    async (scheme, background) => {
      const theme = themeFor({ scheme, background, colorDepth: 'true' });
      const shown = await review(changed, { theme });
      expect(styleAt(shown, '25', 'const')).toEqual(cellStyle({ ...theme.syntax.keyword, ...theme.code.added.line }));
      expect(styleAt(shown, '25', '25')).toEqual(cellStyle(theme.code.added.words));
      expect(styleAt(shown, '= 10', '10')).toEqual(cellStyle(theme.code.removed.words));
    },
  );

  it('under NO_COLOR no cell has a colour, and a changed word is in inverse video', async () => {
    const shown = await review(changed, { agent, theme: themeFor({ noColor: true }) });
    const styles = shown.shown.screen.frame.rows.flatMap((row) =>
      Array.from({ length: row.cols }, (_, x) => row.styleAt(x)),
    );
    expect(styles.filter(({ foreground, background }) => foreground || background)).toEqual([]);
    await shown.press('G');
    expect(styleAt(shown, '25', '25').attributes & INVERSE).toBe(INVERSE);
    expect(styleAt(shown, '25', 'size').attributes & INVERSE).toBe(0);
  });
});
