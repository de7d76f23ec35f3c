import type { FormScene } from '../scene.ts';
import type { Theme } from '../theme.ts';
import type { RequestLines } from './request.ts';
import { clean, clipped, leading, padded, type Span, spansWidth, trailing } from './text.ts';

const LABEL_WIDTH = 12;

/** Fields of one line each. Text too long for its line scrolls so that the cursor stays in view. */
export function fieldLines({ heading, fields, selected }: FormScene, theme: Theme, width: number): RequestLines {
  let cursorX = 0;
  const rows = fields.map(({ label, hint, text, cursor }, at): Span[] => {
    const name = { text: padded(` ${label}`, LABEL_WIDTH), style: at === selected ? { bold: true } : theme.muted };
    const before = { text: trailing(clean(text.slice(0, cursor)), width - LABEL_WIDTH - 1) };
    const typed = [name, before, { text: leading(clean(text.slice(cursor)), width - spansWidth([name, before])) }];
    if (at === selected) cursorX = spansWidth([name, before]);
    return [
      ...typed,
      { text: clipped(`${text ? '  ' : ''}${hint}`, Math.max(0, width - spansWidth(typed))), style: theme.muted },
    ];
  });
  const lines = [[{ text: ` ${heading}`, style: theme.accent }], ...rows].map((left) => ({ left }));
  return { lines, cursor: { x: cursorX, row: 1 + selected }, furthestScroll: 0 };
}
