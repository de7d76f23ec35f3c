/** Where each pane's title goes: on the line directly above it, or below it under `pane-border-status bottom`. */
import type { Rect } from '../layout/tree.ts';
import type { PaneScene, WindowScene } from './scene.ts';

interface TitlePlace {
  pane: PaneScene;
  /** Within the window. The title may take all of it. */
  room: Rect;
}

/**
 * A pane with no such line has no title. A title may run over the place where another border meets its line: beside it,
 * the title of a wide pane would look like that of the narrow one on the other side.
 */
export function placeTitles({ panes, layout, borderStatus }: WindowScene): TitlePlace[] {
  return panes.flatMap((pane) => {
    const { rect } = pane;
    const y = borderStatus === 'bottom' ? rect.y + rect.height : rect.y - 1;
    return y >= 0 && y < layout.height ? [{ pane, room: { x: rect.x + 1, y, width: rect.width - 2, height: 1 } }] : [];
  });
}
