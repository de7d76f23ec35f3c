/** The layouts that `select-layout` knows by name. Each grows beyond a window that cannot hold all its panes. */

import { equalShares } from './sizing.ts';
import {
  type Axis,
  type BorderStatus,
  groupOf,
  type LayoutNode,
  OTHER_AXIS,
  SIZE_ALONG,
  singlePane,
  spanOf,
  updatePositions,
} from './tree.ts';

/** In the order that `next-layout` goes through them. */
export const PRESET_NAMES = [
  'even-horizontal',
  'even-vertical',
  'main-horizontal',
  'main-horizontal-mirrored',
  'main-vertical',
  'main-vertical-mirrored',
  'tiled',
] as const;

export type PresetName = (typeof PRESET_NAMES)[number];

/** The window options of the same names. Sizes are cells (`80`) or a share of the window (`50%`). */
export interface PresetOptions {
  mainPaneWidth: string;
  mainPaneHeight: string;
  otherPaneWidth: string;
  otherPaneHeight: string;
  /** 0 or left out for no limit. */
  tiledLayoutMaxColumns?: number;
  status: BorderStatus;
}

interface Size {
  width: number;
  height: number;
}

type Preset = (paneIds: number[], window: Size, options: PresetOptions) => LayoutNode;

const PRESETS: Record<PresetName, Preset> = {
  'even-horizontal': (paneIds, window, { status }) => evenLine(paneIds, window, 'horizontal', status),
  'even-vertical': (paneIds, window, { status }) => evenLine(paneIds, window, 'vertical', status),
  'main-horizontal': mainAndOthers('vertical', 'first'),
  'main-horizontal-mirrored': mainAndOthers('vertical', 'last'),
  'main-vertical': mainAndOthers('horizontal', 'first'),
  'main-vertical-mirrored': mainAndOthers('horizontal', 'last'),
  tiled,
};

/** Used when the option is unreadable or larger than the window. */
const FALLBACK_MAIN_SIZE = { horizontal: 80, vertical: 24 } as const;

/** `paneIds` is in the window's order; the first is the main pane. */
export function presetLayout(
  name: PresetName,
  paneIds: number[],
  width: number,
  height: number,
  options: PresetOptions,
): LayoutNode {
  if (paneIds.length === 1) return singlePane(paneIds[0], width, height);
  const root = PRESETS[name](paneIds, { width, height }, options);
  updatePositions(root);
  return root;
}

function evenLine(paneIds: number[], size: Size, axis: Axis, status: BorderStatus): LayoutNode {
  const along = SIZE_ALONG[axis];
  const shares = paneIds.length === 1 ? [size[along]] : equalShares(size[along], paneIds.length, axis, status);
  return lineOf(paneIds, shares, size, axis);
}

function lineOf(paneIds: number[], shares: number[], size: Size, axis: Axis): LayoutNode {
  const panes = paneIds.map((paneId, index) => ({
    ...singlePane(paneId, size.width, size.height),
    [SIZE_ALONG[axis]]: Math.max(shares[index], 1),
  }));
  return panes.length === 1 ? panes[0] : groupOf(axis, panes);
}

/** The main pane and a line of the others, which follow each other along `axis`. */
function mainAndOthers(axis: Axis, mainPlace: 'first' | 'last'): Preset {
  const along = SIZE_ALONG[axis];
  return ([mainId, ...otherIds], window, options) => {
    const shared = Math.max(window[along] - 1, 2);
    const mainSize = mainPaneSize(shared, axis, options);
    const others = evenLine(otherIds, { ...window, [along]: shared - mainSize }, OTHER_AXIS[axis], options.status);
    const main = { ...singlePane(mainId, others.width, others.height), [along]: mainSize };
    return groupOf(axis, mainPlace === 'first' ? [main, others] : [others, main]);
  };
}

/** The main option is the least that the main pane gets; the other option can only give it more. */
function mainPaneSize(shared: number, axis: Axis, options: PresetOptions): number {
  const [mainOption, otherOption] =
    axis === 'horizontal'
      ? [options.mainPaneWidth, options.otherPaneWidth]
      : [options.mainPaneHeight, options.otherPaneHeight];
  const main = cellsWithin(shared, mainOption) ?? FALLBACK_MAIN_SIZE[axis];
  const other = cellsWithin(shared, otherOption);
  return Math.min(Math.max(main, other ? shared - other : 1), shared - 1);
}

function cellsWithin(available: number, option: string): number | undefined {
  const match = /^(\d+)(%?)$/.exec(option);
  if (!match) return undefined;
  const cells = match[2] ? Math.floor((available * Number(match[1])) / 100) : Number(match[1]);
  return cells <= available ? cells : undefined;
}

/** A grid that is as square as can be, and taller than wide otherwise. The last row and column take the odd cells. */
function tiled(paneIds: number[], window: Size, options: PresetOptions): LayoutNode {
  const squarest = Math.round(Math.sqrt(paneIds.length));
  const columnCount = Math.min(squarest, options.tiledLayoutMaxColumns || squarest);
  const rowCount = Math.ceil(paneIds.length / columnCount);
  const tileWidths = tileShares(window.width, columnCount);
  const width = spanOf(tileWidths);
  const rows = tileShares(window.height, rowCount).map((height, row) => {
    const rowIds = paneIds.slice(row * columnCount, (row + 1) * columnCount);
    const widths = withRemainder(tileWidths.slice(0, rowIds.length - 1), width);
    return lineOf(rowIds, widths, { width, height }, 'horizontal');
  });
  return groupOf('vertical', rows);
}

function tileShares(span: number, count: number): number[] {
  const tile = Math.max(Math.floor((span - (count - 1)) / count), 1);
  return withRemainder(new Array<number>(count - 1).fill(tile), span);
}

/** Appends the size that makes `sizes` fill `span`. */
function withRemainder(sizes: number[], span: number): number[] {
  return [...sizes, Math.max(span - spanOf(sizes) - 1, 1)];
}
