/**
 * The three ways in which a group's cells are shared among its children: dealt out one at a time, scaled, or in
 * equal parts. Which child gets an odd cell is part of tmux's geometry, so the rounding here is deliberate.
 *
 * These functions change sizes only; the caller updates positions when it has finished.
 */

import {
  type Axis,
  axisOf,
  type BorderStatus,
  childTitleEdge,
  type GroupNode,
  type LayoutNode,
  SIZE_ALONG,
  spanOf,
  titleCells,
} from './tree.ts';

/** How many cells `node` can lose along `axis` before one of its panes has none left. */
export function slackOf(node: LayoutNode, axis: Axis, titleEdge: BorderStatus): number {
  if (node.kind === 'pane') return Math.max(node[SIZE_ALONG[axis]] - titleCells(axis, titleEdge) - 1, 0);
  const slacks = node.children.map((child, index) => slackOf(child, axis, childTitleEdge(node, index, titleEdge)));
  return axisOf(node) === axis ? slacks.reduce((sum, slack) => sum + slack) : Math.min(...slacks);
}

/**
 * Grows a node by `change` cells, or shrinks it by at most its slack. Children along the axis take turns, one cell
 * each. Every cell starts a fresh round in a nested group, which therefore favours its first child.
 */
export function stretch(node: LayoutNode, axis: Axis, change: number, titleEdge: BorderStatus): void {
  node[SIZE_ALONG[axis]] += change;
  if (node.kind === 'pane') return;
  const edges = node.children.map((_, index) => childTitleEdge(node, index, titleEdge));
  if (axisOf(node) !== axis) {
    for (const [index, child] of node.children.entries()) stretch(child, axis, change, edges[index]);
    return;
  }
  const step = Math.sign(change);
  for (let cellsLeft = Math.abs(change); cellsLeft > 0; ) {
    const round = [...node.children.keys()]
      .filter((index) => step > 0 || slackOf(node.children[index], axis, edges[index]) > 0)
      .slice(0, cellsLeft);
    if (round.length === 0) throw new RangeError('a layout cannot shrink below its minimum');
    for (const index of round) stretch(node.children[index], axis, step, edges[index]);
    cellsLeft -= round.length;
  }
}

/**
 * A copy of `node` at another size along `axis`, whose children keep their proportions. Rounding can leave a later
 * child without room, so the result is only usable if `isTiled` says so.
 */
export function scaled(node: LayoutNode, axis: Axis, size: number, titleEdge: BorderStatus): LayoutNode {
  const along = SIZE_ALONG[axis];
  if (node.kind === 'pane') return { ...node, [along]: size };
  let unclaimed = size;
  const children = node.children.map((child, index) => {
    const edge = childTitleEdge(node, index, titleEdge);
    if (axisOf(node) !== axis) return scaled(child, axis, size, edge);
    const followers = node.children.length - 1 - index;
    if (followers === 0) return scaled(child, axis, unclaimed, edge);

    const proportional = Math.floor((child[along] * size) / node[along]);
    // Holding back the child's own minimum for its followers looks odd, but tmux's sizes depend on it.
    const heldBack = Math.max(2 * followers, child[along] - slackOf(child, axis, edge));
    const share = Math.max(heldBack > unclaimed ? proportional : Math.min(proportional, unclaimed - heldBack), 1);
    unclaimed -= share + 1;
    return scaled(child, axis, share, edge);
  });
  return { ...node, [along]: size, children };
}

/**
 * Sizes for `count` neighbours that fill `span` cells and show equally many each, the odd cells going to the first.
 * They overflow the span if it cannot give each one a cell.
 */
export function equalShares(span: number, count: number, axis: Axis, titleEdge: BorderStatus): number[] {
  const title = titleCells(axis, titleEdge);
  const visible = Math.max(span - title - (count - 1), count);
  const shares = Array.from({ length: count }, (_, index) => Math.ceil((visible - index) / count));
  shares[titleEdge === 'top' ? 0 : count - 1] += title;
  return shares;
}

/** Gives a group's children equal shares. Returns false if they have them already, or cannot all fit in one. */
export function equalize(group: GroupNode, titleEdge: BorderStatus): boolean {
  const axis = axisOf(group);
  const along = SIZE_ALONG[axis];
  const shares = equalShares(group[along], group.children.length, axis, titleEdge);
  const moves = group.children.map((child, index) => ({
    child,
    change: shares[index] - child[along],
    edge: childTitleEdge(group, index, titleEdge),
  }));
  const fits =
    spanOf(shares) === group[along] && moves.every(({ child, change, edge }) => -change <= slackOf(child, axis, edge));
  if (!fits || moves.every(({ change }) => change === 0)) return false;
  for (const { child, change, edge } of moves) stretch(child, axis, change, edge);
  return true;
}
