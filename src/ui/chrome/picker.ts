import { textWidth } from '../../vt/unicode/width.ts';
import type { PickerScene } from '../scene.ts';
import { markStyle, STATE_MARKS, type Theme } from '../theme.ts';
import { footerLine, queryHeading, rule } from './board.ts';
import type { Line, Painter } from './painter.ts';
import { paintPreview } from './preview.ts';
import { clean, clipped, highlighted, padded, type Span, spansWidth } from './text.ts';

const FOLDS = { open: '▾ ', closed: '▸ ' };
const MAX_MARKS = 12;

function listLines({ rows, top, selected, rect, query }: PickerScene, theme: Theme): Line[] {
  if (rows.length === 0) return [{ left: [{ text: query ? ' Nothing matches.' : '', style: theme.muted }] }];
  const isTree = rows.some(({ fold, depth }) => fold || depth > 0);
  const labels = rows.map(
    ({ label, depth, fold }) => ` ${'  '.repeat(depth)}${fold ? FOLDS[fold] : isTree ? '  ' : ''}${clean(label)}`,
  );
  const labelWidth = Math.min(Math.floor(rect.width / 2), Math.max(...labels.map(textWidth)));
  const marksWidth = Math.min(MAX_MARKS, Math.max(...rows.map(({ marks }) => marks.length)));
  return rows.map(({ note, marks, depth }, offset) => {
    const shown = marks.slice(0, MAX_MARKS);
    const spans: Span[] = [
      { text: `${padded(labels[offset], labelWidth)}  `, style: depth === 0 ? { bold: true } : {} },
      ...shown.map((mark) => ({ text: STATE_MARKS[mark.state], style: markStyle(theme, mark) })),
      { text: marksWidth > 0 ? ' '.repeat(marksWidth - shown.length + 2) : '' },
    ];
    spans.push({ text: padded(note, rect.width - spansWidth(spans)), style: isTree ? theme.muted : {} });
    const index = top + offset;
    return { left: index === selected ? highlighted(spans, theme) : spans, target: { kind: 'row', index } };
  });
}

export function paintPicker(painter: Painter, picker: PickerScene): void {
  const { theme } = painter;
  const { rect, preview, previewLines, rows } = picker;
  const heading = queryHeading(painter, rect, picker.title, picker.query, picker.placeholder);
  const lines: Line[] = [{ left: heading, surface: theme.surface }, ...listLines(picker, theme)];
  if (preview || previewLines) lines.push(rule('', theme, rect.width));
  lines.push(
    ...(previewLines ?? []).slice(0, rect.height).map((text) => ({ left: [{ text: clipped(text, rect.width) }] })),
  );
  painter.blank(rect);
  for (const [position, line] of lines.entries()) painter.line(rect, position, line);
  if (preview)
    paintPreview(painter, { ...rect, y: rect.y + lines.length, height: rect.height - lines.length - 1 }, preview);

  const hints: [string, string][] = [
    ['Enter', 'chooses'],
    ['Esc', 'closes'],
    ['↑↓', 'move'],
  ];
  if (rows.some(({ fold }) => fold)) hints.push(['←→', 'fold']);
  if (picker.canRemove) hints.push(['Ctrl+x', 'removes']);
  painter.line(
    rect,
    rect.height - 1,
    footerLine(hints, picker.count > 0 ? `${picker.selected + 1}/${picker.count}` : '', theme, rect.width),
  );
}
