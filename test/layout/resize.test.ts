import { describe, expect, it } from 'vitest';
import { resizeLayout, resizePaneBy, resizePaneTo, spreadEvenly } from '../../src/layout/resize.ts';
import { paneRects } from '../../src/layout/tree.ts';
import { layoutOf, textOf } from './layouts.ts';

const COLUMNS = '12x3,0,0{2x3,0,0,0,2x3,3,0,1,6x3,6,0,2}';
const ROWS = '9x11,0,0[9x5,0,0,0,9x5,0,6,1]';

describe('resizeLayout', () => {
  it('stops at the minimum, which counts the title row, and grows back', () => {
    const root = layoutOf(ROWS);
    resizeLayout(root, 1, 1, 'top');
    expect(textOf(root)).toBe('1x4,0,0[1x2,0,0,0,1x1,0,3,1]');
    resizeLayout(root, 800, 120, 'top');
    expect(textOf(root)).toBe('800x120,0,0[800x60,0,0,0,800x59,0,61,1]');
  });
});

describe('resizePaneBy', () => {
  it('pushes through one neighbour into the next', () => {
    const root = layoutOf(COLUMNS);
    resizePaneBy(root, 0, 'right', 3, 'off');
    expect(textOf(root)).toBe('12x3,0,0{5x3,0,0,0,1x3,6,0,1,4x3,8,0,2}');
  });

  it('does nothing along an axis without a border', () => {
    const root = layoutOf(COLUMNS);
    resizePaneBy(root, 0, 'down', 1, 'off');
    expect(textOf(root)).toBe(COLUMNS);
  });
});

describe('resizePaneTo', () => {
  it.each(['off', 'top', 'bottom'] as const)('counts visible rows with titles %s', (status) => {
    for (const paneId of [0, 1]) {
      const root = layoutOf(ROWS);
      resizePaneTo(root, paneId, 'vertical', 3, status);
      expect(paneRects(root, status).get(paneId)?.height).toBe(3);
    }
  });
});

describe('spreadEvenly', () => {
  it('gives odd cells to the first panes, as tmux 3.6a does', () => {
    const root = layoutOf(COLUMNS);
    spreadEvenly(root, 2, 'off');
    expect(textOf(root)).toBe('12x3,0,0{4x3,0,0,0,3x3,5,0,1,3x3,9,0,2}');
  });

  it('moves outward when the innermost group is even already', () => {
    const root = layoutOf('9x3,0,0{2x3,0,0,0,6x3,3,0[6x1,3,0,1,6x1,3,2,2]}');
    spreadEvenly(root, 1, 'off');
    expect(textOf(root)).toBe('9x3,0,0{4x3,0,0,0,4x3,5,0[4x1,5,0,1,4x1,5,2,2]}');
  });

  it('leaves a group alone if a child cannot shrink to its share', () => {
    const text = '7x3,0,0{1x3,0,0,0,5x3,2,0[5x1,2,0,1,5x1,2,2{1x1,2,2,2,1x1,4,2,3,1x1,6,2,4}]}';
    const root = layoutOf(text);
    spreadEvenly(root, 0, 'off');
    expect(textOf(root)).toBe(text);
  });
});
