/** One run of Ink, off-screen: lays elements out, finds their regions, and reads what it painted into rows of cells. */
import chalk from 'chalk';
import { Box, type DOMElement, renderToString } from 'ink';
import type { ReactNode } from 'react';
import type { Rect } from '../../layout/tree.ts';
import { Row } from '../../vt/grid/row.ts';
import { Terminal } from '../../vt/terminal.ts';
import { intersect, type Picture } from '../render/frame.ts';
import { type Canvas, CanvasContext, ROLES, type Role } from './regions.tsx';

// The server has no terminal for chalk to inspect. The encoder reduces colours for each client.
chalk.level = 3;

let hasPainted = false;

/** The server loads Ink when it first needs it. */
export function hasInkRun(): boolean {
  return hasPainted;
}

/** The rectangle is relative to the canvas, and cut to every box around it. */
export interface PlacedRegion {
  role: Role;
  rect: Rect;
  cutLines: number;
}

/** Parents come before their children. */
function findRegions(parent: DOMElement, bounds: Rect, found: PlacedRegion[]): void {
  for (const node of parent.childNodes) {
    if (node.nodeName !== 'ink-box' || !node.yogaNode) continue;
    const role = ROLES.get(node);
    if (!role && !node.childNodes.some(({ nodeName }) => nodeName === 'ink-box')) continue;
    const { left, top, width, height } = node.yogaNode.getComputedLayout();
    const whole = { x: bounds.x + left, y: bounds.y + top, width, height };
    const rect = intersect(whole, bounds);
    if (role && (rect.width > 0 || role.kind === 'cursor')) found.push({ role, rect, cutLines: height - rect.height });
    if (rect.width > 0) findRegions(node, rect, found);
  }
}

function hasStrayText(node: DOMElement): boolean {
  if (ROLES.get(node)?.kind === 'tile') return false;
  return node.childNodes.some(
    (child) => child.nodeName === 'ink-text' || (child.nodeName === 'ink-box' && hasStrayText(child)),
  );
}

/** For the root's `ref`, which React sets after Ink has laid the tree out, and after the refs of everything inside. */
function regionsOf(root: DOMElement, { width, height }: Canvas): PlacedRegion[] {
  const found: PlacedRegion[] = [];
  findRegions(root, { x: 0, y: 0, width, height }, found);
  return found;
}

/** Lays `content` out as a column. Ink paints as many rows as its root has, and this root has none. */
export function layOut(content: ReactNode, canvas: Canvas): PlacedRegion[] {
  const { width, height } = canvas;
  let regions: PlacedRegion[] = [];
  const read = (root: DOMElement | null): void => {
    if (!root) return;
    if (hasStrayText(root)) throw new Error('text outside a tile is never painted');
    regions = regionsOf(root, canvas);
  };
  renderToString(
    <CanvasContext value={canvas}>
      <Box ref={read} position="absolute" flexDirection="column" width={width} height={height}>
        {content}
      </Box>
    </CanvasContext>,
    { columns: width },
  );
  return regions;
}

let scratch: Terminal | undefined;

export function toCells(output: string, { width, height }: Pick<Canvas, 'width' | 'height'>): Picture {
  scratch ??= new Terminal({ cols: width, rows: height, historyLimit: 0, version: '' });
  const terminal = scratch;
  terminal.reset();
  terminal.resize(width, height);
  terminal.write(Buffer.from(`\x1b[?7l${output.replaceAll('\n', '\r\n')}`));
  const rows = Array.from({ length: height }, (_, y) => {
    const row = new Row(width);
    row.copyFrom(terminal.rowAt(y), 0, 0, width);
    return row;
  });
  return { rowAt: (y) => rows[y] };
}

export interface Painting {
  picture: Picture;
  regions: PlacedRegion[];
}

/** Lays `content` out as a row, and paints it. */
export function paint(content: ReactNode, canvas: Canvas): Painting {
  const { width, height, background } = canvas;
  let regions: PlacedRegion[] = [];
  const read = (root: DOMElement | null): void => {
    if (root) regions = regionsOf(root, canvas);
  };
  const output = renderToString(
    <CanvasContext value={canvas}>
      <Box ref={read} width={width} height={height} backgroundColor={background}>
        {content}
      </Box>
    </CanvasContext>,
    { columns: width },
  );
  hasPainted = true;
  return { picture: toCells(output, canvas), regions };
}
