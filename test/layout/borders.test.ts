import { describe, expect, it } from 'vitest';
import { borderCells } from '../../src/layout/borders.ts';
import { type BorderStatus, type LayoutNode, singlePane } from '../../src/layout/tree.ts';
import { layoutOf } from './layouts.ts';

const GRID = '7x5,0,0[7x2,0,0{3x2,0,0,0,3x2,4,0,1},7x2,0,3{3x2,0,3,2,3x2,4,3,3}]';

function draw(root: LayoutNode, status: BorderStatus): string[] {
  const rows = Array.from({ length: root.height }, () => new Array<string>(root.width).fill('.'));
  for (const { x, y, glyph } of borderCells(root, status)) rows[y][x] = glyph;
  return rows.map((row) => row.join(''));
}

describe('borderCells', () => {
  it('gives a lone pane no border, only its title row', () => {
    expect(borderCells(singlePane(0, 3, 2), 'off')).toEqual([]);
    expect(draw(singlePane(0, 3, 2), 'top')).toEqual(['───', '...']);
  });

  it('crosses borders that line up', () => {
    expect(draw(layoutOf(GRID), 'off')).toEqual(['...│...', '...│...', '───┼───', '...│...', '...│...']);
  });

  it('joins borders to the title row', () => {
    expect(draw(layoutOf(GRID), 'top')).toEqual(['───┬───', '...│...', '───┼───', '...│...', '...│...']);
    expect(draw(layoutOf(GRID), 'bottom')).toEqual(['...│...', '...│...', '───┼───', '...│...', '───┴───']);
  });

  it('ends a border on the one that it runs into', () => {
    const root = layoutOf('5x5,0,0{2x5,0,0[2x1,0,0,0,2x3,0,2,1],2x5,3,0[2x3,3,0,2,2x1,3,4,3]}');
    expect(draw(root, 'off')).toEqual(['..│..', '──┤..', '..│..', '..├──', '..│..']);
  });

  it('does not join a title row to a border that lies right below it', () => {
    expect(draw(layoutOf('3x3,0,0[3x1,0,0,0,3x1,0,2,1]'), 'top')).toEqual(['───', '───', '...']);
  });

  it('names the panes that a cell touches by a side or a corner', () => {
    const cells = borderCells(layoutOf(GRID), 'top');
    const touched = (x: number, y: number) => cells.find((cell) => cell.x === x && cell.y === y)?.paneIds;
    expect([touched(0, 0), touched(3, 0), touched(6, 2), touched(3, 2)]).toEqual([[0], [0, 1], [1, 3], [0, 1, 2, 3]]);
  });
});
