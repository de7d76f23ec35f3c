/** Draws the lines between panes, and the dots where a window does not reach. */

import type { BorderCell } from '../../layout/borders.ts';
import type { Rect } from '../../layout/tree.ts';
import type { Style } from '../../vt/grid/cell.ts';
import type { WindowScene } from '../scene.ts';
import type { Theme } from '../theme.ts';
import { cellStyle } from '../user-style.ts';
import { contains, type Frame } from './frame.ts';

const SINGLE_GLYPHS = '│─┘┐┤└┌├┴┬┼';
const LINE_GLYPHS: Record<string, string | undefined> = {
  double: '║═╝╗╣╚╔╠╩╦╬',
  heavy: '┃━┛┓┫┗┏┣┻┳╋',
  simple: '|-+++++++++',
  spaces: ' '.repeat(11),
};

/** One border between two panes touches both, so each gets the half on its own side, as in tmux. */
function isOnActiveSide({ panes, active, layout, borderStatus }: WindowScene, cell: BorderCell): boolean {
  const { rect } = active;
  if (cell.glyph === '─' && borderStatus !== 'off') {
    return cell.y === (borderStatus === 'top' ? rect.y - 1 : rect.y + rect.height);
  }
  if (panes.length !== 2 || borderStatus !== 'off') return true;
  const isFirstHalf = layout.kind === 'columns' ? cell.y <= layout.height / 2 : cell.x <= layout.width / 2;
  return isFirstHalf === (rect.x === 0 && rect.y === 0);
}

/** `placed` is the window's rectangle on the screen, of which `area` can be seen. */
export function drawBorders(
  frame: Frame,
  window: WindowScene,
  cells: BorderCell[],
  placed: Rect,
  area: Rect,
  theme: Theme,
): void {
  const glyphs = LINE_GLYPHS[window.borderLines] ?? SINGLE_GLYPHS;
  const put = (x: number, y: number, glyph: string, style: Style): void => {
    if (contains(area, x, y)) frame.rows[y].put(x, glyphs[SINGLE_GLYPHS.indexOf(glyph)] ?? glyph, 1, style);
  };
  const chosen = new Map(window.panes.map(({ id, label }) => [id, label.borderStyle && cellStyle(label.borderStyle)]));
  for (const cell of cells) {
    const active = cell.paneIds.includes(window.active.id) && isOnActiveSide(window, cell);
    const owner = active ? window.active.id : cell.paneIds.find((id) => id !== window.active.id);
    put(
      placed.x + cell.x,
      placed.y + cell.y,
      cell.glyph,
      chosen.get(owner ?? -1) ?? (active ? theme.activeBorder : theme.border),
    );
  }

  const right = placed.x + placed.width;
  const bottom = placed.y + placed.height;
  for (let y = area.y; y < area.y + area.height; y++) {
    for (let x = y < bottom ? right : area.x; x < area.x + area.width; x++) {
      const edge = x === right ? (y === bottom ? '┘' : '│') : '─';
      put(x, y, x > right || y > bottom ? '·' : edge, theme.border);
    }
  }
}
