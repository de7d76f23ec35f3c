/** Outside text on its way to the screen, and runs of styled text. */
import { clustersOf, textWidth } from '../../vt/unicode/width.ts';
import type { ClickTarget } from '../click-target.ts';
import { onSelected, type TextStyle, type Theme } from '../theme.ts';

export interface Span {
  text: string;
  style?: TextStyle;
  target?: ClickTarget;
}

/** More than any screen shows on one line; it bounds the work that a huge title or line can cause. */
const MAX_LINE_UNITS = 8192;

/** Ink passes control characters through, and bidi controls would reorder the chrome around them. Joiners stay, for emoji. */
export function withoutControls(text: string): string {
  return text
    .replace(/[\t\n\r\u2028\u2029]/g, ' ')
    .replace(/(?!\u200c|\u200d|[\u{e0020}-\u{e007f}])[\p{Cc}\p{Cf}\p{Cs}]/gu, '');
}

/** Outside text as one harmless line. */
export function clean(text: string): string {
  return withoutControls(text.slice(0, MAX_LINE_UNITS));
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
