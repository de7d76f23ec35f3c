/** Adding a pane to a layout and taking one out. */

import { scaled, stretch } from './sizing.ts';
import {
  type Axis,
  axisOf,
  type BorderStatus,
  groupOf,
  isTiled,
  type LayoutNode,
  locatePane,
  OTHER_AXIS,
  SIZE_ALONG,
  singlePane,
  titleCells,
  titleEdgeOf,
  updatePositions,
} from './tree.ts';

export interface SplitOptions {
  axis: Axis;
  /** Cells for the new pane along the axis; half when left out. */
  size?: number;
  /** Put the new pane left of or above the target. */
  before: boolean;
  /** Split the whole window instead of the target. */
  full: boolean;
  status: BorderStatus;
}

/** Two panes and the border between them. */
const MIN_SPLITTABLE_CELLS = 3;

/** Returns the new root, or undefined, with the tree untouched, if there is no space. */
export function splitPane(
  root: LayoutNode,
  targetId: number,
  newId: number,
  options: SplitOptions,
): LayoutNode | undefined {
  const { axis, before, full, status } = options;
  const along = SIZE_ALONG[axis];
  const { pane, ancestry } = locatePane(root, targetId);
  const divided = full ? root : pane;
  if (divided[along] < MIN_SPLITTABLE_CELLS + titleCells(axis, titleEdgeOf(root, divided, status))) return undefined;

  const added = singlePane(newId, divided.width, divided.height);
  added[along] = newPaneSize(divided[along], options);
  const kept = squeezed(divided, divided[along] - added[along] - 1, options);
  if (!kept) return undefined;

  const keptParts = kept.kind !== 'pane' && axisOf(kept) === axis ? kept.children : [kept];
  const parts = before ? [added, ...keptParts] : [...keptParts, added];
  let newRoot = root;
  if (divided === root) {
    newRoot = groupOf(axis, parts);
  } else {
    const { group, index } = ancestry[0];
    group.children.splice(index, 1, ...(axisOf(group) === axis ? parts : [groupOf(axis, parts)]));
  }
  updatePositions(newRoot);
  return newRoot;
}

function newPaneSize(span: number, { size, before }: SplitOptions): number {
  const shared = span - 1;
  if (size === undefined) return before ? Math.ceil(shared / 2) : Math.floor(shared / 2);
  // tmux answers a request for the whole span or more with the smallest pane, but only on this side.
  if (before && size >= span) return 1;
  return Math.min(Math.max(size, 1), shared - 1);
}

/** What is left of the divided node: a copy with `size` cells along the axis, if its panes fit in that. */
function squeezed(divided: LayoutNode, size: number, { axis, before, status }: SplitOptions): LayoutNode | undefined {
  // Columns that move away from the edge as one group leave the title row to the new pane.
  const isDisplaced = axis === 'vertical' && divided.kind === 'columns' && status === (before ? 'top' : 'bottom');
  const titleEdge = isDisplaced ? 'off' : status;
  const kept = scaled(divided, axis, size, titleEdge);
  if (!isTiled(kept)) return undefined;

  // tmux rescales the other axis too, which can move a border there. It does so even if a pane ends up with no cells.
  const across = OTHER_AXIS[axis];
  const rescaled = scaled(kept, across, kept[SIZE_ALONG[across]], titleEdge);
  return isTiled(rescaled) ? rescaled : kept;
}

/**
 * Gives a pane's cells to the neighbour before it, or after it if it came first. Returns the new root, or undefined
 * if it was the only pane.
 */
export function removePane(root: LayoutNode, paneId: number): LayoutNode | undefined {
  const { pane, ancestry } = locatePane(root, paneId);
  if (ancestry.length === 0) return undefined;
  const { group, index } = ancestry[0];
  const axis = axisOf(group);
  group.children.splice(index, 1);
  const heir = group.children[Math.max(index - 1, 0)];
  stretch(heir, axis, pane[SIZE_ALONG[axis]] + 1, 'off');

  // A lone heir replaces its group, but is not merged into an outer group of its own kind: tmux keeps that nesting,
  // and later resizes depend on it.
  let newRoot = root;
  if (group.children.length === 1) {
    const outer = ancestry.at(1);
    if (outer) outer.group.children[outer.index] = heir;
    else newRoot = heir;
  }
  updatePositions(newRoot);
  return newRoot;
}
