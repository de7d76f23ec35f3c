/** Gives each piece of a scene's chrome its place, lowest first. */
import type { BorderCell } from '../../layout/borders.ts';
import type { Rect } from '../../layout/tree.ts';
import { textWidth } from '../../vt/unicode/width.ts';
import { Label } from '../components/label.tsx';
import type { Renderer } from '../components/renderer.ts';
import { type DialogView, viewOf } from '../dialogs/views.ts';
import type { Scene } from '../scene.ts';
import { placeTitles } from '../title-placement.ts';
import { layOutLine } from './custom-line.ts';
import { KeyGuideView } from './key-guide.tsx';
import { PaneTitle, SideTitle, titleParts, titleWidth } from './pane-title.tsx';
import { Sidebar } from './sidebar.tsx';
import { waitingTotal } from './status-content.ts';
import { ClickableSpans, MessageLine, StatusLine } from './status-line.tsx';
import { clean } from './text.ts';

/** At the right end of row `y` of a pane. */
function addNotice(renderer: Renderer, pane: Rect, y: number, notice: string): void {
  const text = clean(` ${notice} `);
  const width = Math.min(pane.width, textWidth(text));
  const rect = { x: pane.x + pane.width - width, y, width, height: 1 };
  renderer.addTile(rect, <Label text={text} flexShrink={1} />, { isSelected: true });
}

function addTitles(renderer: Renderer, { window }: Scene, borders: BorderCell[]): void {
  const { theme } = renderer;
  const places = placeTitles(window, borders, ({ label }, room, pointer) =>
    titleWidth(titleParts(label, theme, room, pointer)),
  );
  for (const { pane, rect, room, pointer } of places) {
    if (pointer && pointer !== 'up') renderer.addTile(rect, <SideTitle label={pane.label} pointer={pointer} />);
    else renderer.addTile(rect, <PaneTitle {...titleParts(pane.label, theme, room, pointer)} />);
  }
  for (const { rect, exitNotice, modeNotice, mode } of window.panes) {
    if (exitNotice && !mode) addNotice(renderer, rect, rect.y + rect.height - 1, exitNotice);
    if (modeNotice) addNotice(renderer, rect, rect.y, modeNotice);
  }
}

/** The status line, or the prompt or message that takes its place. */
function addBar(renderer: Renderer, scene: Scene, dialog: DialogView | undefined): void {
  const { theme } = renderer;
  const { cols, statusRow, status, customStatus, message, messageStyle } = scene;
  const line = { x: 0, y: statusRow, width: cols, height: 1 };
  for (const [row, text] of customStatus?.lines.entries() ?? []) {
    const spans = layOutLine(text, customStatus?.style ?? {}, cols);
    renderer.addTile({ ...line, y: statusRow + row }, <ClickableSpans spans={spans} />);
  }
  const style = { background: messageStyle ? messageStyle.backgroundColor : theme.surface, textStyle: messageStyle };
  if (dialog?.area === 'status-line' && !message?.coversPrompt) renderer.addTile(line, dialog.element, style);
  else if (message) {
    const waiting = waitingTotal(status?.totals.waiting ?? 0, status?.hints.jump, theme);
    renderer.addTile(line, <MessageLine message={message} waiting={waiting} />, style);
  } else if (status && !customStatus)
    renderer.addTile(line, <StatusLine status={status} />, { background: theme.surface });
}

/** `inWindow` has the window's coordinates, and `onScreen` the screen's. */
export function addChrome(
  scene: Scene,
  borders: BorderCell[],
  { inWindow, onScreen }: { inWindow: Renderer; onScreen: Renderer },
): void {
  const { cols, rows, area, fullArea, window, sidebar, keyGuide } = scene;
  const dialog = scene.dialog && viewOf(scene.dialog);
  addTitles(inWindow, scene, borders);
  if (dialog?.area === 'panes') inWindow.addView({ ...window.layout, x: 0, y: 0 }, dialog.element);
  if (dialog?.area === 'full') onScreen.addView(fullArea, dialog.element);
  else if (sidebar) onScreen.addView(sidebar.rect, <Sidebar {...sidebar} />);
  addBar(onScreen, scene, dialog);
  if (dialog?.area === 'window') onScreen.addView(area, dialog.element);
  if (dialog?.area === 'screen') onScreen.addView({ x: 0, y: 0, width: cols, height: rows }, dialog.element);
  if (keyGuide) onScreen.addView(area, <KeyGuideView {...keyGuide} />);
}
