/** How the board divides its space. Key handling needs this too, so it is kept free of Ink. */
import type { Rect } from '../../layout/tree.ts';

/** Narrower than this, an agent takes two lines. */
const ONE_LINE_WIDTH = 80;
/** The heading, the rule above the preview, and the footer. */
const FIXED_ROWS = 3;
const LIST_SHARE = 0.5;

export const SIDEBAR_WIDTH = 34;
/** A terminal narrower than this has no room for the sidebar. */
export const MIN_COLS_FOR_SIDEBAR = 70;

export function linesPerAgent(width: number): number {
  return width < ONE_LINE_WIDTH ? 2 : 1;
}

/** How many agents the list shows at once. */
export function boardPage({ width, height }: Rect): number {
  return Math.max(1, Math.floor(((height - FIXED_ROWS) * LIST_SHARE) / linesPerAgent(width)));
}

/** The first row shown, moved no more than it must to include `selected`. */
export function scrolledTo(top: number, selected: number, page: number): number {
  return Math.max(0, Math.min(top, selected), selected - page + 1);
}

export function pickerPage({ height }: Rect, hasPreview: boolean): number {
  return Math.max(1, Math.floor((height - FIXED_ROWS) * (hasPreview ? LIST_SHARE : 1)));
}
