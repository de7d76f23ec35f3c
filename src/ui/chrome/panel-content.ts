/** What the help and pager panels hold. */
import type { Rect } from '../../layout/tree.ts';
import { textWidth } from '../../vt/unicode/width.ts';
import type { DialogScene } from '../scene.ts';
import { onSelected, type Theme } from '../theme.ts';
import type { PanelContent } from './panel.tsx';
import { PANEL_MARGIN_COLS, pageRows } from './panel-size.ts';
import { clean, clipped, padded, type Span, spansWidth, spelledOut, trailing } from './text.ts';

type HelpScene = Extract<DialogScene, { kind: 'help' }>;

const MAX_KEYS_WIDTH = 18;

function helpRows(
  { entries, selected }: HelpScene,
  theme: Theme,
  width: number,
): { rows: Span[][]; selectedRow: number } {
  const keysWidth = Math.min(MAX_KEYS_WIDTH, Math.max(0, ...entries.map(({ keys }) => textWidth(keys))));
  const rows: Span[][] = [];
  let selectedRow = 0;
  for (const [position, { section, keys, note }] of entries.entries()) {
    if (section !== entries[position - 1]?.section) rows.push([], [{ text: clean(section), style: { bold: true } }]);
    const spans: Span[] = [
      { text: `  ${padded(keys, keysWidth)}  `, style: theme.accent },
      { text: padded(note, width - keysWidth - 4) },
    ];
    if (position !== selected) rows.push(spans);
    else selectedRow = rows.push(spans.map(({ text, style }) => ({ text, style: onSelected(theme, style ?? {}) }))) - 1;
  }
  return { rows: rows.length > 0 ? rows : [[], [{ text: '  No key matches.', style: theme.muted }]], selectedRow };
}

export function helpContent(help: HelpScene, theme: Theme, rect: Rect): PanelContent & { cursorX: number } {
  const width = rect.width - PANEL_MARGIN_COLS;
  const { rows, selectedRow } = helpRows(help, theme, width);
  const page = pageRows(rect);
  const top = Math.max(0, Math.min(selectedRow - Math.floor(page / 2), rows.length - page));
  const typed = [{ text: 'Keys › ', style: theme.accent }, { text: trailing(clean(help.query), width - 8) }];
  const placeholder = `type to search; ${clean(help.prefix)} means ${spelledOut(help.prefix)}`;
  return {
    heading: help.query ? typed : [...typed, { text: placeholder, style: theme.muted }],
    body: rows.slice(top, top + page),
    footer: [{ text: '↑↓ choose · Enter runs · Esc closes', style: theme.muted }],
    position: [
      { text: help.entries.length > 0 ? `${help.selected + 1}/${help.entries.length}` : '', style: theme.muted },
    ],
    cursorX: PANEL_MARGIN_COLS / 2 + spansWidth(typed),
  };
}

export function pagerContent(title: string, rows: string[], wantedTop: number, theme: Theme, rect: Rect): PanelContent {
  const page = pageRows(rect);
  const scrolls = rows.length > page;
  const top = Math.max(0, Math.min(wantedTop, rows.length - page));
  return {
    heading: [{ text: clipped(title, rect.width - PANEL_MARGIN_COLS), style: theme.accent }],
    body: rows.slice(top, top + page).map((text) => [{ text }]),
    footer: [{ text: `${scrolls ? '↑↓ scroll · ' : ''}q or Esc closes`, style: theme.muted }],
    position: [{ text: scrolls ? `${top + 1}-${top + page}/${rows.length}` : '', style: theme.muted }],
  };
}
