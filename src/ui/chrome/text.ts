/** Outside text on its way to the screen, and runs of styled text. */
import { clustersOf, textWidth } from '../../vt/unicode/width.ts';
import type { ClickTarget } from '../scene.ts';
import { onSelected, type TextStyle, type Theme } from '../theme.ts';

export interface Span {
  text: string;
  style?: TextStyle;
  target?: ClickTarget;
  /** It changes by the second, so it is a layer of its own, and the rest of its line is not rendered again. */
  ticks?: boolean;
}

/** More than any screen shows on one line; it bounds the work that a huge title or line can cause. */
const MAX_LINE_UNITS = 8192;

/** Ink passes control characters through, and bidi controls would reorder the chrome around them. Joiners stay, for emoji. */
export function clean(text: string): string {
  return text
    .slice(0, MAX_LINE_UNITS)
    .replace(/[\t\n\r\u2028\u2029]/g, ' ')
    .replace(/(?!\u200c|\u200d|[\u{e0020}-\u{e007f}])[\p{Cc}\p{Cf}\p{Cs}]/gu, '');
}

/** Cleans `text` and cuts it to `width` cells, ending with an ellipsis if anything was cut. */
export function clipped(text: string, width: number): string {
  const cleaned = clean(text);
  if (textWidth(cleaned) <= width) return cleaned;
  return width > 0 ? `${leading(cleaned, width - 1)}…` : '';
}

/** The longest start of `text` that fits in `width` cells. */
export function leading(text: string, width: number): string {
  let kept = '';
  let room = width;
  for (const cluster of clustersOf(text)) {
    room -= cluster.width;
    if (room < 0) break;
    kept += cluster.text;
  }
  return kept;
}

/** The longest end of `text` that fits in `width` cells. */
export function trailing(text: string, width: number): string {
  const clusters = clustersOf(text);
  let start = clusters.length;
  for (let room = width; start > 0 && room >= clusters[start - 1].width; start--) room -= clusters[start - 1].width;
  return clusters
    .slice(start)
    .map((cluster) => cluster.text)
    .join('');
}

export function padded(text: string, width: number): string {
  const fitted = clipped(text, width);
  return fitted + ' '.repeat(Math.max(0, width - textWidth(fitted)));
}

/** Cleans `text` and breaks it into rows of at most `width` cells. */
export function wrapped(text: string, width: number): string[] {
  const rows = [''];
  let used = 0;
  for (const cluster of clustersOf(clean(text))) {
    if (used + cluster.width > width && used > 0) {
      rows.push('');
      used = 0;
    }
    rows[rows.length - 1] += cluster.text;
    used += cluster.width;
  }
  return rows;
}

export function spansWidth(spans: Span[]): number {
  return spans.reduce((width, span) => width + textWidth(span.text), 0);
}

/** A key's name for someone who does not know tmux's notation. */
export function spelledOut(keyName: string): string {
  return clean(keyName).replace('C-', 'Ctrl+').replace('M-', 'Alt+');
}

export function highlighted(spans: Span[], theme: Theme): Span[] {
  return spans.map((span) => ({ ...span, style: onSelected(theme, span.style ?? {}) }));
}
