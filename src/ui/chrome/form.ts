import type { FormScene } from '../scene.ts';
import type { Theme } from '../theme.ts';
import type { RequestLines } from './request.ts';
import { clean, clipped, leading, padded, type Span, spansWidth, trailing, wrapped } from './text.ts';

const LABEL_WIDTH = 12;
const MAX_FAULT_ROWS = 3;

/** Fields of one line each. Text too long for its line scrolls so that the cursor stays in view. */
export function fieldLines(
  { heading, fields, selected, fault = '' }: FormScene,
  theme: Theme,
  width: number,
): RequestLines {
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
  const faultRows = (fault ? wrapped(fault, width - 2) : [])
    .slice(0, MAX_FAULT_ROWS)
    .map((text) => [{ text: ` ${text}`, style: theme.states.error }]);
  const lines = [[{ text: ` ${heading}`, style: theme.accent }], ...rows, ...faultRows].map((left) => ({ left }));
  return { lines, cursor: { x: cursorX, row: 1 + selected }, furthestScroll: 0 };
}
