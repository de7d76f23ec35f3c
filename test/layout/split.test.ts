import { describe, expect, it } from 'vitest';
import { removePane, type SplitOptions, splitPane } from '../../src/layout/split.ts';
import { singlePane } from '../../src/layout/tree.ts';
import { layoutOf, textOf } from './layouts.ts';

const BESIDE: SplitOptions = { axis: 'horizontal', before: false, full: false, status: 'off' };
const BELOW: SplitOptions = { ...BESIDE, axis: 'vertical' };

describe('splitPane', () => {
  it('gives the odd cell to the first of the two panes', () => {
    expect(textOf(splitPane(singlePane(0, 80, 24), 0, 1, BESIDE))).toBe('80x24,0,0{40x24,0,0,0,39x24,41,0,1}');
    expect(textOf(splitPane(singlePane(0, 80, 24), 0, 1, { ...BESIDE, before: true }))).toBe(
      '80x24,0,0{40x24,0,0,1,39x24,41,0,0}',
    );
  });

  it('leaves the target one cell when asked for more than there is', () => {
    expect(textOf(splitPane(singlePane(0, 80, 24), 0, 1, { ...BELOW, size: 99 }))).toBe(
      '80x24,0,0[80x1,0,0,0,80x22,0,2,1]',
    );
  });

  it('needs three cells, and a fourth row for a title', () => {
    expect(splitPane(singlePane(0, 2, 2), 0, 1, BESIDE)).toBeUndefined();
    expect(splitPane(singlePane(0, 3, 3), 0, 1, { ...BELOW, status: 'top' })).toBeUndefined();
    expect(textOf(splitPane(singlePane(0, 3, 3), 0, 1, BELOW))).toBe('3x3,0,0[3x1,0,0,0,3x1,0,2,1]');
  });

  it('leaves the tree untouched when a full split does not fit', () => {
    const text = '5x3,0,0{1x3,0,0,0,1x3,2,0,1,1x3,4,0,2}';
    const root = layoutOf(text);
    expect(splitPane(root, 0, 3, { ...BESIDE, full: true })).toBeUndefined();
    expect(textOf(root)).toBe(text);
  });

  it('keeps the widths where tmux would rescale a pane to no cells', () => {
    const root = layoutOf('9x9,0,0{5x9,0,0[5x4,0,0,0,5x4,0,5{1x4,0,5,1,1x4,2,5,2,1x4,4,5,3}],3x9,6,0,4}');
    expect(textOf(splitPane(root, 0, 5, { ...BELOW, full: true, size: 1 }))).toBe(
      '9x9,0,0[9x7,0,0{5x7,0,0[5x3,0,0,0,5x3,0,4{1x3,0,4,1,1x3,2,4,2,1x3,4,4,3}],3x7,6,0,4},9x1,0,8,5]',
    );
  });

  it('throws for a pane that is not in the layout', () => {
    expect(() => splitPane(singlePane(0, 80, 24), 7, 1, BESIDE)).toThrow('pane %7 is not in the layout');
  });
});

describe('removePane', () => {
  const THREE = '11x3,0,0{3x3,0,0,0,3x3,4,0,1,3x3,8,0,2}';

  it('gives the cells to the previous pane, or to the next if there is none', () => {
    expect(textOf(removePane(layoutOf(THREE), 1))).toBe('11x3,0,0{7x3,0,0,0,3x3,8,0,2}');
    expect(textOf(removePane(layoutOf(THREE), 0))).toBe('11x3,0,0{7x3,0,0,1,3x3,8,0,2}');
  });

  it('replaces a group by its last child', () => {
    expect(textOf(removePane(layoutOf('7x3,0,0{3x3,0,0,0,3x3,4,0,1}'), 0))).toBe('7x3,0,0,1');
  });

  it('leaves no layout after the last pane', () => {
    expect(removePane(singlePane(0, 80, 24), 0)).toBeUndefined();
  });
});
