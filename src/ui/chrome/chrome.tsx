/** Gives each piece of a scene's chrome its place, lowest first. */
import type { Rect } from '../../layout/tree.ts';
import { textWidth } from '../../vt/unicode/width.ts';
import { toCells } from '../components/ink-pass.tsx';
import { Label, Spans } from '../components/label.tsx';
import type { Renderer } from '../components/renderer.ts';
import { type DialogView, viewOf } from '../dialogs/views.ts';
import type { Scene } from '../scene.ts';
import { placeTitles } from '../title-placement.ts';
import { layOutLine } from './custom-line.ts';
import { KeyGuideView } from './key-guide.tsx';
import { addNotices } from './notice-placement.tsx';
import { titleSpans } from './pane-title.ts';
import { Sidebar } from './sidebar.tsx';
import { waitingTotal } from './status-content.ts';
import { ClickableSpans, MessageLine, messageLook, StatusLine } from './status-line.tsx';
import { clean, spansWidth } from './text.ts';

/** At the right end of row `y` of a pane. */
function addTag(renderer: Renderer, pane: Rect, y: number, notice: string): void {
  const text = clean(` ${notice} `);
  const width = Math.min(pane.width, textWidth(text));
  const rect = { x: pane.x + pane.width - width, y, width, height: 1 };
  renderer.addTile(rect, <Label text={text} flexShrink={1} />, { isSelected: true });
}

function addTitles(renderer: Renderer, { window }: Scene): void {
  for (const { pane, room } of placeTitles(window)) {
    const spans = titleSpans(pane.label, renderer.theme, room.width);
    renderer.addTile({ ...room, width: spansWidth(spans) }, <Spans spans={spans} />);
  }
  for (const { rect, exitNotice, modeNotice, mode } of window.panes) {
    if (exitNotice && !mode) addTag(renderer, rect, rect.y + rect.height - 1, exitNotice);
    if (modeNotice) addTag(renderer, rect, rect.y, modeNotice);
  }
}

/** The status line, or the prompt or message that takes its place. */
function addBar(renderer: Renderer, scene: Scene, dialog: DialogView | undefined): void {
  const { theme } = renderer;
  const { cols, statusRow, status, customStatus, message } = scene;
  const line = { x: 0, y: statusRow, width: cols, height: 1 };
  for (const [row, text] of customStatus?.lines.entries() ?? []) {
    const spans = layOutLine(text, customStatus?.style ?? {}, cols);
    renderer.addTile({ ...line, y: statusRow + row }, <ClickableSpans spans={spans} />);
  }
  const style = messageLook(scene, theme);
  if (dialog?.area === 'status-line' && !message?.coversPrompt) renderer.addTile(line, dialog.element, style);
  else if (message) {
    const waiting = waitingTotal(status?.totals.waiting ?? 0, status?.hints.jump, theme);
    renderer.addTile(line, <MessageLine message={message} waiting={waiting} />, style);
  } else if (status && !customStatus)
    renderer.addTile(line, <StatusLine status={status} />, { background: theme.surface });
}

/** `inWindow` has the window's coordinates, and `onScreen` the screen's. */
export function addChrome(scene: Scene, { inWindow, onScreen }: { inWindow: Renderer; onScreen: Renderer }): void {
  const { cols, rows, area, fullArea, window, sidebar, keyGuide } = scene;
  const dialog = scene.dialog && viewOf(scene.dialog);
  addTitles(inWindow, scene);
  if (dialog?.area === 'panes') inWindow.addView({ ...window.layout, x: 0, y: 0 }, dialog.element);
  if (dialog?.area === 'full') onScreen.addView(fullArea, dialog.element);
  else if (sidebar) onScreen.addView(sidebar.rect, <Sidebar {...sidebar} />);
  addBar(onScreen, scene, dialog);
  if (scene.notices && !scene.message) addNotices(onScreen, scene, scene.notices, dialog);
  if (dialog?.area === 'window') onScreen.addView(area, dialog.element);
  if (dialog?.area === 'screen') onScreen.addView({ x: 0, y: 0, width: cols, height: rows }, dialog.element);
  if (keyGuide) onScreen.addView(area, <KeyGuideView {...keyGuide} />);
}

/** Marks the status line's place while Ink loads. */
export function addChromeToCome({ statusRow }: Scene, { onScreen }: { onScreen: Renderer }): void {
  const rect = { x: 0, y: statusRow, width: 1, height: 1 };
  onScreen.addPicture(rect, toCells('…', rect));
}
