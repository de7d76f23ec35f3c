/** Moving, saving and restoring the cursor. Every move cancels a pending wrap. */

import { defaultStyle } from '../grid/cell.ts';
import { Charsets } from './charsets.ts';
import type { Screen } from './screen.ts';

/** Moves to a position on the screen, or in origin mode to the nearest one inside the margins. */
export function moveTo(screen: Screen, x: number, y: number): void {
  const lastX = screen.originMode ? screen.right : screen.cols - 1;
  const lastY = screen.originMode ? screen.bottom : screen.rows - 1;
  screen.x = Math.max(screen.originX, Math.min(x, lastX));
  screen.y = Math.max(screen.originY, Math.min(y, lastY));
  screen.pendingWrap = false;
}

export function moveHome(screen: Screen): void {
  moveTo(screen, 0, 0);
}

// A margin stops a relative move only if the cursor has not already passed it.

export function moveUp(screen: Screen, count: number): void {
  screen.y = Math.max(screen.y - count, screen.y >= screen.top ? screen.top : 0);
  screen.pendingWrap = false;
}

export function moveDown(screen: Screen, count: number): void {
  screen.y = Math.min(screen.y + count, screen.y <= screen.bottom ? screen.bottom : screen.rows - 1);
  screen.pendingWrap = false;
}

export function moveRight(screen: Screen, count: number): void {
  screen.x = Math.min(screen.x + count, screen.lastColumn);
  screen.pendingWrap = false;
}

export function moveLeft(screen: Screen, count: number): void {
  const firstColumn = screen.x >= screen.left ? screen.left : 0;
  const wraps = screen.reverseWrap && screen.autoWrap;
  // With reverse wrap, the first step only takes back the pending wrap.
  const steps = wraps && screen.pendingWrap ? count - 1 : count;
  const excess = steps - (screen.x - firstColumn);
  screen.pendingWrap = false;
  if (wraps && excess > 0) wrapBackwards(screen, excess);
  else screen.x = Math.max(screen.x - steps, firstColumn);
}

/** Goes back `steps` cells from the start of the row, and from the top margin round to the bottom one. */
function wrapBackwards(screen: Screen, steps: number): void {
  const width = screen.right - screen.left + 1;
  screen.x = screen.right - ((steps - 1) % width);
  for (let rows = Math.ceil(steps / width); rows > 0; rows--) {
    screen.y = screen.y === screen.top ? screen.bottom : Math.max(screen.y - 1, 0);
  }
}

export function carriageReturn(screen: Screen): void {
  screen.x = screen.x >= screen.left ? screen.left : 0;
  screen.pendingWrap = false;
}

/** In the last column a tab does nothing, and so leaves a pending wrap pending. */
export function tabForward(screen: Screen, count: number): void {
  const limit = screen.lastColumn;
  for (let i = 0; i < count && screen.x < limit; i++) screen.x = screen.tabStops.next(screen.x, limit);
}

export function tabBackward(screen: Screen, count: number): void {
  const limit = screen.originX;
  for (let i = 0; i < count && screen.x > limit; i++) screen.x = screen.tabStops.previous(screen.x, limit);
  screen.pendingWrap = false;
}

export function saveCursor(screen: Screen): void {
  const { x, y, pendingWrap, originMode } = screen;
  screen.page.savedCursor = {
    x,
    y,
    pendingWrap,
    originMode,
    pen: { ...screen.pen },
    charsets: screen.charsets.clone(),
  };
}

/** With nothing saved, goes home and resets what would have been restored. */
export function restoreCursor(screen: Screen): void {
  const saved = screen.page.savedCursor;
  screen.originMode = saved?.originMode ?? false;
  screen.pen = saved ? { ...saved.pen } : defaultStyle();
  screen.charsets = saved?.charsets.clone() ?? new Charsets();
  moveTo(screen, saved?.x ?? 0, saved?.y ?? 0);
  screen.pendingWrap = saved?.pendingWrap === true && screen.x === screen.lastColumn;
}
