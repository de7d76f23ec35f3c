/** Where notices go. They never cover a tab: they take the free part of the status line, or else the rows beside it. */
import type { Renderer } from '../components/renderer.ts';
import type { DialogView } from '../dialogs/views.ts';
import type { Notices, Scene } from '../scene.ts';
import type { Theme } from '../theme.ts';
import { layOutLine } from './custom-line.ts';
import { NoticePanel, noticeLine } from './notices.tsx';
import { statusContent, waitingTotal } from './status-content.ts';
import { ClickableSpans, messageLook } from './status-line.tsx';
import { type Span, spansWidth } from './text.ts';

/** How many cells at the right end of the status line's first row are clear of its tabs. */
function roomBesideTabs({ cols, status, customStatus }: Scene, theme: Theme): number {
  if (!status) return cols;
  if (!customStatus) return cols - spansWidth(statusContent(status, theme, cols).left);
  const spans = layOutLine(customStatus.lines[0] ?? [], customStatus.style, cols);
  const lastTab = spans.findLastIndex(({ target }) => target?.kind === 'window');
  // A line that marks no tabs may show them anywhere.
  return lastTab < 0 ? 0 : spansWidth(spans.slice(lastTab + 1)) - 1;
}

/** Nothing is drawn over a prompt, or over a dialog that fills the screen. */
export function addNotices(renderer: Renderer, scene: Scene, notices: Notices, dialog: DialogView | undefined): void {
  const { theme } = renderer;
  const { cols, statusRow, status, fullArea } = scene;
  const isOnTop = statusRow === 0;
  const addLine = (y: number, spans: Span[], width = spansWidth(spans)): void => {
    const padded = [{ text: ' '.repeat(width - spansWidth(spans)) }, ...spans];
    const rect = { x: cols - width, y, width, height: 1 };
    renderer.addTile(rect, <ClickableSpans spans={padded} />, messageLook(scene, theme));
  };
  const waiting = waitingTotal(status?.totals.waiting ?? 0, status?.hints.jump, theme);
  const room = dialog?.area === 'status-line' || (dialog && !status) ? 0 : roomBesideTabs(scene, theme);
  // The total of waiting agents names the key already.
  const { items, heading } = notices;
  const besideTabs = noticeLine(waiting.length > 0 ? { items, heading } : notices, theme, room - spansWidth(waiting));
  if (besideTabs) {
    addLine(statusRow, [...besideTabs, ...waiting], room);
    return;
  }
  if (dialog?.area === 'full' || (dialog && !status)) return;
  const alone = noticeLine(notices, theme, cols);
  if (alone) addLine(fullArea.y + (isOnTop ? 0 : fullArea.height - 1), alone);
  else renderer.addView(fullArea, <NoticePanel notices={notices} isOnTop={isOnTop} />);
}
