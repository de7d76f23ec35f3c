/** Framed boxes over the panes: the help and the pager. */
import type { Rect } from '../../layout/tree.ts';
import { textWidth } from '../../vt/unicode/width.ts';
import type { DialogScene } from '../scene.ts';
import type { TextStyle, Theme } from '../theme.ts';
import type { Line, Painter } from './painter.ts';
import { helpRect, PANEL_MARGIN_COLS, PANEL_MARGIN_ROWS, pageRows, pagerLayout } from './panel-size.ts';
import { clean, clipped, highlighted, padded, type Span, spansWidth, spelledOut, trailing } from './text.ts';

type HelpScene = Extract<DialogScene, { kind: 'help' }>;

type PagerScene = Extract<DialogScene, { kind: 'pager' }>;

const MAX_KEYS_WIDTH = 18;

/** With no room for the frame, the body stands alone. Returns the part of the screen that holds the body. */
function paintPanel(
  painter: Painter,
  rect: Rect,
  heading: Span[],
  body: Line[],
  footer: string,
  position: string,
): Rect {
  const { muted } = painter.theme;
  const isFramed = rect.width > PANEL_MARGIN_COLS && rect.height > PANEL_MARGIN_ROWS;
  const inner = {
    x: rect.x + PANEL_MARGIN_COLS / 2,
    y: rect.y + 1,
    width: rect.width - PANEL_MARGIN_COLS,
    height: rect.height - 2,
  };
  const area = isFramed ? { ...inner, y: inner.y + 1, height: inner.height - 2 } : rect;
  if (isFramed) {
    painter.frame(rect);
    painter.line(inner, 0, { left: heading });
    const left = [{ text: clipped(footer, inner.width - position.length - 1), style: muted }];
    painter.line(inner, inner.height - 1, { left, right: [{ text: position, style: muted }] });
  } else painter.blank(rect);
  for (const [row, line] of body.entries()) painter.line(area, row, line);
  return area;
}

/** A heading that holds what is typed, and the cursor. */
function searchHeading(painter: Painter, rect: Rect, title: string, query: string, placeholder: string): Span[] {
  const { accent, muted } = painter.theme;
  const typed = [
    { text: `${title} › `, style: accent },
    { text: trailing(clean(query), rect.width - PANEL_MARGIN_COLS - title.length - 4) },
  ];
  painter.cursor = { x: rect.x + PANEL_MARGIN_COLS / 2 + spansWidth(typed), y: rect.y + 1, visible: true };
  return query ? typed : [...typed, { text: placeholder, style: muted }];
}

function helpRows(
  { entries, selected }: HelpScene,
  theme: Theme,
  width: number,
): { rows: Line[]; selectedRow: number } {
  const keysWidth = Math.min(MAX_KEYS_WIDTH, Math.max(0, ...entries.map(({ keys }) => textWidth(keys))));
  const rows: Line[] = [];
  let selectedRow = 0;
  for (const [index, { section, keys, note }] of entries.entries()) {
    if (section !== entries[index - 1]?.section)
      rows.push({ left: [] }, { left: [{ text: clean(section), style: { bold: true } }] });
    const spans: Span[] = [
      { text: `  ${padded(keys, keysWidth)}  `, style: theme.accent },
      { text: padded(note, width - keysWidth - 4) },
    ];
    if (index === selected) selectedRow = rows.length;
    rows.push({ left: index === selected ? highlighted(spans, theme) : spans, target: { kind: 'row', index } });
  }
  return {
    rows: rows.length > 0 ? rows : [{ left: [] }, { left: [{ text: '  Nothing matches.', style: theme.muted }] }],
    selectedRow,
  };
}

export function paintHelp(painter: Painter, help: HelpScene, area: Rect): void {
  const rect = helpRect(area);
  const { rows, selectedRow } = helpRows(help, painter.theme, rect.width - PANEL_MARGIN_COLS);
  const page = pageRows(rect);
  const top = Math.max(0, Math.min(selectedRow - Math.floor(page / 2), rows.length - page));
  const heading = searchHeading(
    painter,
    rect,
    'Keys',
    help.query,
    `type to search; ${clean(help.prefix)} means ${spelledOut(help.prefix)}`,
  );
  const position = help.entries.length > 0 ? `${help.selected + 1}/${help.entries.length}` : '';
  paintPanel(painter, rect, heading, rows.slice(top, top + page), '↑↓ choose · Enter runs · Esc closes', position);
}

export function paintPager(painter: Painter, pager: PagerScene, area: Rect): void {
  const { rect, rows } = pagerLayout(area, pager.lines);
  const page = pageRows(rect);
  const scrolls = rows.length > page;
  const top = Math.max(0, Math.min(pager.top, rows.length - page));
  const heading = [{ text: clipped(pager.title, rect.width - PANEL_MARGIN_COLS), style: painter.theme.accent }];
  const { reply } = pager;
  const { done, error } = painter.theme.states;
  const styleOf = ([sign]: string): TextStyle | undefined =>
    reply === undefined ? undefined : sign === '+' ? done : sign === '-' ? error : undefined;
  const body = rows.slice(top, top + page).map(({ text, line }) => ({ left: [{ text, style: styleOf(line) }] }));
  const question = `Type yes to apply, or Esc: ${clean(reply ?? '')}`;
  paintPanel(
    painter,
    rect,
    heading,
    body,
    reply === undefined ? `${scrolls ? '↑↓ scroll · ' : ''}q or Esc closes` : question,
    scrolls ? `${top + 1}-${top + page}/${rows.length}` : '',
  );
  painter.cursor = {
    x: rect.x + PANEL_MARGIN_COLS / 2 + textWidth(question),
    y: rect.y + rect.height - 2,
    visible: reply !== undefined,
  };
}
