/** Menus, popups, large digits, and the keys that can follow the prefix. */
import type { Rect } from '../../layout/tree.ts';
import { textWidth } from '../../vt/unicode/width.ts';
import { panePicture } from '../render/pane-colors.ts';
import type { BoxLines, DigitsLabel, KeyGuide, MenuScene, PopupScene } from '../scene.ts';
import { scrolledTo } from './board-size.ts';
import type { FrameLines } from './frame-box.tsx';
import type { Painter } from './painter.ts';
import { clipped, highlighted, padded, type Span } from './text.ts';

const FRAME_LINES: Partial<Record<BoxLines, FrameLines>> = {
  single: 'single',
  double: 'double',
  heavy: 'bold',
  simple: 'classic',
  rounded: 'round',
};

/** On the top or bottom edge of a frame. */
function paintCaption(painter: Painter, rect: Rect, row: number, caption: string): void {
  const text = clipped(caption && ` ${caption.trim()} `, rect.width - 4);
  painter.line({ ...rect, x: rect.x + 2, width: textWidth(text) }, row, {
    left: [{ text, style: painter.theme.accent }],
  });
}

export function paintMenu(painter: Painter, { title, rect, rows, selected }: MenuScene): void {
  const { theme } = painter;
  const inside = { x: rect.x + 1, y: rect.y + 1, width: rect.width - 2, height: rect.height - 2 };
  const top = scrolledTo(0, selected, inside.height);
  painter.frame(rect);
  paintCaption(painter, rect, 0, title);
  for (const [index, { label, key, isEnabled }] of rows.entries()) {
    const spans: Span[] = label
      ? [
          { text: padded(` ${label}`, inside.width - textWidth(key) - 1), style: isEnabled ? {} : theme.muted },
          { text: `${key} `, style: theme.accent },
        ]
      : [{ text: '─'.repeat(Math.max(0, inside.width)), style: theme.muted }];
    painter.line(inside, index - top, {
      left: index === selected ? highlighted(spans, theme) : spans,
      target: isEnabled ? { kind: 'row', index } : undefined,
    });
  }
  painter.cursor = { x: rect.x, y: rect.y, visible: false };
}

export function paintPopup(
  painter: Painter,
  { title, lines, rect, inside, paneId, terminal, hasEnded }: PopupScene,
): void {
  const frameLines = FRAME_LINES[lines];
  if (frameLines) painter.frame(rect, frameLines);
  else painter.blank(rect);
  if (inside.y > rect.y) paintCaption(painter, rect, 0, title);
  if (inside.y > rect.y && hasEnded) paintCaption(painter, rect, rect.height - 1, 'Esc closes');
  painter.cursor = { x: inside.x, y: inside.y, visible: false };
  painter.layers.push({
    rect: { ...inside, width: Math.min(inside.width, terminal.cols), height: Math.min(inside.height, terminal.rows) },
    paneId,
    draw() {
      const { cursorX, cursorY, cursorVisible } = terminal.view();
      return {
        picture: panePicture(terminal),
        cursor: { x: inside.x + cursorX, y: inside.y + cursorY, visible: cursorVisible && !hasEnded },
      };
    },
  });
}

/** Five rows of three dots for each digit and the colon, one octal digit a row. */
const GLYPHS = '75557 26227 71747 71717 55711 74717 74757 71111 75757 75717 02020'.split(' ');
const GLYPH_ROWS = 5;

function largeRows(text: string): string[] {
  const glyphs = [...text].map((character) => GLYPHS['0123456789:'.indexOf(character)]);
  const dots = (row: string): string => [4, 2, 1].map((bit) => (Number(row) & bit ? '██' : '  ')).join('');
  return Array.from({ length: GLYPH_ROWS }, (_, row) => glyphs.map((glyph) => dots(glyph[row])).join('  '));
}

/** In the window's coordinates. A pane that is too small gets plain digits. */
export function paintDigits(painter: Painter, { rect, text, caption, isActive }: DigitsLabel): void {
  const { accent, muted, selected } = painter.theme;
  const large = ['', ...largeRows(text), '', caption];
  const isRoomy = rect.height >= large.length && rect.width >= Math.max(...large.map(textWidth)) + 4;
  const rows = isRoomy ? large : [text];
  const width = Math.min(rect.width, Math.max(...rows.map(textWidth)) + (isRoomy ? 4 : 2));
  const area = {
    x: rect.x + ((rect.width - width) >> 1),
    y: rect.y + ((rect.height - rows.length) >> 1),
    width,
    height: rows.length,
  };
  for (const [row, line] of rows.entries()) {
    const centred = padded(' '.repeat(Math.max(0, (width - textWidth(line)) >> 1)) + line, width);
    painter.line(area, row, { left: [{ text: centred, style: isRoomy ? (isActive ? accent : muted) : selected }] });
  }
}

const GUIDE_COLUMN_WIDTH = 38;
const GUIDE_KEY_WIDTH = 7;

/** Along the bottom of `area`, in columns. What does not fit is left to the help. */
export function paintKeyGuide(painter: Painter, { entries, helpKey }: KeyGuide, area: Rect): void {
  const columns = Math.max(1, Math.floor((area.width - 2) / GUIDE_COLUMN_WIDTH));
  const rows = Math.min(Math.ceil(entries.length / columns), Math.floor(area.height * 0.6) - 2);
  if (rows < 1 || area.width < 20) return;
  const rect = { ...area, y: area.y + area.height - rows - 2, height: rows + 2 };
  const width = Math.floor((area.width - 2) / columns);
  const hidden = entries.length - rows * columns;
  painter.frame(rect);
  painter.cursor = { x: rect.x, y: rect.y, visible: false };
  if (hidden > 0) paintCaption(painter, rect, rows + 1, `${hidden} more${helpKey ? `; ${helpKey} shows all` : ''}`);
  for (let row = 0; row < rows; row++) {
    const cells = Array.from(
      { length: columns },
      (_, column) => entries.at(column * rows + row) ?? { keys: '', note: '' },
    );
    const left = cells.flatMap(({ keys, note }) => [
      { text: ` ${padded(keys, GUIDE_KEY_WIDTH)} `, style: painter.theme.accent },
      { text: padded(note, width - GUIDE_KEY_WIDTH - 2) },
    ]);
    painter.line({ x: rect.x + 1, y: rect.y + 1, width: rect.width - 2, height: rows }, row, { left });
  }
}
