import type { PanePreview } from '../../../ui/components/pane-preview.ts';
import type { Pane } from '../../model/state.ts';
import type { Core } from '../../pane/core.ts';

/** Undefined for a pane that has closed. `top` is the first row to show, if not the screen. */
export function previewOf(
  { state, panes }: Pick<Core, 'state' | 'panes'>,
  pane: Pane | undefined,
  top?: number,
): PanePreview | undefined {
  return pane && state.panes.has(pane.id) ? { paneId: pane.id, terminal: panes.fitted(pane).terminal, top } : undefined;
}
