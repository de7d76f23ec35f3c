/** Where panels go and how much they hold. Key handling needs this too, so it is kept free of Ink. */

import type { Rect } from '../../layout/tree.ts';
import { textWidth } from '../../vt/unicode/width.ts';
import type { MenuRow } from '../scene.ts';
import { wrapped } from './text.ts';

/** Border and padding on both sides. */
export const PANEL_MARGIN_COLS = 4;
/** Two borders, the heading and the footer. */
export const PANEL_MARGIN_ROWS = 4;

const HELP_WIDTH = 76;
const HELP_HEIGHT = 40;
const MIN_PAGER_WIDTH = 44;

function centered(area: Rect, wantedWidth: number, wantedHeight: number): Rect {
  const width = Math.min(area.width, wantedWidth);
  const height = Math.min(area.height, wantedHeight);
  return {
    x: area.x + Math.floor((area.width - width) / 2),
    y: area.y + Math.floor((area.height - height) / 2),
    width,
    height,
  };
}

export function helpRect(area: Rect): Rect {
  return centered(area, HELP_WIDTH, HELP_HEIGHT);
}

export function pageRows(rect: Rect): number {
  return Math.max(1, rect.height - PANEL_MARGIN_ROWS);
}

/** As large as its text, within `area`; long lines wrap, and each row knows the `line` that it is part of. */
export function pagerLayout(area: Rect, lines: string[]): { rect: Rect; rows: { text: string; line: string }[] } {
  const room = Math.max(1, area.width - PANEL_MARGIN_COLS);
  const rows = lines.flatMap((line) => wrapped(line, room).map((text) => ({ text, line })));
  const widest = rows.reduce((width, { text }) => Math.max(width, textWidth(text)), MIN_PAGER_WIDTH);
  return { rect: centered(area, widest + PANEL_MARGIN_COLS, rows.length + PANEL_MARGIN_ROWS), rows };
}

export function menuSize(title: string, rows: MenuRow[]): { width: number; height: number } {
  const widest = Math.max(textWidth(title) + 2, ...rows.map(({ label, key }) => textWidth(label) + textWidth(key) + 3));
  return { width: widest + PANEL_MARGIN_COLS, height: rows.length + 2 };
}
