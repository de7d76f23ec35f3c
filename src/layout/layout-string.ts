/**
 * tmux's text form of a layout, as in `#{window_layout}`:
 *
 *     layout = checksum "," node             checksum: four hex digits
 *     node   = W "x" H "," X "," Y body
 *     body   = [ "," paneId ] | "{" nodes "}" | "[" nodes "]"      braces hold columns, brackets rows
 */

import { removePane } from './split.ts';
import { axisOf, groupOf, isTiled, type LayoutNode, panesOf, updatePositions } from './tree.ts';

/** The largest window that tmux allows, in each direction. */
const MAX_LAYOUT_CELLS = 10_000;
const MAX_LAYOUT_DEPTH = 256;
const MAX_LAYOUT_PANES = 4096;

export function formatLayout(root: LayoutNode): string {
  const body = formatNode(root);
  return `${checksumOf(body)},${body}`;
}

function formatNode(node: LayoutNode): string {
  const rect = `${node.width}x${node.height},${node.x},${node.y}`;
  if (node.kind === 'pane') return `${rect},${node.paneId}`;
  const children = node.children.map(formatNode).join(',');
  return node.kind === 'columns' ? `${rect}{${children}}` : `${rect}[${children}]`;
}

/** The 16-bit BSD checksum. */
function checksumOf(text: string): string {
  let sum = 0;
  for (let index = 0; index < text.length; index++) {
    sum = (((sum >> 1) | (sum << 15)) + text.charCodeAt(index)) & 0xffff;
  }
  return sum.toString(16).padStart(4, '0');
}

/**
 * Builds the layout that `text` describes, at the size it gives. The ids and positions in the text are ignored:
 * `paneIds` take its places in order, and places left over are closed, last first.
 */
export function parseLayout(text: string, paneIds: number[]): LayoutNode {
  const body = text.slice(5);
  const described = text.slice(0, 5).toLowerCase() === `${checksumOf(body)},` ? readTree(body) : undefined;
  if (!described) throw new Error(`invalid layout: ${text}`);

  const placeCount = panesOf(described).length;
  if (placeCount < paneIds.length) throw new Error(`have ${paneIds.length} panes but need ${placeCount}: ${text}`);

  // Old versions of tmux wrote a wrong size for the root, and such strings live on in saved sessions.
  let root = described.kind === 'pane' ? described : groupOf(axisOf(described), described.children);
  if (!isTiled(root)) throw new Error(`size mismatch after applying layout: ${text}`);
  if (Math.max(root.width, root.height) > MAX_LAYOUT_CELLS) throw new Error(`invalid layout: ${text}`);

  for (let place = placeCount - 1; place >= paneIds.length; place--) root = removePane(root, place) ?? root;
  for (const pane of panesOf(root)) pane.paneId = paneIds[pane.paneId];
  updatePositions(root);
  return root;
}

/** Reads the tree as written, with its places numbered from 0 for pane ids. Undefined if it is malformed. */
function readTree(body: string): LayoutNode | undefined {
  // Digits that are followed by an `x` are the next node's width, not this pane's id.
  const header = /(\d+)x(\d+),\d+,\d+(?:,\d+(?![\dx]))?/y;
  let offset = 0;
  let placeCount = 0;

  const accept = (character: string): boolean => {
    const isNext = body[offset] === character;
    if (isNext) offset++;
    return isNext;
  };

  const readNode = (depth: number): LayoutNode | undefined => {
    header.lastIndex = offset;
    const match = header.exec(body);
    if (!match || depth > MAX_LAYOUT_DEPTH || placeCount === MAX_LAYOUT_PANES) return undefined;
    offset = header.lastIndex;
    const rect = { x: 0, y: 0, width: Number(match[1]), height: Number(match[2]) };
    const kind = accept('{') ? 'columns' : accept('[') ? 'rows' : 'pane';
    if (kind === 'pane') return { kind, paneId: placeCount++, ...rect };

    const children: LayoutNode[] = [];
    do {
      const child = readNode(depth + 1);
      if (!child) return undefined;
      children.push(child);
    } while (accept(','));
    if (!accept(kind === 'columns' ? '}' : ']')) return undefined;
    return children.length === 1 ? children[0] : { kind, children, ...rect };
  };

  const root = readNode(0);
  return offset === body.length ? root : undefined;
}
