/** Collects the layers of a scene, lowest first. */

import type { Rect } from '../../layout/tree.ts';
import { Row } from '../../vt/grid/row.ts';
import { textWidth } from '../../vt/unicode/width.ts';
import type { Cursor, Picture } from '../render/frame.ts';
import type { ClickTarget } from '../scene.ts';
import type { Theme } from '../theme.ts';
import { FrameBox, type FrameLines } from './frame-box.tsx';
import type { LayerCache } from './layer.ts';
import { StatusLine } from './status-line.tsx';
import { type Span, spansWidth } from './text.ts';

export interface Layer {
  rect: Rect;
  /** For a layer that shows a pane, this is called again whenever that pane draws. */
  draw(): { picture: Picture; cursor?: Cursor };
  paneId?: number;
}

export interface Line {
  left: Span[];
  right?: Span[];
  surface?: string;
  target?: ClickTarget;
}

function withoutTicks({ text, style, ticks }: Span): Span {
  return { text: ticks ? ' '.repeat(text.length) : text, style };
}

export class Painter {
  readonly layers: Layer[] = [];
  readonly targets: { rect: Rect; target: ClickTarget }[] = [];
  /** Set by whatever takes the keyboard. */
  cursor: Cursor | undefined;
  /** How many rows of a text that scrolls are out of sight. */
  furthestScroll = 0;

  constructor(
    readonly theme: Theme,
    readonly cache: LayerCache,
  ) {}

  picture(rect: Rect, picture: Picture): void {
    this.layers.push({ rect, draw: () => ({ picture }) });
  }

  blank(rect: Rect): void {
    const row = new Row(Math.max(1, rect.width));
    this.picture(rect, { rowAt: () => row });
  }

  frame(rect: Rect, lines: FrameLines = 'round'): void {
    const { width, height } = rect;
    this.picture(rect, this.cache.picture(FrameBox, { width, height, lines, color: this.theme.accent.color }));
  }

  /** Row `row` of `area`; nothing if the area has no such row. */
  line(area: Rect, row: number, { left, right = [], surface, target }: Line): void {
    if (row < 0 || row >= area.height || area.width < 1) return;
    const rect = { x: area.x, y: area.y + row, width: area.width, height: 1 };
    this.bar(rect, left.map(withoutTicks), right.map(withoutTicks), surface);
    if (target) this.targets.push({ rect, target });
    this.placeSpans(left, rect.x, rect, surface);
    this.placeSpans(right, rect.x + rect.width - spansWidth(right), rect, surface);
  }

  private bar(rect: Rect, left: Span[], right: Span[], surface: string | undefined): void {
    this.picture(rect, this.cache.picture(StatusLine, { width: rect.width, height: 1, surface, left, right }));
  }

  private placeSpans(spans: Span[], start: number, line: Rect, surface: string | undefined): void {
    let x = start;
    for (const { text, style, target, ticks } of spans) {
      const rect = { ...line, x, width: textWidth(text) };
      if (target) this.targets.push({ rect, target });
      if (ticks && x + rect.width <= line.x + line.width) this.bar(rect, [{ text, style }], [], surface);
      x += rect.width;
    }
  }
}
