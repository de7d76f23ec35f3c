/** Finding a pane by direction or by position, among the rectangles that `paneRects` gives. */

import { axisToward, type BorderStatus, type Direction, type Rect } from './tree.ts';

/** The size of the layout, which can be larger than the terminal that shows it. */
interface Bounds {
  width: number;
  height: number;
  status: BorderStatus;
}

/** Cells from `start` up to, and not including, `end`. */
interface Interval {
  start: number;
  end: number;
}

/**
 * The pane across the border in `direction`, wrapping around at the window's edge (`select-pane -L -R -U -D`). Of
 * several, the most recently active wins, and failing that the first in `rects`.
 */
export function neighborOf(
  rects: Map<number, Rect>,
  paneId: number,
  direction: Direction,
  bounds: Bounds,
  recentlyActive: number[],
): number | undefined {
  const origin = rects.get(paneId);
  if (!origin) return undefined;
  const [along, across] = axisToward(direction) === 'horizontal' ? [columnsOf, rowsOf] : [rowsOf, columnsOf];
  const area = along(paneAreaOf(bounds));
  const { start, end } = along(origin);
  const facesOrigin =
    direction === 'right' || direction === 'down'
      ? (other: Interval) => other.start === (end + 1 < area.end ? end + 1 : area.start)
      : (other: Interval) => other.end === (start > area.start ? start - 1 : area.end);
  const isNeighbor = (rect: Rect): boolean => facesOrigin(along(rect)) && sharesSide(across(origin), across(rect));

  const neighbors = [...rects].filter(([id, rect]) => id !== paneId && isNeighbor(rect)).map(([id]) => id);
  return recentlyActive.find((id) => neighbors.includes(id)) ?? neighbors.at(0);
}

/** The pane that covers a cell; none does on a border or a title row. */
export function paneAt(rects: Map<number, Rect>, x: number, y: number): number | undefined {
  for (const [paneId, rect] of rects) {
    if (x >= rect.x && x < rect.x + rect.width && y >= rect.y && y < rect.y + rect.height) return paneId;
  }
  return undefined;
}

/** As in tmux, the border after the origin counts as part of its side, and the one before it does not. */
function sharesSide(origin: Interval, other: Interval): boolean {
  // A pane that has lost its only row to a title has its last cell before its first.
  const extremes = [other.start, other.end - 1];
  return Math.min(...extremes) <= origin.end && Math.max(...extremes) >= origin.start;
}

function paneAreaOf({ width, height, status }: Bounds): Rect {
  return { x: 0, y: status === 'top' ? 1 : 0, width, height: status === 'off' ? height : height - 1 };
}

function columnsOf(rect: Rect): Interval {
  return { start: rect.x, end: rect.x + rect.width };
}

function rowsOf(rect: Rect): Interval {
  return { start: rect.y, end: rect.y + rect.height };
}
