/** Lays out all the chrome of a scene. */

import type { BorderCell } from '../../layout/borders.ts';
import type { Rect } from '../../layout/tree.ts';
import type { Scene } from '../scene.ts';
import type { Theme } from '../theme.ts';
import { placeTitles } from '../title-placement.ts';
import { paintBoard, paintSidebar } from './board.ts';
import { layOutLine } from './custom-line.ts';
import { paintDigits, paintKeyGuide, paintMenu, paintPopup } from './overlays.ts';
import type { Painter } from './painter.ts';
import { PaneTitle, sideTitleLines, titleSpans } from './pane-title.tsx';
import { paintHelp, paintPager } from './panels.ts';
import { paintPicker } from './picker.ts';
import { confirmContent, type PromptContent, promptContent } from './prompt-content.ts';
import { messageContent, type StatusContent, statusContent } from './status-content.ts';
import { clipped, type Span, spansWidth } from './text.ts';

/** Titles and exit notices, in the window's coordinates. */
export function paintWindow(painter: Painter, { window, dialog }: Scene, borders: BorderCell[]): void {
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
  const inCorner = (rect: Rect, y: number, text: string): void => {
    const spans = [{ text: clipped(` ${text} `, rect.width), style: theme.selected }];
    const width = spansWidth(spans);
    label({ x: rect.x + rect.width - width, y, width, height: 1 }, [spans]);
  };
  for (const { rect, exitNotice, modeNotice, mode } of window.panes) {
    if (exitNotice && !mode) inCorner(rect, rect.y + rect.height - 1, exitNotice);
    if (modeNotice) inCorner(rect, rect.y, modeNotice);
  }
  if (dialog?.kind === 'digits') for (const each of dialog.labels) paintDigits(painter, each);
}

/** A prompt, a question or a message. */
function barContent({ dialog, message, status, cols }: Scene, theme: Theme): StatusContent | PromptContent | undefined {
  if (message?.coversPrompt) return messageContent(message, status, theme, cols);
  if (dialog?.kind === 'prompt') return promptContent(dialog, theme, cols);
  if (dialog?.kind === 'confirm') return confirmContent(dialog.question, theme, cols);
  return message && messageContent(message, status, theme, cols);
}

function paintBar(painter: Painter, scene: Scene): void {
  const { theme } = painter;
  const { cols, statusRow, status, customStatus, messageStyle } = scene;
  const area = { x: 0, y: statusRow, width: cols, height: scene.rows - statusRow };
  const content = barContent(scene, theme);
  for (const [row, line] of customStatus?.lines.entries() ?? [])
    painter.line(area, row, { left: layOutLine(line, customStatus?.style ?? {}, cols) });
  if (!content) {
    if (status && !customStatus)
      painter.line(area, 0, { ...statusContent(status, theme, cols), surface: theme.surface });
    return;
  }
  const left = messageStyle ? content.left.map(({ text }) => ({ text, style: messageStyle })) : content.left;
  painter.line(area, 0, {
    left,
    right: content.right,
    surface: messageStyle ? messageStyle.backgroundColor : theme.surface,
  });
  if ('cursorX' in content) painter.cursor = { x: content.cursorX, y: statusRow, visible: true };
}

/** The bar, the sidebar and any dialog, in the screen's coordinates. */
export function paintScreen(painter: Painter, scene: Scene): void {
  const { dialog, sidebar, area, keyGuide } = scene;
  if (sidebar) paintSidebar(painter, sidebar);
  if (dialog?.kind === 'board') paintBoard(painter, dialog);
  if (dialog?.kind === 'picker') paintPicker(painter, dialog);
  paintBar(painter, scene);
  if (dialog?.kind === 'help') paintHelp(painter, dialog, area);
  if (dialog?.kind === 'pager') paintPager(painter, dialog, area);
  if (dialog?.kind === 'menu') paintMenu(painter, dialog);
  if (dialog?.kind === 'popup') paintPopup(painter, dialog);
  if (keyGuide) paintKeyGuide(painter, keyGuide, area);
}
