/** Lays out all the chrome of a scene. */
import type { BorderCell } from '../../layout/borders.ts';
import type { Rect } from '../../layout/tree.ts';
import type { Scene, WindowScene } from '../scene.ts';
import type { Theme } from '../theme.ts';
import { placeTitles } from '../title-placement.ts';
import { paintBoard, paintSidebar } from './board.ts';
import type { Painter } from './painter.ts';
import { PaneTitle, sideTitleLines, titleSpans } from './pane-title.tsx';
import { paintHelp, paintPager } from './panels.ts';
import { confirmContent, type PromptContent, promptContent } from './prompt-content.ts';
import { messageContent, type StatusContent, statusContent } from './status-content.ts';
import { clipped, type Span, spansWidth } from './text.ts';

/** Titles and exit notices, in the window's coordinates. */
export function paintWindow(painter: Painter, window: WindowScene, borders: BorderCell[]): void {
  const { theme, cache } = painter;
  const label = (rect: Rect, lines: Span[][]): void =>
    painter.picture(rect, cache.picture(PaneTitle, { width: rect.width, height: rect.height, lines }));
  const places = placeTitles(window, borders, (pane, room, pointer) =>
    spansWidth(titleSpans(pane.label, theme, room, pointer)),
  );
  for (const { pane, rect, room, pointer } of places) {
    const isSide = pointer && pointer !== 'up';
    label(rect, isSide ? sideTitleLines(pane.label, theme, pointer) : [titleSpans(pane.label, theme, room, pointer)]);
  }
  for (const { rect, exitNotice } of window.panes) {
    if (!exitNotice) continue;
    const spans = [{ text: clipped(` ${exitNotice} `, rect.width), style: theme.selected }];
    const width = spansWidth(spans);
    label({ x: rect.x + rect.width - width, y: rect.y + rect.height - 1, width, height: 1 }, [spans]);
  }
}

function barContent({ dialog, message, status, cols }: Scene, theme: Theme): StatusContent | PromptContent | undefined {
  if (dialog?.kind === 'prompt') return promptContent(dialog.label, dialog.text, dialog.cursor, theme, cols);
  if (dialog?.kind === 'confirm') return confirmContent(dialog.question, theme, cols);
  if (message) return messageContent(message, status, theme, cols);
  return status && statusContent(status, theme, cols);
}

function paintBar(painter: Painter, scene: Scene): void {
  const content = barContent(scene, painter.theme);
  if (!content) return;
  painter.line({ x: 0, y: scene.statusRow, width: scene.cols, height: 1 }, 0, {
    ...content,
    surface: painter.theme.surface,
  });
  if ('cursorX' in content) painter.cursor = { x: content.cursorX, y: scene.statusRow, visible: true };
}

/** The bar, the sidebar and any dialog, in the screen's coordinates. */
export function paintScreen(painter: Painter, scene: Scene): void {
  const { dialog, sidebar } = scene;
  if (sidebar) paintSidebar(painter, sidebar);
  if (dialog?.kind === 'board') paintBoard(painter, dialog);
  paintBar(painter, scene);
  if (dialog?.kind === 'help') paintHelp(painter, dialog, scene.area);
  if (dialog?.kind === 'pager') paintPager(painter, dialog, scene.area);
}
