import { describe, expect, it } from 'vitest';
import { neighborOf, paneAt } from '../../src/layout/navigation.ts';
import { paneRects } from '../../src/layout/tree.ts';
import { layoutOf } from './layouts.ts';

/** Pane 0 on the left; 1 above 2 on the right. */
const root = layoutOf('7x7,0,0{3x7,0,0,0,3x7,4,0[3x3,4,0,1,3x3,4,4,2]}');

describe.each(['off', 'top', 'bottom'] as const)('neighborOf with titles %s', (status) => {
  const rects = paneRects(root, status);
  const bounds = { width: 7, height: 7, status };

  it('prefers the most recently active neighbour, then the first', () => {
    expect(neighborOf(rects, 0, 'right', bounds, [0, 2, 1])).toBe(2);
    expect(neighborOf(rects, 0, 'right', bounds, [])).toBe(1);
  });

  it('wraps around the edges', () => {
    expect(neighborOf(rects, 1, 'up', bounds, [])).toBe(2);
    expect(neighborOf(rects, 2, 'down', bounds, [])).toBe(1);
    expect(neighborOf(rects, 2, 'right', bounds, [])).toBe(0);
    expect(neighborOf(rects, 0, 'left', bounds, [2])).toBe(2);
  });

  it('finds nothing above a pane of full height', () => {
    expect(neighborOf(rects, 0, 'up', bounds, [1, 2])).toBeUndefined();
  });
});

describe('paneAt', () => {
  it('finds panes, and nothing on borders, on titles or outside', () => {
    const rects = paneRects(root, 'top');
    const row = (y: number) => [...Array(8).keys()].map((x) => paneAt(rects, x, y) ?? '.').join('');
    expect([0, 1, 3, 6, 7].map(row)).toEqual(['........', '000.111.', '000.....', '000.222.', '........']);
  });
});
