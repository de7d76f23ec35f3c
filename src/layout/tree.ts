/**
 * A window's panes as a tree of splits, in whole cells.
 *
 * A node is a pane, or a group whose children lie side by side (`columns`) or stacked (`rows`). Children fill their
 * group exactly, with one cell of border between neighbours and none around the outside:
 *
 *     columns 11x3          0 0 0 0 0 │ 1 1 1 1 1
 *       pane 0  5x3         0 0 0 0 0 ├ ─ ─ ─ ─ ─
 *       rows    5x3         0 0 0 0 0 │ 2 2 2 2 2
 *         pane 1  5x1
 *         pane 2  5x1
 *
 * Every node is at least 1x1 and the root is at 0,0. Sizes are the truth; positions follow from them through
 * `updatePositions`. The tree is plain data without parent links, so it survives JSON.
 *
 * Title rows (`pane-border-status`) are not in the tree. Most panes have a border to write their title on; those
 * along the window's top or bottom edge give up a row of their own node instead.
 */

export interface Rect {
  x: number;
  y: number;
  width: number;
  height: number;
}

export type PaneNode = Rect & { kind: 'pane'; paneId: number };
export type GroupNode = Rect & { kind: 'columns' | 'rows'; children: LayoutNode[] };
export type LayoutNode = PaneNode | GroupNode;

export type BorderStatus = 'off' | 'top' | 'bottom';
export type Direction = 'left' | 'right' | 'up' | 'down';
/** `horizontal` is side by side, as in `split-window -h`. */
export type Axis = 'horizontal' | 'vertical';

/** One step on the way from the root to a pane: a group, and which of its children leads on. */
export interface Branch {
  group: GroupNode;
  index: number;
}

export const SIZE_ALONG = { horizontal: 'width', vertical: 'height' } as const;
export const OTHER_AXIS = { horizontal: 'vertical', vertical: 'horizontal' } as const;

export function singlePane(paneId: number, width: number, height: number): LayoutNode {
  return { kind: 'pane', paneId, x: 0, y: 0, width: Math.max(width, 1), height: Math.max(height, 1) };
}

/** Joins nodes that are equally large across `axis` into a group that just holds them. */
export function groupOf(axis: Axis, children: LayoutNode[]): GroupNode {
  const { width, height } = children[0];
  const group: GroupNode = { kind: axis === 'horizontal' ? 'columns' : 'rows', x: 0, y: 0, width, height, children };
  group[SIZE_ALONG[axis]] = spanOf(children.map((child) => child[SIZE_ALONG[axis]]));
  return group;
}

/** The cells that neighbours of these sizes take up, with the borders between them. */
export function spanOf(sizes: number[]): number {
  return sizes.reduce((span, size) => span + size + 1, -1);
}

export function axisOf(group: GroupNode): Axis {
  return group.kind === 'columns' ? 'horizontal' : 'vertical';
}

export function axisToward(direction: Direction): Axis {
  return direction === 'left' || direction === 'right' ? 'horizontal' : 'vertical';
}

export function panesOf(node: LayoutNode): PaneNode[] {
  return node.kind === 'pane' ? [node] : node.children.flatMap(panesOf);
}

/** In tree order, which after a mirrored preset is not the order of the window's pane indexes. */
export function paneIdsOf(root: LayoutNode): number[] {
  return panesOf(root).map((pane) => pane.paneId);
}

/** Gives each place to the pane that `mapping` names for its occupant. Panes without an entry stay. */
export function reassignPanes(root: LayoutNode, mapping: Map<number, number>): void {
  for (const pane of panesOf(root)) pane.paneId = mapping.get(pane.paneId) ?? pane.paneId;
}

/** Finds a pane and the groups around it, innermost first. */
export function locatePane(root: LayoutNode, paneId: number): { pane: PaneNode; ancestry: Branch[] } {
  const ancestry: Branch[] = [];
  const search = (node: LayoutNode): PaneNode | undefined => {
    if (node.kind === 'pane') return node.paneId === paneId ? node : undefined;
    for (const [index, child] of node.children.entries()) {
      const found = search(child);
      if (found) {
        ancestry.push({ group: node, index });
        return found;
      }
    }
    return undefined;
  };
  const pane = search(root);
  if (!pane) throw new Error(`pane %${paneId} is not in the layout`);
  return { pane, ancestry };
}

export function updatePositions(node: LayoutNode, x = 0, y = 0): void {
  node.x = x;
  node.y = y;
  if (node.kind === 'pane') return;
  let offset = 0;
  for (const child of node.children) {
    if (node.kind === 'columns') updatePositions(child, x + offset, y);
    else updatePositions(child, x, y + offset);
    offset += child[SIZE_ALONG[axisOf(node)]] + 1;
  }
}

/** Whether every node has a cell and every group is filled exactly by its children. */
export function isTiled(node: LayoutNode): boolean {
  if (node.width < 1 || node.height < 1) return false;
  if (node.kind === 'pane') return true;
  const along = SIZE_ALONG[axisOf(node)];
  const across = SIZE_ALONG[OTHER_AXIS[axisOf(node)]];
  return (
    spanOf(node.children.map((child) => child[along])) === node[along] &&
    node.children.every((child) => child[across] === node[across] && isTiled(child))
  );
}

/** The edge on which `node` holds the title row: the window's `status` if it lies on that edge, else `off`. */
export function titleEdgeOf(root: LayoutNode, node: Rect, status: BorderStatus): BorderStatus {
  const isOnEdge = status === 'top' ? node.y === 0 : node.y + node.height === root.height;
  return isOnEdge ? status : 'off';
}

/** Hands a group's title edge down to a child. Unlike `titleEdgeOf`, it works while positions are out of date. */
export function childTitleEdge(group: GroupNode, index: number, titleEdge: BorderStatus): BorderStatus {
  const outermost = titleEdge === 'top' ? 0 : group.children.length - 1;
  return group.kind === 'columns' || index === outermost ? titleEdge : 'off';
}

/** How many of a node's cells along `axis` go to its title. */
export function titleCells(axis: Axis, titleEdge: BorderStatus): number {
  return axis === 'vertical' && titleEdge !== 'off' ? 1 : 0;
}

/**
 * The cells that each pane shows its program in. As in tmux, a one-row pane that has to hold the title row is left
 * with a height of 0.
 */
export function paneRects(root: LayoutNode, status: BorderStatus): Map<number, Rect> {
  const rects = new Map<number, Rect>();
  for (const pane of panesOf(root)) {
    const titleEdge = titleEdgeOf(root, pane, status);
    rects.set(pane.paneId, {
      x: pane.x,
      y: titleEdge === 'top' ? pane.y + 1 : pane.y,
      width: pane.width,
      height: pane.height - titleCells('vertical', titleEdge),
    });
  }
  return rects;
}
