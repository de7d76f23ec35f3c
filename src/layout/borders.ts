/**
 * The cells of a layout that no pane covers, as box-drawing characters.
 *
 * Each cell collects arms, one bit for each side on which a line leaves it. A line also reaches one cell past each
 * of its ends, and that is how it joins the line it runs into.
 */

import { type BorderStatus, type LayoutNode, paneRects, type Rect } from './tree.ts';

export interface BorderCell {
  x: number;
  y: number;
  glyph: string;
  /** The panes that the cell touches, by a side or a corner. */
  paneIds: number[];
}

const UP = 1;
const DOWN = 2;
const LEFT = 4;
const RIGHT = 8;
/** Indexed by a cell's arms. */
const GLYPHS = ' │││─┘┐┤─└┌├─┴┬┼';

/** In reading order. */
export function borderCells(root: LayoutNode, status: BorderStatus): BorderCell[] {
  const cells = new Map<number, BorderCell>();
  for (const [index, arms] of [...traceLines(root, status)].sort(([a], [b]) => a - b)) {
    cells.set(index, { x: index % root.width, y: Math.floor(index / root.width), glyph: GLYPHS[arms], paneIds: [] });
  }
  for (const [paneId, rect] of paneRects(root, status)) {
    for (const [x, y] of cellsAround(rect)) {
      if (contains(root, x, y)) cells.get(y * root.width + x)?.paneIds.push(paneId);
    }
  }
  return [...cells.values()];
}

/** The arms of every border cell, keyed by `y * width + x`. */
function traceLines(root: LayoutNode, status: BorderStatus): Map<number, number> {
  const armsByCell = new Map<number, number>();
  const addArms = (x: number, y: number, arms: number, without = 0): void => {
    const index = y * root.width + x;
    if (contains(root, x, y)) armsByCell.set(index, ((armsByCell.get(index) ?? 0) | arms) & ~without);
  };

  const traceLeftOf = ({ x, y, height }: Rect): void => {
    addArms(x - 1, y - 1, DOWN);
    for (let row = y; row < y + height; row++) addArms(x - 1, row, UP | DOWN);
    addArms(x - 1, y + height, UP);
  };
  const traceAbove = ({ x, y, width }: Rect): void => {
    addArms(x - 1, y - 1, RIGHT);
    for (let column = x; column < x + width; column++) addArms(column, y - 1, LEFT | RIGHT);
    addArms(x + width, y - 1, LEFT);
  };
  const traceWithin = (node: LayoutNode): void => {
    if (node.kind === 'pane') return;
    node.children.slice(1).forEach(node.kind === 'columns' ? traceLeftOf : traceAbove);
    node.children.forEach(traceWithin);
  };
  traceWithin(root);

  if (status !== 'off') {
    const [titleRow, outward] = status === 'top' ? [0, UP] : [root.height - 1, DOWN];
    for (let x = 0; x < root.width; x++) addArms(x, titleRow, LEFT | RIGHT, outward);
  }
  return armsByCell;
}

function* cellsAround({ x, y, width, height }: Rect): Generator<[x: number, y: number]> {
  for (let column = x - 1; column <= x + width; column++) {
    yield [column, y - 1];
    yield [column, y + height];
  }
  for (let row = y; row < y + height; row++) {
    yield [x - 1, row];
    yield [x + width, row];
  }
}

function contains(root: LayoutNode, x: number, y: number): boolean {
  return x >= 0 && x < root.width && y >= 0 && y < root.height;
}
