/** Lays out all the chrome of a scene, as pictures to draw over the panes, lowest first. */
import type { BorderCell } from '../../layout/borders.ts';
import type { Rect } from '../../layout/tree.ts';
import type { Cursor, Picture } from '../frame.ts';
import type { Scene, WindowScene } from '../scene.ts';
import type { Theme } from '../theme.ts';
import { placeTitles } from '../title-placement.ts';
import type { LayerCache } from './layer.ts';
import { PaneTitle, sideTitleLines, titleSpans } from './pane-title.tsx';
import { Panel, type PanelContent } from './panel.tsx';
import { helpContent, pagerContent } from './panel-content.ts';
import { helpRect, pagerLayout } from './panel-size.ts';
import { confirmContent, type PromptContent, promptContent } from './prompt-content.ts';
import { messageContent, type StatusContent, statusContent } from './status-content.ts';
import { StatusLine } from './status-line.tsx';
import { clipped, type Span, spansWidth } from './text.ts';

export interface Layer {
  picture: Picture;
  rect: Rect;
  /** Set by a layer that takes the keyboard. */
  cursor?: Cursor;
}

/** Titles and exit notices, in the window's coordinates. */
export function windowLayers(window: WindowScene, borders: BorderCell[], theme: Theme, cache: LayerCache): Layer[] {
  const label = (rect: Rect, lines: Span[][]): Layer => ({
    rect,
    picture: cache.picture(PaneTitle, { width: rect.width, height: rect.height, lines }),
  });
  const places = placeTitles(window, borders, (pane, room, pointer) =>
    spansWidth(titleSpans(pane.label, theme, room, pointer)),
  );
  const layers = places.map(({ pane, rect, room, pointer }) =>
    pointer && pointer !== 'up'
      ? label(rect, sideTitleLines(pane.label, theme, pointer))
      : label(rect, [titleSpans(pane.label, theme, room, pointer)]),
  );
  for (const { rect, exitNotice } of window.panes) {
    if (!exitNotice) continue;
    const spans = [{ text: clipped(` ${exitNotice} `, rect.width), style: theme.selected }];
    const width = spansWidth(spans);
    layers.push(label({ x: rect.x + rect.width - width, y: rect.y + rect.height - 1, width, height: 1 }, [spans]));
  }
  return layers;
}

function barContent({ dialog, message, status, cols }: Scene, theme: Theme): StatusContent | PromptContent | undefined {
  if (dialog?.kind === 'prompt') return promptContent(dialog.label, dialog.text, dialog.cursor, theme, cols);
  if (dialog?.kind === 'confirm') return confirmContent(dialog.question, theme, cols);
  if (message) return messageContent(message, status, theme, cols);
  return status && statusContent(status, theme, cols);
}

function barLayer(scene: Scene, theme: Theme, cache: LayerCache): Layer | undefined {
  const content = barContent(scene, theme);
  if (!content) return undefined;
  const size = { width: scene.cols, height: 1 };
  return {
    rect: { x: 0, y: scene.statusRow, ...size },
    picture: cache.picture(StatusLine, { ...size, surface: theme.surface, left: content.left, right: content.right }),
    cursor: 'cursorX' in content ? { x: content.cursorX, y: scene.statusRow, visible: true } : undefined,
  };
}

function panelLayer({ dialog, area }: Scene, theme: Theme, cache: LayerCache): Layer | undefined {
  const panel = (rect: Rect, content: PanelContent, cursor: Cursor): Layer => ({
    rect,
    cursor,
    picture: cache.picture(Panel, { width: rect.width, height: rect.height, border: theme.accent, ...content }),
  });
  if (dialog?.kind === 'help') {
    const rect = helpRect(area);
    const { cursorX, ...content } = helpContent(dialog, theme, rect);
    return panel(rect, content, { x: rect.x + cursorX, y: rect.y + 1, visible: true });
  }
  if (dialog?.kind !== 'pager') return undefined;
  const { rect, rows } = pagerLayout(area, dialog.lines);
  return panel(rect, pagerContent(dialog.title, rows, dialog.top, theme, rect), {
    x: rect.x,
    y: rect.y,
    visible: false,
  });
}

/** The bar and any panel, in the screen's coordinates. */
export function screenLayers(scene: Scene, theme: Theme, cache: LayerCache): Layer[] {
  return [barLayer(scene, theme, cache), panelLayer(scene, theme, cache)].filter((layer) => layer !== undefined);
}
