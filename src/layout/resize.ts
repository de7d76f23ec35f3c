/** Resizing a whole layout, and moving the borders inside one. The root stays the same node throughout. */

import { equalize, slackOf, stretch } from './sizing.ts';
import {
  type Axis,
  axisOf,
  axisToward,
  type BorderStatus,
  type Branch,
  type Direction,
  type LayoutNode,
  locatePane,
  SIZE_ALONG,
  titleCells,
  titleEdgeOf,
  updatePositions,
} from './tree.ts';

/** Fits the layout to a window. It stops shrinking at its minimum, and is then larger than the window. */
export function resizeLayout(root: LayoutNode, width: number, height: number, status: BorderStatus): void {
  stretch(root, 'horizontal', Math.max(width - root.width, -slackOf(root, 'horizontal', status)), status);
  stretch(root, 'vertical', Math.max(height - root.height, -slackOf(root, 'vertical', status)), status);
  updatePositions(root);
}

/** Moves the border after the pane, or the one before it if the pane comes last (`resize-pane -L -R -U -D`). */
export function resizePaneBy(
  root: LayoutNode,
  paneId: number,
  direction: Direction,
  amount: number,
  status: BorderStatus,
): void {
  const branch = innermostAlong(locatePane(root, paneId).ancestry, axisToward(direction));
  if (branch) moveBorder(root, branch, direction === 'left' || direction === 'up' ? -amount : amount, status);
}

/** Brings the pane as near to `size` visible cells as its neighbours allow (`resize-pane -x -y`). */
export function resizePaneTo(root: LayoutNode, paneId: number, axis: Axis, size: number, status: BorderStatus): void {
  const { pane, ancestry } = locatePane(root, paneId);
  const branch = innermostAlong(ancestry, axis);
  if (!branch) return;
  const wanted = size + titleCells(axis, titleEdgeOf(root, pane, status));
  const growth = wanted - branch.group.children[branch.index][SIZE_ALONG[axis]];
  moveBorder(root, branch, isLast(branch) ? -growth : growth, status);
}

/** Evens out the innermost group around the pane that is not even yet (`select-layout -E`). */
export function spreadEvenly(root: LayoutNode, paneId: number, status: BorderStatus): void {
  for (const { group } of locatePane(root, paneId).ancestry) {
    if (equalize(group, titleEdgeOf(root, group, status))) break;
  }
  updatePositions(root);
}

function innermostAlong(ancestry: Branch[], axis: Axis): Branch | undefined {
  return ancestry.find(({ group }) => axisOf(group) === axis);
}

function isLast({ group, index }: Branch): boolean {
  return index === group.children.length - 1;
}

/**
 * Moves a child's border right or down by `distance` cells, or back if negative. The child behind the border grows;
 * those in its way give up their slack, nearest first. A border that is pushed forward against the end of its group
 * goes on to take cells from the children at the start.
 */
function moveBorder(root: LayoutNode, branch: Branch, distance: number, status: BorderStatus): void {
  const { children } = branch.group;
  const axis = axisOf(branch.group);
  const border = isLast(branch) ? branch.index : branch.index + 1;
  const leading = children.slice(0, border).reverse();
  const trailing = children.slice(border);
  const receiver = distance > 0 ? leading[0] : trailing[0];
  const donors = distance > 0 ? [...trailing, ...leading.slice(1)] : leading;
  const donorEdges = donors.map((donor) => titleEdgeOf(root, donor, status));

  let wanted = Math.abs(distance);
  for (const [index, donor] of donors.entries()) {
    const given = Math.min(wanted, slackOf(donor, axis, donorEdges[index]));
    stretch(donor, axis, -given, donorEdges[index]);
    stretch(receiver, axis, given, 'off');
    wanted -= given;
  }
  updatePositions(root);
}
